"""A Burgers PINN scales its inputs by tensors of bounds."""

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


net = fill(nn.Sequential(nn.Linear(2, 5), nn.Tanh(), nn.Linear(5, 1)))
low, high = paddle.to_tensor([-1.0, 0.0]), paddle.to_tensor([1.0, 2.0])
x, t = data(6, 1).requires_grad_(), data(6, 1, seed=2).requires_grad_()
u = net(2 * (paddle.concat([x, t], 1) - low) / (high - low) - 1)
ux, ut = shims.autograd.grad(u.sum(), (x, t), create_graph=True)
uxx = shims.autograd.grad(ux.sum(), x, create_graph=True)[0]
(ut + u * ux - 0.01 * uxx).pow(2).mean().backward()
result = shims.grad(net[0].weight)
