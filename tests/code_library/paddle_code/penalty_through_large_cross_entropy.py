"""Input-gradient regularisation of a classifier with 1000 classes."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims.nn import functional as F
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


net = fill(nn.Linear(4, 1000))
x = data(64, 4).requires_grad_()
(g,) = shims.autograd.grad(F.cross_entropy(net(x), paddle.arange(64)), x, create_graph=True)
g.square().sum().backward()
result = shims.grad(net.bias)
