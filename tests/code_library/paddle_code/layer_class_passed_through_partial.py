"""A layer class handed around as a value still accepts its torch keyword arguments."""

import functools

import paddle_shims  # noqa: F401
import paddle
from paddle_shims import nn

NORMS = {
    "layer": functools.partial(nn.LayerNorm, eps=5e-4),
    "batch": functools.partial(nn.BatchNorm1d, eps=5e-4, affine=False),
}
rows = paddle.to_tensor([[0.01, 0.02, 0.06], [0.05, -0.01, 0.0]])
result = {name: make_norm(3)(rows).detach() for name, make_norm in NORMS.items()}
