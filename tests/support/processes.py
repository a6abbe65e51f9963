"""Running converted projects as a user would: in a process of their own, where torch cannot be imported."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

WITHOUT_TORCH = Path(__file__).with_name("without_torch")


def write_project(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
    return folder


def run_python(*arguments, cwd=None, torch=False, timeout=180, env=None):
    """The standard output of a run that must succeed."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1", **(env or {})}
    if not torch:
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(WITHOUT_TORCH), (env or {}).get("PYTHONPATH")]))
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=timeout)
    assert done.returncode == 0, (
        f"{command} exited with {done.returncode}\n{done.stdout[-2000:]}\n{done.stderr[-4000:]}"
    )
    return done.stdout
