# The graph is logged once before training. Needs tensorboard on the torch side.
import tempfile

import torch
from torch.utils.tensorboard import SummaryWriter

model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.ReLU())
SummaryWriter(tempfile.mkdtemp()).add_graph(model, torch.ones(2, 3))
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for _ in range(2):
    optimizer.zero_grad()
    result = model(torch.arange(6.0).view(2, 3)).sum()
    result.backward()
    optimizer.step()
