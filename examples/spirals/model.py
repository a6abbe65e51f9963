"""A small residual classifier."""

import torch
import torch.nn as nn
import torch.nn.functional as F


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.linear = nn.Linear(width, width)
        self.norm = nn.BatchNorm1d(width)

    def forward(self, x):
        out = self.norm(self.linear(x))
        out += x  # the skip connection
        return F.gelu(out)


class Classifier(nn.Module):
    def __init__(self, classes, width=32):
        super().__init__()
        self.stem = nn.Linear(3, width)
        self.blocks = nn.Sequential(Block(width), Block(width))
        self.head = nn.Linear(width, classes)

    def forward(self, points):
        # The radius makes the spirals easier to tell apart.
        radius = points.norm(dim=1, keepdim=True)
        features = torch.cat([points, radius], dim=1)
        return self.head(self.blocks(self.stem(features)))
