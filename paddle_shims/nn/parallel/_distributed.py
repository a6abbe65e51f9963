"""`DistributedDataParallel`."""

from __future__ import annotations

import contextlib
import enum
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._core.adapting import require_default
from ..._core.layers import named_members
from ...distributed._buffers import joined_flat, on_host, pieces, size_of, store
from ...distributed._groups import own_group
from ...distributed._objects import gathered_objects
from .._data_parallel import call_on
from .._module import Module
from ._averaging import Averager, buckets_of

__all__ = ["DistributedDataParallel", "_find_tensors"]


class _Step(enum.IntEnum):
    """What a process is about to do. Within `join`, those that have run out of data follow the others."""

    NOTHING = 0
    FORWARD = 1
    BUFFERS = 2
    GRADIENTS = 3


class DistributedDataParallel(Module):
    """Unused parameters are always allowed. The options that only tune torch's speed have no effect."""

    def __init__(
        self,
        module: Layer,
        device_ids: Sequence[Any] | None = None,
        output_device: Any = None,
        dim: int = 0,
        broadcast_buffers: bool | None = None,
        init_sync: bool = True,
        process_group: Any = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
        delay_all_reduce_named_params: Any = None,
        param_to_hook_all_reduce: Any = None,
        mixed_precision: None = None,
        device_mesh: None = None,
        skip_all_reduce_unused_params: bool = False,
        bucket_cap_mb_list: Any = None,
        batched_grad_copy: bool = False,
        forward_sync_buffers: bool | None = None,
    ) -> None:
        super().__init__()
        require_default("DistributedDataParallel", "mixed_precision", mixed_precision)
        require_default("DistributedDataParallel", "device_mesh", device_mesh)
        if device_ids is not None and len(device_ids) > 1:
            raise ValueError("device_ids can hold only one device")
        self.module, self.process_group = module, own_group(process_group)
        self.device_ids, self.output_device, self.dim = device_ids or None, output_device, dim
        self.find_unused_parameters, self.static_graph = find_unused_parameters, static_graph
        syncs_buffers = broadcast_buffers if forward_sync_buffers is None else forward_sync_buffers
        self.broadcast_buffers = syncs_buffers in (None, True)
        self.bucket_bytes_cap = int((25 if bucket_cap_mb is None else bucket_cap_mb) * 2**20)
        self.require_backward_grad_sync = self.require_forward_param_sync = True
        self._joining: tuple[bool, bool] | None = None
        self._averager: Averager | None = self._new_averager()
        if init_sync:
            self._check_shapes()
            with_buffers = broadcast_buffers in (None, True) or forward_sync_buffers is not None
            self._broadcast([*self._shared("_parameters"), *(self._shared("_buffers") if with_buffers else ())], 0)

    def __getstate__(self) -> dict[str, Any]:
        """A copy watches its own parameters, in the default group."""
        return {**self.__dict__, "_averager": None, "process_group": None}

    def _shared(self, table: str) -> list[Tensor]:
        ignored = getattr(self.module, "_ddp_params_and_buffers_to_ignore", ())
        return [tensor for name, tensor in named_members(self.module, table, "", True, True) if name not in ignored]

    def _new_averager(self) -> Averager:
        trained = [parameter for parameter in self._shared("_parameters") if not parameter.stop_gradient]
        if not trained:
            raise RuntimeError("DistributedDataParallel needs a module with a parameter that requires a gradient")
        may_skip = self.find_unused_parameters or self.static_graph
        return Averager(trained, own_group(self.process_group), self.bucket_bytes_cap, may_skip)

    def _check_shapes(self) -> None:
        own = [(list(parameter.shape), str(parameter.dtype)) for parameter in self._shared("_parameters")]
        first, *others = gathered_objects(self.process_group, own)
        if differing := [rank for rank, shapes in enumerate(others, 1) if shapes != first]:
            raise RuntimeError(f"the parameters of the ranks {differing} differ from those of rank 0 in shape or dtype")

    def _broadcast(self, tensors: Sequence[Tensor], source: int) -> None:
        channel = own_group(self.process_group).channel
        for indices in buckets_of(tensors, range(len(tensors)), self.bucket_bytes_cap):
            bucket = [tensors[index] for index in indices]
            values = pieces(channel.broadcast(joined_flat(bucket), source), list(map(size_of, bucket)))
            for tensor, part in zip(bucket, values, strict=True):
                store(tensor, part)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        averager = self._averager = self._averager or self._new_averager()
        has_peers = averager.members.size() > 1
        sends_buffers = has_peers and self.broadcast_buffers and self.require_forward_param_sync
        source = max(self._announce(_Step.BUFFERS if sends_buffers else _Step.FORWARD)) if self._joining else 0
        if sends_buffers:
            self._broadcast(self._shared("_buffers"), source)
        output = call_on(self.device_ids[0] if self.device_ids else None, self.module, inputs, kwargs)
        self.require_forward_param_sync = paddle.is_grad_enabled() and self.require_backward_grad_sync
        if paddle.is_grad_enabled():
            averager.is_armed = has_peers and self.require_backward_grad_sync
        return output

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        before, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        try:
            yield
        finally:
            self.require_backward_grad_sync = before

    def _set_static_graph(self) -> None:
        self.static_graph = True

    def register_comm_hook(self, state: object, hook: object) -> None:
        raise NotImplementedError("communication hooks are not converted: without one, gradients are averaged exactly")

    @contextlib.contextmanager
    def join(
        self, divide_by_initial_world_size: bool = True, enable: bool = True, throw_on_early_termination: bool = False
    ) -> Iterator[None]:
        if not enable:
            yield
            return
        averager = self._averager = self._averager or self._new_averager()
        self._joining = divide_by_initial_world_size, throw_on_early_termination
        averager.count_processes = lambda: self._divisor(self._announce(_Step.GRADIENTS))
        try:
            yield
            self._follow(averager)
        finally:
            self._joining, averager.count_processes = None, averager.members.size

    def _announce(self, step: _Step) -> dict[int, _Step]:
        """The step of each process that still has data."""
        steps = own_group(self.process_group).channel.gathered(on_host([int(step)]))
        active = {rank: _Step(value.item()) for rank, value in enumerate(steps) if value.item()}
        if self._joining and self._joining[1] and 0 < len(active) < len(steps):
            raise RuntimeError("at least one process has run out of inputs")
        return active

    def _divisor(self, active: Mapping[int, _Step]) -> int:
        return own_group(self.process_group).size() if self._joining and self._joining[0] else len(active)

    def _follow(self, averager: Averager) -> None:
        was_last = True
        while active := self._announce(_Step.NOTHING):
            was_last, step = False, active[max(active)]
            if step is _Step.BUFFERS:
                self._broadcast(self._shared("_buffers"), max(active))
            elif step is _Step.GRADIENTS:
                averager.follow(self._divisor(active))
        last = max(rank for rank, is_last in enumerate(gathered_objects(averager.members, was_last)) if is_last)
        self._broadcast(
            self._shared("_parameters") + (self._shared("_buffers") if self.broadcast_buffers else []), last
        )


def _find_tensors(obj: Any) -> list[Tensor]:
    if isinstance(obj, list | tuple | dict):
        return [tensor for item in (obj.values() if isinstance(obj, dict) else obj) for tensor in _find_tensors(item)]
    return [obj] if isinstance(obj, Tensor) else []
