"""Projects converted with --plain. Their random numbers are Paddle's, so losses are alike and not equal."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from . import examples, nanogpt, vision
from .harness import Check, Project, RunFailed, Side, near, numbers_after, same_arrays

GPT = "GPT(GPTConfig(block_size=16, vocab_size=50, n_layer=2, n_head=2, n_embd=32))"
LOGITS = f"""\
import os
import torch
from model import GPT, GPTConfig

model = {GPT}.eval()
if os.path.exists("gpt.pdparams"):
    model.load_state_dict(torch.load("gpt.pdparams"))
else:
    torch.save(model.state_dict(), "gpt.pt")
tokens = torch.arange(32).view(2, 16)
logits, loss = model(tokens, tokens + 1)
print(*logits.flatten().tolist(), loss.item())
"""


def convert_weights(source: Path, target: Path, model: str) -> None:
    command = [sys.executable, "-m", "torch2paddle", "weights", str(source), str(target), "--model", model]
    done = subprocess.run(command, cwd=target.parent, capture_output=True, text=True)
    if done.returncode:
        raise RunFailed(done.stderr)


def dcgan(*sides: Side) -> Iterator[Check]:
    """A GAN's losses swing, so they are averaged over the run."""
    small = ["--dataset=mnist", "--dataroot=../data", "--ngf=8", "--ndf=8", "--manualSeed=1", "--niter=3"]
    outputs = [side.run("main.py", *small) for side in sides]
    for name in ("Loss_D", "Loss_G"):
        means = (float(np.mean(numbers_after(f"{name}:", output))) for output in outputs)
        yield near(f"mean {name}", *means, relative=0.25)


def gpt(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    wanted = on_torch.run("logits.py").splitlines()[-1].split()
    convert_weights(on_torch.folder / "gpt.pt", on_paddle.folder / "gpt.pdparams", f"model.py:{GPT}")
    yield same_arrays("logits and loss", wanted, on_paddle.run("logits.py").splitlines()[-1].split(), 1e-5)


def only_the_model(folder: Path) -> None:
    """The scripts beside it edit `param_groups`, and load GPT-2 through transformers."""
    for path in folder.rglob("*"):
        if path.suffix in (".py", ".ipynb") and path.name != "model.py":
            path.unlink()
    (folder / "logits.py").write_text(LOGITS)


def without_shims(run: Callable[[Side, Side], Iterable[Check]]) -> Callable[[Side, Side], Iterator[Check]]:
    def checks(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
        count = sum("paddle_shims" in path.read_text() for path in on_paddle.folder.rglob("*.py"))
        yield Check("files that name the shims", "", str(count), count == 0)
        yield from run(on_torch, on_paddle)

    return checks


_KNOWN = {project.name: project for project in (*examples.PROJECTS, *vision.PROJECTS)}
_RUNS = {"regression": examples.regression, "mnist": vision.mnist, "vae": vision.vae, "dcgan": dcgan}
PROJECTS = [
    *(_KNOWN[name]._replace(name=f"plain-{name}", run=without_shims(run), plain=True) for name, run in _RUNS.items()),
    Project("plain-gpt", nanogpt.PROJECTS[0].checkout, ".", gpt, only_the_model, plain=True),
]
