"""A long-lived child process for one framework. Importing a framework costs far more than a test does."""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

WORKER = Path(__file__).with_name("worker.py")


class Outcome(NamedTuple):
    """`status` is "values", "error" (the program raised) or "died" (the process crashed or hung)."""

    status: str
    content: Any


class Runner:
    def __init__(self, framework: str, search_path: Sequence[Path]) -> None:
        self._command = [sys.executable, str(WORKER), framework, *map(str, search_path)]
        self._folder = tempfile.TemporaryDirectory(prefix="torch2paddle-")
        self._log = Path(self._folder.name, "output.log")
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **os.environ}
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=self._folder.name,
                    env=environment,
                )
        return self._process

    def run(self, code: str, variables: Sequence[str], timeout: float) -> Outcome:
        process = self.start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(timeout, process.kill)
        watchdog.start()
        try:
            pickle.dump((code, list(variables)), process.stdin)
            process.stdin.flush()
            return Outcome(*pickle.load(process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError):
            timed_out = watchdog.finished.wait(0.2)
            self.stop()
            cause = f"ran for more than {timeout:g} s" if timed_out else f"died with status {process.returncode}"
            return Outcome("died", f"the process {cause}\n{self._log.read_text(errors='replace')[-1500:]}")
        except BaseException:
            self.stop()  # an answer may still be on its way
            raise
        finally:
            watchdog.cancel()

    def stop(self) -> None:
        """End the process. The next run starts a new one."""
        if process := self._process:
            self._process = None
            process.kill()
            with contextlib.suppress(OSError), process:
                pass  # leaving closes its pipes and waits for it

    def close(self) -> None:
        self.stop()
        self._folder.cleanup()
