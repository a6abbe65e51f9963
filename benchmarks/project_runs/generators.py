"""pytorch-labs/gpt-fast and lucidrains/denoising-diffusion-pytorch."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from .harness import Check, Checkout, Project, Side, same_arrays
from .made_up import write_squares

# Tokenizers that need no trained file, and write the tokens as numbers.
TOKENIZERS = {
    "tiktoken": "import sys\n\nsys.modules['tiktoken.load'], load_tiktoken_bpe = sys.modules[__name__], None\n",
    "sentencepiece": """
class SentencePieceProcessor:
    def __init__(self, path): pass
    def EncodeAsIds(self, text): return list(text.encode())
    def DecodeIds(self, tokens): return f"tokens: {tokens}"
    def bos_id(self): return 1
""",
}
# Each token has one likely successor, so the rounding of bfloat16 does not decide between two.
WEIGHTS = """\
import torch
from model import Transformer

torch.manual_seed(0)
state = Transformer.from_name("stories15M").state_dict()
state["output.weight"] = state["tok_embeddings.weight"].roll(7, 0) / 8
torch.save(state, "stories15M/model.pth")
"""
LOGITS = """\
import sys
from pathlib import Path
import numpy as np
import torch
from generate import _load_model

model = _load_model(Path(sys.argv[1]), "cpu", torch.float32, False)
model.setup_caches(1, 8)
with torch.no_grad():
    np.save("logits.npy", model(torch.arange(8)[None] * 99, torch.arange(8)).numpy())
"""
DIFFUSION = """\
import sys
import numpy as np
import torch
from denoising_diffusion_pytorch import GaussianDiffusion, Trainer, Unet

torch.manual_seed(0)
diffusion = GaussianDiffusion(Unet(dim=8, dim_mults=(1, 2)), image_size=16, timesteps=20, sampling_timesteps=5)
losses = []
diffusion.register_forward_hook(lambda module, inputs, loss: losses.append(loss.item()))
trainer = Trainer(
    diffusion, "squares", train_batch_size=8, gradient_accumulate_every=2, train_num_steps=int(sys.argv[1]),
    ema_update_every=2, save_and_sample_every=10, num_samples=4, calculate_fid=False,  # FID downloads a network
)
if sys.argv[2:]:
    trainer.load(sys.argv[2])
trainer.train()
np.save("losses.npy", losses)
"""


def set_up_gpt(folder: Path) -> None:
    (folder / "stories15M").mkdir()
    (folder / "stories15M/tokenizer.model").touch()
    (folder / "make_weights.py").write_text(WEIGHTS)
    (folder / "logits.py").write_text(LOGITS)


def run_gpt(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides, weights, quantized = (on_torch, on_paddle), "stories15M/model.pth", "stories15M/model_int8.pth"
    on_torch.run("make_weights.py")
    shutil.copy(on_torch.folder / weights, on_paddle.folder / weights)
    for side in sides:
        side.run("quantize.py", f"--checkpoint_path={weights}", "--mode=int8")
    for label, path in (("bfloat16", weights), ("int8", quantized)):
        options = [f"--checkpoint_path={path}", "--max_new_tokens=20", "--num_samples=1", "--device=cpu"]
        texts = [side.run("generate.py", *options).partition("tokens: [")[2].partition("]")[0] for side in sides]
        yield Check(f"generate.py: 20 tokens in {label}", *(text[-11:] for text in texts), "" != texts[0] == texts[1])
        for side in sides:
            side.run("logits.py", path)
        logits = (np.load(side.folder / "logits.npy") for side in sides)
        yield same_arrays(f"model.py: float32 logits from {Path(path).name}", *logits)


def set_up_diffusion(folder: Path) -> None:
    numbers = np.random.default_rng(0)
    for index in range(100):
        write_squares(folder / f"squares/{index}.png", 16, numbers)
    (folder / "train.py").write_text(DIFFUSION)


def run_diffusion(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides = on_torch, on_paddle
    for side in sides:
        side.run("train.py", 10)
    yield same_arrays("Trainer: the losses of 10 steps", *(np.load(side.folder / "losses.npy") for side in sides))
    samples = (np.asarray(Image.open(side.folder / "results/sample-1.png")) for side in sides)
    yield same_arrays("Trainer: sampled pictures, to one level of 255", *samples, tolerance=1.5 / 255)
    shutil.copy(on_torch.folder / "results/model-1.pt", on_paddle.folder / "results/model-1.pt")
    for side in sides:
        side.run("train.py", 15, 1)
    losses = (np.load(side.folder / "losses.npy") for side in sides)
    yield same_arrays("Trainer: 5 steps, resumed from torch's checkpoint", *losses)


PROJECTS = [
    Project("gpt-fast", Checkout("gptfast", "pytorch-labs/gpt-fast"), ".", run_gpt, set_up_gpt, TOKENIZERS),
    Project(
        "diffusion",
        Checkout("diffusion", "lucidrains/denoising-diffusion-pytorch"),
        ".",
        run_diffusion,
        set_up_diffusion,
        requirements="accelerate einops ema-pytorch pillow scipy tqdm",
    ),
]
