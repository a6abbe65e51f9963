"""The processes of one of the two programs."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import socket
import subprocess
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...shim_sources import SHIM_SOURCES
from .workspace import Workspace

LAUNCHER = Path(__file__).with_name("probe") / "launch.py"
_LINES_SHOWN = 25
# Compiled code hides its modules from the probe.
_EAGER = {"PYTORCH_JIT": "0", "TORCHDYNAMO_DISABLE": "1", "TORCH_COMPILE_DISABLE": "1"}


class Plan(NamedTuple):
    """`name` is the part that the program plays in the comparison, and `framework` the module that it runs on."""

    name: str
    framework: str
    python: str
    tree: Path


class Program:
    """With several `processes`, each is a rank. Ranks that the program starts itself call in at `meeting`."""

    def __init__(
        self, plan: Plan, workspace: Workspace, command: Sequence[str], is_reference: bool, processes: int
    ) -> None:
        self.plan, self.workspace = plan, workspace
        self._output: deque[bytes] = deque(maxlen=400)
        address, port = str(workspace.root.with_suffix(".socket")), _free_port()
        self.meeting = _listening_at(address)
        settings = {
            "framework": plan.framework,
            "is_reference": is_reference,
            "tree": str(workspace.tree),
            "workspace": str(workspace.root),
            "protected": list(map(str, workspace.trees)),
            "twister": str(SHIM_SOURCES / "_core" / "twister.py"),
            "meeting": address,
            "port": port,
        }
        environment = {"PYTHONHASHSEED": "0", **os.environ, **_EAGER, "PYTHONUNBUFFERED": "1"}
        environment["PWD"] = str(workspace.tree)
        if "PYTHONPATH" in environment:
            environment["PYTHONPATH"] = workspace.redirected(environment["PYTHONPATH"])
        self.processes: list[Any] = [
            subprocess.Popen(
                [plan.python, str(LAUNCHER), json.dumps(settings), *map(workspace.redirected, command)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=workspace.tree,
                env={**environment, **(_variables_of_rank(rank, processes, port) if processes else {})},
                start_new_session=True,
            )
            for rank in range(processes or 1)
        ]
        self._readers = [threading.Thread(target=self._keep, args=[p.stderr], daemon=True) for p in self.processes]
        self._closing, self._is_closed = threading.Lock(), False
        for reader in self._readers:
            reader.start()

    def printed(self) -> str:
        return b"".join(list(self._output)).decode(errors="replace")

    def original(self, text: str) -> str:
        """With the paths of the user's trees, in place of those of the copy."""
        return text.replace(str(self.workspace.root), "")

    def output(self) -> str:
        """The end of what the program printed."""
        self.close()
        return "\n".join(self.original(self.printed()).splitlines()[-_LINES_SHOWN:])

    def close(self) -> None:
        """Ends the workers that it started too."""
        with self._closing:
            if self._is_closed:
                return
            self._is_closed = True
            for process in self.processes:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                process.wait()
            for reader in self._readers:
                reader.join(2)
            if self.meeting:
                self.meeting.close()

    def _keep(self, stream: Any) -> None:
        with stream:
            self._output.extend(iter(lambda: stream.readline(1000), b""))


def _variables_of_rank(rank: int, count: int, port: int) -> dict[str, str]:
    """As torchrun sets them."""
    variables = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": count, "LOCAL_WORLD_SIZE": count, "GROUP_RANK": 0}
    variables |= {"MASTER_PORT": port}
    return {"MASTER_ADDR": "127.0.0.1", **{name: str(value) for name, value in variables.items()}}


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _listening_at(address: str) -> socket.socket | None:
    """None where the system has no such sockets, or the path is too long for one."""
    with contextlib.suppress(AttributeError, OSError):
        return socket.create_server(address, family=socket.AF_UNIX)
    return None
