"""Run users' jobs on libraries, on torch and through `torch2paddle install`: `python benchmarks/libraries.py [JOB...]`.

A job is a torch script in library_jobs/ that ends with a dict `result`. Floats must agree to 1e-4, and all else
exactly. The Paddle side has no torch. Libraries come from your package index, and some models from Hugging Face.
"""

from __future__ import annotations

import argparse
import fnmatch
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from library_runs.comparing import Comparison
from library_runs.environments import Environments
from project_runs.harness import RunFailed

JOBS = Path(__file__).with_name("library_jobs")
MOST_MEMORY = 1.5  # of torch's, for the jobs that load a model


class Group(NamedTuple):
    """Libraries that are installed together, and the starts of the names of their jobs."""

    requirements: str
    jobs: str


GROUPS = {
    "main": Group(
        """transformers==5.27.1 peft==0.22.0 accelerate==1.16.0 diffusers==0.43.0 timm==1.0.32 lightning==2.6.6
        torchmetrics==1.9.0 torch_geometric==2.8.1 kornia==0.9.2 stable-baselines3==2.9.2 pillow
        networkx pycocotools scipy tensorboard""",
        "transformers peft accelerate diffusers timm lightning torchmetrics torch_geometric kornia stable_baselines3",
    ),
    "transformers-4": Group("transformers==4.57.6 accelerate==1.16.0 pillow", "transformers"),
    "further": Group(
        """sentence-transformers==6.3.0 segmentation-models-pytorch==0.6.0 vit-pytorch==1.26.14 x-transformers==2.35.4
        torchdiffeq==0.2.5 pytorch-metric-learning==2.9.0 skorch==1.4.0 open-clip-torch==4.3.0 pytorch-ignite==0.5.5
        monai==1.6.2""",
        """sentence_transformers segmentation_models vit_pytorch x_transformers torchdiffeq pytorch_metric_learning
        skorch open_clip ignite monai""",
    ),
}


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=["*"], metavar="JOB", help="names or patterns, such as 'timm_*'")
    parser.add_argument("--group", action="append", choices=GROUPS, help="only this group of libraries")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the environments and torch's results here")
    parser.add_argument("--device", choices=("gpu", "npu"), help="give the Paddle side a simulated accelerator")
    return parser.parse_args(arguments)


def trial(environments: Environments, job: Path, device: str | None) -> bool:
    try:
        on_torch, on_paddle = environments.on_torch(job), environments.on_paddle(job, device)
    except RunFailed as failure:
        print(f"    {job.stem:<34} FAILED: {failure}", flush=True)
        return False
    # A job leaves out on a card what cannot agree there, such as dropout.
    expected = {name: value for name, value in on_torch.result.items() if name in on_paddle.result or not device}
    comparison = Comparison.of(expected, on_paddle.result)
    memory = on_paddle.peak_bytes / on_torch.peak_bytes
    if job.stem.endswith("_loading") and memory > MOST_MEMORY:
        comparison.faults.append(f"the peak of memory is above {MOST_MEMORY} times torch's")
    print(
        f"    {job.stem:<34} {'DIFFERS' if comparison.faults else 'ok':<8}{comparison.agreeing:>3} of"
        f" {len(expected):<3} entries, largest difference {comparison.largest:<8.1e}"
        f" time {on_paddle.seconds / on_torch.seconds:.1f} and memory {memory:.2f} of torch's",
        *(f"        {fault}" for fault in comparison.faults[:20]),
        sep="\n",
        flush=True,
    )
    return not comparison.faults


def main(arguments: Sequence[str] | None = None) -> int:
    options, verdicts = parse_arguments(arguments), []
    named = [job for job in sorted(JOBS.glob("*.py")) if any(fnmatch.fnmatch(job.stem, name) for name in options.jobs)]
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.group or GROUPS:
            if jobs := [job for job in named if job.stem.startswith(tuple(GROUPS[name].jobs.split()))]:
                print(name, flush=True)
                environments = Environments((options.keep or Path(scratch)).resolve() / name)
                try:
                    environments.install(GROUPS[name].requirements.split())
                except RunFailed as failure:
                    sys.exit(str(failure))
                verdicts += [trial(environments, job, options.device) for job in jobs]
    print(f"{sum(verdicts)} of {len(verdicts)} jobs agree")
    return int(not verdicts or not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
