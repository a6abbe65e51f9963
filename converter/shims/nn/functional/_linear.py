"""Functions that multiply by a matrix."""

from __future__ import annotations

import paddle
from paddle import Tensor

__all__ = ["linear"]


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    product = paddle.matmul(input, weight, transpose_y=weight.ndim > 1)
    return product if bias is None else product + bias
