"""Collectives on Python objects, which travel pickled, as in torch."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np
from paddle import Tensor

from ._buffers import on_host
from ._collectives import one_each
from ._groups import ProcessGroup, joined

__all__ = ["all_gather_object", "broadcast_object_list", "gather_object", "scatter_object_list"]


def packed(value: Any) -> Tensor:
    return on_host(np.frombuffer(pickle.dumps(value), np.uint8))


def unpacked(data: Tensor) -> Any:
    return pickle.loads(data.numpy().tobytes())


def _gathered(members: ProcessGroup, value: Any) -> list[Tensor]:
    data = packed(value)
    sizes = [int(size.item()) for size in members.channel.gathered(on_host([data.shape[0]]))]
    return members.channel.gathered_unevenly(data, sizes)


def gathered_objects(members: ProcessGroup, value: Any) -> list[Any]:
    return [unpacked(data) for data in _gathered(members, value)]


def _broadcast(members: ProcessGroup, value: Any, source: int) -> Any:
    is_source = source == members.rank()
    data = packed(value if is_source else None)
    size = members.channel.broadcast(on_host([data.shape[0]]), source).item()
    received = members.channel.broadcast(data if is_source else on_host(np.empty(size, np.uint8)), source)
    return value if is_source else unpacked(received)


def fill(target: list[Any], values: Sequence[Any]) -> None:
    if len(target) < len(values):
        raise ValueError(f"a list of {len(target)} entries cannot receive {len(values)} objects")
    target[: len(values)] = values


def all_gather_object(object_list: list[Any], obj: Any, group: Any = None) -> None:
    if members := joined(group):
        fill(object_list, gathered_objects(members, obj))


def gather_object(
    obj: Any,
    object_gather_list: list[Any] | None = None,
    dst: int | None = None,
    group: Any = None,
    group_dst: int | None = None,
) -> None:
    if members := joined(group):
        is_receiver = members.member(dst, group_dst, default=0) == members.rank()
        gathered = _gathered(members, obj)
        if is_receiver:
            fill([] if object_gather_list is None else object_gather_list, list(map(unpacked, gathered)))


def broadcast_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: Any = None,
    device: Any = None,  # where torch keeps the bytes on their way
    group_src: int | None = None,
) -> None:
    if members := joined(group):
        fill(object_list, _broadcast(members, list(object_list), members.member(src, group_src, default=0)))


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: Sequence[Any] | None = None,
    src: int | None = None,
    group: Any = None,
    group_src: int | None = None,
) -> None:
    if members := joined(group):
        source = members.member(src, group_src, default=0)
        is_source = source == members.rank()
        given = one_each(members, scatter_object_input_list, "scatter_object_input_list") if is_source else []
        own = _broadcast(members, list(map(pickle.dumps, given)), source)[members.rank()]
        fill(scatter_object_output_list, [pickle.loads(own)])
