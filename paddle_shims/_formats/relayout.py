"""Between torch's names and layout of a model's state, and those of Paddle's own layers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .stored import CheckpointError, Storage, StoredTensor, bytes_of

_COUNTER = "num_batches_tracked"  # Paddle's BatchNorm has none


def relaid(state: Any, layout: Sequence[Mapping[str, Any]], to_paddle: bool) -> dict[str, StoredTensor]:
    """An entry of `layout` has the names `paddle` and `torch`, `shape`, Paddle's `own_shape`, and `is_transposed`."""
    source, target = ("torch", "paddle") if to_paddle else ("paddle", "torch")
    if not isinstance(state, dict) or not all(isinstance(item, StoredTensor) for item in state.values()):
        raise CheckpointError("it is no state dict; choose an entry with --key")
    wanted = {entry[source] for entry in layout}
    _refuse("it lacks these of the model", wanted - state.keys())
    _refuse("the model lacks these", {key for key in state.keys() - wanted if not str(key).endswith(_COUNTER)})
    result = {}
    for entry in layout:
        tensor, (shape, new_shape) = (
            state[entry[source]],
            (entry["shape"], entry["own_shape"])[:: 1 if to_paddle else -1],
        )
        if list(tensor.shape) != shape:
            raise CheckpointError(f"{entry[source]} has the shape {list(tensor.shape)}, but {shape} in the model")
        if entry["is_transposed"]:
            tensor = replace(tensor, shape=tensor.shape[::-1], strides=tensor.strides[::-1])
        result[entry[target]] = _dense(tensor, new_shape) if entry["is_transposed"] or shape != new_shape else tensor
        if not to_paddle and entry["paddle"].rpartition(".")[2] == "_variance":
            counter = entry["torch"].removesuffix("running_var") + _COUNTER
            result[counter] = StoredTensor.of_array(np.zeros((), "int64"), "int64")
    return result


def _dense(view: StoredTensor, shape: Sequence[int]) -> StoredTensor:
    storage = Storage(view.size, lambda: bytes_of(view.array()), view.dtype)
    return StoredTensor.dense(storage, shape)


def _refuse(problem: str, keys: Collection[str]) -> None:
    if keys:
        raise CheckpointError(f"{problem}: {', '.join(sorted(map(str, keys))[:8])}" + ", ..." * (len(keys) > 8))
