"""Messages from one process to another.

An accelerator's library carries them where torch would use it. The others go through the job's store, because
Paddle's gloo has no tags, and no send that returns before it is received.
"""

from __future__ import annotations

import contextlib
import pickle
from collections.abc import Callable, Sequence
from datetime import timedelta
from multiprocessing.util import Finalize
from typing import Any, NamedTuple

import numpy as np
from paddle import Tensor

from .._core.devices import is_on_card
from . import _transfers as transfers
from ._buffers import flat_copy, on_host, size_of, store
from ._groups import ProcessGroup, joined, own_group
from ._objects import fill, packed, unpacked
from ._rendezvous import DistError, Job
from ._work import Work

__all__ = ["P2POp", "batch_isend_irecv", "irecv", "isend", "recv", "recv_object_list", "send", "send_object_list"]

_AHEAD = 8  # how many messages a blocking sender can leave unread
_LAST_WAIT = timedelta(minutes=1)


class _Route(NamedTuple):
    """Its messages are numbered. Beside each, a counter says 1 once it is sent, and 2 once it is read."""

    members: ProcessGroup
    sender: int
    receiver: int
    tag: int

    @property
    def job(self) -> Job:
        if self.members.channel.job is None or self.sender == self.receiver:
            raise ValueError("a process cannot exchange a message with itself")
        return self.members.channel.job

    def key(self, number: int) -> str:
        return f"shims/message/{self.members.channel.group.id}/{self.sender}/{self.receiver}/{self.tag}/{number}"

    def state(self, number: int, advance: int = 0) -> int:
        return self.job.count(f"{self.key(number)}/state", advance)

    def next_number(self, claim: bool = True) -> int:
        number = self.members.messages[self[1:]]
        self.members.messages[self[1:]] += claim
        return number

    def wait_until_read(self, number: int, timeout: timedelta) -> None:
        rank = self.members.ranks[self.receiver]
        self.job.wait_for([rank], lambda: self.state(number) == 2, timeout, f"rank {rank} to receive a message")


def _send(members: ProcessGroup, receiver: int, tag: int, data: bytes, blocks: bool) -> None:
    route = _Route(members, members.rank(), receiver, int(tag))
    job, number = route.job, route.next_number()
    if blocks and number >= _AHEAD:
        route.wait_until_read(number - _AHEAD, members.channel.timeout)
    job.put(route.key(number), data)
    route.state(number, advance=1)
    if job.rank == 0 and number == 0:  # unlike atexit, this also runs when a child process ends
        Finalize(None, _outlast, [route], exitpriority=0)


def _outlast(route: _Route) -> None:
    """The store ends with rank 0, and with it the messages that are not read yet."""
    with contextlib.suppress(DistError):
        route.wait_until_read(route.next_number(claim=False) - 1, _LAST_WAIT)


class _Receiving(Work):
    def __init__(self, members: ProcessGroup, sender: int | None, tag: int, deliver: Callable[[bytes], None]) -> None:
        super().__init__([])
        others = [rank for rank in range(members.size()) if rank != members.rank()] if sender is None else [sender]
        self.routes = [_Route(members, other, members.rank(), int(tag)) for other in others or [members.rank()]]
        self.members, self.job, self.deliver = members, self.routes[0].job, deliver
        self.number = None if sender is None else self.routes[0].next_number()
        self.is_read = False

    def is_completed(self) -> bool:
        if self.number is None:
            if not (route := next((r for r in self.routes if r.state(r.next_number(claim=False))), None)):
                return False
            self.routes, self.number = [route], route.next_number()
        route = self.routes[0]
        if not self.is_read and route.state(self.number):
            self.is_read, data = True, self.job.take(route.key(self.number))
            with contextlib.suppress(DistError):  # rank 0 may end on hearing this, before it answers
                route.state(self.number, advance=1)
            self.deliver(data)
        return self.is_read

    def wait(self, timeout: timedelta | None = None) -> bool:
        senders = [self.members.ranks[route.sender] for route in self.routes]
        what = f"a message with the tag {self.routes[0].tag} from rank {' or '.join(map(str, senders))}"
        watched = senders if len(senders) == 1 else []
        self.job.wait_for(watched, self.is_completed, timeout or self.members.channel.timeout, what)
        return True

    def source_rank(self) -> int:
        self.wait()
        return self.routes[0].sender

    _source_rank = source_rank


def _bytes_of(tensor: Tensor) -> bytes:
    return b"" if 0 in tensor.shape else bytes(flat_copy(tensor).numpy().tobytes())


def _deliver_into(tensor: Tensor) -> Callable[[bytes], None]:
    def deliver(data: bytes) -> None:
        if len(data) != (room := size_of(tensor) * tensor.element_size()):
            raise RuntimeError(f"a message of {len(data)} bytes does not fit a tensor of {room} bytes")
        if data:
            store(tensor, on_host(np.frombuffer(data, np.uint8)).view(tensor.dtype))

    return deliver


def _receiving(
    deliver: Callable[[bytes], None], src: int | None, group: Any, tag: int, group_src: int | None
) -> _Receiving | None:
    if not (members := joined(group)):
        return None
    sender = None if src is None and group_src is None else members.member(src, group_src)
    return _Receiving(members, sender, tag, deliver)


def _global_sender(message: _Receiving | None) -> int:
    return -1 if message is None else message.members.ranks[message.source_rank()]


def _uses_library(members: ProcessGroup, tensor: Tensor | None = None) -> bool:
    return members.channel.has("messages") and (is_on_card(tensor) or not members.serves_host)


def isend(
    tensor: Tensor, dst: int | None = None, group: Any = None, tag: int = 0, group_dst: int | None = None
) -> Work | None:
    if not (members := joined(group)):
        return None
    if _uses_library(members, tensor):
        return transfers.begin(members, [transfers.Message(tensor, members.member(dst, group_dst), is_sent=True)])[0]
    _send(members, members.member(dst, group_dst), tag, _bytes_of(tensor), blocks=False)
    return Work([tensor])


def irecv(
    tensor: Tensor, src: int | None = None, group: Any = None, tag: int = 0, group_src: int | None = None
) -> Work | None:
    if (members := joined(group)) and _uses_library(members, tensor):
        return transfers.begin(members, [transfers.Message(tensor, _sender(members, src, group_src), is_sent=False)])[0]
    return _receiving(_deliver_into(tensor), src, group, tag, group_src)


def _sender(members: ProcessGroup, src: int | None, group_src: int | None) -> int:
    if src is None and group_src is None:
        raise RuntimeError(f"the backend {members.backend!r} cannot receive from any rank: name the sender")
    return members.member(src, group_src)


def send(tensor: Tensor, dst: int | None = None, group: Any = None, tag: int = 0, group_dst: int | None = None) -> None:
    if (members := joined(group)) and _uses_library(members, tensor):
        transfers.complete(members, transfers.Message(tensor, members.member(dst, group_dst), is_sent=True))
    elif members:
        _send(members, members.member(dst, group_dst), tag, _bytes_of(tensor), blocks=True)


def recv(tensor: Tensor, src: int | None = None, group: Any = None, tag: int = 0, group_src: int | None = None) -> int:
    if (members := joined(group)) and _uses_library(members, tensor):
        sender = _sender(members, src, group_src)
        transfers.complete(members, transfers.Message(tensor, sender, is_sent=False))
        return members.ranks[sender]
    return _global_sender(_receiving(_deliver_into(tensor), src, group, tag, group_src))


def send_object_list(
    object_list: Sequence[Any],
    dst: int | None = None,
    group: Any = None,
    device: Any = None,  # this and `use_batch` say how torch moves the bytes
    group_dst: int | None = None,
    use_batch: bool = False,
) -> None:
    if (members := joined(group)) and _uses_library(members):
        data = packed(list(object_list))
        for part in (on_host([size_of(data)]), data):
            send(part, dst, group, group_dst=group_dst)
    elif members:
        _send(members, members.member(dst, group_dst), 0, pickle.dumps(list(object_list)), blocks=True)


def recv_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: Any = None,
    device: Any = None,
    group_src: int | None = None,
    use_batch: bool = False,
) -> int:
    if (members := joined(group)) and _uses_library(members):
        recv(size := on_host([0]), src, group, group_src=group_src)
        sender = recv(data := on_host(np.empty(size.item(), np.uint8)), src, group, group_src=group_src)
        fill(object_list, unpacked(data))
        return sender
    return _global_sender(_receiving(lambda data: fill(object_list, pickle.loads(data)), src, group, 0, group_src))


class P2POp:
    def __init__(
        self,
        op: Callable[..., Work | None],
        tensor: Tensor,
        peer: int | None = None,
        group: Any = None,
        tag: int = 0,
        group_peer: int | None = None,
    ) -> None:
        if op not in (isend, irecv):
            raise ValueError("op must be isend or irecv")
        self.op, self.tensor, self.group, self.tag = op, tensor, own_group(group), tag
        self.group_peer = self.group.member(peer, group_peer)
        self.peer = self.group.ranks[self.group_peer]


def batch_isend_irecv(p2p_op_list: Sequence[P2POp]) -> list[Work | None]:
    if p2p_op_list and all(_uses_library(item.group, item.tensor) for item in p2p_op_list):
        if any(item.group is not p2p_op_list[0].group for item in p2p_op_list):
            raise ValueError("the messages of a batch must belong to one group")
        messages = [transfers.Message(item.tensor, item.group_peer, item.op is isend) for item in p2p_op_list]
        return [*transfers.begin(p2p_op_list[0].group, messages)]
    return [item.op(item.tensor, item.peer, item.group, item.tag) for item in p2p_op_list]
