"""The models of training_step.py as a PyTorch user writes them. on_paddle.py has the same ones in Paddle."""

import torch
import torch.nn.functional as F
from torch import nn


class Block(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        self.relu = nn.ReLU(inplace=True)
        self.skip = nn.Identity()
        if stride > 1:
            self.skip = nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))

    def forward(self, x):
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        out += self.skip(x)
        return self.relu(out)


def resnet18():
    layers = [nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)]
    for inputs, outputs in ((64, 64), (64, 128), (128, 256), (256, 512)):
        layers += [Block(inputs, outputs, outputs // inputs), Block(outputs, outputs, 1)]
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 10))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    return model, optimizer, torch.randn(8, 3, 64, 64), torch.randint(0, 10, (8,))


class Decoder(nn.Module):
    def __init__(self, width, heads, length, dropout):
        super().__init__()
        self.heads, self.drop = heads, nn.Dropout(dropout) if dropout else lambda x: x
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.project = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        self.register_buffer("future", torch.triu(torch.ones(length, length), 1) > 0)

    def forward(self, x):
        batch, length, width = x.size()
        parts = self.qkv(self.norm1(x)).split(width, dim=2)
        q, k, v = (part.view(batch, length, self.heads, -1).transpose(1, 2) for part in parts)
        scores = (q @ k.transpose(-2, -1) * k.size(-1) ** -0.5).masked_fill(self.future, float("-inf"))
        mixed = (self.drop(F.softmax(scores, dim=-1)) @ v).transpose(1, 2).contiguous().view(batch, length, width)
        x = x + self.drop(self.project(mixed))
        return x + self.drop(self.mlp(self.norm2(x)))


def gpt(dropout=0):
    layers = [Decoder(128, 4, 64, dropout) for _ in range(4)]
    model = nn.Sequential(nn.Embedding(256, 128), *layers, nn.LayerNorm(128), nn.Linear(128, 256), nn.Flatten(0, 1))
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.001)
    return model, optimizer, torch.randint(0, 256, (8, 64)), torch.randint(0, 256, (8 * 64,))


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(256, 128)
        self.lstm = nn.LSTM(128, 256, 2, batch_first=True)
        self.head = nn.Linear(256, 256)

    def forward(self, tokens):
        return self.head(self.lstm(self.embed(tokens))[0]).flatten(0, 1)


def lstm():
    model = Tagger()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.001)
    return model, optimizer, torch.randint(0, 256, (16, 32)), torch.randint(0, 256, (16 * 32,))


def step(model, optimizer, inputs, labels):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(inputs), labels)
    loss.backward()
    optimizer.step()
    return loss.item()
