"""How long `torch2paddle install transformers` takes beyond the download: `python benchmarks/install_speed.py`.

pip first fetches every wheel into a folder, which is not timed. Each run then installs from there into a new
environment: the first with an empty cache, the others with the cache that it left.

  first    converts transformers and the dependencies that touch torch, and installs them with Paddle
  cached   the same from the cache
  beside   from the cache, into an environment that has Paddle already

The run fails if a target is missed. The targets are for the clock, on two cores.
"""

from __future__ import annotations

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from torch2paddle.install.converting import CACHE_VARIABLE
from torch2paddle.project.settings import PADDLE_REQUIREMENT

TARGETS = {"first": 90, "cached": 15, "beside": 15}  # seconds
# transformers imports these and leaves it to torch to require them, so the installer adds them.
BROUGHT_BY_TORCH = ("filelock", "fsspec", "jinja2", "pillow", "sympy")


def run(*command: str | Path, cache: Path | None = None) -> str:
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", CACHE_VARIABLE: str(cache or "")}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=1800)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-1000:]}{done.stderr[-2000:]}")
    return done.stdout


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name: str, work: Path, options: argparse.Namespace) -> bool:
    """Returns whether the target is met."""
    environment, offline = work / "environment", ("--no-index", "--find-links", work / "wheels")
    venv.create(environment, clear=True, with_pip=True, symlinks=True)
    if name == "first":
        shutil.rmtree(work / "cache", ignore_errors=True)
    if name == "beside":
        run(environment / "bin/python", "-m", "pip", "install", "--no-compile", *offline, PADDLE_REQUIREMENT)
    command = [sys.executable, "-m", "torch2paddle", "install", "--python", environment, *offline]
    start, used = time.perf_counter(), cpu_of_children()
    printed = run(*command, "--jobs", str(options.jobs), options.requirement, cache=work / "cache")
    wall, cpu = time.perf_counter() - start, cpu_of_children() - used
    if ("Converting transformers" in printed) != (name == "first"):
        sys.exit(f"{name}: the cache is not as this run needs it; run `first` before the others:\n{printed}")
    verdict = f"[at most {TARGETS[name]} s: {'met' if wall <= TARGETS[name] else 'MISSED'}]"
    print(f"{name:8}{wall:5.1f} s on the clock, {cpu:5.1f} s of CPU  {verdict}", flush=True)
    return wall <= TARGETS[name]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("requirement", nargs="?", default="transformers", help="such as transformers==5.27.1")
    parser.add_argument("--only", action="append", choices=TARGETS, help="run only this part; can be repeated")
    parser.add_argument("--jobs", type=int, default=0, metavar="N", help="processes (default: all cores)")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the wheels and the cache in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = (options.work or Path(folder)).resolve()
        wanted = (options.requirement, PADDLE_REQUIREMENT, *BROUGHT_BY_TORCH)
        run(sys.executable, "-m", "pip", "wheel", "--wheel-dir", work / "wheels", *wanted)
        print(*(path.name for path in (work / "wheels").glob("transformers-*")), f"on {os.cpu_count()} cores")
        met = [measure(name, work, options) for name in TARGETS if name in (options.only or TARGETS)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
