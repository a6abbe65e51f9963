"""The two environments of a group of libraries, and running a job in each."""

from __future__ import annotations

import hashlib
import importlib.metadata
import os
import pickle
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from project_runs.harness import SIMULATOR, TIME_LIMIT, TORCHVISION_HELPER, RunFailed
from torch2paddle import convert_source

RECORDER = """
import os, pickle, resource, runpy, sys, time

def plain(value):
    if hasattr(value, "items"):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "detach"):
        return (value.float() if "float16" in str(value.dtype) else value).detach().cpu().numpy()
    return value

start = time.perf_counter()
result = plain(runpy.run_path("job.py", run_name="__main__")["result"])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with open(sys.argv[1], "wb") as file:
    pickle.dump((result, time.perf_counter() - start, peak), file)
"""


class Outcome(NamedTuple):
    result: dict[str, Any]
    seconds: float
    peak_bytes: int


def _run(*command: object, **options: Any) -> None:
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=TIME_LIMIT, **options)
    except subprocess.TimeoutExpired:
        raise RunFailed(f"{command[0]} ran for more than {TIME_LIMIT} s") from None
    if done.returncode:
        raise RunFailed(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-500:]}{done.stderr[-2500:]}")


class Environments:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def python(self, side: str) -> Path:
        return self.folder / side / "bin/python"

    def install(self, requirements: Sequence[str]) -> None:
        """The torch side sees the packages of this environment, so that pip fetches no other torch."""
        for side in ("torch", "paddle"):
            if not self.python(side).exists():
                venv.create(self.folder / side, with_pip=True, symlinks=True)
        packages = next(self.folder.glob("torch/lib/*/site-packages"))
        (packages / "outer.pth").write_text(sysconfig.get_path("purelib"))
        pins = [f"{name}=={importlib.metadata.version(name).partition('+')[0]}" for name in ("torch", "torchvision")]
        _run(self.python("torch"), "-m", "pip", "install", *pins, *requirements)
        _run(sys.executable, "-m", "torch2paddle", "install", "--python", self.python("paddle"), *requirements)
        _run(self.python("paddle"), "-m", "pip", "check")
        _run(self.python("paddle"), "-c", "import importlib.util; assert not importlib.util.find_spec('torch')")

    def on_torch(self, job: Path) -> Outcome:
        kept = self.folder / f"{job.stem}-{hashlib.sha256(job.read_bytes()).hexdigest()[:8]}.pickle"
        if not kept.exists():
            self._record("torch", job.read_text(encoding="utf-8"), TORCHVISION_HELPER, kept)
        return Outcome(*pickle.loads(kept.read_bytes()))

    def on_paddle(self, job: Path, device: str | None) -> Outcome:
        start = f"import runpy\nrunpy.run_path({str(SIMULATOR)!r})['start']({device!r})\n" if device else ""
        self._record("paddle", convert_source(job.read_text(encoding="utf-8")).code, start, self.folder / "last.pickle")
        return Outcome(*pickle.loads((self.folder / "last.pickle").read_bytes()))

    def _record(self, side: str, code: str, start: str, destination: Path) -> None:
        with tempfile.TemporaryDirectory() as work:
            for name, text in {"job.py": code, "recorder.py": RECORDER, "sitecustomize.py": start}.items():
                Path(work, name).write_text(text, encoding="utf-8")
            environment = {**os.environ, "PYTHONPATH": work, "HF_MODULES_CACHE": os.path.join(work, "modules")}
            _run(self.python(side), "recorder.py", destination, cwd=work, env=environment)
