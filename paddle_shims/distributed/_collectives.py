"""Collectives on tensors. In a process outside the group, each does nothing."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import paddle
from paddle import Tensor

from ._channel import ReduceOp, flat_copy, store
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


def _size(tensor: Tensor) -> int:
    return math.prod(tensor.shape)


def joined_flat(tensors: Sequence[Tensor]) -> Tensor:
    return paddle.concat([flat_copy(tensor) for tensor in tensors])


def pieces(flat: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    return [flat[start:stop] for start, stop in itertools.pairwise([0, *itertools.accumulate(sizes)])]


def gathered_unevenly(members: ProcessGroup, tensor: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    """The tensor of each member, flat, given the number of elements of each."""
    if _size(tensor) != sizes[members.rank()]:
        raise RuntimeError(
            f"this process gives {_size(tensor)} elements, but expects {sizes[members.rank()]} of itself"
        )
    padding = max(sizes) - _size(tensor)
    padded = joined_flat([tensor, tensor.new_zeros([padding])]) if padding else tensor
    return [part[:size] for part, size in zip(members.channel.gathered(padded), sizes, strict=True)]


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
    count = int(members.member(dst, group_dst) == members.rank())
    return _finish([tensor] * count, [members.channel.reduced(tensor, op)] * count, async_op)


def broadcast(
    tensor: Tensor, src: int | None = None, group: Any = None, async_op: bool = False, group_src: int | None = None
) -> Work | None:
    if not (members := joined(group)):
        return None
    return _finish([tensor], [members.channel.broadcast(tensor, members.member(src, group_src))], async_op)


def all_gather(tensor_list: Sequence[Tensor], tensor: Tensor, group: Any = None, async_op: bool = False) -> Work | None:
    if not (members := joined(group)):
        return None
    sizes = [_size(target) for target in one_each(members, tensor_list, "tensor_list")]
    return _finish(tensor_list, gathered_unevenly(members, tensor, sizes), async_op)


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
    is_receiver = members.member(dst, group_dst, default=0) == members.rank()
    targets = one_each(members, gather_list, "gather_list") if is_receiver else []
    return _finish(targets, members.channel.gathered(tensor)[: len(targets)], async_op)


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
    parts = one_each(members, scatter_list, "scatter_list") if source == members.rank() else [tensor] * members.size()
    if any(_size(part) != _size(tensor) or part.dtype != tensor.dtype for part in parts):
        raise ValueError("every tensor of `scatter_list` must have the size and dtype of the receiving one")
    everything = members.channel.broadcast(joined_flat(parts), source)
    return _finish([tensor], [pieces(everything, [_size(tensor)] * members.size())[members.rank()]], async_op)


def reduce_scatter(
    output: Tensor, input_list: Sequence[Tensor], op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    total = members.channel.reduced(joined_flat(one_each(members, input_list, "input_list")), op)
    return _finish([output], [pieces(total, list(map(_size, input_list)))[members.rank()]], async_op)


def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    if _size(input) != _size(output) * members.size():
        raise RuntimeError(f"the input must have {members.size()} times the elements of the output")
    return reduce_scatter(output, pieces(flat_copy(input), [_size(output)] * members.size()), op, group, async_op)


def _exchanged(members: ProcessGroup, parts: Sequence[Tensor]) -> list[Tensor]:
    """What each member has for this one."""
    tables = [row.tolist() for row in members.channel.gathered(paddle.to_tensor(list(map(_size, parts))))]
    wholes = gathered_unevenly(members, joined_flat(parts), list(map(sum, tables)))
    return [pieces(whole, sizes)[members.rank()] for whole, sizes in zip(wholes, tables, strict=True)]


def all_to_all(
    output_tensor_list: Sequence[Tensor], input_tensor_list: Sequence[Tensor], group: Any = None, async_op: bool = False
) -> Work | None:
    if not (members := joined(group)):
        return None
    received = _exchanged(members, one_each(members, input_tensor_list, "input_tensor_list"))
    return _finish(one_each(members, output_tensor_list, "output_tensor_list"), received, async_op)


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
    received = _exchanged(members, pieces(flat_copy(input), sizes))
    if list(map(_size, received)) != expected:
        raise RuntimeError(f"the processes sent {list(map(_size, received))} elements, not the expected {expected}")
    return _finish([output], [joined_flat(received)], async_op)


def barrier(
    group: Any = None, async_op: bool = False, device_ids: Any = None, timeout: timedelta | None = None
) -> Work | None:
    """`device_ids` tells torch which GPU to use. Here it is the current one."""
    if not (members := joined(group)):
        return None
    if timeout is not None:
        members.channel.meet(timeout)
    members.channel.reduced(paddle.zeros([1]), ReduceOp.SUM).item()  # reading waits for a GPU
    return _finish([], [], async_op)


def monitored_barrier(
    group: Any = None, timeout: timedelta | float | None = None, wait_all_ranks: bool = False
) -> None:
    """`wait_all_ranks` changes only the wording of torch's error."""
    barrier(group, timeout=timedelta(seconds=timeout) if isinstance(timeout, int | float) else timeout)
