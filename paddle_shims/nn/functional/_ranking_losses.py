"""Losses that pull pairs together or push them a margin apart."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import paddle
from paddle import Tensor

from ..._core.dtypes import floating, promoted
from ..._ops.distances import pairwise_distance
from .._reduction import chosen
from ._reducing import Flag, in_single_precision, positive_part, reduced

__all__ = [
    *("cosine_embedding_loss", "hinge_embedding_loss", "margin_ranking_loss", "triplet_margin_loss"),
    "triplet_margin_with_distance_loss",
]


def _require_one_rank(*tensors: Tensor) -> None:
    if len({tensor.ndim for tensor in tensors}) > 1:
        shapes = [list(tensor.shape) for tensor in tensors]
        raise RuntimeError(f"the tensors of this loss need one number of dimensions, but have the shapes {shapes}")


def _only(condition: Tensor, losses: Tensor) -> Tensor:
    return paddle.where(condition, losses, paddle.zeros_like(losses))


@in_single_precision
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    losses = _only(target != 1, positive_part(margin - input)) + _only(target != -1, input)
    return reduced(losses, reduction, size_average, reduce)


@in_single_precision
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    _require_one_rank(input1, input2, target)
    first, second, signs = map(floating, promoted(input1, input2, target))
    return reduced(positive_part(margin - signs * (first - second)), reduction, size_average, reduce)


@in_single_precision
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    if target.ndim > 1 or not input1.ndim == input2.ndim == target.ndim + 1:
        raise RuntimeError(f"a target of shape {target.shape} does not fit inputs of {input1.shape}, {input2.shape}")
    first, second = map(floating, promoted(input1, input2))
    squares = (paddle.sum(first * first, -1) + 1e-12) * (paddle.sum(second * second, -1) + 1e-12)
    cosines = paddle.sum(first * second, -1) / paddle.sqrt(squares)
    losses = _only(target == 1, 1 - cosines) + _only(target == -1, positive_part(cosines - margin))
    return reduced(losses, reduction, size_average, reduce)


@in_single_precision
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    distance, reduction = partial(pairwise_distance, p=p, eps=eps), chosen(size_average, reduce, reduction)
    return triplet_margin_with_distance_loss(
        anchor, positive, negative, distance_function=distance, margin=margin, swap=swap, reduction=reduction
    )


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    if margin <= 0:
        raise ValueError(f"the margin must be positive, but is {margin}")
    _require_one_rank(anchor, positive, negative)
    distance = pairwise_distance if distance_function is None else distance_function
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = paddle.minimum(far, distance(positive, negative))
    return reduced(positive_part(margin + near - far), reduction)
