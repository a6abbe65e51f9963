"""Small models, written as users write them. Each function gives one, and its input for a batch and a length."""

import math

import torch
import torch.nn.functional as F
from torch import nn


class Residual(nn.Module):
    def __init__(self, before, after, stride):
        super().__init__()
        self.conv1 = nn.Conv2d(before, after, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(after)
        self.relu = nn.ReLU(inplace=True)
        self.conv2 = nn.Conv2d(after, after, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(after)
        self.downsample = None
        if stride != 1:
            self.downsample = nn.Sequential(nn.Conv2d(before, after, 1, stride), nn.BatchNorm2d(after))

    def forward(self, x):
        identity = x
        out = self.relu(self.bn1(self.conv1(x)))
        out = self.bn2(self.conv2(out))
        if self.downsample is not None:
            identity = self.downsample(x)
        out += identity
        return self.relu(out)


class ResNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 4, 3, padding=1), nn.ReLU(True), nn.MaxPool2d(3, 2, 1))
        self.blocks = nn.Sequential(Residual(4, 4, 1), Residual(4, 8, 2))
        self.pool = nn.AdaptiveAvgPool2d((1, 1))
        self.fc = nn.Linear(8, 5)

    def forward(self, x):
        x = self.blocks(self.stem(x))
        first = self.fc(torch.flatten(self.pool(x), 1))
        x = F.adaptive_max_pool2d(F.avg_pool2d(x, 2), 1)
        return first + self.fc(x.view(x.size(0), -1))


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(11, 6, padding_idx=0)
        self.lstm = nn.LSTM(6, 8, 2, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(16, 8)
        self.out = nn.Linear(16, 5)

    def forward(self, tokens):
        self.lstm.flatten_parameters()
        steps, (hidden, _) = self.lstm(self.embedding(tokens))
        start = torch.zeros(1, tokens.size(0), 8, device=tokens.device)
        steps, _ = self.gru(steps.transpose(0, 1), start)
        return F.log_softmax(self.out(torch.cat([steps.max(0)[0] + steps[-1], hidden[-1]], dim=1)), dim=-1)


class Block(nn.Module):
    def __init__(self, width, is_fused):
        super().__init__()
        self.is_fused = is_fused
        self.ln_1, self.ln_2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.c_attn, self.c_proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 16), nn.GELU(), nn.Linear(16, width), nn.Dropout(0.0))
        self.register_buffer("bias", torch.tril(torch.ones(32, 32)).view(1, 1, 32, 32))

    def forward(self, x):
        B, T, C = x.size()
        q, k, v = self.c_attn(self.ln_1(x)).split(C, dim=2)
        q, k, v = [part.view(B, T, 2, C // 2).transpose(1, 2) for part in (q, k, v)]
        if self.is_fused:
            y = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        else:
            scores = (q @ k.transpose(-2, -1)) * (1.0 / math.sqrt(k.size(-1)))
            y = F.softmax(scores.masked_fill(self.bias[:, :, :T, :T] == 0, float("-inf")), dim=-1) @ v
        x = x + self.c_proj(y.transpose(1, 2).contiguous().view(B, T, C))
        return x + self.mlp(self.ln_2(x))


class GPT(nn.Module):
    def __init__(self):
        super().__init__()
        blocks = nn.ModuleList([Block(8, True), Block(8, False)])
        self.transformer = nn.ModuleDict({"wte": nn.Embedding(11, 8), "wpe": nn.Embedding(32, 8), "h": blocks})
        self.lm_head = nn.Linear(8, 11, bias=False)
        self.transformer.wte.weight = self.lm_head.weight

    def forward(self, idx):
        b, t = idx.size()
        x = self.transformer.wte(idx) + self.transformer.wpe(torch.arange(0, t, dtype=torch.long, device=idx.device))
        for block in self.transformer.h:
            x = block(x)
        logits = self.lm_head(x)
        return logits[:, [-1], :] + F.cross_entropy(logits.view(-1, logits.size(-1)), idx.view(-1), ignore_index=-1)


class Translator(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(11, 8)
        self.transformer = nn.Transformer(8, 2, 1, 1, 16, 0.0, batch_first=True)

    def forward(self, tokens):
        x = self.embedding(tokens)
        mask = nn.Transformer.generate_square_subsequent_mask(tokens.size(1))
        return self.transformer(x, x, tgt_mask=mask, src_key_padding_mask=tokens == 0)


def _tokens(batch, length):
    return torch.randint(0, 11, (batch, length))


def resnet():
    return ResNet(), lambda batch, length: torch.randn(batch, 3, 8, 2 * length)


def lstm():
    return Tagger(), _tokens


def gpt():
    return GPT(), _tokens


def transformer():
    return Translator(), _tokens


def normalised():
    layers = nn.Sequential(
        nn.utils.weight_norm(nn.Conv1d(3, 4, 3)),
        nn.LeakyReLU(0.1, True),
        nn.utils.spectral_norm(nn.Conv1d(4, 4, 1)),
        nn.GroupNorm(2, 4),
        nn.utils.parametrizations.weight_norm(nn.ConvTranspose1d(4, 2, 3)),
    )
    return layers, lambda batch, length: torch.randn(batch, 3, length)
