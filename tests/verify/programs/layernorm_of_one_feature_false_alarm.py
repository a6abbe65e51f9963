# The true gradient through LayerNorm(1) is zero. torch gives rounding noise, Paddle exact zeros.
import numpy as np
import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem, self.a, self.b, self.skip = nn.Linear(4, 8), nn.Linear(8, 1), nn.Linear(8, 1), nn.Linear(4, 1)
        self.norm = nn.LayerNorm(1)

    def forward(self, x):
        h = self.stem(x)
        return self.norm(self.a(h.relu()) + self.b(h)) + self.skip(x / 100)


model = Net()
optimizer = torch.optim.Adam(model.parameters(), 1e-4)
x = torch.tensor(np.random.RandomState(0).randn(32, 16, 4) * 100, dtype=torch.float32)
for _ in range(4):
    optimizer.zero_grad()
    (model(x) - x[..., :1]).square().mean().backward()
    optimizer.step()
result = model.b.weight.grad
