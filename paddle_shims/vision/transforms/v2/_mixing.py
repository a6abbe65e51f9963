"""MixUp and CutMix, which mix each image of a batch, and its label, with the one before it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import paddle
from paddle import Tensor

from ...._core.dtypes import cast, floating, widened
from ...._core.tensors import is_tensor
from ...._ops.shapes import roll
from ....nn import functional as F
from .. import _draws
from .._base import Step
from . import functional
from ._base import Transform
from ._samples import as_image, is_image, leaves, mapped

__all__ = ["CutMix", "MixUp"]


def _labels_of(sample: Any) -> Any:
    """The second item, or the entry of it or of the sample whose key is most like "labels"."""
    holder = sample[1] if isinstance(sample, tuple | list) else sample
    if not isinstance(holder, Mapping):
        return holder
    keys = sorted((key for key in holder if "label" in key.lower()), key=lambda key: key.lower() != "labels")
    return holder[keys[0]] if keys else None


def _blended(batch: Tensor, share: float) -> Tensor:
    return floating(batch) * share + floating(roll(batch, 1, 0)) * (1 - share)


class _Mixing(Transform):
    def __init__(self, *, alpha: float = 1.0, num_classes: int | None = None, labels_getter: Any = "default") -> None:
        super().__init__()
        self.alpha, self.num_classes = float(alpha), num_classes
        self._labels_getter = _labels_of if labels_getter == "default" else labels_getter

    def _mixing(self, images: Tensor, share: float) -> tuple[Step, float]:
        """What mixes a batch so that each image keeps about this share of itself, and the share that it does keep."""
        raise NotImplementedError

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        labels, values = self._labels_getter(sample), leaves(sample)
        if not is_tensor(labels) or labels.ndim not in (1, 2) or (labels.ndim == 1 and self.num_classes is None):
            raise ValueError("expected a tensor of labels: a row for each image, or an index and num_classes")
        chosen = zip(values, self._needs_transform_list(values), strict=True)
        batches = [value for value, is_chosen in chosen if is_chosen and value is not labels]
        if not batches or not all(
            is_tensor(batch) and batch.ndim == 4 and len(batch) == len(labels) for batch in batches
        ):
            raise ValueError(f"expected a batch of {len(labels)} images, as one tensor")
        mix, share = self._mixing(batches[0], float(_draws.shares(self.alpha, 2, 1)[0, 0]))

        def mixed(value: Any) -> Any:
            if value is labels:
                return _blended(F.one_hot(labels, self.num_classes) if labels.ndim == 1 else labels, share)
            if not any(value is batch for batch in batches):
                return value
            return as_image(mix(value)) if is_image(value) else mix(value)

        return mapped(mixed, sample)


class MixUp(_Mixing):
    def _mixing(self, images: Tensor, share: float) -> tuple[Step, float]:
        return lambda batch: _blended(batch, share), share


class CutMix(_Mixing):
    def _mixing(self, images: Tensor, share: float) -> tuple[Step, float]:
        spans = []
        for length in functional.get_size(images)[::-1]:
            centre, reach = _draws.below(length), int(length * math.sqrt(1 - share) / 2)
            spans.append(range(max(centre - reach, 0), min(centre + reach, length)))
        columns, rows = spans
        is_pasted = paddle.zeros(images.shape[2:], "bool")
        is_pasted[rows.start : rows.stop, columns.start : columns.stop] = True
        kept = 1 - len(rows) * len(columns) / math.prod(images.shape[2:])

        def paste(batch: Tensor) -> Tensor:
            return cast(paddle.where(is_pasted, roll(widened(batch), 1, 0), widened(batch)), batch.dtype)

        return paste, kept
