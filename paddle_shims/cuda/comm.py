"""`torch.cuda.comm`: copies between the GPUs of one process."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.lazy import lazy_namespace
from ._utils import _get_device_index


def _moved(tensor: Tensor, device: Any) -> Tensor:
    index = _get_device_index(device, optional=True, allow_cpu=True)
    return tensor.to("cpu" if index < 0 else f"cuda:{index}")


def broadcast(tensor: Tensor, devices: Sequence[Any]) -> tuple[Tensor, ...]:
    return tuple(_moved(tensor, device) for device in devices)


def broadcast_coalesced(tensors: Sequence[Tensor], devices: Sequence[Any], buffer_size: int = 0) -> list[list[Tensor]]:
    return [[_moved(tensor, device) for tensor in tensors] for device in devices]


def reduce_add(inputs: Sequence[Tensor], destination: Any = None) -> Tensor:
    return paddle.add_n([_moved(tensor, destination) for tensor in inputs])


def gather(tensors: Sequence[Tensor], dim: int = 0, destination: Any = None) -> Tensor:
    return paddle.concat([_moved(tensor, destination) for tensor in tensors], axis=dim)


def scatter(
    tensor: Tensor, devices: Sequence[Any], chunk_sizes: Sequence[int] | None = None, dim: int = 0
) -> tuple[Tensor, ...]:
    size = tensor.shape[dim]
    step = -(-size // len(devices))
    bounds = [*range(0, size, step), size] if chunk_sizes is None else [0, *itertools.accumulate(chunk_sizes)]
    if bounds[-1] != size:
        raise RuntimeError(f"the chunk sizes add up to {bounds[-1]}, not to the size {size}")
    pieces = (paddle.slice(tensor, [dim], [start], [stop]) for start, stop in itertools.pairwise(bounds))
    return tuple(map(_moved, pieces, devices))


__getattr__ = lazy_namespace(__name__)
