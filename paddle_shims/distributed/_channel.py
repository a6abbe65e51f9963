"""Paddle's collectives, for tensors of any dtype, layout and device; and a detour where a library lacks one.

Paddle's gloo ends the process on a dtype that it does not know, adds float16 wrongly, reads a view as if it were
contiguous, and gives up on a peer that is 30 seconds late. None of that gets past this module.
"""

from __future__ import annotations

import contextlib
import enum
import functools
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, ClassVar

import paddle
from paddle import Tensor

from .._core.devices import HOST
from .._core.dtypes import COMPLEX, HALVES, cast, category
from ._buffers import CARRIED, as_carried, flat_copy, joined_flat, on, on_host, padded, pieces, restored, size_of
from ._libraries import GLOO, has_operation
from ._rendezvous import DistNetworkError, Job

__all__ = ["ReduceOp"]


class ReduceOp(enum.Enum):
    SUM = 0
    AVG = 1
    PRODUCT = 2
    MIN = 3
    MAX = 4
    BAND = 5
    BOR = 6
    BXOR = 7


# In torch the members belong to this inner class, and count as instances of the outer one too.
ReduceOp.RedOpType = ReduceOp  # type: ignore[attr-defined]

_BITWISE = {ReduceOp.BAND: paddle.bitwise_and, ReduceOp.BOR: paddle.bitwise_or, ReduceOp.BXOR: paddle.bitwise_xor}
_PADDLE_NAMES = {ReduceOp.AVG: "SUM", ReduceOp.PRODUCT: "PROD"}


class Channel:
    """The connection of a group's members, which are named by index. Results are new, flat and with the input."""

    activity: ClassVar[int] = 0  # grows with each exchange of this process, in any group

    def __init__(self, job: Job | None, group: Any, ranks: list[int], backend: str, timeout: timedelta) -> None:
        self.job, self.group, self.ranks, self.backend, self.timeout = job, group, ranks, backend, timeout
        self._arrivals = 0

    def has(self, operation: str) -> bool:
        return len(self.ranks) > 1 and has_operation(self.backend, operation)

    def place(self, tensor: Tensor | None = None) -> Any:
        """Where the library wants its data."""
        return HOST if self.backend == GLOO or self.job is None else self.job.card_for(tensor)

    def reduced(self, tensor: Tensor, op: ReduceOp, receiver: int | None = None) -> Tensor:
        """With a receiver, the others' results mean nothing."""

        if op in _BITWISE:  # no library has these
            if category(tensor.dtype) > 1:
                raise RuntimeError(f"{op} needs integers, not {tensor.dtype}")
            return functools.reduce(_BITWISE[op], self.gathered(tensor))
        return self._reducing(flat_copy(tensor), op, functools.partial(self._reduce, receiver=receiver))

    def begin_sum(self, flat: Tensor) -> Callable[[], Tensor]:
        """Gives what waits for the sum, which may overwrite `flat`. Meanwhile a card goes on computing."""
        if self.backend == GLOO or not self._can_reduce(flat) or self._is_trivial(flat):
            total = self._reducing(flat, ReduceOp.SUM, self._reduce)
            return lambda: total
        data = self._staged(flat)
        task = paddle.distributed.all_reduce(data, group=self.group, sync_op=False)

        def result() -> Tensor:
            task.wait()
            return on(flat.place, data)

        return result

    def _reduce(self, data: Tensor, operation: Any, receiver: int | None = None) -> Tensor:
        if receiver is None:
            paddle.distributed.all_reduce(data, operation, self.group)
        else:
            paddle.distributed.reduce(data, self.ranks[receiver], operation, self.group)
        return data

    def own_part_reduced(self, parts: Sequence[Tensor], op: ReduceOp, own: int) -> Tensor:
        sizes = list(map(size_of, parts))
        if not self.has("reduce_scatter") or op in _BITWISE:
            return pieces(self.reduced(joined_flat(parts), op), sizes)[own]

        def exchange(data: Tensor, operation: Any) -> Tensor:
            result = data.new_empty([data.shape[0] // len(self.ranks)])
            paddle.distributed.stream.reduce_scatter(result, data, operation, self.group)
            return result

        return self._reducing(joined_flat([padded(part, max(sizes)) for part in parts]), op, exchange)[: sizes[own]]

    def _reducing(self, flat: Tensor, op: ReduceOp, exchange: Callable[[Tensor, Any], Tensor]) -> Tensor:
        if not isinstance(op, ReduceOp):
            raise TypeError(f"op must be a ReduceOp, not {op!r}")
        if flat.dtype in COMPLEX and op not in (ReduceOp.SUM, ReduceOp.AVG):
            raise ValueError(f"{op} is not defined for complex numbers")
        if self._is_trivial(flat):
            return flat
        if flat.dtype in COMPLEX:
            return paddle.as_complex(self._reducing(flat_copy(paddle.as_real(flat)), op, exchange).reshape([-1, 2]))
        data = flat if self._can_reduce(flat) else flat.astype("float32" if flat.dtype in HALVES else "int32")
        data = exchange(self._staged(data), getattr(paddle.distributed.ReduceOp, _PADDLE_NAMES.get(op, op.name)))
        if op is ReduceOp.AVG:
            data = (data if category(data.dtype) == 2 else data.astype("float64")) / len(self.ranks)
        return on(flat.place, cast(data, flat.dtype))

    def _can_reduce(self, data: Tensor) -> bool:
        return data.dtype in CARRIED or (self.backend != GLOO and data.dtype in HALVES)

    def gathered(self, tensor: Tensor) -> list[Tensor]:
        """The tensor of each member. All have the same size."""
        data = flat_copy(tensor)
        if self._is_trivial(data):
            return [data] * len(self.ranks)
        data = self._staged(as_carried(data))
        everything = data.new_empty([len(self.ranks) * data.shape[0]])
        paddle.distributed.all_gather(everything, data, self.group)
        return list(restored(everything, tensor).reshape([len(self.ranks), -1]).unbind())

    def gathered_unevenly(self, tensor: Tensor, sizes: Sequence[int]) -> list[Tensor]:
        """Given the number of elements of each."""
        return [part[:size] for part, size in zip(self.gathered(padded(tensor, max(sizes))), sizes, strict=True)]

    def gathered_at(self, receiver: int, tensor: Tensor, own: int) -> list[Tensor]:
        """Empty for all but the receiver."""
        if not self.has("gather") or not size_of(tensor):
            return self.gathered(tensor) * (own == receiver)
        data = self._staged(as_carried(flat_copy(tensor)))
        parts = [paddle.empty_like(data) for _ in self.ranks] if own == receiver else None
        paddle.distributed.gather(data, parts, self.ranks[receiver], self.group)
        return [restored(part, tensor) for part in parts or ()]

    def broadcast(self, tensor: Tensor, source: int) -> Tensor:
        """The tensor of the source."""
        data = flat_copy(tensor)
        if self._is_trivial(data):
            return data
        data = self._staged(as_carried(data))
        paddle.distributed.broadcast(data, self.ranks[source], self.group)
        return restored(data, tensor)

    def scattered(self, parts: Sequence[Tensor] | None, like: Tensor, source: int) -> Tensor:
        """This member's part. Only the source has `parts`."""
        data = flat_copy(parts[0] if parts else like)
        if self._is_trivial(data):
            return data
        data = self._staged(as_carried(data))
        given = parts and [on(data.place, as_carried(flat_copy(part))) for part in parts]
        paddle.distributed.scatter(data, given, self.ranks[source], self.group)
        return restored(data, like)

    def exchanged(self, parts: Sequence[Tensor], expected: Sequence[int], own: int) -> list[Tensor]:
        """What each member has for this one. `expected` are the numbers of elements."""
        sizes = list(map(size_of, parts))
        if not self.has("all_to_all"):
            tables = [row.tolist() for row in self.gathered(on_host(sizes))]
            wholes = self.gathered_unevenly(joined_flat(parts), list(map(sum, tables)))
            return [pieces(whole, table)[own] for whole, table in zip(wholes, tables, strict=True)]
        # Paddle divides by the length of what it is given, so an empty part travels as one element.
        sent, coming = ([max(size, 1) for size in side] for side in (sizes, expected))
        data = self._staged(as_carried(joined_flat(list(map(padded, parts, sent)))))
        width = data.shape[0] // sum(sent)
        result = data.new_empty([width * sum(coming)])
        paddle.distributed.alltoall_single(
            result, data, [width * size for size in sent], [width * size for size in coming], self.group
        )
        return [part[:size] for part, size in zip(pieces(restored(result, parts[0]), coming), expected, strict=True)]

    def _is_trivial(self, data: Tensor) -> bool:
        return len(self.ranks) == 1 or not data.shape[0]

    def _staged(self, data: Tensor) -> Tensor:
        """The data on the library's device, once the exchange can begin."""
        Channel.activity += 1
        if self.backend == GLOO:
            self.meet(self.timeout)
        return on(self.place(data), data)

    def meet(self, timeout: timedelta) -> None:
        """Wait until every member has come here."""
        if (job := self.job) is None or len(self.ranks) == 1:
            return
        key = f"shims/arrivals/{self.group.id}"
        self._arrivals += len(self.ranks)
        # Without rank 0 there is no store. The backend then finds out itself whether a member is missing.
        with contextlib.suppress(DistNetworkError):
            if job.count(key, 1) < self._arrivals:
                what = f"the ranks {self.ranks} to reach the same collective"
                job.wait_for(self.ranks, lambda: job.count(key) >= self._arrivals, timeout, what)
