"""What runs in a worker process of a loader, and how its replies travel."""

from __future__ import annotations

import contextlib
import mmap
import os
import pickle
import queue
import random
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ... import _private as private
from ..._core.devices import HOST
from ..._core.random import default_generator
from ._fetching import Fetcher

__all__ = ["WorkerInfo", "get_worker_info"]

_LARGE = 1 << 18  # bytes, above which shared memory is faster than the pipe
_info: WorkerInfo | None = None


@dataclass(frozen=True)
class WorkerInfo:
    id: int
    num_workers: int
    seed: int
    dataset: Any


def get_worker_info() -> WorkerInfo | None:
    return _info


class Task(NamedTuple):
    epoch: int
    indices: Any


class Exhausted:
    """The reply of a worker whose iterable dataset has ended."""


class _Verbatim(str):
    """`KeyError` shows the `repr` of its message, which would put a traceback on one line."""

    def __repr__(self) -> str:
        return str(self)


class Failure:
    """An exception as its class and text, since the object itself may not pickle."""

    def __init__(self, error: Exception, worker: int) -> None:
        trace = "".join(traceback.format_exception(error))
        self.message = f"Caught {type(error).__name__} in DataLoader worker process {worker}.\nOriginal {trace}"
        # A class that is local to a function does not pickle either; one of its bases does.
        self.kind = next(kind for kind in type(error).__mro__ if "<locals>" not in kind.__qualname__)

    def reraise(self) -> NoReturn:
        try:
            error = self.kind(_Verbatim(self.message))
        except Exception:
            error = RuntimeError(self.message)
        raise error


def serve(channel: Connection, fetcher: Fetcher, info: WorkerInfo, init_fn: Callable[[int], Any] | None) -> None:
    """Answer each task in turn, until the loader says None or its process is gone."""
    parent, epoch = os.getppid(), None
    replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_send_all, args=(channel, replies), daemon=True).start()
    failure = _set_up(info, init_fn)
    with contextlib.suppress(KeyboardInterrupt, EOFError, ConnectionError):
        while os.getppid() == parent:
            if not channel.poll(2):
                continue
            if (task := channel.recv()) is None:
                return
            replies.put(pickle.dumps(failure) if failure else _reply(fetcher, task, task.epoch != epoch, info.id))
            epoch = task.epoch


def _set_up(info: WorkerInfo, init_fn: Callable[[int], Any] | None) -> Failure | None:
    global _info
    _info = info
    try:
        private.set_default_place(HOST)  # a forked process cannot use its parent's card
        private.set_num_threads(1)
        default_generator.manual_seed(info.seed)
        random.seed(info.seed)
        high, low = divmod(info.seed - info.id, 2**32)
        np.random.seed(np.random.SeedSequence([info.id, low, high, 0]).generate_state(4))
        if init_fn is not None:
            init_fn(info.id)
    except Exception as error:
        return Failure(error, info.id)
    return None


def _reply(fetcher: Fetcher, task: Task, is_new_epoch: bool, worker: int) -> bytes:
    try:
        if is_new_epoch:
            fetcher.restart()
        return pickle.dumps(fetcher.fetch(task.indices), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        has_ended = isinstance(error, StopIteration) and fetcher.stream is not None
        return pickle.dumps(Exhausted() if has_ended else Failure(error, worker))


def _send_all(channel: Connection, replies: queue.SimpleQueue[bytes]) -> None:
    """Runs in a thread, so that the next batch is read while the loader has not yet taken this one."""
    try:
        while True:
            _send(channel, replies.get())
    except ConnectionError:
        return
    except BaseException:  # without this thread the loader would wait for ever
        traceback.print_exc()
        os._exit(1)


def _send(channel: Connection, reply: bytes) -> None:
    if len(reply) < _LARGE or not hasattr(os, "memfd_create"):
        channel.send_bytes(reply)
        return
    with open(os.memfd_create("batch"), "wb") as memory:
        memory.write(reply)
        memory.flush()
        channel.send_bytes(b"")
        reduction.send_handle(channel, memory.fileno(), os.getppid())


def receive(channel: Connection) -> Any:
    """The next reply of a worker. Raises `EOFError` or `OSError` if that has died."""
    if reply := channel.recv_bytes():
        return pickle.loads(reply)
    with (
        open(reduction.recv_handle(channel), "rb") as memory,
        mmap.mmap(memory.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
    ):
        return pickle.loads(mapped)
