"""Distances and angles between vectors."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_numpy_names
from .._core.autocasting import wide_on_cards
from .._core.dtypes import cast, floating, promoted, widened
from .._core.ordinary import is_positive
from .joining import broadcast_tensors

__all__ = ["cdist", "cosine_similarity", "pairwise_distance", "pdist"]

_COMPUTE_MODES = ("use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist")
_MOST_ROWS_WITHOUT_PRODUCT = 25


def _power(base: Tensor, exponent: float) -> Tensor:
    """A positive power of a tensor without negative elements, whose gradient at zero is zero and not infinite."""
    if exponent == 0.5 and is_positive(base):
        return paddle.sqrt(base)
    is_zero = (base == 0).astype(base.dtype).detach()
    safe = base + is_zero
    return (paddle.sqrt(safe) if exponent == 0.5 else safe**exponent) * (1 - is_zero)


def length(vectors: Tensor, p: float, dim: Any, keepdim: bool = False) -> Tensor:
    """The p-norm along `dim`. Unlike Paddle's, it has an unbiased gradient and a second derivative."""
    p, wide = float(p), widened(vectors)
    axis = dim if vectors.ndim else None
    if p == 2 and not wide.is_complex():
        return cast(_power(paddle.sum(wide * wide, axis, keepdim=keepdim), 0.5), vectors.dtype)
    sizes = paddle.abs(wide)
    if p == 0:
        result = paddle.sum(paddle.sign(sizes), axis, keepdim=keepdim)
    elif p == 1 or 0 in sizes.shape:
        result = paddle.sum(sizes, axis, keepdim=keepdim)
    elif math.isinf(p):
        result = (paddle.amax if p > 0 else paddle.amin)(sizes, axis, keepdim=keepdim)
    elif p < 0:
        result = paddle.sum(sizes**p, axis, keepdim=keepdim) ** (1 / p)
    else:
        result = _power(paddle.sum(_power(sizes, p), axis, keepdim=keepdim), 1 / p)
    return result if vectors.is_complex() else cast(result, vectors.dtype)


def at_least(values: Tensor, floor: float) -> Tensor:
    """Raised to a floor that the gradient does not see."""
    return values + paddle.nn.functional.relu(floor - values.detach())


@with_numpy_names
@wide_on_cards
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    pair = promoted(x1, x2)
    if not pair[0].is_floating_point():
        raise TypeError(f"cosine_similarity needs floating-point tensors, not ones of {pair[0].dtype}")
    first, second = map(widened, pair)
    if first.ndim != second.ndim or (first.ndim and first.shape[dim] != second.shape[dim]):
        first, second = broadcast_tensors(first, second)
    first, second = (side / at_least(length(side, 2, dim, keepdim=True), eps) for side in (first, second))
    return cast(paddle.sum(first * second, dim), pair[0].dtype)


def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> Tensor:
    return length(floating(x1 - x2) + eps, p, -1, keepdim)


@wide_on_cards
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Tensor:
    if compute_mode not in _COMPUTE_MODES:
        raise ValueError(f"{compute_mode!r} is not a compute_mode of cdist")
    if p < 0 or min(x1.ndim, x2.ndim) < 2 or x1.shape[-1] != x2.shape[-1]:
        raise RuntimeError(f"cdist needs p >= 0 and rows of one length, not p={p} and shapes {x1.shape}, {x2.shape}")
    is_large = max(x1.shape[-2], x2.shape[-2]) > _MOST_ROWS_WITHOUT_PRODUCT
    if p != 2 or not (compute_mode == _COMPUTE_MODES[1] or (compute_mode == _COMPUTE_MODES[0] and is_large)):
        return length(x1.unsqueeze(-2) - x2.unsqueeze(-3), p, -1)
    squares = paddle.sum(x1 * x1, -1).unsqueeze(-1) + paddle.sum(x2 * x2, -1).unsqueeze(-2)
    return _power(paddle.nn.functional.relu(squares - 2 * paddle.matmul(x1, x2, transpose_y=True)), 0.5)


@wide_on_cards
def pdist(input: Tensor, p: float = 2.0) -> Tensor:
    if p < 0 or input.ndim != 2:
        raise RuntimeError(f"pdist needs p >= 0 and a matrix, not p={p} and the shape {input.shape}")
    rows = input.shape[0]
    if rows < 2 or input.shape[1] == 0:
        return paddle.zeros([rows * (rows - 1) // 2], input.dtype) + paddle.sum(input[:0])
    first, second = paddle.triu_indices(rows, rows, 1).unbind()
    return length(paddle.index_select(input, first) - paddle.index_select(input, second), p, -1)
