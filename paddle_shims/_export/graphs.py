"""Writing a call in Paddle's static format, running that, and holding it to the eager model."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core.devices import device
from .._core.layers import named_members
from . import outlines
from .calls import Arrays, Call, difference
from .sizes import Axis, Trial


class ExportError(RuntimeError):
    """No static graph computes what the model does."""


class Graph(NamedTuple):
    outline: outlines.Outline  # of the result
    weights: dict[str, Tensor]  # by their names in the files
    used: list[int]  # the numbers of the inputs that it takes


def state_of(model: Layer) -> dict[str, Tensor]:
    """The parameters and buffers under each of their keys."""
    tables = ("_parameters", "_buffers")
    return {key: tensor for table in tables for key, tensor in named_members(model, table, "", True, False)}


class _Flat(Layer):
    """A call as a layer from tensors to tensors."""

    def __init__(self, call: Call) -> None:
        super().__init__()
        self.model, self.call = call.model, call

    def forward(self, inputs: list[Tensor]) -> list[Tensor]:
        return _flat_result(self, inputs)


def _flat_result(flat: _Flat, inputs: list[Tensor]) -> list[Tensor]:
    outputs: list[Tensor] = []
    flat.outline = outlines.flattened(flat.call.result(inputs), outputs)
    return [output.clone() for output in outputs]  # Paddle cannot name an input, or one value twice, as an output


def write(call: Call, dynamic: Collection[Axis], prefix: Path, replacements: dict[str, Any] | None = None) -> Graph:
    """Write `prefix.json` and `prefix.pdiparams`, with `replacements` for some operators."""
    specs = [
        paddle.static.InputSpec(
            [None if (index, axis) in dynamic else size for axis, size in enumerate(tensor.shape)], tensor.dtype, name
        )
        for index, (name, tensor) in enumerate(zip(call.names, call.inputs, strict=True))
    ]
    keys = {id(tensor): key for key, tensor in reversed(state_of(call.model).items()) if key not in call.names}
    flat = _Flat(call)
    try:
        with call.undone(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of Paddle's translator, about code that the user did not write
            program, inputs, outputs, held = private.static_program(flat.forward, [specs])
            private.replace_operators(program, replacements or {})
            names = [keys.get(id(tensor), f"constant:{index}") for index, (tensor, _) in enumerate(held)]
            used = private.save_program(str(prefix), program, inputs, outputs, dict(zip(names, held, strict=True)))
    except Exception as error:
        raise ExportError(f"Paddle cannot compile it:\n{_plain(error)}") from error
    return Graph(flat.outline, {name: tensor for name, (tensor, _) in zip(names, held, strict=True)}, used)


def _plain(error: Exception) -> str:
    return re.sub(r"\n\s*\n", "\n", f"{type(error).__name__}: {error}").strip()


def read(prefix: Path) -> Any:
    layer = paddle.jit.load(str(prefix))
    layer.eval()
    return layer


def run(layer: Any, inputs: Sequence[Tensor], used: Sequence[int]) -> list[Tensor]:
    """As `to_static` does, on the card of the first input or weight that lies on one."""
    places = (tensor.place for tensor in (*inputs, *layer.parameters()) if not tensor.place.is_cpu_place())
    with paddle.no_grad(), ExitStack() as stack:
        if (place := next(places, None)) is not None:
            stack.enter_context(device(place))
            stack.enter_context(private.running_on(place))
        outputs = layer(*(inputs[index].contiguous().detach() for index in used))  # Paddle renames what it is given
    return [output.detach() for output in (outputs if isinstance(outputs, list | tuple) else [outputs])]


class Check:
    """What the eager model gives for the examples, to which an exported one is held."""

    def __init__(self, call: Call) -> None:
        self._call, self.example = call, Trial(frozenset(), call.inputs, call.eager(call.inputs))
        if not self.example.outputs:
            raise ExportError("it gives no tensor")
        self._is_random = call.is_random(self.example.outputs)

    def hold(self, exported: Callable[[Sequence[Tensor]], Arrays], trials: Sequence[Trial]) -> None:
        for trial in (self.example, *trials):
            shapes = ", ".join(str(list(tensor.shape)) for tensor in trial.inputs)
            try:
                with self._call.undone():
                    got = exported(trial.inputs)
                    is_frozen = self._is_random and difference(got, exported(trial.inputs)) is None
            except Exception as error:
                raise ExportError(f"its graph fails on inputs of the shape {shapes}:\n{_plain(error)}") from error
            fault = difference(trial.outputs, got, not self._is_random)
            if fault or is_frozen:
                fault = fault or "it draws no new random numbers"
                raise ExportError(f"its graph differs from the model on inputs of the shape {shapes}: {fault}")
