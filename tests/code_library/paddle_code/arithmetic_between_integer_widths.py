"""Tensors of different integer widths, booleans and floats combine by torch's promotion rules."""

import paddle_shims  # noqa: F401
import paddle

offsets = paddle.to_tensor([0, 4, 9], dtype=paddle.int32)
positions = paddle.arange(3)
valid = positions > 0
result = [positions + offsets, positions * valid, paddle.ones(3) / (positions + 1), valid * paddle.ones(3)]
