"""The usual losses over classes, by few kernels. They return None for what the general forms must compute.

Paddle's fused kernel would save two more, but has no second derivative in a graph from before those were turned on.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from paddle import Tensor

from ..._core.host_arrays import elements_of, extremes
from ..._core.ordinary import is_ordinary, kernels, range_of

_SMALLEST_CHANCE = math.exp(-20)  # the derivatives of its logarithm do not overflow
_MOST_SCORES = 2**15


def _is_usual(input: Tensor, target: Any, ignore_index: Any, reduction: str) -> bool:
    """Whether the loss is reduced, and every target is a class of the input that counts."""
    if reduction not in ("mean", "sum") or type(ignore_index) is not int or not is_ordinary(input):
        return False
    shape, classes = input.shape, elements_of(target)
    if classes is None or classes.dtype != np.int64 or len(shape) < 2 or classes.shape != (shape[0], *shape[2:]):
        return False
    lowest, highest = extremes(classes)
    is_any_ignored = lowest <= ignore_index <= highest and ignore_index in classes
    return lowest >= 0 and highest < shape[1] and not is_any_ignored


def _picked(scores: Tensor, target: Tensor) -> Tensor:
    return kernels.take_along_axis(scores, kernels.unsqueeze(target, [1]), 1)


def _negated(logs: Tensor, reduction: str) -> Tensor:
    total = kernels.mean(logs, [], False) if reduction == "mean" else kernels.sum(logs)
    return kernels.scale(total, -1.0, 0.0, True)


def cross_entropy(input: Tensor, target: Any, ignore_index: Any, reduction: str) -> Tensor | None:
    if not _is_usual(input, target, ignore_index, reduction) or math.prod(input.shape) >= _MOST_SCORES:
        return None
    chances = _picked(kernels.softmax(input, 1), target)
    return _negated(kernels.log(chances), reduction) if range_of(chances)[0] > _SMALLEST_CHANCE else None


def nll_loss(input: Tensor, target: Any, ignore_index: Any, reduction: str) -> Tensor | None:
    return _negated(_picked(input, target), reduction) if _is_usual(input, target, ignore_index, reduction) else None
