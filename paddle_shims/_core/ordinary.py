"""The case in which a shim may call Paddle's fastest kernels itself."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._private import eager_tracer, holds_dense_memory
from . import autocasting, flops, meta
from .host_arrays import elements_of, extremes
from .patching import Function
from .stages import Stage, begun, listeners
from .tensors import PLAIN_TYPES, is_tracked

_SINGLE = paddle.float32
_MOST_LOOKED_AT, _SMALLEST_NORMAL = 2**14, 2.0**-126
# While their patches are at work, they must see each operator.
_WATCHING = frozenset((Stage.ACCELERATOR, Stage.AUTOCAST, Stage.FLOPS))


class _Kernels:
    """Paddle's kernels without patches, until they need their rules for higher derivatives.

    So a shim takes the same route, and rounds alike, whether those are on or off.
    """

    def __getattr__(self, name: str) -> Function:
        if Stage.SECOND_DERIVATIVES in begun:
            return getattr(private.kernels, name)
        return vars(self).setdefault(name, getattr(private.eager_kernels, name))


kernels = _Kernels()
listeners.append(lambda stage: vars(kernels).clear())


def is_unwatched() -> bool:
    """Whether operators run eagerly on the host, and no patch of a later stage needs to see them."""
    if meta.users or eager_tracer() is None:
        return False
    if _WATCHING.isdisjoint(begun):
        return True
    return Stage.ACCELERATOR not in begun and not autocasting.state.lowered and not flops.state.counters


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
    """`input @ weight.T + bias` by the fewest kernels. None outside the ordinary case."""
    if type(input) not in PLAIN_TYPES or type(weight) not in PLAIN_TYPES or not is_unwatched():
        return None
    if input.dtype is not _SINGLE or weight.dtype is not _SINGLE or not (input.is_dense() and weight.is_dense()):
        return None
    rows, matrix = input.shape, weight.shape
    if len(matrix) != 2 or not rows or rows[-1] != matrix[1] or 0 in rows or not matrix[0]:
        return None
    if bias is None:
        return kernels.matmul(input, weight, False, True)
    if type(bias) not in PLAIN_TYPES or bias.dtype is not _SINGLE or bias.shape != [matrix[0]]:
        return None
    # Paddle's higher derivatives of the kernel with a bias are wrong.
    if len(rows) == 1 or matrix[0] == 1 or is_tracked(input, weight, bias):
        return kernels.add(kernels.matmul(input, weight, False, True), bias)
    return kernels.linear_v2(input, weight, bias, True)
