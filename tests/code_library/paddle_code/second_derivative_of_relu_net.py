"""The second derivative of a piecewise linear network is zero, not an error."""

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


net = fill(nn.Sequential(nn.Linear(1, 5), nn.ReLU(), nn.Linear(5, 1)))
x = data(6, 1).requires_grad_()
ux = shims.autograd.grad(net(x).sum(), x, create_graph=True)[0]
result = shims.autograd.grad(ux.sum(), x, create_graph=True)[0].detach()
