"""What converted code costs at run time, as a ratio to the same model written directly in Paddle.

Each side has a process of its own, so that Paddle's side runs without the shims. They take turns, one step each, on
one thread. A figure is the ratio of the median CPU times. Imports are timed with the bytecode cached.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from torch2paddle import convert_project

MODELS = Path(__file__).with_name("step_models")
EQUATIONS = ("burgers", "burgers_silu")  # in modules of their own, which turn higher derivatives on
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore", "PYTHONDONTWRITEBYTECODE": ""}
STEPPER = """
import importlib, sys, time
models = importlib.import_module(sys.argv[1])
state = getattr(models, sys.argv[2])()
for _ in sys.stdin:
    start = time.process_time()
    models.step(*state)
    print(time.process_time() - start, flush=True)
"""
IMPORTER = """
import time
start = time.process_time()
import paddle
middle = time.process_time()
import paddle_shims
print((time.process_time() - middle) / (middle - start))
"""


def stepper(folder: Path, module: str, model: str, derivatives: bool = False) -> subprocess.Popen[str]:
    switch = "import paddle_shims\npaddle_shims.enable_second_derivatives()" * derivatives
    command = [sys.executable, "-c", switch + STEPPER, module, model]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdin=pipe, stdout=pipe, text=True)


def step_time(process: subprocess.Popen[str]) -> float:
    assert process.stdin and process.stdout
    print(file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", default=["resnet18", "gpt", "lstm", *EQUATIONS], metavar="MODEL")
    parser.add_argument("--steps", type=int, default=30)
    parser.add_argument("--derivatives", action="store_true", help="turn higher derivatives on where none is taken")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "converted")
        convert_project(MODELS, output)
        for model in options.models:
            prefix = "equations_" * (model in EQUATIONS)
            ours = stepper(output, f"{prefix}on_torch", model, options.derivatives)
            with ours, stepper(MODELS, f"{prefix}on_paddle", model) as plain:
                times = [(step_time(ours), step_time(plain)) for _ in range(options.steps + 3)][3:]
            converted, direct = map(statistics.median, zip(*times, strict=True))
            print(f"{model}: {converted / direct:.2f} ({converted * 1000:.1f} ms against {direct * 1000:.1f} ms)")
        command = [sys.executable, "-c", IMPORTER]
        shares = [float(subprocess.check_output(command, cwd=output, env=ENVIRONMENT)) for _ in range(6)][1:]
        print(f"importing the shims adds {statistics.median(shares):.1%} to importing Paddle")


if __name__ == "__main__":
    main()
