"""The softmax and its logarithm along a dimension."""

from __future__ import annotations

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .. import _private as private
from .._core.adapting import with_numpy_names, with_out
from .._core.autocasting import wide_on_cards
from .._core.dtypes import DType, cast, category, widened
from .._core.host_arrays import extremes
from .._core.ordinary import is_ordinary, kernels
from .._core.tensors import axis_of

__all__ = ["log_softmax", "softmax"]

_MOST_BYTES_FOR_KERNEL, _WIDEST_SAFE_RANGE = 2**14, 15


def _scores(input: Tensor, dtype: DType) -> Tensor:
    scores = input if dtype is None else cast(input, dtype)
    if category(scores.dtype) != 2:
        raise TypeError(f"a softmax needs a floating-point tensor, not one of {scores.dtype}")
    return scores


@with_out
@with_numpy_names
def softmax(input: Tensor, dim: int, dtype: DType = None) -> Tensor:
    if dtype is None and is_ordinary(input):
        return kernels.softmax(input, axis_of(dim, len(input.shape)))
    scores = _scores(input, dtype)
    return cast(F.softmax(widened(scores), axis_of(dim, input.ndim)), scores.dtype)


def ordinary_log_softmax(input: Tensor, dim: int) -> Tensor | None:
    """Paddle's own kernel stops 64 below the maximum, and has no second derivative in a graph from before those."""
    if not is_ordinary(input) or not (shape := input.shape):
        return None
    axes = [axis_of(dim, len(shape))]
    if private.memory_size(input) <= _MOST_BYTES_FOR_KERNEL:
        lowest, highest = extremes(private.copy_as_array(input))
        if highest - lowest < _WIDEST_SAFE_RANGE:
            return kernels.log(kernels.softmax(input, axes[0]))
    shifted = kernels.subtract(input, kernels.max(private.detached(input), axes, True))
    return kernels.subtract(shifted, kernels.log(kernels.sum(kernels.exp(shifted), axes, None, True)))


@with_out
@with_numpy_names
@wide_on_cards
def log_softmax(input: Tensor, dim: int, dtype: DType = None) -> Tensor:
    if dtype is None and (result := ordinary_log_softmax(input, dim)) is not None:
        return result
    scores, axis = _scores(input, dtype), axis_of(dim, input.ndim)
    if 0 in scores.shape:
        return scores.clone()
    wide = widened(scores)
    shifted = wide - paddle.max(wide.detach(), axis, keepdim=True)
    return cast(shifted - paddle.log(paddle.sum(paddle.exp(shifted), axis, keepdim=True)), scores.dtype)
