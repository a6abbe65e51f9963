"""Running one step for many files, in this process or in several. The results come in order either way."""

from __future__ import annotations

import contextlib
import gc
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
# Below this much source for each process, starting it costs more than it saves.
BYTES_PER_PROCESS = 600_000
_FILES_PER_TASK = 8
_step: Callable[[Path], Any]


def processes_for(jobs: int, size: int) -> int:
    """`jobs`, or for 0 as many as the cores and the amount of source make worthwhile."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return jobs or max(1, min(cores, size // BYTES_PER_PROCESS))


def run(step: Callable[[Path], T], paths: Sequence[Path], processes: int, crashed: Callable[[Path], T]) -> Iterator[T]:
    """`crashed` gives the result for a file whose process died."""
    if processes <= 1 or len(paths) <= 1:
        yield from map(step, paths)
        return
    done = 0
    while done < len(paths):
        for result in _until_crash(step, paths[done:], min(processes, len(paths))):
            done += 1
            yield result
        for path in paths[done : done + _FILES_PER_TASK]:  # alone, to find the one that is at fault
            done += 1
            yield from list(_until_crash(step, [path], 1)) or [crashed(path)]


def _until_crash(step: Callable[[Path], T], paths: Sequence[Path], processes: int) -> Iterator[T]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(step,))
    try:
        with contextlib.suppress(BrokenProcessPool):
            yield from pool.map(_run_step, paths, chunksize=max(1, min(_FILES_PER_TASK, len(paths) // processes // 4)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start(step: Callable[[Path], Any]) -> None:
    global _step
    _step = step
    gc.freeze()  # collecting would copy every page that a forked process shares


def _run_step(path: Path) -> Any:
    return _step(path)
