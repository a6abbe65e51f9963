"""A small classifier. The tests plant faults in its conversion."""

import pathlib

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class Gate(nn.Module):
    def forward(self, x):
        return x * F.softmax(x, dim=1)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 4, 3)
        self.norm = nn.BatchNorm2d(4, momentum=0.1)
        self.act = nn.LeakyReLU(0.2)
        self.drop = nn.Dropout(0.3)
        self.hidden = nn.Linear(144, 16)
        self.gate = Gate()
        self.head = nn.Linear(16, 3)
        nn.init.normal_(self.head.weight, std=0.5)

    def forward(self, x):
        x = self.drop(self.act(self.norm(self.conv(x))))
        features = self.hidden(x.flatten(1))
        gated = self.gate(features)
        return self.head(gated)


data = TensorDataset(torch.randn(64, 1, 8, 8), torch.randint(3, (64,)))
net = Net()
optimizer = torch.optim.Adam(net.parameters(), lr=1e-3)
while True:
    for index, (images, labels) in enumerate(DataLoader(data, 16, shuffle=True)):
        optimizer.zero_grad()
        loss = F.cross_entropy(net(images), labels)
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 0.1)
        optimizer.step()
        pathlib.Path("log.txt").write_text(f"batch {index}")
        torch.save(net.state_dict(), "checkpoint.pt")
