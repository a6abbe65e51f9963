"""The usual losses over classes in one kernel each. They return None for what the general forms must compute."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ... import _private as private
from ..._core.host_arrays import elements_of, extremes
from ..._core.ordinary import is_ordinary
from ..._private import eager_kernels as kernels

LARGEST_EXACT_LOSS = 60  # Paddle's softmax stops 64 below the maximum


def _counted(input: Tensor, target: Any, ignore_index: Any, reduction: str) -> int:
    """How many targets count. 0 unless they are classes of the input, or ignored, and the loss is reduced."""
    if reduction not in ("mean", "sum") or type(ignore_index) is not int or not is_ordinary(input):
        return 0
    shape, classes = input.shape, elements_of(target)
    if classes is None or classes.dtype != np.int64 or len(shape) < 2 or classes.shape != (shape[0], *shape[2:]):
        return 0
    lowest, highest = extremes(classes)
    if lowest <= ignore_index <= highest:
        classes = classes[classes != ignore_index]
        lowest, highest = extremes(classes) if classes.size else (0, 0)
    return classes.size if lowest >= 0 and highest < shape[1] else 0


def cross_entropy(input: Tensor, target: Any, ignore_index: Any, reduction: str) -> Tensor | None:
    if not (count := _counted(input, target, ignore_index, reduction)):
        return None
    if (rank := len(input.shape)) > 2:  # the kernel is slow along any other axis than the last
        input = paddle.transpose(input, [0, *range(2, rank), 1])
    classes = kernels.unsqueeze(target, [-1])
    losses = private.kernels.cross_entropy_with_softmax(input, classes, False, True, True, ignore_index, -1)[1]
    values: Any = elements_of(losses)
    if not values.item(values.argmax()) < LARGEST_EXACT_LOSS:
        return None
    total = kernels.sum(losses)
    return total if reduction == "sum" else kernels.divide(total, kernels.full([], count, total.dtype, total.place))


def nll_loss(input: Tensor, target: Any, ignore_index: Any, reduction: str) -> Tensor | None:
    count = _counted(input, target, ignore_index, reduction)
    if not count or len(input.shape) != 2 or count != input.shape[0]:
        return None
    total = kernels.sum(kernels.take_along_axis(input, kernels.unsqueeze(target, [-1]), 1))
    return kernels.divide(total, kernels.full([], -1 if reduction == "sum" else -count, total.dtype, total.place))
