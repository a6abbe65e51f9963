"""Run real projects plainly on torch and, converted, on Paddle, and compare the losses that they print.

    python benchmarks/one_seed.py --examples PYTORCH_EXAMPLES --nanogpt NANOGPT

Each side runs on its own, from scratch, with the project's seed and with dropout on. The data is generated. The exit
status is 0 if the first 50 losses differ by at most 1e-3, relative to a loss above 1, and `sample.py` gives one text.
The last run amplifies rounding. It does not count, and is shown beside how far torch gets from itself.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from project_runs import nanogpt
from project_runs.harness import EXAMPLES, Project, Side, numbers_after, prepare
from project_runs.made_up import write_digits
from verify_projects import write_words

STEPS, LIMIT = 50, 1e-3
GPT = (
    "train.py --dataset=chain --device=cpu --compile=False --dropout=0.2 --n_layer=2 --n_head=4 --n_embd=64 "
    "--block_size=32 --batch_size=8 --gradient_accumulation_steps=1 --eval_iters=2 --learning_rate=2e-3 "
    f"--warmup_iters=10 --max_iters={STEPS} --eval_interval={STEPS}"
)
DIGITS = "main.py --epochs=1 --batch-size=30 --log-interval=1"
WORDS = "main.py --data=../words --epochs=1 --log-interval=1 --bptt=10 --batch_size=16"


class Run(NamedTuple):
    name: str
    folder: str
    command: str
    losses: Callable[[str], list[float]]
    nudge: str = ""  # for a run that amplifies rounding: an option that changes a setting in its last digit


def _of_perplexity(output: str) -> list[float]:
    """It is printed with more digits than the loss. The first line sums two steps."""
    return list(np.log(numbers_after(r"\| ppl", output)))


RUNS = [
    Run("nanoGPT", "nanogpt", GPT, lambda output: numbers_after(r"iter \d+: loss", output)),
    Run("mnist", "mnist", DIGITS, lambda output: numbers_after("Loss:", output)),
    Run("vae", "vae", DIGITS, lambda output: numbers_after("Loss:", output)),
    Run("word_language_model, LSTM", "word_language_model", f"{WORDS} --lr=5", _of_perplexity),
    Run(
        "word_language_model, Transformer", "word_language_model", f"{WORDS} --model=Transformer --lr=1", _of_perplexity
    ),
    Run(
        "word_language_model, LSTM at its default rate", "word_language_model", WORDS, _of_perplexity, "--lr=20.000002"
    ),
]


def set_up(folder: Path) -> None:
    write_digits(folder.parent / "data/MNIST/raw", np.random.default_rng(0))
    write_words(folder.parent / "words", np.random.default_rng(0))


def largest_difference(wanted: list[float], got: list[float]) -> float:
    return float(np.max(np.abs(np.subtract(got, wanted)) / np.maximum(np.abs(wanted), 1)))


def sample(side: Side) -> str:
    return side.run("sample.py", "--device=cpu", "--start=abc", "--num_samples=3", "--max_new_tokens=100")


def draw(curves: dict[str, list[list[float]]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((3.2 * len(curves), 2.6), layout="constrained")
    for axes, (name, (on_torch, on_paddle)) in zip(
        figure.subplots(1, len(curves), squeeze=False)[0], curves.items(), strict=True
    ):
        axes.plot(on_torch, color="#f2b28c", linewidth=4, label="torch")
        axes.plot(on_paddle, color="#1f3f8f", linewidth=1, label="converted, on Paddle")
        axes.set(xlabel="step", title=name)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("printed loss")
    figure.axes[0].legend(frameon=False)
    figure.savefig(file, dpi=100)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=Path, help="a checkout of pytorch/examples")
    parser.add_argument("--nanogpt", type=Path, help="a checkout of karpathy/nanoGPT")
    parser.add_argument("--only", default="", metavar="TEXT", help="the runs whose name holds this text")
    parser.add_argument("--picture", type=Path, metavar="FILE.png", help="draw the curves of the first three runs")
    options = parser.parse_args()
    checkouts = {run.folder: options.examples and options.examples / run.folder for run in RUNS}
    checkouts["nanogpt"] = options.nanogpt
    if not (chosen := [run for run in RUNS if checkouts[run.folder] and options.only in run.name]):
        parser.error("no run is left: give --examples or --nanogpt, and check --only")
    curves, holds = {}, True
    for run in chosen:
        project = nanogpt.PROJECTS[0] if run.folder == "nanogpt" else Project("", EXAMPLES, "", lambda *_: (), set_up)
        with tempfile.TemporaryDirectory() as scratch:
            sides = prepare(checkouts[run.folder], Path(scratch), project)[:2]
            wanted, got = curves[run.name] = [run.losses(side.run(*run.command.split()))[:STEPS] for side in sides]
            error = largest_difference(wanted, got)
            holds &= len(wanted) == STEPS and (error <= LIMIT or bool(run.nudge))
            print(f"{run.name}: {len(wanted)} steps, largest difference {error:.1e}", end=", ")
            print(f"last loss {wanted[-1]:.4f} on torch and {got[-1]:.4f} on Paddle", flush=True)
            if run.nudge:
                again = run.losses(sides[0].run(*run.command.split(), run.nudge))[:STEPS]
                print(f"    torch with {run.nudge} differs from torch by {largest_difference(wanted, again):.1e}")
            if run.folder == "nanogpt":
                holds &= (is_same := sample(sides[0]) == sample(sides[1]))
                print(
                    f"nanoGPT: sample.py, each from its own checkpoint, gives {'the same' if is_same else 'other'} text"
                )
    if options.picture:
        draw(dict(list(curves.items())[:3]), options.picture)
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())
