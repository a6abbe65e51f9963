"""Boxes: their formats, their overlaps, and non-maximum suppression."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from ..._core.computing import choose, gathered
from ..._core.dtypes import cast, floating, promoted, widened
from ..._ops.sorting import argsort

__all__ = [
    *("batched_nms", "box_area", "box_convert", "box_iou", "clip_boxes_to_image", "complete_box_iou"),
    *("distance_box_iou", "generalized_box_iou", "masks_to_boxes", "nms", "remove_small_boxes"),
]

_FORMATS = ("xyxy", "xywh", "cxcywh")


def _require_format(name: str) -> None:
    if name in ("xywhr", "cxcywhr", "xyxyxyxy"):
        raise NotImplementedError(f"the shims have no rotated boxes, such as those of the format {name!r}")
    if name not in _FORMATS:
        raise ValueError(f"the format of boxes must be one of {_FORMATS}, not {name!r}")


def box_convert(boxes: Tensor, in_fmt: str, out_fmt: str) -> Tensor:
    _require_format(in_fmt)
    _require_format(out_fmt)
    if in_fmt == out_fmt:
        return boxes.clone()
    is_halved = "cxcywh" in (in_fmt, out_fmt)
    values = floating(boxes) if is_halved else boxes
    low, high = values[..., :2], values[..., 2:]
    if in_fmt != "xyxy":
        low, high = (low, low + high) if in_fmt == "xywh" else (low - 0.5 * high, low + 0.5 * high)
    if out_fmt != "xyxy":
        low, high = low if out_fmt == "xywh" else (low + high) / 2, high - low
    return paddle.concat([low, high], axis=-1)


def _product(sizes: Tensor) -> Tensor:
    return sizes[..., 0] * sizes[..., 1]


def _sizes(boxes: Tensor) -> Tensor:
    return boxes[..., 2:] - boxes[..., :2]


def box_area(boxes: Tensor, fmt: str = "xyxy") -> Tensor:
    _require_format(fmt)
    return _product(_sizes(widened(boxes)) if fmt == "xyxy" else widened(boxes)[..., 2:])


class Overlap:
    """How the boxes of two tensors, which broadcast, lie to each other. `eps` is added to what is divided by."""

    def __init__(self, first: Tensor, second: Tensor, eps: float = 0.0) -> None:
        self.first, self.second = promoted(floating(widened(first)), floating(widened(second)))
        self.eps = eps
        (low, high), (other_low, other_high) = ((boxes[..., :2], boxes[..., 2:]) for boxes in (self.first, self.second))
        shared = _product(paddle.nn.functional.relu(_smaller(high, other_high) - _larger(low, other_low)))
        self.union = box_area(self.first) + box_area(self.second) - shared
        self.iou = shared / (self.union + eps)
        self.hull = _larger(high, other_high) - _smaller(low, other_low)

    def generalized(self) -> Tensor:
        hull = _product(self.hull)
        return self.iou - (hull - self.union) / (hull + self.eps)

    def with_distance(self, eps: float) -> Tensor:
        offset = self.first - self.second
        distance = ((offset[..., :2] + offset[..., 2:]) / 2).square().sum(axis=-1)
        return self.iou - distance / (self.hull.square().sum(axis=-1) + eps)

    def complete(self, eps: float) -> Tensor:
        first, second = (paddle.atan(sizes[..., 0] / sizes[..., 1]) for sizes in map(_sizes, (self.first, self.second)))
        mismatch = 4 / math.pi**2 * (first - second).square()
        return self.with_distance(eps) - (mismatch / (1 - self.iou + mismatch + eps)).detach() * mismatch


def _larger(first: Tensor, second: Tensor) -> Tensor:
    """Equal elements share the gradient, as in torch."""
    return (paddle.maximum(first, second) + paddle.maximum(second, first)) / 2


def _smaller(first: Tensor, second: Tensor) -> Tensor:
    return (paddle.minimum(first, second) + paddle.minimum(second, first)) / 2


def _every_pair(boxes1: Tensor, boxes2: Tensor) -> Overlap:
    return Overlap(boxes1.unsqueeze(-2), boxes2.unsqueeze(-3))


def box_iou(boxes1: Tensor, boxes2: Tensor, fmt: str = "xyxy") -> Tensor:
    return _every_pair(box_convert(boxes1, fmt, "xyxy"), box_convert(boxes2, fmt, "xyxy")).iou


def generalized_box_iou(boxes1: Tensor, boxes2: Tensor) -> Tensor:
    return _every_pair(boxes1, boxes2).generalized()


def distance_box_iou(boxes1: Tensor, boxes2: Tensor, eps: float = 1e-7) -> Tensor:
    return _every_pair(boxes1, boxes2).with_distance(eps)


def complete_box_iou(boxes1: Tensor, boxes2: Tensor, eps: float = 1e-7) -> Tensor:
    return _every_pair(boxes1, boxes2).complete(eps)


def clip_boxes_to_image(boxes: Tensor, size: Sequence[Any]) -> Tensor:
    wide = widened(boxes)
    limits = paddle.stack([cast(length, wide.dtype) for length in (size[1], size[0])] * 2)
    return cast(choose(wide < 0, 0, paddle.where(wide > limits, limits, wide)), boxes.dtype)


def remove_small_boxes(boxes: Tensor, min_size: float) -> Tensor:
    return paddle.nonzero(paddle.all(floating(widened(_sizes(boxes))) >= min_size, axis=-1))[:, 0]


def masks_to_boxes(masks: Tensor) -> Tensor:
    """An empty mask has a box of zeros."""
    if 0 in masks.shape:
        return paddle.zeros([0, 4], "float32")
    present = masks.astype("bool")
    columns, rows = (paddle.any(present, axis=axis).astype("float32") for axis in (1, 2))
    lows = [paddle.argmax(line, axis=1).astype("float32") for line in (columns, rows)]
    highs = [(line * paddle.arange(line.shape[1], dtype="float32")).max(axis=1) for line in (columns, rows)]
    return paddle.stack([*lows, *highs], axis=1)


def nms(boxes: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    if boxes.ndim != 2 or boxes.shape[1] != 4 or list(scores.shape) != [boxes.shape[0]]:
        raise RuntimeError(f"expected N boxes and N scores, not the shapes {list(boxes.shape)}, {list(scores.shape)}")
    if boxes.shape[0] == 0:
        return paddle.zeros([0], "int64")
    order = argsort(scores.detach(), descending=True, stable=True)
    ranked = paddle.gather(floating(widened(boxes.detach())), order)
    return gathered(order, paddle.vision.ops.nms(ranked, float(iou_threshold)), 0)


def batched_nms(boxes: Tensor, scores: Tensor, idxs: Tensor, iou_threshold: float) -> Tensor:
    if boxes.shape[0] == 0:
        return paddle.zeros([0], "int64")
    # Each category is moved to a place of its own, in doubles so that this rounds nothing.
    wide = boxes.detach().astype("float64")
    return nms(wide + idxs.astype("float64").unsqueeze(1) * (wide.max() - wide.min() + 1), scores, iou_threshold)
