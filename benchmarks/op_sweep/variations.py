"""Changes to a sample that reach what torch's own leave out. Each has shown a fault in one of Paddle's kernels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .calls import Call


def _strided(call: Call) -> Iterator[Call]:
    if "strided" not in call.expression:  # these read the memory itself
        yield replace(call, is_strided=True)


def _frozen(call: Call) -> Iterator[Call]:
    """Of several inputs that need a gradient, only one does."""
    tracked = [index for index, (_, _, is_tracked) in enumerate(call.inputs) if is_tracked]
    for kept in tracked[:3] if len(tracked) > 1 else ():
        yield replace(call, inputs=[(*parts[:2], index == kept) for index, parts in enumerate(call.inputs)])


def _sprinkled(call: Call, values: list[float], *, keeps_gradients: bool) -> Iterator[Call]:
    """A third of the floats become one of `values`."""
    random, inputs = np.random.RandomState(0), []
    for array, dtype, is_tracked in call.inputs:
        if array.dtype.kind == "f":
            is_chosen = np.asarray(random.rand(*array.shape)) < 1 / 3
            array = np.where(is_chosen, random.choice(values, array.shape), array).astype(array.dtype)
        inputs.append((array, dtype, is_tracked and keeps_gradients))
    if any(array.dtype.kind == "f" for array, _, _ in inputs):
        yield replace(call, inputs=inputs)


def _autocast(call: Call) -> Iterator[Call]:
    """Under the CPU's autocast, as it is and with a first input that a product has made."""
    if call.inputs and call.inputs[0][1] == "float32":
        call = replace(call, expression=f"torch.autocast('cpu')(lambda: {call.expression})()")
        array, _, is_tracked = call.inputs[0]
        yield call
        yield replace(call, inputs=[(array, "bfloat16", is_tracked), *call.inputs[1:]])


VARIATIONS = {
    "autocast": _autocast,
    "strided": _strided,
    "frozen": _frozen,
    "ties": lambda call: _sprinkled(call, [0.0, 0.0, 1.0, -1.0], keeps_gradients=True),
    "infinite": lambda call: _sprinkled(call, [np.inf, -np.inf], keeps_gradients=False),
    "nan": lambda call: _sprinkled(call, [np.nan], keeps_gradients=False),
}
