"""From the samples of torch's `module_db` to source text."""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

MODES = ("train", "eval", "inference")  # the last is eval without gradients, where torch takes other paths


@dataclasses.dataclass(frozen=True)
class Sample:
    """`inputs` holds the array and the gradient flag of `t0`, `t1` and so on."""

    constructor: str
    arguments: str
    inputs: list[tuple[np.ndarray, bool]]
    dtype: str
    mode: str

    def __str__(self) -> str:
        shapes = ", ".join(
            f"t{index}: {array.dtype}{list(array.shape)}" for index, (array, _) in enumerate(self.inputs)
        )
        return f"{self.constructor}({self.arguments}), {self.mode}, with {shapes}"

    def in_float64(self) -> Sample:
        inputs = [(array.astype("float64") if array.dtype == "float32" else array, flag) for array, flag in self.inputs]
        constructor = self.constructor.replace("torch.float32", "torch.float64")
        return dataclasses.replace(self, constructor=constructor, inputs=inputs, dtype="float64")

    @property
    def definition(self) -> str:
        """A function without its `def` and name, on one line. It gives the layer, and a way to call that."""
        parameters = ", ".join(f"t{index}: torch.Tensor" for index in range(len(self.inputs)))
        return f"({parameters}): layer = {self.constructor}; return layer, lambda: layer({self.arguments})"


def entries() -> dict[str, Any]:
    from torch.testing._internal.common_modules import module_db  # takes seconds

    return {info.module_cls.__name__: info for info in module_db}


def samples_of(info: Any, most: int | None) -> Iterator[Sample]:
    """Every sample of an entry; or, for each dtype and mode, a seeded choice of `most`."""
    for dtype in ("float32", "float64"):
        for mode in MODES if info.train_and_eval_differ else MODES[:1]:
            torch.manual_seed(0)
            random.seed(0)
            found = info.module_inputs_func(info, "cpu", getattr(torch, dtype), True, mode == "train")
            for sample in found if most is None or len(found) <= most else random.Random(0).sample(found, most):
                tensors: list[torch.Tensor] = []
                constructor = f"torch.nn.{info.module_cls.__name__}({_arguments(sample.constructor_input, tensors)})"
                arguments = _arguments(sample.forward_input, tensors)
                inputs = [(tensor.detach().numpy().copy(), tensor.requires_grad) for tensor in tensors]
                yield Sample(constructor, arguments, inputs, dtype, mode)


def _arguments(call: Any, tensors: list[torch.Tensor]) -> str:
    positional = [_written(value, tensors) for value in call.args]
    return ", ".join([*positional, *(f"{name}={_written(value, tensors)}" for name, value in call.kwargs.items())])


def _written(value: Any, tensors: list[torch.Tensor]) -> str:
    """Source text for an argument. A tensor joins `tensors` and is written as its name."""
    if isinstance(value, torch.Tensor):
        if not any(value is known for known in tensors):
            tensors.append(value)
        return f"t{[value is known for known in tensors].index(True)}"
    if isinstance(value, list | tuple):
        items = "".join(f"{_written(item, tensors)}, " for item in value)
        if isinstance(value, torch.nn.utils.rnn.PackedSequence):
            return f"torch.nn.utils.rnn.PackedSequence({items})"
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, torch.nn.TransformerEncoderLayer):
        return _encoder_layer(value)
    if dataclasses.is_dataclass(value):
        return f"torch.nn.{value!r}"
    return f"torch.nn.functional.{value.__name__}" if callable(value) else repr(value)


def _encoder_layer(layer: Any) -> str:
    attention, inner = layer.self_attn, layer.linear1
    sizes = f"{attention.embed_dim}, {attention.num_heads}, {inner.out_features}, {layer.dropout.p}"
    options = f"{layer.norm1.eps}, {attention.batch_first}, {layer.norm_first}, {inner.bias is not None}"
    return f"torch.nn.TransformerEncoderLayer({sizes}, {_written(layer.activation, [])}, {options})"
