"""Running each job in a child of its own, with no network, a time limit and a scratch folder."""

from __future__ import annotations

import os
import pickle
import resource
import signal
import socket
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

SECONDS = 60
Result = tuple[bool, Any]  # whether the job finished; its value, or the error as text


def forked(prepare: Callable[[], object], job: Callable[[Any], Any], items: Sequence[Any], jobs: int) -> list[Result]:
    """The children are forked from workers that ran `prepare`, so that they do not pay for imports."""
    workers = min(len(items), jobs)
    with tempfile.TemporaryDirectory() as folder:
        tasks = [(item, Path(folder, str(index))) for index, item in enumerate(items)]
        sys.stdout.flush()
        pids = [os.fork() or _work(prepare, job, tasks[worker::workers]) for worker in range(workers)]
        statuses = [os.waitpid(pid, 0)[1] for pid in pids]
        if any(statuses):
            raise SystemExit("a worker could not start")
        died = (False, "the process died or ran out of time")
        return [pickle.loads(path.read_bytes()) if path.exists() else died for _, path in tasks]


def _work(prepare: Callable[[], object], job: Callable[[Any], Any], tasks: list[tuple[Any, Path]]) -> int:
    try:
        warnings.simplefilter("ignore")
        prepare()
        for item, answer in tasks:
            if child := os.fork():
                os.waitpid(child, 0)
                continue
            try:
                _run(job, item, answer)
            finally:
                os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _no_network(*_: object, **__: object) -> None:
    raise OSError("the sweep runs without a network")


def _run(job: Callable[[Any], Any], item: Any, answer: Path) -> None:
    quiet = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(quiet, stream)
    socket.socket.connect = socket.getaddrinfo = _no_network  # type: ignore[assignment]
    resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(SECONDS)
    os.chdir(tempfile.mkdtemp(dir=answer.parent))
    try:
        data = pickle.dumps((True, job(item)))
    except BaseException as error:
        data = pickle.dumps((False, " ".join("".join(traceback.format_exception_only(error)).split())[:300]))
    answer.write_bytes(data)
