"""Averaging the gradients of all processes, in buckets, while the backward pass goes on.

Every process sends the same buckets in the same order. Only the moment differs: a bucket leaves when its gradients
are complete and those before it have left, or else when the pass ends. The first pass sends all at its end, and shows
in which order gradients arrive, and how often: with reentrant checkpoints, one can arrive in several parts.
"""

from __future__ import annotations

import functools
import sys
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import paddle
from paddle import Tensor

from ... import _private as private
from ..._core.devices import card_index
from ..._core.gradients import ACCUMULATION_WATCHERS, gradient_of, set_gradient
from ..._core.tensor_hooks import after_outermost_pass, pass_builds_graph
from ...distributed._buffers import joined_flat, on, on_host, pieces, size_of, store
from ...distributed._channel import Channel
from ...distributed._groups import ProcessGroup


def buckets_of(tensors: Sequence[Tensor], order: Iterable[int], limit: float) -> list[list[int]]:
    """The indices of tensors of one dtype and place, about `limit` bytes in each, by when they fill."""
    full, filling = [], dict[tuple[object, int | None], tuple[list[int], int]]()
    for index in order:
        tensor = tensors[index]
        kind = (tensor.dtype, card_index(tensor.place))
        bucket, size = filling.pop(kind, ([], 0))
        bucket.append(index)
        size += size_of(tensor) * tensor.element_size()
        if size < limit:
            filling[kind] = bucket, size
        else:
            full.append(bucket)
    return full + [bucket for bucket, _ in filling.values()]


@dataclass
class _Round:
    """The exchange of one backward pass."""

    activity: int  # what `Channel.activity` is, unless something else has exchanged since
    divisor: int | None = None
    arrivals: Counter[int] = field(default_factory=Counter)  # in the order of each parameter's last
    sums: list[Callable[[], Tensor]] = field(default_factory=list)  # of the buckets that have left
    sent: set[int] = field(default_factory=set)
    complete: int = 0  # how many gradients at the start of the next bucket are
    is_spoilt: bool = False  # a gradient has grown after it left


class Averager:
    """Acts on the backward pass after `is_armed` is set. A parameter that no process used keeps its gradient."""

    def __init__(
        self, parameters: Sequence[Tensor], members: ProcessGroup, bucket_bytes: float, may_skip: bool
    ) -> None:
        """`may_skip` says that the processes may leave different parameters unused."""
        self.parameters, self.members, self.bucket_bytes, self.may_skip = parameters, members, bucket_bytes, may_skip
        self.count_processes: Callable[[], int] = members.size
        self.is_armed = False
        self._buckets: list[list[int]] = []
        self._parts: Counter[int] = Counter()  # the most in which each gradient has arrived
        self._sends_early = False
        self._used: set[int] = set()
        self._round: _Round | None = None
        for index, parameter in enumerate(parameters):
            # Paddle cannot remove such a hook, so it must not keep this object alive.
            private.after_accumulation(parameter, functools.partial(_on_gradient, weakref.ref(self), index))
        ACCUMULATION_WATCHERS[self] = None

    def accumulated(self, tensors: Sequence[Tensor]) -> None:
        """For a backward pass with `inputs=`, of which Paddle tells no hook."""
        reached = set(map(id, tensors))
        if used := {index for index, parameter in enumerate(self.parameters) if id(parameter) in reached}:
            self._used |= used
            if self.is_armed:
                self._round = _Round(Channel.activity)
                self._end(has_succeeded=True)

    def follow(self, divisor: int) -> None:
        """Take part with zeros, for a process that has run out of data."""
        self._used.clear()
        self._finish(_Round(Channel.activity, divisor), contributes=False)

    def arrived(self, index: int) -> None:
        self._used.add(index)
        if not self.is_armed:
            return
        current = self._round = self._round or _Round(Channel.activity)
        after_outermost_pass(self._end)
        current.is_spoilt |= index in current.sent
        current.arrivals[index] = current.arrivals.pop(index, 0) + 1
        Channel.activity += 1  # for the averager of another module in the same pass
        current.activity += 1
        while self._sends_early and not pass_builds_graph() and self._is_next_complete(current):
            self._send(current)

    def _is_next_complete(self, current: _Round) -> bool:
        if len(current.sums) == len(self._buckets):
            return False
        bucket = self._buckets[len(current.sums)]
        while current.complete < len(bucket):
            if current.arrivals[bucket[current.complete]] < max(self._parts[bucket[current.complete]], 1):
                return False
            current.complete += 1
        return True

    def _end(self, has_succeeded: bool) -> None:
        current, self._round = self._round, None
        if current is None:
            return
        if has_succeeded and not current.is_spoilt:
            self._finish(current)
            self.is_armed = _is_in_outer_pass()  # one that bypassed the shims; to average an average changes nothing
            return
        for total in current.sums:
            total()  # the library still uses that memory
        if has_succeeded:
            raise RuntimeError(
                "a parameter got another gradient after its first was sent: under DistributedDataParallel, reentrant"
                " checkpoints must share parameters alike in every step. Pass use_reentrant=False."
            )

    @paddle.no_grad()
    def _send(self, current: _Round, contributes: bool = True) -> None:
        """After the gradients comes a number for each, which is not zero if it was used."""
        before = Channel.activity
        current.divisor = current.divisor or self.count_processes()
        bucket = self._buckets[len(current.sums)]
        own = [gradient_of(self.parameters[index]) if contributes else None for index in bucket]
        flags = [index in self._used and gradient is not None for index, gradient in zip(bucket, own, strict=True)]
        parts = [paddle.zeros_like(self.parameters[i]) if g is None else g for i, g in zip(bucket, own, strict=True)]
        self._used.difference_update(index for index, flag in zip(bucket, flags, strict=True) if not flag)
        if len(set(flags)) == 1:  # which needs no copy from the host
            parts.append(parts[0].new_full([len(flags)], int(flags[0])))
        else:
            parts.append(on(parts[0].place, on_host(flags, "float32").astype(parts[0].dtype)))
        current.sums.append(self.members.channel.begin_sum(joined_flat(parts) / current.divisor))
        current.sent.update(bucket)
        current.complete = 0
        current.activity += Channel.activity - before

    @paddle.no_grad()
    def _finish(self, current: _Round, contributes: bool = True) -> None:
        # If buckets fill at other moments in other processes, they must not overtake another exchange.
        is_in_step = not self.may_skip or current.activity == Channel.activity
        if not self._buckets:
            current.divisor = current.divisor or self.count_processes()
            self._buckets, self._sends_early = self._agree_on_buckets(current), True
        self._sends_early &= is_in_step
        self._parts |= current.arrivals
        while len(current.sums) < len(self._buckets):
            self._send(current, contributes)
        for bucket in self._buckets:
            total = current.sums.pop(0)()
            if contributes:
                self._store(bucket, total)
        self._used.clear()

    def _agree_on_buckets(self, current: _Round) -> list[list[int]]:
        """In the order of arrival in the first process. What it did not use comes last, and so holds nothing back."""
        unused = [index for index in reversed(range(len(self.parameters))) if index not in current.arrivals]
        order = self.members.channel.broadcast(on_host([*current.arrivals, *unused], "int32"), 0)
        return buckets_of(self.parameters, order.tolist(), self.bucket_bytes)

    def _store(self, bucket: list[int], total: Tensor) -> None:
        parameters = [self.parameters[index] for index in bucket]
        *means, flags = pieces(total, [*map(size_of, parameters), len(bucket)])
        # Reading waits for the card. What this process used needs no asking.
        were_used = [True] * len(bucket) if self._used.issuperset(bucket) else flags.tolist()
        for parameter, mean, was_used in zip(parameters, means, were_used, strict=True):
            if was_used and (gradient := gradient_of(parameter)) is not None:
                store(gradient, mean)
            elif was_used:
                set_gradient(parameter, mean.reshape(parameter.shape).clone())


def _on_gradient(reference: weakref.ref[Averager], index: int) -> None:
    if averager := reference():
        averager.arrived(index)


def _is_in_outer_pass() -> bool:
    frame = sys._getframe()
    while frame.f_back and frame.f_code is not private.CUSTOM_BACKWARD_CODE:
        frame = frame.f_back
    return frame.f_back is not None
