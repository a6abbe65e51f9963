"""Physics-informed networks for Burgers' equation. They are written for torch."""

import torch
from torch import nn


def burgers(activation=nn.Tanh, points=2500):
    layers = [part for width in (2, 20, 20) for part in (nn.Linear(width, 20), activation())]
    model = nn.Sequential(*layers, nn.Linear(20, 1))
    return model, torch.optim.Adam(model.parameters(), lr=0.001), torch.rand(points, 2)


def burgers_silu():
    return burgers(nn.SiLU)


def step(model, optimizer, points):
    optimizer.zero_grad()
    x = points.clone().requires_grad_()
    u = model(x)
    (first,) = torch.autograd.grad(u, x, torch.ones_like(u), create_graph=True)
    (second,) = torch.autograd.grad(first[:, :1], x, torch.ones_like(u), create_graph=True)
    loss = ((first[:, 1:] + u * first[:, :1] - 0.003 * second[:, :1]) ** 2).mean()
    loss.backward()
    optimizer.step()
    return loss.item()
