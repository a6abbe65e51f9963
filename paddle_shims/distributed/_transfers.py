"""Messages on an accelerator's library. As in torch, they match by their order, and not by a tag."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .. import _private as private
from ._buffers import as_carried, flat_view, on, restored, size_of, store
from ._groups import ProcessGroup
from ._work import Work


class Message(NamedTuple):
    tensor: Tensor
    peer: int  # the index in the group
    is_sent: bool


class _Transfer(Work):
    """It keeps the memory that the library works on. Where it can, that is the tensor's own."""

    def __init__(self, message: Message, data: Tensor, task: Any) -> None:
        super().__init__([message.tensor])
        self._data, self._task = data, task
        self._target = None if message.is_sent or private.shares_memory(data, message.tensor) else message.tensor

    def is_completed(self) -> bool:
        return bool(self._task.is_completed()) and self.wait()

    def wait(self, timeout: timedelta | None = None) -> bool:
        """The card waits, and the program goes on."""
        self._task.wait()
        if (target := self._target) is not None:
            self._target = None
            store(target, restored(self._data, target))
        return True


def begin(members: ProcessGroup, messages: Sequence[Message]) -> list[Work]:
    channel, own = members.channel, members.rank()
    if any(message.peer == own for message in messages):
        raise ValueError("a process cannot exchange a message with itself")
    # By sender and receiver: in an order that all share, none waits for one that waits for it.
    routes = [(own, item.peer) if item.is_sent else (item.peer, own) for item in messages]
    order = sorted((index for index, item in enumerate(messages) if size_of(item.tensor)), key=routes.__getitem__)
    steps = [
        paddle.distributed.P2POp(
            paddle.distributed.isend if is_sent else paddle.distributed.irecv,
            on(channel.place(tensor), as_carried(flat_view(tensor))),
            members.ranks[peer],
            channel.group,
        )
        for tensor, peer, is_sent in map(messages.__getitem__, order)
    ]
    if len(steps) > 1 and channel.has("batches"):
        tasks = paddle.distributed.batch_isend_irecv(steps)
    else:
        tasks = [step.op(step.tensor, step.peer, step.group) for step in steps]
    begun = {i: _Transfer(messages[i], step.tensor, task) for i, step, task in zip(order, steps, tasks, strict=True)}
    return [begun.get(index) or Work([message.tensor]) for index, message in enumerate(messages)]


def complete(members: ProcessGroup, message: Message) -> None:
    begin(members, [message])[0].wait()
