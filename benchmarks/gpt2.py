"""Load the weights of distilbert/distilgpt2 into a converted GPT-2, and compare its logits with torch's.

`python benchmarks/gpt2.py` downloads them (350 MB) with huggingface_hub, unless `--weights` names the file.

In float64 the logits must agree within the tolerances of `APIBase`. In float32, torch's own logits near zero miss
such a tolerance, so Paddle's may be at most twice as far from the float64 ones as torch's are.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from project_runs.harness import RunFailed, numbers_after, prepare

SOURCE = Path(__file__).with_name("gpt2_source")
MODEL = "distilbert/distilgpt2"


def downloaded() -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(MODEL, "model.safetensors"))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--weights", type=Path, metavar="FILE", help=f"the model.safetensors of {MODEL}")
    weights = (parser.parse_args(arguments).weights or downloaded()).absolute()
    if not weights.is_file():
        parser.error(f"{weights}: no such file")
    with tempfile.TemporaryDirectory() as work:
        *sides, marks = prepare(SOURCE, Path(work))
        try:
            losses = [numbers_after("loss", side.run("gpt2.py", weights, "logits.npz"))[0] for side in sides]
        except RunFailed as failure:
            sys.exit(str(failure))
        on_torch, on_paddle = (dict(np.load(side.folder / "logits.npz")) for side in sides)
    wanted, got, exact = on_torch["float32"], on_paddle["float32"], on_torch["float64"]
    same_tokens = int((wanted.argmax(1) == got.argmax(1)).sum())
    torch_error, paddle_error = abs(wanted - exact).max(), abs(got - exact).max()
    print(f"{len(marks)} marks; loaded with strict=True; loss {losses[0]} on torch, {losses[1]} on Paddle")
    for dtype, logits in on_torch.items():
        gap = abs(logits - on_paddle[dtype]).max()
        print(f"{dtype}: {logits.size:,} logits up to {abs(logits).max():.0f} in size differ by at most {gap:.2g}")
    print(f"float32 against torch's float64: torch is off by {torch_error:.2g}, Paddle by {paddle_error:.2g}")
    print(f"the likeliest token is the same at {same_tokens} of {len(wanted)} positions")
    agrees = np.allclose(on_paddle["float64"], exact, 1e-7, 1e-9) and paddle_error <= 2 * torch_error
    return int(bool(marks) or not agrees)


if __name__ == "__main__":
    sys.exit(main())
