"""What torch's stream costs: a training step of a small GPT with dropout, beside the same step with Paddle's own draws.

Both run in one process and take turns, on one thread. The ratio of the median CPU times may be up to 1.15.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from torch2paddle import convert_project
from training_step import ENVIRONMENT, MODELS

LIMIT = 1.15
TIMER = """
import statistics, sys, time
import on_torch, paddle, paddle_shims as shims
state, times = on_torch.gpt(dropout=0.1), ([], [])
layers = [module for module in state[0].modules() if isinstance(module, shims.nn.Dropout)]
for turn in range(2 * int(sys.argv[1]) + 6):
    for layer in layers:
        vars(layer).pop("forward", None)
        if turn % 2:
            layer.forward = lambda x: paddle.nn.functional.dropout(x, 0.1)
    start = time.process_time()
    on_torch.step(*state)
    times[turn % 2].append(time.process_time() - start)
print(*(statistics.median(part[3:]) for part in times))
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        convert_project(MODELS / "on_torch.py", output := Path(scratch, "converted"))
        command = [sys.executable, "-c", TIMER, str(options.steps)]
        ours, own = map(float, subprocess.check_output(command, cwd=output, env=ENVIRONMENT, timeout=1200).split())
    print(f"{ours / own:.2f} ({ours * 1000:.0f} ms against {own * 1000:.0f} ms)")
    return int(ours / own > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
