"""Describe the state of a Paddle model in torch's terms: `python describe_model.py FILE EXPRESSION ANSWER.json`.

It is run as a script, since it imports Paddle and the user's code. It imports nothing of the converter.
"""

from __future__ import annotations

import importlib
import json
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_TORCH_NAMES = {"_mean": "running_mean", "_variance": "running_var", "scale": "weight", "_weight": "weight"}


def _namespace(file: Path) -> dict[str, Any]:
    """A module of a package is imported as one, so that its relative imports work."""
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    sys.path[0:1] = [str(root), str(Path.cwd())]
    if root == file.parent:
        return runpy.run_path(str(file), run_name=file.stem)
    return vars(
        importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"))
    )


def _entries(paddle: Any, model: Any) -> Iterator[dict[str, Any]]:
    """Each has Paddle's name, torch's name, torch's shape and whether it is transposed."""
    layers = dict(paddle.nn.Layer.named_sublayers(model, include_self=True, remove_duplicate=False))
    state = model.state_dict()
    for key, tensor in state.items():
        owner, dot, leaf = key.rpartition(".")
        layer = layers.get(owner)
        is_paddles = not hasattr(layer, "_load_from_state_dict")  # which the layers of the shims have
        owners = (paddle.nn.PReLU, paddle.nn.InstanceNorm1D.__base__, paddle.nn.BatchNorm1D.__base__)
        name = owner + dot + (_TORCH_NAMES.get(leaf, leaf) if is_paddles and isinstance(layer, owners) else leaf)
        if is_paddles and isinstance(layer, paddle.nn.RNNCellBase):
            # Paddle's LSTM and GRU list each weight twice: under torch's name, and under that of its cell.
            twins = (other for other in state if state[other] is tensor and other != key)
            name = next((other for other in twins if key.startswith(other.rpartition(".")[0])), name)
        is_transposed = is_paddles and isinstance(layer, paddle.nn.Linear) and leaf == "weight"
        shape = list(tensor.shape)[:: -1 if is_transposed else 1]
        if is_paddles and isinstance(layer, paddle.nn.LayerNorm):  # whose parameters are flat
            shape = list(layer._normalized_shape)
        yield {
            "paddle": key,
            "torch": name,
            "shape": shape,
            "own_shape": list(tensor.shape),
            "is_transposed": is_transposed,
        }


def main(file: str, expression: str, answer: str) -> None:
    sys.argv[:] = [file]
    model = eval(expression, _namespace(Path(file).resolve()))
    paddle = importlib.import_module("paddle")
    if not isinstance(model, paddle.nn.Layer):
        raise SystemExit(f"{expression} gives a {type(model).__name__}, not a layer")
    Path(answer).write_text(json.dumps(list(_entries(paddle, model))), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
