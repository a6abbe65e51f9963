"""Train small converted models for thousands of steps, and see whether memory grows: `python benchmarks/long_runs.py`.

Each model of long_models/ runs in a process of its own. After the warm-up, the resident memory is read 40 times. The
growth is the median of the slopes between all pairs of readings, which one step of the allocator does not move.
The run fails if a model grows by more than 1 KB a step.
"""

from __future__ import annotations

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from torch2paddle import convert_project

MODELS = Path(__file__).with_name("long_models")
NAMES = ("resnet18", "resnet18_without_backward", "gpt", "lstm", "gan", "pinn")
LIMIT = 1024  # bytes a step


def growth(readings: list[list[int]]) -> float:
    pairs = itertools.combinations(readings, 2)
    return statistics.median((after - before) / (last - first) for (first, before), (last, after) in pairs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="MODEL", default=NAMES, help=f"of {', '.join(NAMES)}")
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--warm-up", type=int, default=500, metavar="STEPS")
    options = parser.parse_args()
    if unknown := sorted({*options.names} - {*NAMES}):
        parser.error(f"no model is named {unknown[0]}")
    if options.steps < options.warm_up + 40:
        parser.error("--steps must exceed --warm-up by 40 or more")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        convert_project(MODELS, Path(folder, "out"))
        for name in options.names:
            command = [sys.executable, "train.py", name, str(options.steps), str(options.warm_up)]
            done = subprocess.run(command, cwd=Path(folder, "out"), stdout=subprocess.PIPE, timeout=3600, check=True)
            run = json.loads(done.stdout)
            slope, (_, first), (_, last) = growth(run["readings"]), run["readings"][0], run["readings"][-1]
            failures += slope > LIMIT
            memory = f"{first / 2**20:.1f} MB to {last / 2**20:.1f} MB"
            print(
                f"{name}: {slope:.0f} bytes a step, {memory}; loss {run['first']:.3f} to {run['last']:.3f}", flush=True
            )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
