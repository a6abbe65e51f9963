"""Losses over the scores of classes."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.devices import is_on_card
from ..._core.dtypes import cast, promoted
from ..._core.tensors import is_eager
from ..._ops.probabilities import log_softmax
from .._reduction import chosen, get_enum
from . import _usual_losses
from ._linear import linear
from ._reducing import Flag, in_single_precision, reduced, require_classes

__all__ = [
    *("cross_entropy", "linear_cross_entropy", "multi_margin_loss", "multilabel_margin_loss"),
    *("multilabel_soft_margin_loss", "nll_loss"),
]

# Paddle's fused kernel pays off on many scores. It is exact only for losses below 64, which a card is not asked for.
_FEWEST_FUSED_SCORES = 2**15
_LARGEST_FUSED_LOSS = 60


def _classes_last(scores: Tensor, weight: Tensor | None) -> Tensor:
    scores = paddle.moveaxis(scores, 1, -1) if scores.ndim > 2 else scores
    if weight is not None and list(weight.shape) != [scores.shape[-1]]:
        raise RuntimeError(f"{scores.shape[-1]} classes need as many weights, not a tensor of shape {weight.shape}")
    return scores


class _Targets:
    """Class indices, each with its share in the loss: its class's weight, or zero where it is ignored."""

    def __init__(self, scores: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int) -> None:
        if target.dtype not in (paddle.int64, paddle.uint8):
            raise RuntimeError(f"class indices must be of int64, not of {target.dtype}")
        if scores.ndim == 1 and list(target.shape) == [1]:
            target = target.reshape([])
        if is_eager(scores) and list(target.shape) != list(scores.shape)[:-1]:
            raise ValueError(f"the scores need a target of shape {list(scores.shape)[:-1]}, not {list(target.shape)}")
        target = cast(target.detach(), paddle.int64)
        self.counted = target != ignore_index
        self.classes = target * self.counted.astype(paddle.int64)
        require_classes(self.classes, scores.shape[-1])
        self.shares = self.counted.astype(scores.dtype)
        if weight is not None:
            weights = paddle.index_select(cast(weight, scores.dtype), self.classes.reshape([-1]))
            self.shares = self.shares * weights.reshape(paddle.shape(target) if -1 in target.shape else target.shape)

    def picked(self, scores: Tensor) -> Tensor:
        if 0 in scores.shape:
            return paddle.sum(scores, -1)
        return paddle.take_along_axis(scores, self.classes.unsqueeze(-1), -1, broadcast=False).squeeze(-1)

    def reduced(self, losses: Tensor, reduction: str) -> Tensor:
        losses = paddle.where(self.counted, losses, paddle.zeros_like(losses))  # an ignored loss may be infinite
        return paddle.sum(losses) / paddle.sum(self.shares) if get_enum(reduction) == 1 else reduced(losses, reduction)


@in_single_precision
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    ignore_index: int = -100,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = chosen(size_average, reduce, reduction)
    if weight is None and (usual := _usual_losses.nll_loss(input, target, ignore_index, reduction)) is not None:
        return usual
    scores = _classes_last(input, weight)
    targets = _Targets(scores, target, weight, ignore_index)
    return targets.reduced(-targets.picked(scores) * targets.shares, reduction)


def _surprises(scores: Tensor, targets: _Targets) -> Tensor:
    """Minus the log-probability of each target."""
    if is_eager(scores) and not is_on_card(scores) and math.prod(scores.shape) >= _FEWEST_FUSED_SCORES:
        rows, classes = scores.reshape([-1, scores.shape[-1]]), targets.classes.reshape([-1])
        fused = F.cross_entropy(rows, classes, reduction="none").reshape(targets.classes.shape)
        if paddle.all(fused.detach() < _LARGEST_FUSED_LOSS):
            return fused
    return -targets.picked(log_softmax(scores, -1))


@in_single_precision
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    ignore_index: int = -100,
    reduce: Flag = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    if label_smoothing > 1:
        raise RuntimeError(f"label_smoothing must lie between 0 and 1, not be {label_smoothing}")
    reduction, smoothing = chosen(size_average, reduce, reduction), max(float(label_smoothing), 0.0)
    is_plain = weight is None and not smoothing
    if is_plain and (usual := _usual_losses.cross_entropy(input, target, ignore_index, reduction)) is not None:
        return usual
    scores = _classes_last(input, weight)
    if target.ndim == input.ndim and target.is_floating_point():
        if ignore_index >= 0 or (is_eager(input) and list(target.shape) != list(input.shape)):
            raise RuntimeError("probabilities as the target need the shape of the input, and take no ignore_index")
        logs, chances = promoted(log_softmax(scores, -1), _classes_last(target, weight))
        chances = chances * (1 - smoothing) + smoothing / scores.shape[-1] if smoothing else chances
        return reduced(-paddle.sum(logs * (chances if weight is None else chances * weight), -1), reduction)
    targets = _Targets(scores, target, weight, ignore_index)
    if not smoothing:
        return targets.reduced(_surprises(scores, targets) * targets.shares, reduction)
    logs = log_softmax(scores, -1)
    spread = paddle.mean(logs if weight is None else logs * cast(weight, logs.dtype), -1)
    return targets.reduced((smoothing - 1) * targets.picked(logs) * targets.shares - smoothing * spread, reduction)


def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: Tensor | None = None,
    weight: Tensor | None = None,
    reduction: str = "mean",
    ignore_index: int | None = None,
    label_smoothing: float = 0.0,
    options: Any = None,
) -> Tensor:
    """`options` choose how torch saves memory, and not what it computes."""
    *outputs, features = linear_weight.shape
    bias = None if linear_bias is None else linear_bias.reshape([-1])
    scores = linear(input, linear_weight.reshape([-1, features]), bias).reshape([*input.shape[:-1], *outputs])
    ignored = -100 if ignore_index is None else ignore_index
    return cross_entropy(scores, target, weight, None, ignored, None, reduction, label_smoothing)


def _as_rows(scores: Tensor) -> Tensor:
    if scores.ndim > 2:
        raise RuntimeError(f"a margin loss needs a vector or a matrix of scores, not the shape {scores.shape}")
    return scores if scores.ndim == 2 else scores.reshape([1, -1])


@in_single_precision
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    if p not in (1, 2):
        raise ValueError(f"p of multi_margin_loss must be 1 or 2, not {p}")
    scores = _classes_last(_as_rows(input), weight)
    require_classes(target, scores.shape[1])
    targets = _Targets(scores, target.reshape([-1]), weight, -1)
    shortfalls = F.relu(margin - targets.picked(scores).unsqueeze(1) + scores)
    shortfalls = shortfalls * (1 - F.one_hot(targets.classes, scores.shape[1]).astype(scores.dtype))
    losses = paddle.mean(shortfalls if p == 1 else paddle.square(shortfalls), 1) * targets.shares
    return reduced(losses if target.ndim else losses.reshape([]), reduction, size_average, reduce)


@in_single_precision
def multilabel_margin_loss(
    input: Tensor, target: Tensor, size_average: Flag = None, reduce: Flag = None, reduction: str = "mean"
) -> Tensor:
    scores, labels = _as_rows(input), _as_rows(target)
    if list(scores.shape) != list(labels.shape):
        raise RuntimeError(f"the target has the shape {list(target.shape)}, but the input {list(input.shape)}")
    count = scores.shape[1]
    # A row of labels ends at its first negative one.
    is_listed = paddle.cumsum((labels < 0).astype(paddle.int64), 1) == 0
    classes = labels * is_listed.astype(paddle.int64)
    require_classes(classes, count)
    listed = is_listed.astype(scores.dtype).unsqueeze(2)
    others = 1 - paddle.max(F.one_hot(classes, count).astype(scores.dtype) * listed, 1, keepdim=True)
    shortfalls = F.relu(1 - paddle.take_along_axis(scores, classes, 1).unsqueeze(2) + scores.unsqueeze(1))
    losses = paddle.sum(shortfalls * listed * others, [1, 2]) / count
    return reduced(losses if input.ndim == 2 else losses.reshape([]), reduction, size_average, reduce)


@in_single_precision
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    input, target = promoted(input, target)
    losses = -(target * F.log_sigmoid(input) + (1 - target) * F.log_sigmoid(-input))
    return reduced(paddle.mean(losses if weight is None else losses * weight, -1), reduction, size_average, reduce)
