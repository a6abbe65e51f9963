"""Running a function in several processes, which all end when one fails."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

__all__ = ["ProcessContext", "ProcessExitedException", "ProcessRaisedException", "spawn", "start_processes"]


class ProcessException(Exception):
    def __init__(self, msg: str, error_index: int, error_pid: int, *details: Any) -> None:
        super().__init__(msg, error_index, error_pid, *details)
        self.msg, self.error_index, self.pid, self.error_pid = msg, error_index, error_pid, error_pid

    def __str__(self) -> str:
        return self.msg


class ProcessRaisedException(ProcessException):
    pass


class ProcessExitedException(ProcessException):
    def __init__(
        self, msg: str, error_index: int, error_pid: int, exit_code: int, signal_name: str | None = None
    ) -> None:
        super().__init__(msg, error_index, error_pid, exit_code, signal_name)
        self.exit_code, self.signal_name = exit_code, signal_name


class ProcessContext:
    def __init__(self, processes: Sequence[Any], error_files: Sequence[str]) -> None:
        self.processes, self.error_files = processes, error_files
        self.sentinels = {process.sentinel: index for index, process in enumerate(processes)}
        self._folder: object = None  # of the error files, kept alive here

    def pids(self) -> list[int]:
        return [process.pid for process in self.processes]

    def join(self, timeout: float | None = None, grace_period: float | None = None) -> bool:
        """Wait until a process ends. Returns whether all have."""
        for sentinel in wait(list(self.sentinels), timeout) if self.sentinels else ():
            index = self.sentinels.pop(sentinel)
            self.processes[index].join()
            if self.processes[index].exitcode:
                self._end_all(grace_period or 0)
                raise self._failure(index)
        return not self.sentinels

    def _end_all(self, grace_period: float) -> None:
        for patience, end in ((grace_period, "terminate"), (30, "kill")):
            deadline = time.monotonic() + patience
            for process in self.processes:
                process.join(max(deadline - time.monotonic(), 0))
            for process in self.processes:
                getattr(process, end)()
        for process in self.processes:
            process.join()

    def _failure(self, index: int) -> ProcessException:
        process, file = self.processes[index], Path(self.error_files[index])
        if file.exists():
            message = f"\n\n-- Process {index} terminated with the following error:\n{file.read_text('utf-8')}"
            return ProcessRaisedException(message, index, process.pid)
        name = signal.Signals(-process.exitcode).name if process.exitcode < 0 else None
        cause = f"signal {name}" if name else f"exit code {process.exitcode}"
        return ProcessExitedException(
            f"process {index} terminated with {cause}", index, process.pid, process.exitcode, name
        )


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(fn: Callable[..., object], index: int, args: Sequence[Any], error_file: str) -> None:
    if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Paddle's handler would report a crash
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        fn(index, *args)
    except KeyboardInterrupt:
        pass  # the parent reports it
    except Exception:
        if os.path.isdir(os.path.dirname(error_file)):
            Path(error_file).write_text(traceback.format_exc(), "utf-8", "backslashreplace")
            sys.exit(1)
        raise


def start_processes(
    fn: Callable[..., object],
    args: Sequence[Any] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",
) -> ProcessContext | None:
    starter: Any = multiprocessing.get_context(start_method)
    folder = tempfile.TemporaryDirectory(prefix="spawn-")
    files = [os.path.join(folder.name, str(index)) for index in range(nprocs)]
    processes = [starter.Process(target=_run, args=(fn, i, args, file), daemon=daemon) for i, file in enumerate(files)]
    for process in processes:
        process.start()
    context = ProcessContext(processes, files)
    context._folder = folder
    if not join:
        return context
    with folder:
        while not context.join():
            pass
    return None


def spawn(
    fn: Callable[..., object],
    args: Sequence[Any] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",  # as in torch, only `start_processes` heeds it
) -> ProcessContext | None:
    return start_processes(fn, args, nprocs, join, daemon)
