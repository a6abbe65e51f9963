"""The three exchanges from which every collective is made, for tensors of any dtype, layout and device.

Paddle's gloo ends the process on a dtype that it does not know, adds float16 wrongly, reads a view as if it were
contiguous, and gives up on a peer that is 30 seconds late. None of that gets past this module.
"""

from __future__ import annotations

import contextlib
import enum
import functools
from datetime import timedelta
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.aliases import unversioned
from .._core.dtypes import COMPLEX, HALVES, cast, category
from .._core.writing import write
from ._rendezvous import DistNetworkError, Job

__all__ = ["ReduceOp"]

_CARRIED = (paddle.float32, paddle.float64, paddle.int32, paddle.int64, paddle.int8, paddle.uint8)


class ReduceOp(enum.Enum):
    SUM = 0
    AVG = 1
    PRODUCT = 2
    MIN = 3
    MAX = 4
    BAND = 5
    BOR = 6
    BXOR = 7


_BITWISE = {ReduceOp.BAND: paddle.bitwise_and, ReduceOp.BOR: paddle.bitwise_or, ReduceOp.BXOR: paddle.bitwise_xor}
_PADDLE_NAMES = {ReduceOp.AVG: "SUM", ReduceOp.PRODUCT: "PROD"}


def flat_copy(tensor: Tensor) -> Tensor:
    return tensor.detach().clone().contiguous().reshape([-1]) if 0 not in tensor.shape else tensor.new_empty([0])


def store(target: Tensor, values: Tensor) -> None:
    """As torch's collectives write: into the memory, unseen by autograd. Only the number of elements must fit."""
    if int(values.numel()) != int(target.numel()) or values.dtype != target.dtype:
        raise RuntimeError(
            f"cannot receive {int(values.numel())} elements of {values.dtype} "
            f"into a tensor of {target.dtype} with the shape {list(target.shape)}"
        )
    if 0 not in target.shape:
        write(unversioned(target), _on(target.place, values.detach()).reshape(target.shape))


def _on(place: Any, tensor: Tensor) -> Tensor:
    return tensor if private.is_same_place(tensor.place, place) else private.copied_to(tensor, place)


class Channel:
    """The connection of a group's members. Results are new flat tensors on the device of the input."""

    def __init__(self, job: Job | None, group: Any, ranks: list[int], backend: str, timeout: timedelta) -> None:
        self.job, self.group, self.ranks, self.backend, self.timeout = job, group, ranks, backend, timeout
        self._arrivals = 0

    def reduced(self, tensor: Tensor, op: ReduceOp) -> Tensor:
        if not isinstance(op, ReduceOp):
            raise TypeError(f"op must be a ReduceOp, not {op!r}")
        if op in _BITWISE:
            if category(tensor.dtype) > 1:
                raise RuntimeError(f"{op} needs integers, not {tensor.dtype}")
            return functools.reduce(_BITWISE[op], self.gathered(tensor))
        data = flat_copy(tensor)
        if tensor.dtype in COMPLEX and op not in (ReduceOp.SUM, ReduceOp.AVG):
            raise ValueError(f"{op} is not defined for complex numbers")
        if self._is_trivial(data):
            return data
        if tensor.dtype in COMPLEX:
            return paddle.as_complex(self.reduced(paddle.as_real(data), op).reshape([-1, 2]))
        if data.dtype not in _CARRIED and not (self.backend == "nccl" and data.dtype in HALVES):
            data = data.astype("float32" if data.dtype in HALVES else "int32")
        data = self._staged(data)
        operation = getattr(paddle.distributed.ReduceOp, _PADDLE_NAMES.get(op, op.name))
        paddle.distributed.all_reduce(data, operation, self.group)
        if op is ReduceOp.AVG:
            data = (data if category(data.dtype) == 2 else data.astype("float64")) / len(self.ranks)
        return _on(tensor.place, cast(data, tensor.dtype))

    def gathered(self, tensor: Tensor) -> list[Tensor]:
        """The tensor of each member. All have the same size."""
        data = flat_copy(tensor)
        if self._is_trivial(data):
            return [data] * len(self.ranks)
        data = self._staged(_as_carried(data))
        everything = _on(data.place, paddle.empty([len(self.ranks) * data.shape[0]], data.dtype))
        paddle.distributed.all_gather(everything, data, self.group)
        return list(_restored(everything, tensor).reshape([len(self.ranks), -1]).unbind())

    def broadcast(self, tensor: Tensor, source: int) -> Tensor:
        """The tensor of the member with this index."""
        data = flat_copy(tensor)
        if self._is_trivial(data):
            return data
        data = self._staged(_as_carried(data))
        paddle.distributed.broadcast(data, self.ranks[source], self.group)
        return _restored(data, tensor)

    def _is_trivial(self, data: Tensor) -> bool:
        return len(self.ranks) == 1 or not data.shape[0]

    def _staged(self, data: Tensor) -> Tensor:
        """The data on the backend's device, once the exchange can begin."""
        if self.backend == "nccl":
            return data if data.place.is_gpu_place() else data.cuda()
        self.meet(self.timeout)
        return data if data.place.is_cpu_place() else data.cpu()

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


def _as_carried(data: Tensor) -> Tensor:
    return data if data.dtype in _CARRIED else data.view(paddle.uint8)


def _restored(data: Tensor, like: Tensor) -> Tensor:
    return _on(like.place, data if data.dtype == like.dtype else data.view(like.dtype))
