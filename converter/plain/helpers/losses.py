"""Losses for which Paddle's own give another value or gradient."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .layers import _log_softmax


class _Loss(paddle.nn.Layer):
    def __init__(self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean") -> None:
        super().__init__()
        is_old = size_average is not None or reduce is not None
        self.reduction = (
            ("none" if reduce is False else "sum" if size_average is False else "mean") if is_old else reduction
        )


def _cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """Classes lie on axis 1, and the mean is over the targets that are not ignored."""
    scores = _log_softmax(input.moveaxis(min(1, input.ndim - 1), -1), -1)
    weighted = scores if weight is None else scores * weight
    if target.is_floating_point():
        losses = -(weighted * target.moveaxis(min(1, input.ndim - 1), -1)).sum(-1)
        kept = shares = paddle.ones_like(losses)
    else:
        index = target.masked_fill(target == ignore_index, 0).unsqueeze(-1)
        kept = (target != ignore_index).astype(scores.dtype)
        losses = -paddle.take_along_axis(weighted, index, -1, broadcast=False).squeeze(-1)
        shares = kept if weight is None else kept * weight[index].squeeze(-1)
    if label_smoothing:
        losses = (1 - label_smoothing) * losses - label_smoothing * weighted.mean(-1)
    losses = losses.masked_fill(kept == 0, 0)
    return {"none": losses, "sum": losses.sum(), "mean": losses.sum() / shares.sum()}[reduction]


class _CrossEntropyLoss(paddle.nn.Layer):
    def __init__(
        self, weight: Any = None, ignore_index: int = -100, reduction: str = "mean", label_smoothing: float = 0.0
    ) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.ignore_index, self.reduction, self.label_smoothing = ignore_index, reduction, label_smoothing

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return _cross_entropy(input, target, self.weight, self.ignore_index, self.reduction, self.label_smoothing)


def _bce_with_logits(
    input: Tensor, target: Tensor, weight: Any = None, reduction: str = "mean", pos_weight: Any = None
) -> Tensor:
    """The gradient of Paddle's own has the wrong sign at a logit of 0."""
    log_sigmoid = paddle.nn.functional.log_sigmoid
    positive = target * log_sigmoid(input) * (1 if pos_weight is None else pos_weight)
    losses = -(positive + (1 - target) * log_sigmoid(-input)) * (1 if weight is None else weight)
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction]


class _BCEWithLogitsLoss(paddle.nn.Layer):
    def __init__(self, weight: Any = None, reduction: str = "mean", pos_weight: Any = None) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("pos_weight", pos_weight)
        self.reduction = reduction

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return _bce_with_logits(input, target, self.weight, self.reduction, self.pos_weight)


def _kl_div(input: Tensor, target: Tensor, reduction: str = "mean", log_target: bool = False) -> Tensor:
    """Paddle's own sends no gradient to the target."""
    if log_target:
        losses = target.exp() * (target - input)
    else:
        losses = target * (target.masked_fill(target <= 0, 1).log() - input)
    if reduction == "batchmean":
        return losses.sum() / len(input)
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction]


class _KLDivLoss(paddle.nn.Layer):
    def __init__(self, reduction: str = "mean", log_target: bool = False) -> None:
        super().__init__()
        self.reduction, self.log_target = reduction, log_target

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return _kl_div(input, target, self.reduction, self.log_target)
