"""One of the two programs, as the comparing process sees it."""

from __future__ import annotations

import contextlib
import json
import linecache
import os
import pickle
import re
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .probe.link import PROTOCOL
from .verdict import Line
from .workspace import Workspace

Event = dict[str, Any]
Described = dict[str, Any]  # a tensor of an event

LAUNCHER = Path(__file__).with_name("probe") / "launch.py"
_LINES_SHOWN = 25
# Compiled code hides its modules from the probe.
_EAGER = {"PYTORCH_JIT": "0", "TORCHDYNAMO_DISABLE": "1", "TORCH_COMPILE_DISABLE": "1"}
_FRAME = re.compile(r'File "(.+)", line (\d+) in ')


class SideFailed(Exception):
    def __init__(self, side: Side, cause: str, line: Line | None) -> None:
        self.side, self.cause, self.line = side, cause, line


class Side:
    """`event` is where the program stands. Each step has `timeout` seconds of waiting for this side."""

    def __init__(
        self, name: str, python: str, tree: Path, workspace: Workspace, command: Sequence[str], timeout: float
    ) -> None:
        self.name, self.event = name, Event(kind="start")
        self.last_backward: tuple[str, int] | None = None
        self._tree, self._workspace = tree, workspace
        self._timeout = self._time_left = timeout
        self._deadline: float | None = None
        self._has_hung, self._closed = False, threading.Event()
        self._output: deque[bytes] = deque(maxlen=400)
        settings = {
            "side": name.lower(),
            "tree": str(workspace.tree),
            "workspace": str(workspace.root),
            "protected": list(map(str, workspace.trees)),
        }
        environment = {"PYTHONHASHSEED": "0", **os.environ, **_EAGER, "PYTHONUNBUFFERED": "1"}
        environment["PWD"] = str(workspace.tree)
        if "PYTHONPATH" in environment:
            environment["PYTHONPATH"] = workspace.redirected(environment["PYTHONPATH"])
        self._process: Any = subprocess.Popen(
            [python, str(LAUNCHER), json.dumps(settings), *map(workspace.redirected, command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=workspace.tree,
            env=environment,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._keep_output, daemon=True)
        self._reader.start()
        threading.Thread(target=self._watch, daemon=True).start()

    def release(self) -> None:
        self._send(None)

    def wait(self) -> None:
        self.event = self._receive()
        if self.event["kind"] == "crash":
            raise SideFailed(
                self, f"crashed: {self._original(self.event['cause'])}", self.line("at", self.event["place"])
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

    def line(self, role: str, place: tuple[str, int] | None) -> Line | None:
        if place is None:
            return None
        file = str(self._tree / place[0])
        linecache.checkcache(file)
        return Line(self.name, role, file, place[1], linecache.getline(file, place[1]).strip())

    def output(self) -> str:
        """The end of what the program printed."""
        self.close()
        return "\n".join(self._original(self._printed()).splitlines()[-_LINES_SHOWN:])

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._kill()
        self._process.wait()
        self._reader.join(2)
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                pipe.close()

    def _printed(self) -> str:
        return b"".join(list(self._output)).decode(errors="replace")

    def _original(self, text: str) -> str:
        return text.replace(str(self._workspace.root), "")

    def _send(self, request: object) -> None:
        with contextlib.suppress(OSError):  # the next answer reports the death
            pickle.dump(request, self._process.stdin, PROTOCOL)
            self._process.stdin.flush()

    def _receive(self) -> Any:
        self._deadline = deadline = time.monotonic() + self._time_left
        try:
            if self._time_left > 0:
                return pickle.load(self._process.stdout)
            self._has_hung = True
        except (EOFError, OSError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(2)
        finally:
            self._deadline, self._time_left = None, deadline - time.monotonic()
        self.close()
        raise SideFailed(self, self._cause_of_death(), self._dumped_line())

    def _cause_of_death(self) -> str:
        if self._has_hung:
            return f"hung: it did not finish the step in {self._timeout:g} s (--timeout)"
        status = self._process.returncode
        return (
            f"crashed: it was killed by {signal.Signals(-status).name}"
            if status < 0
            else f"crashed: it ended with status {status}"
        )

    def _dumped_line(self) -> Line | None:
        """The project's innermost line in the stack that `faulthandler` printed."""
        for file, number in _FRAME.findall(self._printed()):
            path = Path(file)
            if path.is_relative_to(self._workspace.tree) and "paddle_shims" not in path.parts:
                return self.line("at", (str(path.relative_to(self._workspace.tree)), int(number)))
        return self.line("after", self.event.get("place"))

    def _keep_output(self) -> None:
        with self._process.stderr as stream:
            self._output.extend(iter(lambda: stream.readline(1000), b""))

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            if (deadline := self._deadline) is not None and time.monotonic() > deadline:
                self._has_hung = True
                if hasattr(signal, "SIGUSR1"):
                    self._process.send_signal(signal.SIGUSR1)
                    time.sleep(0.5)
                self._kill()
                return

    def _kill(self) -> None:
        """With the workers that it started."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL) if hasattr(os, "killpg") else self._process.kill()
