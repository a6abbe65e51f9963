"""karpathy/nanoGPT: training, resuming and sampling, with checkpoints that cross in both directions."""

from __future__ import annotations

import pickle
import shutil
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .harness import Check, Checkout, Project, Side, near, numbers_after
from .made_up import chain

LETTERS, BLOCK, STEPS = string.ascii_lowercase[:20], 16, 150
MODEL = ["--n_layer=2", "--n_head=2", "--n_embd=32", f"--block_size={BLOCK}", "--bias=True"]
RUN = ["--compile=False", "--batch_size=8", "--gradient_accumulation_steps=2", "--eval_iters=20"]
SCHEDULE = ["--learning_rate=5e-3", "--warmup_iters=10", f"--lr_decay_iters={2 * STEPS}"]
PROBE = """\
import numpy as np
import torch
from model import GPT, GPTConfig

checkpoint = torch.load("from_torch/ckpt.pt")
model = GPT(GPTConfig(**checkpoint["model_args"]))
model.load_state_dict(checkpoint["model"])
tokens = torch.arange(34).view(2, 17) * 7 % 20
logits, loss = model(tokens[:, :-1].contiguous(), tokens[:, 1:].contiguous())
loss.backward()
gradients = torch.cat([parameter.grad.flatten() for parameter in model.parameters()])
np.savez("probe.npz", logits=logits.detach().numpy(), loss=loss.item(), gradients=gradients.numpy())
"""


def set_up(folder: Path) -> None:
    # With one window of text, every batch is the same whatever the random stream, and so must every loss be.
    for name, length in (("chain", 20_000), ("one_window", BLOCK + 1)):
        data = folder / "data" / name
        data.mkdir()
        for seed, part in enumerate(("train", "val")):
            chain(length, len(LETTERS), seed).astype(np.uint16).tofile(data / f"{part}.bin")
        letters = dict(enumerate(LETTERS))
        meta = {"vocab_size": len(letters), "itos": letters, "stoi": {letter: i for i, letter in letters.items()}}
        (data / "meta.pkl").write_bytes(pickle.dumps(meta))
    (folder / "probe.py").write_text(PROBE)


def place(side: Side) -> list[str]:
    return ["--device=cuda", "--dtype=float32"] if side.device else ["--device=cpu"]


def train(side: Side, *options: str) -> str:
    return side.run("train.py", *place(side), *MODEL, *RUN, *SCHEDULE, *options)


def run(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides, origins = (on_torch, on_paddle), {"from_torch": on_torch, "from_paddle": on_paddle}
    scratch = ["--dataset=chain", f"--max_iters={STEPS}", f"--eval_interval={STEPS}"]
    losses = [numbers_after("val loss", train(side, *scratch, f"--out_dir={out}")) for out, side in origins.items()]
    yield near("train.py: first validation loss", losses[0][0], losses[1][0], relative=0.02)
    yield near(f"train.py: validation loss after {STEPS} steps", losses[0][-1], losses[1][-1], relative=0.05)
    shutil.copytree(on_torch.folder / "from_torch", on_paddle.folder / "from_torch")
    shutil.copytree(on_paddle.folder / "from_paddle", on_torch.folder / "from_paddle")

    for side in sides:
        side.run("probe.py")
    wanted, got = (np.load(side.folder / "probe.npz") for side in sides)
    for name in wanted:
        sizes = (f"{np.linalg.norm(values[name]):.7g}" for values in (wanted, got))
        yield Check(f"model.py: {name} (norm shown)", *sizes, np.allclose(got[name], wanted[name], 1e-4, 1e-5))

    for out in origins:
        writer = out.removeprefix("from_")
        sample = ["--top_k=1", "--start=abc", "--num_samples=1", "--max_new_tokens=100"]
        texts = [side.run("sample.py", f"--out_dir={out}", *place(side), *sample).splitlines()[-2] for side in sides]
        yield Check(f"sample.py: 100 letters, {writer}'s checkpoint", *(t[:11] for t in texts), texts[0] == texts[1])
        resume = ["--init_from=resume", f"--out_dir={out}", "--dataset=one_window", f"--max_iters={STEPS + 20}"]
        curves = [numbers_after(r"iter \d+: loss", train(side, *resume)) for side in sides]
        follows = np.allclose(curves[1], curves[0], 0, 1.5e-4)  # four decimals are printed
        yield Check(f"train.py: 21 resumed steps, {writer}'s checkpoint", *(str(c[-1]) for c in curves), follows)


NANOGPT = Checkout("nanogpt", "karpathy/nanoGPT")
PROJECTS = [Project("nanoGPT", NANOGPT, ".", run, set_up, {"tiktoken": "# Imported, but not used with a meta.pkl.\n"})]
