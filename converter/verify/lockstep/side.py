"""One followed process of a program, as the comparing process sees it."""

from __future__ import annotations

import contextlib
import linecache
import os
import pickle
import re
import signal
import subprocess
import threading
import time
from pathlib import Path
from typing import IO, Any

import numpy as np

from .probe.link import PROTOCOL
from .running import Program
from .verdict import Line

Event = dict[str, Any]
Described = dict[str, Any]  # a tensor of an event

_FRAME = re.compile(r'File "(.+)", line (\d+) in ')


class SideFailed(Exception):
    def __init__(self, side: Side, cause: str, line: Line | None) -> None:
        self.side, self.cause, self.line = side, cause, line


class Side:
    """`event` is where the program stands. Each step has `timeout` seconds of waiting for this side."""

    def __init__(self, program: Program, pid: int, requests: IO[bytes], answers: IO[bytes], timeout: float) -> None:
        self.program, self.name, self.event = program, program.plan.name, Event(kind="start")
        self.last_backward: tuple[str, int] | None = None
        self.events = 0
        self.is_waiting_for_ranks = False  # their steps are timed, and not its own
        self._pid, self._requests, self._answers = pid, requests, answers
        self._tree, self._workspace = program.plan.tree, program.workspace
        self._timeout = self._time_left = timeout
        self._deadline: float | None = None
        self._excused = 0.0
        self._has_hung, self._closed = False, threading.Event()
        self._starting, self._has_started = threading.Lock(), False
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self) -> bool:
        """Let the program run from where it has imported its framework. Returns whether it did import that."""
        with self._starting:
            if not self._has_started:
                self._has_started = True
                self.wait()
                if self.event["kind"] == "ready":
                    self.release()
            return bool(self.event["kind"] == "ready")

    def release(self) -> None:
        self._send(None)

    def wait(self) -> None:
        before, self.event = self.event, self._receive()
        self.events += 1
        if before["kind"] == "ready":
            self.event["notes"] = [*before["notes"], *self.event.get("notes", ())]
        if self.event["kind"] == "crash":
            raise SideFailed(
                self, f"crashed: {self.program.original(self.event['cause'])}", self.line("at", self.event["place"])
            )

    def advance(self) -> None:
        self.release()
        self.wait()

    def begin_step(self) -> None:
        self._time_left = self._timeout

    def read(self, tensor: Described, start: int, stop: int) -> np.ndarray:
        """Elements of a tensor of the current event, in row-major order."""
        if "data" in tensor:
            return np.frombuffer(tensor["data"][1], tensor["data"][0])[start:stop]
        self._send(("read", tensor["index"], start, stop))
        dtype, data = self._receive()
        return np.frombuffer(data, dtype)

    def write(self, tensor: Described, start: int, values: np.ndarray) -> None:
        self._send(("write", tensor["index"], start, (values.dtype.str, values.tobytes())))

    def parameters(self) -> list[Described]:
        self._send(("parameters",))
        return list(self._receive())

    def noise(self) -> dict[tuple[str, str], tuple[float, float]]:
        self._send(("noise",))
        return dict(self._receive())

    def move_stream_to(self, position: tuple[bytes, int]) -> None:
        self._send(("move_to", *position))

    def line(self, role: str, place: tuple[str, int] | None) -> Line | None:
        if place is None:
            return None
        file = str(self._tree / place[0])
        linecache.checkcache(file)
        return Line(self.name, role, file, place[1], linecache.getline(file, place[1]).strip())

    def close(self) -> None:
        self._closed.set()
        self.program.close()
        for stream in (self._requests, self._answers):
            with contextlib.suppress(OSError):
                stream.close()

    def _send(self, request: object) -> None:
        with contextlib.suppress(OSError, ValueError):  # the next answer reports the death
            pickle.dump(request, self._requests, PROTOCOL)
            self._requests.flush()

    def _receive(self) -> Any:
        self._deadline = deadline = time.monotonic() + self._time_left
        process = next((process for process in self.program.processes if process.pid == self._pid), None)
        try:
            if self._time_left > 0:
                return pickle.load(self._answers)
            self._has_hung = True
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                (process or self.program.processes[0]).wait(2)  # the parent of a rank tells why that ended
        finally:
            self._deadline, self._time_left = None, max(deadline, self._excused) - time.monotonic()
        self.program.close()
        raise SideFailed(self, self._cause_of_death(process and process.returncode), self._dumped_line())

    def _cause_of_death(self, status: int | None) -> str:
        if self._has_hung:
            return f"hung: it did not finish the step in {self._timeout:g} s (--timeout)"
        if status is None:
            return "crashed: its process ended"
        return (
            f"crashed: it was killed by {signal.Signals(-status).name}"
            if status < 0
            else f"crashed: it ended with status {status}"
        )

    def _dumped_line(self) -> Line | None:
        """The project's innermost line in the stack that `faulthandler` printed."""
        for file, number in _FRAME.findall(self.program.printed()):
            path = Path(file)
            if path.is_relative_to(self._workspace.tree) and "paddle_shims" not in path.parts:
                return self.line("at", (str(path.relative_to(self._workspace.tree)), int(number)))
        return self.line("after", self.event.get("place"))

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            if self.is_waiting_for_ranks:
                self._excused = time.monotonic() + self._timeout
            if (deadline := self._deadline) is not None and time.monotonic() > max(deadline, self._excused):
                self._has_hung = True
                if hasattr(signal, "SIGUSR1"):
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(self._pid, signal.SIGUSR1)
                    time.sleep(0.5)
                self.program.close()
                return
