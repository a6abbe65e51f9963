"""Averaging the gradients of all processes when a backward pass ends."""

from __future__ import annotations

import functools
import math
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence

import paddle
from paddle import Tensor

from ... import _private as private
from ..._core.gradients import ACCUMULATION_WATCHERS, gradient_of, set_gradient
from ...distributed._channel import ReduceOp, store
from ...distributed._collectives import joined_flat, pieces
from ...distributed._groups import ProcessGroup


def in_buckets(
    tensors: Iterable[Tensor], limit: float, exchange: Callable[[Tensor], Tensor]
) -> Iterator[tuple[Tensor, Tensor]]:
    """Each tensor with its part of the result, exchanged in pieces of about `limit` bytes."""
    for bucket in _buckets(tensors, limit):
        result = exchange(joined_flat(bucket))
        yield from zip(bucket, pieces(result, [math.prod(tensor.shape) for tensor in bucket]), strict=True)


def _buckets(tensors: Iterable[Tensor], limit: float) -> Iterator[list[Tensor]]:
    filling: dict[tuple[object, bool], tuple[list[Tensor], int]] = {}
    for tensor in tensors:
        kind = (tensor.dtype, tensor.place.is_cpu_place())
        bucket, size = filling.pop(kind, ([], 0))
        bucket.append(tensor)
        size += math.prod(tensor.shape) * tensor.element_size()
        if size < limit:
            filling[kind] = bucket, size
        else:
            yield bucket
    yield from (bucket for bucket, _ in filling.values())


class Averager:
    """Acts on the backward pass after `is_armed` is set. A parameter that no process used keeps its gradient."""

    def __init__(self, parameters: Sequence[Tensor], members: ProcessGroup, bucket_bytes: float) -> None:
        self.parameters, self.members, self.bucket_bytes = parameters, members, bucket_bytes
        self.count_processes: Callable[[], int] = members.size
        self.is_armed = False
        self._used: set[int] = set()
        for index, parameter in enumerate(parameters):
            # Paddle cannot remove such a hook, so it must not keep this object alive.
            private.after_accumulation(parameter, functools.partial(_on_gradient, weakref.ref(self), index))
        ACCUMULATION_WATCHERS[self] = None

    def accumulated(self, tensors: Sequence[Tensor]) -> None:
        """For a backward pass with `inputs=`, of which Paddle tells no hook."""
        reached = set(map(id, tensors))
        if used := {index for index, parameter in enumerate(self.parameters) if id(parameter) in reached}:
            self._used |= used
            self._finish()

    def _finish(self) -> None:
        if self.is_armed and self._used:
            self.average(self.count_processes())
            # A reentrant checkpoint runs passes within a pass. Averaging an average again changes nothing.
            self.is_armed = _is_in_outer_pass()

    @paddle.no_grad()
    def average(self, count: int, contributes: bool = True) -> None:
        channel = self.members.channel
        own = [gradient_of(parameter) if contributes else None for parameter in self.parameters]
        flags = paddle.to_tensor([index in self._used and own[index] is not None for index in range(len(own))], "int32")
        self._used.clear()
        gradients = []
        for index, is_used in enumerate(channel.reduced(flags, ReduceOp.MAX).tolist()):
            if is_used and own[index] is None:
                own[index] = paddle.zeros_like(self.parameters[index])
                if contributes:
                    set_gradient(self.parameters[index], own[index])
                    own[index] = gradient_of(self.parameters[index])
            gradients += [own[index]] * is_used
        for gradient, mean in in_buckets(
            gradients, self.bucket_bytes, lambda flat: channel.reduced(flat / count, ReduceOp.SUM)
        ):
            store(gradient, mean)


def _on_gradient(reference: weakref.ref[Averager], index: int) -> None:
    if averager := reference():
        averager._used.add(index)
        if averager.is_armed:  # the first of these hooks to run does the work of all
            private.after_backward(averager._finish)


def _is_in_outer_pass() -> bool:
    frame = sys._getframe()
    while frame.f_back and frame.f_code is not private.CUSTOM_BACKWARD_CODE:
        frame = frame.f_back
    return frame.f_back is not None
