"""Convert real training projects and run `torch2paddle verify` on them, with small generated data.

    python benchmarks/verify_projects.py --examples PYTORCH_EXAMPLES --nanogpt NANOGPT

The checkouts are only read, and nothing is downloaded. The exit status is 0 if every run agrees.
"""

from __future__ import annotations

import argparse
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from project_runs.harness import TORCHVISION_HELPER
from project_runs.made_up import write_digits
from torch2paddle import convert_project

NANOGPT = (
    "train.py --dataset=generated --device=cpu --dropout=0.2 --n_layer=4 --n_head=4 --n_embd=128 --block_size=64 "
    "--batch_size=8 --gradient_accumulation_steps=2 --eval_iters=2 --eval_interval=5"
)
WORDS = "main.py --data ../data/words"


class Run(NamedTuple):
    name: str
    folder: str
    command: str
    steps: int = 10


def runs() -> Iterator[Run]:
    yield Run("nanogpt", "nanogpt", NANOGPT)
    yield Run("mnist", "mnist", "main.py")
    yield Run("vae", "vae", "main.py")
    # Each batch takes a step of both optimizers.
    yield Run("dcgan", "dcgan", "main.py --dataset mnist --dataroot ../data --batchSize 16 --ngf 32 --ndf 32", 20)
    yield Run("word_language_model-LSTM", "word_language_model", WORDS)
    yield Run("word_language_model-GRU", "word_language_model", f"{WORDS} --model GRU --tied")
    yield Run("word_language_model-Transformer", "word_language_model", f"{WORDS} --model Transformer --lr 5")


def write_words(folder: Path, numbers: np.random.Generator) -> None:
    folder.mkdir(parents=True)
    for part, lines in (("train", 800), ("valid", 50), ("test", 50)):
        sentences = numbers.zipf(1.3, (lines, 12)) % 500
        (folder / f"{part}.txt").write_text("".join(" ".join(f"w{word}" for word in row) + "\n" for row in sentences))


def write_tokens(folder: Path, numbers: np.random.Generator) -> None:
    folder.mkdir(parents=True)
    for part in ("train", "val"):
        (numbers.zipf(1.3, 20_000) % 65).astype(np.uint16).tofile(folder / f"{part}.bin")
    (folder / "meta.pkl").write_bytes(pickle.dumps({"vocab_size": 65}))


def prepare(checkout: Path, source: Path, output: Path) -> None:
    shutil.copytree(checkout, source, ignore=shutil.ignore_patterns(".git", "data"))
    if source.name == "nanogpt":
        write_tokens(source / "data" / "generated", np.random.default_rng(0))
    convert_project(source, output)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=Path, help="a checkout of pytorch/examples")
    parser.add_argument("--nanogpt", type=Path, help="a checkout of karpathy/nanoGPT")
    parser.add_argument("--only", default="", metavar="TEXT", help="the runs whose name holds this text")
    parser.add_argument("--reports", type=Path, metavar="FOLDER", help="write a page for each run")
    options = parser.parse_args()
    checkouts = {run.folder: options.examples and options.examples / run.folder for run in runs()}
    checkouts["nanogpt"] = options.nanogpt
    chosen = [run for run in runs() if checkouts[run.folder] and options.only in run.name]
    if not chosen:
        parser.error("no run is left: give --examples or --nanogpt, and check --only")
    for checkout in {checkouts[run.folder] for run in chosen}:
        if not checkout.is_dir():
            parser.error(f"{checkout}: no such folder")
    agreed = 0
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        write_digits(work / "data" / "MNIST" / "raw", np.random.default_rng(0))
        write_words(work / "data" / "words", np.random.default_rng(0))
        (work / "site").mkdir()
        (work / "site" / "sitecustomize.py").write_text(TORCHVISION_HELPER)
        environment = {**os.environ, "PYTHONPATH": str(work / "site")}
        for run in chosen:
            source, output = work / run.folder, work / f"{run.folder}_paddle"
            if not source.exists():
                prepare(checkouts[run.folder], source, output)
            command = [sys.executable, "-m", "torch2paddle", "verify", source, output, "--steps", str(run.steps)]
            if options.reports:
                options.reports.mkdir(parents=True, exist_ok=True)
                command += ["--report", options.reports / f"{run.name}.html"]
            print(f"== {run.name}: {run.command}", flush=True)
            agreed += subprocess.run([*command, "--", *run.command.split()], env=environment).returncode == 0
    print(f"{agreed} of {len(chosen)} runs agree")
    return int(agreed < len(chosen))


if __name__ == "__main__":
    sys.exit(main())
