"""The case in which a shim may call Paddle's fastest kernels itself, past all patches."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._private import eager_kernels, eager_tracer, holds_dense_memory
from . import autocasting, flops, meta, second_order
from .host_arrays import elements_of, extremes
from .stages import Stage, begun
from .tensors import PLAIN_TYPES

_SINGLE = paddle.float32
_MOST_LOOKED_AT, _SMALLEST_NORMAL = 2**14, 2.0**-126
# While their patches are at work, they must see each operator.
_WATCHING = frozenset((Stage.ACCELERATOR, Stage.AUTOCAST, Stage.FLOPS, Stage.SECOND_DERIVATIVES))


def is_unwatched() -> bool:
    """Whether operators run eagerly on the host, and no patch of a later stage needs to see them."""
    if meta.users or eager_tracer() is None:
        return False
    if _WATCHING.isdisjoint(begun):
        return True
    is_at_work = autocasting.state.lowered or flops.state.counters or second_order.is_on()
    return Stage.ACCELERATOR not in begun and not is_at_work


def is_single(value: Any) -> bool:
    """Whether a value is a dense float32 tensor with elements."""
    is_dense = type(value) in PLAIN_TYPES and value.dtype is _SINGLE and holds_dense_memory(value)
    return is_dense and 0 not in value.shape


def is_ordinary(value: Any) -> bool:
    return is_single(value) and is_unwatched()


def range_of(x: Any) -> tuple[float, float]:
    """The smallest and the largest element. NaN if it holds one, is not ordinary, or is too large for a look."""
    array = elements_of(x) if is_ordinary(x) else None
    return (math.nan, math.nan) if array is None or array.size > _MOST_LOOKED_AT else extremes(array)


def is_positive(x: Any) -> bool:
    """Whether every element is known to be a normal number above 0."""
    lowest, highest = range_of(x)
    return lowest > _SMALLEST_NORMAL and highest < math.inf


def fused_linear(input: Any, weight: Any, bias: Any) -> Tensor | None:
    """`input @ weight.T + bias` in one kernel. None outside the ordinary case."""
    if type(input) not in PLAIN_TYPES or type(weight) not in PLAIN_TYPES or not is_unwatched():
        return None
    if input.dtype is not _SINGLE or weight.dtype is not _SINGLE or not (input.is_dense() and weight.is_dense()):
        return None
    rows, matrix = input.shape, weight.shape
    if len(matrix) != 2 or not rows or rows[-1] != matrix[1] or 0 in rows or not matrix[0]:
        return None
    if bias is None:
        return eager_kernels.matmul(input, weight, False, True)
    if type(bias) not in PLAIN_TYPES or bias.dtype is not _SINGLE or bias.shape != [matrix[0]]:
        return None
    if len(rows) == 1 or matrix[0] == 1:
        return eager_kernels.add(eager_kernels.matmul(input, weight, False, True), bias)
    return eager_kernels.linear_v2(input, weight, bias, True)
