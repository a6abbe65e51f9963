"""Training without an optimizer, with accumulated gradients and tied weights."""

import torch
from torch import nn

model = nn.Sequential(nn.Embedding(9, 4), nn.Tanh(), nn.Linear(4, 9))
model[2].weight = model[0].weight
model = torch.compile(model)
for step in range(100):
    rate = 0.5 / (step + 1)
    model.zero_grad()
    for _ in range(2):
        words = torch.randint(9, (6,))
        nn.CrossEntropyLoss()(model(words), words.roll(1)).backward()
    for parameter in model.parameters():
        parameter.data.add_(parameter.grad, alpha=-rate)
