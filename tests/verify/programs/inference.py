"""Generation without an end, from a checkpoint."""

import sys

import torch
from torch import nn

model = nn.Sequential(nn.Embedding(9, 9), nn.Linear(9, 9))
model[1].load_state_dict({"weight": torch.arange(81.0).reshape(9, 9).sin(), "bias": torch.zeros(9)})
model.eval()
word = torch.tensor([int(sys.argv[1])])
with torch.no_grad():
    while True:
        word = torch.multinomial(model(word).softmax(-1), 1)[0]
