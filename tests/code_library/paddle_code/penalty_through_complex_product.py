"""A gradient penalty through a product of complex numbers."""

import numpy as np
import paddle_shims as shims
import paddle

shims.enable_second_derivatives()


def data(*shape, seed=1):
    return shims.tensor(np.random.RandomState(seed).randn(*shape).astype("float32"))


x = data(3, 2).requires_grad_()
z = paddle.as_complex(x)
(g,) = shims.autograd.grad(paddle.as_real(z * z).sum(), x, create_graph=True)
g.square().sum().backward()
result = shims.grad(x)
