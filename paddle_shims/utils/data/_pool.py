"""The worker processes of a loader, as the main process sees them."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import time
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from typing import Any

from ._fetching import Fetcher
from ._worker import Task, WorkerInfo, receive, serve


class Worker:
    """A process that answers its tasks in the order in which it got them."""

    def __init__(self, context: Any, fetcher: Fetcher, info: WorkerInfo, init_fn: Callable[[int], Any] | None) -> None:
        self.id = info.id
        self.epochs: deque[int] = deque()  # of the tasks that it has not answered yet
        self.channel, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end, fetcher, info, init_fn), daemon=True)
        with far_end:  # while it is open here, a dead worker's pipe would not end
            self.process.start()

    def ask(self, task: Task) -> None:
        with contextlib.suppress(ConnectionError):  # reading its reply reports the death
            self.channel.send(task)
        self.epochs.append(task.epoch)

    def answer(self) -> tuple[int, Any]:
        """The epoch of the oldest task, and the reply to it."""
        with contextlib.suppress(EOFError, ConnectionError):
            if self.channel.poll():
                reply = receive(self.channel)
                return self.epochs.popleft(), reply
        self.process.join(1)
        code = self.process.exitcode
        cause = f"was killed by {signal.Signals(-code).name}" if code and code < 0 else f"gave the exit code {code}"
        raise RuntimeError(f"DataLoader worker {self.id} (pid {self.process.pid}) exited unexpectedly: it {cause}")


class Pool:
    """Its processes end when it is closed or forgotten."""

    def __init__(self, loader: Any, fetcher: Fetcher, seed: int) -> None:
        context, count = loader.multiprocessing_context or multiprocessing.get_context(), loader.num_workers
        self.workers: list[Worker] = []
        self.close = weakref.finalize(self, _stop, self.workers, os.getpid())
        for index in range(count):
            info = WorkerInfo(index, count, seed + index, fetcher.dataset)
            self.workers.append(Worker(context, fetcher, info, loader.worker_init_fn))

    def first_reply(self, candidates: Sequence[Worker], epoch: int, timeout: float) -> tuple[Worker, Any]:
        """Wait for one of these workers. Replies that an abandoned epoch left behind are dropped."""
        deadline = time.monotonic() + timeout
        watched = {handle: worker for worker in candidates for handle in (worker.channel, worker.process.sentinel)}
        while True:
            ready = wait(list(watched), max(deadline - time.monotonic(), 0) if timeout else None)
            if not ready:
                raise RuntimeError(f"DataLoader timed out after {timeout} seconds")
            worker = watched[ready[0]]
            asked_in, reply = worker.answer()
            if asked_in == epoch:
                return worker, reply


def _stop(workers: list[Worker], owner: int) -> None:
    if os.getpid() != owner:  # a forked process holds a copy of the pool
        return
    for worker in workers:
        with contextlib.suppress(OSError):
            worker.channel.send(None)
    deadline = time.monotonic() + 1
    for worker in workers:
        worker.process.join(max(deadline - time.monotonic(), 0))
        worker.process.kill()
        worker.process.join()
        worker.channel.close()
