"""Functions that multiply by a matrix."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ..._core.autocasting import card_dtype, lowered_to
from ..._core.dtypes import promoted
from ..._core.ordinary import fused_linear

__all__ = ["bilinear", "linear"]


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if (fused := fused_linear(input, weight, bias)) is not None:
        return fused
    product = paddle.matmul(input, weight, transpose_y=weight.ndim > 1)
    if bias is None:
        return product
    # Under autocast the product has fewer bits, and the bias must not widen it again.
    return product + (bias if bias.dtype == product.dtype or bias.dtype != weight.dtype else bias.astype(product.dtype))


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if card_dtype(input1) is not None:  # autocast takes the widest operand
        with lowered_to(None):
            return bilinear(*promoted(input1, input2, weight, *([] if bias is None else [bias])))
    outputs, first, second = weight.shape
    if list(input1.shape) != [*input2.shape[:-1], first] or input2.shape[-1] != second:
        shapes = f"{list(input1.shape)} and {list(input2.shape)}"
        raise RuntimeError(f"inputs of the shapes {shapes} do not fit a weight of the shape {list(weight.shape)}")
    halfway = linear(input2, weight.flatten(0, 1)).unflatten(-1, [outputs, first])
    product = paddle.matmul(halfway, input1.unsqueeze(-1)).squeeze(-1)
    return product if bias is None else product + bias
