"""Load the weights of distilbert/distilgpt2 into a converted GPT-2, and compare its logits with torch's.

`python benchmarks/gpt2.py` downloads them (350 MB) with huggingface_hub, unless `--weights` names the file.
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
            losses = [numbers_after("loss", side.run("gpt2.py", weights, "logits.npy"))[0] for side in sides]
        except RunFailed as failure:
            sys.exit(str(failure))
        wanted, got = (np.load(side.folder / "logits.npy") for side in sides)
    same_tokens = int((wanted.argmax(1) == got.argmax(1)).sum())
    print(f"{len(marks)} marks; loaded with strict=True; loss {losses[0]} on torch, {losses[1]} on Paddle")
    print(
        f"{wanted.size:,} logits up to {abs(wanted).max():.0f} in size differ by at most {abs(wanted - got).max():.2g}"
    )
    print(f"the likeliest token is the same at {same_tokens} of {len(wanted)} positions")
    return int(bool(marks) or not np.allclose(got, wanted, 1e-4, 1e-5))


if __name__ == "__main__":
    sys.exit(main())
