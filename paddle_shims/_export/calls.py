"""A call of a model on examples, which can be repeated on other tensors and leaves no trace in the model."""

from __future__ import annotations

import inspect
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core import random
from .._core.dtypes import widened
from .._core.layers import compilable, named_members
from ..nn._batch_norm import _NormBase
from ..nn._dropout import _DropoutNd
from . import outlines

Arrays = list[np.ndarray]
# A graph fuses and reorders operators. A fault of export, such as a frozen size, is far larger than this.
_TOLERANCES = {"float64": 1e-5, "float32": 2e-3}
_COARSE_TOLERANCE = 5e-2
_TABLES = (list, dict, OrderedDict)  # in which a layer may cache what it has computed


def arrays(tensors: Sequence[Tensor]) -> Arrays:
    return [np.array((widened(part) if part.dtype == paddle.bfloat16 else part).numpy()) for part in tensors]


def difference(wanted: Arrays, got: Arrays, compares_values: bool = True) -> str | None:
    if len(wanted) != len(got):
        return f"it gives {len(got)} tensors, not {len(wanted)}"
    for index, (first, second) in enumerate(zip(wanted, got, strict=True)):
        if (first.shape, first.dtype) != (second.shape, second.dtype):
            return f"output {index} is {second.dtype}{list(second.shape)}, not {first.dtype}{list(first.shape)}"
        if first.dtype.kind in "fc":
            scale = float(np.abs(first[np.isfinite(first)]).max(initial=0))
            limit = _TOLERANCES.get(first.real.dtype.name, _COARSE_TOLERANCE) * scale + 1e-6
            agrees = np.allclose(first, second, 0, limit, equal_nan=True)
        else:  # rounding can turn a few near ties
            agrees = int(np.count_nonzero(first != second)) <= first.size // 100
        if compares_values and not agrees:
            return f"output {index} has other values"
    return None


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function.forward if isinstance(function, Layer) else function)
    except ValueError:  # a builtin
        return inspect.signature(lambda *args, **kwargs: None)


class Call:
    """`model` holds the state that `function` uses. A plain function has none."""

    def __init__(
        self, model: Layer | None, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        self.model, self.function = Layer() if model is None else model, function
        self.signature = signature_of(function)
        self.arguments = dict(self.signature.bind(*args, **kwargs).arguments)
        self.inputs: list[Tensor] = []
        self.names: list[str] = []
        for name, value in self.arguments.items():
            tensors = outlines.tensors_in(value)
            self.inputs += [tensor.detach().contiguous() for tensor in tensors]
            self.names += [name] if len(tensors) == 1 else [f"{name}_{index}" for index in range(len(tensors))]
        self.layers = self.model.sublayers(include_self=True)

    def result(self, inputs: Sequence[Tensor]) -> Any:
        bound = self.signature.bind_partial()
        bound.arguments = outlines.replaced(self.arguments, iter(inputs))
        return compilable(self.function)(*bound.args, **bound.kwargs)

    @contextmanager
    def undone(self, modes: Sequence[bool] | None = None) -> Iterator[None]:
        """Put the layers in eval mode, or in `modes`. Afterwards, restore them and the random generators."""
        states = [(vars(layer), dict(vars(layer))) for layer in self.layers]
        tables = [(item, item.copy()) for _, own in states for item in own.values() if type(item) in _TABLES]
        held = (buffer for _, buffer in named_members(self.model, "_buffers", "", True, True))
        buffers = [(buffer, buffer.clone()) for buffer in held if private.has_memory(buffer)]  # Paddle's LSTM has none
        restore_generators = random.snapshot()
        for index, layer in enumerate(self.layers):
            layer.training = bool(modes and modes[index])
        try:
            yield
        finally:
            restore_generators()
            for table, content in (*states, *tables):
                table.clear()
                table.extend(content) if isinstance(table, list) else table.update(content)
            for buffer, content in buffers:
                if arrays([buffer])[0].tobytes() != arrays([content])[0].tobytes():
                    paddle.assign(content, buffer)

    def eager(self, inputs: Sequence[Tensor], modes: Sequence[bool] | None = None) -> Arrays:
        with self.undone(modes), paddle.no_grad():
            return arrays(outlines.tensors_in(self.result([tensor.clone() for tensor in inputs])))

    def is_random(self, first: Arrays) -> bool:
        """`first` is the result for the examples."""
        with self.undone():
            random.seed_all(20_011)
            return difference(first, self.eager(self.inputs)) is not None

    def differs_in(self, modes: Sequence[bool]) -> bool:
        """Whether the model computes something else in these modes than in eval mode."""
        if not any(modes):
            return False
        for layer in (layer for layer, is_training in zip(self.layers, modes, strict=True) if is_training):
            rate = getattr(layer, "p" if isinstance(layer, _DropoutNd) else "dropout", 0)
            if (isinstance(rate, float) and rate > 0) or (isinstance(layer, _NormBase) and layer.track_running_stats):
                return True
        try:
            trained = self.eager(self.inputs, modes)
        except Exception:  # it wants targets, or a larger batch
            return True
        return difference(self.eager(self.inputs), trained) is not None
