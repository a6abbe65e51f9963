"""The special functions are computed in float64, whatever their result's dtype."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import Function, operands
from .._core.dtypes import COMPLEX, cast


def in_float64(function: Function, *values: Any, tracked: bool = True) -> Tensor:
    """`function` of the broadcast operands. torch gives many of its special functions no gradient."""
    dtype, _ = operands(*values, floats=True)
    if dtype in COMPLEX:
        raise RuntimeError("this special function takes no complex numbers")
    tensors = [cast(value, paddle.float64) for value in values]
    tensors = tensors if tracked else [tensor.detach() for tensor in tensors]
    if len(tensors) > 1 or 0 in tensors[0].shape:
        total = sum(tensors[1:], tensors[0].clone())
        if 0 in total.shape:
            return cast(total, dtype)
        tensors = [tensor + paddle.zeros_like(total) for tensor in tensors]
    return cast(function(*tensors), dtype)
