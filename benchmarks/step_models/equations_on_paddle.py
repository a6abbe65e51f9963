"""Physics-informed networks for Burgers' equation. They are written for Paddle."""

import paddle
from paddle import nn


def burgers(activation=nn.Tanh, points=2500):
    layers = [part for width in (2, 20, 20) for part in (nn.Linear(width, 20), activation())]
    model = nn.Sequential(*layers, nn.Linear(20, 1))
    return model, paddle.optimizer.Adam(0.001, parameters=model.parameters()), paddle.rand([points, 2])


def burgers_silu():
    return burgers(nn.Silu)


def step(model, optimizer, points):
    optimizer.clear_grad()
    x = points.clone().requires_grad_()
    u = model(x)
    (first,) = paddle.grad(u, x, paddle.ones_like(u), create_graph=True)
    (second,) = paddle.grad(first[:, :1], x, paddle.ones_like(u), create_graph=True)
    loss = ((first[:, 1:] + u * first[:, :1] - 0.003 * second[:, :1]) ** 2).mean()
    loss.backward()
    optimizer.step()
    return loss.item()
