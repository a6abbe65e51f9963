"""A right conversion of which there is more to say."""

import torch
from torch import nn

model = torch.jit.trace(nn.Sequential(nn.Linear(3, 3), nn.Dropout(0.5)), torch.ones(2, 3))
hidden = model(torch.randn(4, 3))
nn.Dropout(0.5)(hidden.t() + 1)
torch.save(model.state_dict(), "weights.pt")
open("log.txt", "w").close()
