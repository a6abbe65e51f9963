"""Losses of detectors."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ...nn import functional as F
from ._boxes import Overlap

__all__ = ["complete_box_iou_loss", "distance_box_iou_loss", "generalized_box_iou_loss", "sigmoid_focal_loss"]


def _reduced(loss: Tensor, reduction: str) -> Tensor:
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"the reduction must be 'none', 'mean' or 'sum', not {reduction!r}")
    return loss if reduction == "none" else loss.sum() if reduction == "sum" or 0 in loss.shape else loss.mean()


def generalized_box_iou_loss(boxes1: Tensor, boxes2: Tensor, reduction: str = "none", eps: float = 1e-7) -> Tensor:
    return _reduced(1 - Overlap(boxes1, boxes2, eps).generalized(), reduction)


def distance_box_iou_loss(boxes1: Tensor, boxes2: Tensor, reduction: str = "none", eps: float = 1e-7) -> Tensor:
    return _reduced(1 - Overlap(boxes1, boxes2, eps).with_distance(eps), reduction)


def complete_box_iou_loss(boxes1: Tensor, boxes2: Tensor, reduction: str = "none", eps: float = 1e-7) -> Tensor:
    return _reduced(1 - Overlap(boxes1, boxes2, eps).complete(eps), reduction)


def sigmoid_focal_loss(
    inputs: Tensor, targets: Tensor, alpha: float = 0.25, gamma: float = 2, reduction: str = "none"
) -> Tensor:
    if not 0 <= alpha <= 1 and alpha != -1:
        raise ValueError(f"alpha must lie between 0 and 1, or be -1 for no weighting, not {alpha}")
    positive = paddle.sigmoid(inputs)
    missed = targets * (1 - positive) + (1 - targets) * positive
    loss = F.binary_cross_entropy_with_logits(inputs, targets, reduction="none") * missed**gamma
    loss = loss if alpha < 0 else loss * (alpha * targets + (1 - alpha) * (1 - targets))
    return loss.mean() if reduction == "mean" else _reduced(loss, reduction)
