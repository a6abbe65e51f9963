"""Finding the axes whose size a model lets vary, by running it on longer and shorter inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

import paddle
from paddle import Tensor

from .calls import Arrays, Call

Axis = tuple[int, int]  # the number of an input, and an axis of it


class Trial(NamedTuple):
    """Inputs that differ from the examples along `axes`, and what the model gives for them."""

    axes: frozenset[Axis]
    inputs: list[Tensor]
    outputs: Arrays


def all_axes(call: Call) -> list[Axis]:
    return [(index, axis) for index, tensor in enumerate(call.inputs) for axis in range(tensor.ndim)]


def trials(call: Call, axes: Collection[Axis]) -> list[Trial]:
    """One for each of the axes that can vary: alone, or in step with others of its size."""
    found: list[Trial] = []
    tried: set[frozenset[Axis]] = set()
    for axis in sorted(axes):
        for group in _groups(call, axis, axes):
            if group not in tried and not any(axis in trial.axes for trial in found):
                tried.add(group)
                found += filter(None, [_trial(call, group)])
    return found


def _size(call: Call, axis: Axis) -> int:
    return int(call.inputs[axis[0]].shape[axis[1]])


def _groups(call: Call, axis: Axis, axes: Collection[Axis]) -> Iterator[frozenset[Axis]]:
    alike = sorted(other for other in axes if _size(call, other) == _size(call, axis))
    elsewhere = [other for other in alike if other[0] != axis[0]]
    yield frozenset([axis])
    yield frozenset(other for other in alike if other[1] == axis[1])
    for one_of_each in (dict(elsewhere), dict(reversed(elsewhere))):  # as the batch of a recurrent layer's state
        yield frozenset([axis, *one_of_each.items()])
    yield frozenset(alike)


def _trial(call: Call, axes: frozenset[Axis]) -> Trial | None:
    size = _size(call, min(axes))
    # Halves suit a model that downsamples, and one whose example is as long as it allows.
    sizes = (size + 1, 2 * size, size - 1) if size < 16 else (size // 2, 2 * size, size + 1)
    for other in dict.fromkeys(other for other in sizes if other > 0 and size > 0):
        inputs = list(call.inputs)
        for index, axis in axes:
            inputs[index] = _resized(inputs[index], axis, other)
        with suppress(Exception):  # whatever the model says to a size that it does not take
            return Trial(axes, inputs, call.eager(inputs))
    return None


def _resized(tensor: Tensor, axis: int, size: int) -> Tensor:
    """Made of the example's own elements, which are known to be valid."""
    repeated = paddle.concat([tensor, tensor], axis)
    return paddle.slice(repeated, [axis], [0], [size]).clone()
