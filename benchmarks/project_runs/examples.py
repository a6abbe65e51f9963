"""The programs of pytorch/examples that work on text, graphs and numbers."""

from __future__ import annotations

import tarfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .harness import EXAMPLES, Check, Project, RunFailed, Side, below, near, numbers_after
from .made_up import chain

LOCAL_REQUESTS = '''\
"""Answers every request with the archive in the current folder."""
import contextlib, types

@contextlib.contextmanager
def get(url, **options):
    with open("made_up.tgz", "rb") as file:
        yield types.SimpleNamespace(raw=file)
'''
SAME_START = """\
import runpy
import model
import numpy as np
import torch

def init_weights(self):
    random = np.random.RandomState(0)
    for _, parameter in sorted(self.named_parameters()):
        parameter.data.copy_(torch.tensor(random.uniform(-0.3, 0.3, tuple(parameter.shape))))
    for module in self.modules():  # the Transformer keeps some dropout whatever the option says
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
        elif isinstance(module, torch.nn.MultiheadAttention):
            module.dropout = 0.0

model.RNNModel.init_weights = model.TransformerModel.init_weights = init_weights
print("exactly", runpy.run_path("main.py", run_name="__main__")["test_loss"])
"""
SINE_WAVES = """\
import numpy as np
import torch

shifts = np.random.RandomState(2).randint(-20, 20, (20, 1))
torch.save(np.sin((np.arange(60) + shifts) / 5), "traindata.pt")
"""


def regression(*sides: Side) -> Iterator[Check]:
    """It sets no seed, and stops at a loss of 0.001."""
    outputs = [side.run("main.py") for side in sides]
    yield below("final loss", *(numbers_after("Loss:", output)[0] for output in outputs), limit=1.001e-3)
    learned_and_actual = [
        np.reshape(numbers_after(r"[=\d] \+?", output.partition("\n")[2]), (2, 5)) for output in outputs
    ]
    yield below("error of a coefficient", *(abs(pair[0] - pair[1]).max() for pair in learned_and_actual), limit=0.2)


def write_corpus(folder: Path) -> None:
    (folder / "same_start.py").write_text(SAME_START)
    (folder / "corpus").mkdir()
    for seed, (part, length) in enumerate({"train": 20_000, "valid": 3000, "test": 3000}.items()):
        (folder / "corpus" / f"{part}.txt").write_text(" ".join(f"w{word}" for word in chain(length, 20, seed)))


def language_model(*sides: Side) -> Iterator[Check]:
    small = ["--data=corpus", "--emsize=32", "--nhid=32", "--bptt=10", "--epochs=4"]
    for model, rate in (("LSTM", 5), ("Transformer", 1)):
        fixed = [f"--model={model}", f"--lr={rate}", *small, "--dropout=0", "--epochs=1"]
        losses = [numbers_after("exactly", side.run("same_start.py", *fixed))[0] for side in sides]
        yield near(f"{model}: one epoch from the same weights", *losses, relative=1e-3)
        outputs = [side.run("main.py", f"--model={model}", f"--lr={rate}", *small) for side in sides]
        yield near(f"{model}: test loss", *(numbers_after("test loss", out)[0] for out in outputs), relative=0.05)
        shares = []
        for side in sides:
            side.run("generate.py", "--data=corpus", "--words=60", "--temperature=0.5")
            words = np.array(
                [int(w[1:]) if w[0] == "w" else -9 for w in (side.folder / "generated.txt").read_text().split()]
            )
            shares.append(1 - np.mean((words[1:] - 3 * words[:-1] - 1) % 20 < 2))
        yield below(f"{model}: impossible words generated", *shares, limit=0.1)


def write_citations(folder: Path) -> None:
    """Papers of four subjects, which show in their words and in whom they cite."""
    random, papers = np.random.default_rng(0), np.arange(1900)
    words = random.random((len(papers), 40)) < np.where(np.arange(40) % 4 == papers[:, None] % 4, 0.4, 0.1)
    cited = (papers + 4 * random.integers(1, 400, len(papers))) % len(papers)
    (folder / "cora").mkdir()
    np.savetxt(folder / "cora/cora.content", np.column_stack([papers, words, papers % 4]), "%d")
    np.savetxt(folder / "cora/cora.cites", np.column_stack([papers, cited]), "%d")
    with tarfile.open(folder / "made_up.tgz", "w:gz") as archive:
        archive.add(folder / "cora", "cora")


def gcn(*sides: Side) -> Iterator[Check]:
    """The seed also chooses the test set, so single runs scatter widely."""
    outputs = ["".join(side.run("main.py", f"--seed={seed}") for seed in range(6)) for side in sides]
    losses, shares = ([np.mean(numbers_after(name, out)) for out in outputs] for name in ("results: loss", "accuracy"))
    yield near("test loss, mean of six seeds", *losses, relative=0.2)
    yield near("test accuracy, mean of six seeds", *shares, absolute=0.03)


def allow_numpy_in_checkpoint(folder: Path) -> None:
    """The one edit, without which the program fails on torch too."""
    text, call = (folder / "train.py").read_text(), "torch.load('traindata.pt'"
    if f"{call})" not in text and "weights_only" not in text:
        raise RunFailed(f"train.py does not have the expected {call})")
    (folder / "train.py").write_text(text.replace(f"{call})", f"{call}, weights_only=False)"))
    (folder / "short_waves.py").write_text(SINE_WAVES)


def sequence_prediction(*sides: Side) -> Iterator[Check]:
    for side in sides:
        side.run("short_waves.py")
    losses = [numbers_after("test loss:", side.run("train.py", "--steps=5")) for side in sides]
    yield below("test loss after 5 steps of L-BFGS", losses[0][-1], losses[1][-1], limit=2e-3)


PROJECTS = [
    Project("regression", EXAMPLES, "regression", regression),
    Project("word_language_model", EXAMPLES, "word_language_model", language_model, write_corpus),
    Project("gcn", EXAMPLES, "gcn", gcn, write_citations, {"requests": LOCAL_REQUESTS}),
    Project(
        "time_sequence_prediction", EXAMPLES, "time_sequence_prediction", sequence_prediction, allow_numpy_in_checkpoint
    ),
]
