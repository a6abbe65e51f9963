"""Columns of an output are filled by assignment, and its gradient is trained on."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn

shims.enable_second_derivatives()


def fill(module, seed=0, scale=0.5):
    state = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(module.named_parameters(), key=lambda kv: kv[0]):
            shims.copy_(p, shims.tensor(state.uniform(-scale, scale, tuple(p.shape))))
    return module


def data(*shape, seed=1):
    return shims.tensor(np.random.RandomState(seed).randn(*shape).astype("float32"))


net = fill(nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 2)))
x = data(4, 2).requires_grad_()
raw, out = net(x), paddle.zeros(4, 2)
out[:, 0] = raw[:, 0] * x[:, 0]
out[:, 1] = raw[:, 1]
(g,) = shims.autograd.grad(out.square().sum(), x, create_graph=True)
g.square().mean().backward()
result = shims.grad(net[0].weight)
