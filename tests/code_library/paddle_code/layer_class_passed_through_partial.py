"""A layer class handed around as a value still accepts its torch keyword arguments."""

import functools

import paddle_shims as shims
import paddle

NORMS = {
    "layer": functools.partial(shims.nn.LayerNorm, eps=5e-4),
    "batch": functools.partial(shims.nn.BatchNorm1d, eps=5e-4, affine=False),
}
rows = paddle.to_tensor([[0.01, 0.02, 0.06], [0.05, -0.01, 0.0]])
result = {name: make_norm(3)(rows).detach() for name, make_norm in NORMS.items()}
