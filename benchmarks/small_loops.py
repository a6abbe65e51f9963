"""What converted loops of small operations cost, as a ratio to the same loops written in Paddle, and to torch.

Each side has a process of its own on one thread, so that Paddle's side runs without the shims. They take turns, and a
figure is the least CPU time of a run. The results of the first run must agree. Paddle draws other random numbers than
torch, so what depends on a draw is compared only between torch and the converted loop.

A second table gives the cost of writing 32 rows by index, for two heights of the table that is written.
The run fails if results differ or a target is missed.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from torch2paddle import convert_project

PROGRAMS = Path(__file__).with_name("loop_programs")
LOOPS = {
    "agents": "policy_action ppo_update dqn_update advantages weight_average target_update",
    "sequences": "gru_steps lstm_training cached_decoder beam_search nucleus_sampling",
    "images": "suppression box_decoding segmentation_step class_overlaps diffusion_sampling transformed_batches "
    "tensor_batches",
    "training": "clipped_step own_optimizer graph_convolution graph_attention memory_bank",
}
WRITES = """subscript subscript_of_columns slice_add index_put index_put_accumulate index_fill index_copy index_add
    scatter scatter_add scatter_reduce put"""
HEIGHTS, WRITES_IN_A_RUN = (1_000, 100_000), 10
MEAN_TARGET, WORST_TARGET = 1.10, 2.0
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}
Side = subprocess.Popen[str]


def start(folder: Path, package: str) -> Side:
    command, pipe = [sys.executable, "serving.py", package], subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdin=pipe, stdout=pipe, text=True)


def run_once(side: Side, request: str) -> tuple[float, dict[str, Any]]:
    assert side.stdin and side.stdout
    print(request, file=side.stdin, flush=True)
    if not (answer := side.stdout.readline()):
        sys.exit(f"{request} failed")
    seconds, results = json.loads(answer)
    return seconds, results


def require_same(request: str, side: str, wanted: dict[str, Any], got: dict[str, Any]) -> None:
    for name, value in wanted.items():
        is_comparable = side == "converted" or not name.startswith("drawn")
        if np.shape(value) != np.shape(got[name]) or (is_comparable and not np.allclose(got[name], value, 1e-4, 1e-5)):
            sys.exit(f"{request}: `{name}` of the {side} side is not torch's")


def least_times(sides: dict[str, Side], requests: list[str], rounds: int) -> list[list[float]]:
    """For each request and side. A round goes through all requests, so that a slow spell of the machine spoils none."""
    for request in requests:
        first = {name: run_once(side, request)[1] for name, side in sides.items()}
        for name in sides.keys() - {"torch"}:
            require_same(request, name, first["torch"], first[name])
    times = [[[run_once(side, request)[0] for side in sides.values()] for request in requests] for _ in range(rounds)]
    return np.min(times, 0).tolist()


def print_loops(sides: dict[str, Side], requests: list[str], rounds: int) -> bool:
    """Returns whether the targets are met."""
    print("| Loop | torch | Paddle | Converted | To Paddle | To torch |\n|---|---|---|---|---|---|")
    ratios = []
    for request, times in zip(requests, least_times(sides, requests, rounds), strict=True):
        on_torch, by_hand, converted = times
        ratios.append((converted / by_hand, converted / on_torch))
        cells = [*(f"{time * 1000:.2f} ms" for time in times), *(f"{ratio:.2f}" for ratio in ratios[-1])]
        print(f"| `{request.partition('.')[2]}` | {' | '.join(cells)} |", flush=True)
    to_paddle, to_torch = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"| Geometric mean | | | | {to_paddle:.2f} | {to_torch:.2f} |\n")
    return to_paddle <= MEAN_TARGET and max(ratios)[0] <= WORST_TARGET


def print_writes(sides: dict[str, Side], names: list[str], rounds: int) -> None:
    columns = [f"{side}, {height:,} rows" for height in HEIGHTS for side in sides]
    print(f"| Write | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in names:
        times = [time for height in HEIGHTS for time in least_times(sides, [f"writes.{name} {height}"], rounds)[0]]
        print(f"| `{name}` | {' | '.join(f'{time / WRITES_IN_A_RUN * 1e6:,.0f} µs' for time in times)} |", flush=True)


def main() -> int:
    known = {name: f"{module}.{name}" for module, names in LOOPS.items() for name in names.split()}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=[*known, *WRITES.split()], metavar="NAME", help="a loop or a write")
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    if unknown := {*options.names} - {*known, *WRITES.split()}:
        parser.error(f"there is no loop or write named {min(unknown)}")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        convert_project(PROGRAMS, output := Path(scratch, "converted"))
        places = {"torch": (PROGRAMS, "on_torch"), "Paddle": (PROGRAMS, "on_paddle"), "converted": (output, "on_torch")}
        sides = {name: running.enter_context(start(*place)) for name, place in places.items()}
        loops = [known[name] for name in options.names if name in known]
        is_met = not loops or print_loops(sides, loops, options.rounds)
        if writes := [name for name in options.names if name not in known]:
            print_writes({name: sides[name] for name in ("torch", "converted")}, writes, options.rounds)
    print(*["", f"MISSED: a mean of {MEAN_TARGET}, and no loop above {WORST_TARGET}"] * (not is_met), sep="\n", end="")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
