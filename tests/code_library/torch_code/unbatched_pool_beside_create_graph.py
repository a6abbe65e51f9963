"""Max pooling of one image without a batch axis, in a module that elsewhere uses create_graph."""

import numpy as np
import torch
import torch.nn.functional as F


def data(*shape, seed=1):
    return torch.tensor(np.random.RandomState(seed).randn(*shape).astype("float32"))


def slope(y, x):
    return torch.autograd.grad(y, x, create_graph=True)[0]


x = data(3, 4, 4).requires_grad_()
y = F.max_pool2d(x, 2)
y.sum().backward()
result = [y.detach(), x.grad]
