"""`torch.distributed.nn`: collectives through which gradients flow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from ..._core.lazy import lazy_namespace
from ...autograd import Function
from .._channel import ReduceOp
from .._groups import own_group

__all__ = ["all_gather", "all_reduce", "broadcast"]

Exchange = Callable[[Tensor], Tensor]


class _Exchanging(Function):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, there: Exchange, back: Exchange) -> Tensor:
        ctx.back = back
        return there(tensor)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.back(gradient), None, None


def all_reduce(tensor: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None) -> Tensor:
    channel = own_group(group).channel

    def reduced(value: Tensor) -> Tensor:
        return channel.reduced(value, op).reshape(value.shape)

    return _Exchanging.apply(tensor, reduced, reduced)


def all_gather(tensor: Tensor, group: Any = None) -> tuple[Tensor, ...]:
    members, shape = own_group(group), list(tensor.shape)

    def stacked(value: Tensor) -> Tensor:
        return paddle.stack(members.channel.gathered(value)).reshape([members.size(), *shape])

    def own_share(gradient: Tensor) -> Tensor:
        return members.channel.own_part_reduced(gradient.unbind(), ReduceOp.SUM, members.rank()).reshape(shape).clone()

    return tuple(_Exchanging.apply(tensor, stacked, own_share).unbind())


def broadcast(tensor: Tensor, src: int, group: Any = None) -> Tensor:
    members = own_group(group)
    source = members.member(src, None)

    def collected(gradient: Tensor) -> Tensor:
        total = members.channel.reduced(gradient, ReduceOp.SUM, source).reshape(gradient.shape)
        return total if source == members.rank() else paddle.zeros_like(total)

    return _Exchanging.apply(
        tensor, lambda value: members.channel.broadcast(value, source).reshape(value.shape), collected
    )


__getattr__ = lazy_namespace(__name__)
