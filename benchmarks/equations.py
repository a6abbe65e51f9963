"""DeepXDE's Burgers and Euler beam examples on both frameworks: `python benchmarks/equations.py CHECKOUT ENVIRONMENT`.

CHECKOUT is one of lululxvi/deepxde, and ENVIRONMENT was filled by `torch2paddle install --python ENVIRONMENT deepxde`.
This interpreter needs torch and DeepXDE. Each example runs unedited with the PyTorch back end, from one seed; the beam,
which stops after Adam, then goes on with L-BFGS. The figure is the relative L2 error against the known solution.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ENVIRONMENT = {**os.environ, "DDE_BACKEND": "pytorch", "MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1"}
DRIVER = """
import runpy, sys
import deepxde as dde
dde.config.set_random_seed(0)
if steps := int(sys.argv[2]):
    dde.optimizers.set_LBFGS_options(maxiter=steps)
    train = dde.Model.train
    dde.Model.train = lambda model, iterations=None: train(model, iterations and min(iterations, steps))
names = runpy.run_path(sys.argv[1] + ".py", run_name="__main__")
model = names["model"]
if sys.argv[1] == "Burgers":
    points, wanted = names["gen_testdata"]()
else:
    model.compile("L-BFGS")
    model.train()
    points = names["geom"].uniform_points(100)
    wanted = names["func"](points)
print(f"error {dde.metrics.l2_relative_error(wanted, model.predict(points)):.2e} after {model.train_state.step} steps")
"""


def outcome(python: Path, checkout: Path, example: str, steps: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for part in (f"pinn_forward/{example}.py", "dataset/Burgers.npz"):
            Path(scratch, part).parent.mkdir()
            shutil.copy(checkout / "examples" / part, Path(scratch, part))
        environment = {name: value for name, value in ENVIRONMENT.items() if name != "PYTHONPATH"}
        done = subprocess.run(
            [python, "-c", DRIVER, example, str(steps)],
            cwd=Path(scratch, "pinn_forward"),
            env=ENVIRONMENT if python == Path(sys.executable) else environment,
            stdout=subprocess.PIPE,
            text=True,
            timeout=7200,
            check=True,
        )
    return done.stdout.splitlines()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("environment", type=Path)
    parser.add_argument("--examples", nargs="+", default=["Euler_beam", "Burgers"], choices=["Euler_beam", "Burgers"])
    parser.add_argument("--sides", nargs="+", default=["torch", "Paddle"], choices=["torch", "Paddle"])
    parser.add_argument("--steps", type=int, default=0, help="stop each optimizer after so many: a multiple of 1000")
    options = parser.parse_args()
    pythons = {"torch": Path(sys.executable), "Paddle": options.environment.absolute() / "bin/python"}
    for example in options.examples:
        for side in options.sides:
            print(
                f"{example} on {side}: {outcome(pythons[side], options.checkout, example, options.steps)}", flush=True
            )


if __name__ == "__main__":
    main()
