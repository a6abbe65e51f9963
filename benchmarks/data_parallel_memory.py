"""See whether memory grows under DistributedDataParallel: `python benchmarks/data_parallel_memory.py`.

Two processes train over gloo, with several buckets and an unused parameter. Method and limit are those of long_runs.py.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from long_runs import LIMIT, growth
from torch2paddle import convert_project

STEPS, WARM_UP = 3000, 500


def main() -> int:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    launcher = [sys.executable, "-m", "paddle_shims.distributed.run", "--nproc_per_node=2"]
    with tempfile.TemporaryDirectory() as folder:
        convert_project(Path(__file__).with_name("parallel_models"), folder)
        printed = subprocess.check_output([*launcher, "long_run.py", str(STEPS), str(WARM_UP)], cwd=folder, timeout=900)
    rate = growth(json.loads(printed))
    print(f"Rank 0 grows by {rate:.0f} bytes a step (limit {LIMIT})")
    return int(rate > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
