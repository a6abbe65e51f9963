"""A physics-informed network with layers of each kind of rule for higher derivatives. It is written for torch."""

import torch
from torch import nn


def burgers():
    model = nn.Sequential(
        *(nn.Linear(2, 8), nn.Tanh(), nn.LayerNorm(8), nn.ELU()),
        *(nn.Linear(8, 8), nn.GroupNorm(2, 8), nn.ReLU(), nn.Linear(8, 2)),
    )
    optimizer = torch.optim.Adam(model.parameters(), 1e-3)

    def step():
        x = torch.rand(32, 2, requires_grad=True)
        waves = torch.fft.rfft(model(x)).abs()
        u = torch.zeros(32, 1)
        u[:, 0] = torch.einsum("ab,ab->a", waves, x)
        (first,) = torch.autograd.grad(u.sum(), x, create_graph=True)
        (second,) = torch.autograd.grad(first[:, 0].sum(), x, create_graph=True)
        loss = (first[:, 1:] + u * first[:, :1] - 0.003 * second[:, :1]).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss

    return step
