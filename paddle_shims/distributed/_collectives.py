"""Collectives on tensors. In a process outside the group, each does nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import paddle
from paddle import Tensor

from ._buffers import flat_copy, joined_flat, pieces, size_of, store
from ._channel import ReduceOp
from ._groups import ProcessGroup, joined
from ._work import Work

__all__ = [
    "all_gather",
    "all_gather_into_tensor",
    "all_reduce",
    "all_reduce_coalesced",
    "all_to_all",
    "all_to_all_single",
    "barrier",
    "broadcast",
    "gather",
    "monitored_barrier",
    "reduce",
    "reduce_scatter",
    "reduce_scatter_tensor",
    "scatter",
]


def _finish(targets: Sequence[Tensor], values: Sequence[Tensor], async_op: bool) -> Work | None:
    for target, value in zip(targets, values, strict=True):
        store(target, value)
    return Work(list(targets)) if async_op else None


def one_each(members: ProcessGroup, items: Sequence[Any] | None, name: str) -> Sequence[Any]:
    if items is None or len(items) != members.size():
        raise ValueError(f"`{name}` must be a list with one entry for each of the {members.size()} processes")
    return items


def all_reduce(tensor: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False) -> Work | None:
    return all_reduce_coalesced([tensor], op, group, async_op)


def all_reduce_coalesced(
    tensors: Sequence[Tensor], op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    return _finish(tensors, [members.channel.reduced(tensor, op) for tensor in tensors], async_op)


def reduce(
    tensor: Tensor,
    dst: int | None = None,
    op: ReduceOp = ReduceOp.SUM,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    if not (members := joined(group)):
        return None
    receiver = members.member(dst, group_dst)
    count = int(receiver == members.rank())
    return _finish([tensor] * count, [members.channel.reduced(tensor, op, receiver)] * count, async_op)


def broadcast(
    tensor: Tensor, src: int | None = None, group: Any = None, async_op: bool = False, group_src: int | None = None
) -> Work | None:
    if not (members := joined(group)):
        return None
    return _finish([tensor], [members.channel.broadcast(tensor, members.member(src, group_src))], async_op)


def all_gather(tensor_list: Sequence[Tensor], tensor: Tensor, group: Any = None, async_op: bool = False) -> Work | None:
    if not (members := joined(group)):
        return None
    sizes = [size_of(target) for target in one_each(members, tensor_list, "tensor_list")]
    if (own := size_of(tensor)) != sizes[members.rank()]:
        raise RuntimeError(f"this process gives {own} elements, but expects {sizes[members.rank()]} of itself")
    return _finish(tensor_list, members.channel.gathered_unevenly(tensor, sizes), async_op)


def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    return _finish([output_tensor], [joined_flat(members.channel.gathered(input_tensor))], async_op)


def gather(
    tensor: Tensor,
    gather_list: Sequence[Tensor] | None = None,
    dst: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    if not (members := joined(group)):
        return None
    receiver = members.member(dst, group_dst, default=0)
    targets = one_each(members, gather_list, "gather_list") if receiver == members.rank() else []
    return _finish(targets, members.channel.gathered_at(receiver, tensor, members.rank()), async_op)


def scatter(
    tensor: Tensor,
    scatter_list: Sequence[Tensor] | None = None,
    src: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    if not (members := joined(group)):
        return None
    source = members.member(src, group_src, default=0)
    parts = one_each(members, scatter_list, "scatter_list") if source == members.rank() else None
    if any(size_of(part) != size_of(tensor) or part.dtype != tensor.dtype for part in parts or ()):
        raise ValueError("every tensor of `scatter_list` must have the size and dtype of the receiving one")
    return _finish([tensor], [members.channel.scattered(parts, tensor, source)], async_op)


def reduce_scatter(
    output: Tensor, input_list: Sequence[Tensor], op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    parts = one_each(members, input_list, "input_list")
    return _finish([output], [members.channel.own_part_reduced(parts, op, members.rank())], async_op)


def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    if size_of(input) != size_of(output) * members.size():
        raise RuntimeError(f"the input must have {members.size()} times the elements of the output")
    return reduce_scatter(output, pieces(flat_copy(input), [size_of(output)] * members.size()), op, group, async_op)


def all_to_all(
    output_tensor_list: Sequence[Tensor], input_tensor_list: Sequence[Tensor], group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    parts = one_each(members, input_tensor_list, "input_tensor_list")
    targets = one_each(members, output_tensor_list, "output_tensor_list")
    return _finish(targets, members.channel.exchanged(parts, list(map(size_of, targets)), members.rank()), async_op)


def _split_sizes(members: ProcessGroup, tensor: Tensor, rows: Sequence[int] | None, name: str) -> list[int]:
    rows = one_each(members, rows or [tensor.shape[0] // members.size()] * members.size(), name)
    if sum(rows) != tensor.shape[0]:
        raise RuntimeError(f"`{name}` {list(rows)} does not add up to the tensor's {tensor.shape[0]} rows")
    return [int(count) * math.prod(tensor.shape[1:]) for count in rows]


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: Any = None,
    async_op: bool = False,
) -> Work | None:
    if not (members := joined(group)):
        return None
    expected = _split_sizes(members, output, output_split_sizes, "output_split_sizes")
    sizes = _split_sizes(members, input, input_split_sizes, "input_split_sizes")
    received = members.channel.exchanged(pieces(flat_copy(input), sizes), expected, members.rank())
    if list(map(size_of, received)) != expected:
        raise RuntimeError(f"the processes sent {list(map(size_of, received))} elements, not the expected {expected}")
    return _finish([output], [joined_flat(received)], async_op)


def barrier(
    group: Any = None, async_op: bool = False, device_ids: Any = None, timeout: timedelta | None = None
) -> Work | None:
    """`device_ids` tells torch which GPU to use. Here a process has only one."""
    if not (members := joined(group)):
        return None
    if timeout is not None:
        members.channel.meet(timeout)
    signal = paddle.zeros([1], "float32", device=members.channel.place())
    members.channel.reduced(signal, ReduceOp.SUM).item()  # reading waits for a card
    return _finish([], [], async_op)


def monitored_barrier(
    group: Any = None, timeout: timedelta | float | None = None, wait_all_ranks: bool = False
) -> None:
    """`wait_all_ranks` changes only the wording of torch's error."""
    barrier(group, timeout=timedelta(seconds=timeout) if isinstance(timeout, int | float) else timeout)
