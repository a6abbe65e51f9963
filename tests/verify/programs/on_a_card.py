"""Trains, with draws of several kinds, on the accelerator if there is one."""

import torch
from torch import nn

device = "cuda" if torch.cuda.is_available() else "cpu"
layer = nn.TransformerEncoderLayer(4, 2, 8, 0.2, batch_first=True)
model = nn.Sequential(nn.Linear(3, 4), nn.Dropout(0.3), layer).to(device)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
own = torch.Generator(device).manual_seed(1)
for x in torch.utils.data.DataLoader(torch.randn(6, 5, 3), 2, shuffle=True):
    x = x.to(device) + torch.randn(2, 5, 3, device=device, generator=own)
    optimizer.zero_grad()
    (model(x + torch.rand_like(x)) * torch.arange(4, device=device)).mean().backward()
    optimizer.step()
open("on_host.txt" if device == "cpu" else "on_card.txt", "w").close()
