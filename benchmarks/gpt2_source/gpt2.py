"""GPT-2 in torch, with the parameter names of its published weights: `python gpt2.py WEIGHTS LOGITS.npz`."""

import math
import sys

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import nn

WIDTH, HEADS, LAYERS, POSITIONS, TOKENS = 768, 12, 6, 1024, 50257
TEXT = [464, 2068, 7586, 21831, 18045, 625, 262, 16931, 3290, 13] * 4  # one sentence, four times


class Projection(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.weight = nn.Parameter(torch.empty(inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x):
        return torch.addmm(self.bias, x.view(-1, x.size(-1)), self.weight).view(*x.shape[:-1], -1)


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.c_attn, self.c_proj = Projection(WIDTH, 3 * WIDTH), Projection(WIDTH, WIDTH)
        self.register_buffer("bias", torch.ones(1, 1, POSITIONS, POSITIONS).tril())

    def forward(self, x):
        batch, length, _ = x.shape
        q, k, v = (part.view(batch, length, HEADS, -1).transpose(1, 2) for part in self.c_attn(x).split(WIDTH, dim=2))
        scores = q @ k.transpose(-2, -1) / math.sqrt(k.size(-1))
        scores = scores.masked_fill(self.bias[:, :, :length, :length] == 0, float("-inf"))
        return self.c_proj((scores.softmax(dim=-1) @ v).transpose(1, 2).reshape(batch, length, WIDTH))


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.ln_1, self.attn, self.ln_2 = nn.LayerNorm(WIDTH), Attention(), nn.LayerNorm(WIDTH)
        self.mlp = nn.ModuleDict({"c_fc": Projection(WIDTH, 4 * WIDTH), "c_proj": Projection(4 * WIDTH, WIDTH)})

    def forward(self, x):
        x = x + self.attn(self.ln_1(x))
        return x + self.mlp["c_proj"](F.gelu(self.mlp["c_fc"](self.ln_2(x)), approximate="tanh"))


class GPT2(nn.Module):
    def __init__(self):
        super().__init__()
        self.transformer = nn.Module()
        self.transformer.wte, self.transformer.wpe = nn.Embedding(TOKENS, WIDTH), nn.Embedding(POSITIONS, WIDTH)
        self.transformer.h = nn.Sequential(*(Block() for _ in range(LAYERS)))
        self.transformer.ln_f = nn.LayerNorm(WIDTH)

    def forward(self, tokens):
        parts = self.transformer
        x = parts.wte(tokens) + parts.wpe(torch.arange(tokens.size(1)))
        return F.linear(parts.ln_f(parts.h(x)), parts.wte.weight)


if __name__ == "__main__":
    model = GPT2().eval()
    model.load_state_dict(load_file(sys.argv[1]), strict=True)
    tokens = torch.tensor([TEXT])
    with torch.no_grad():
        logits = model(tokens)[0]
        exact = model.double()(tokens)[0]
    np.savez(sys.argv[2], float32=logits.numpy(), float64=exact.numpy())
    print(f"loss {F.cross_entropy(logits[:-1], tokens[0, 1:]).item():.6f}")
