"""`DataParallel`. Paddle drives one device from each process, so the parts of a batch run in turn on one."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from .._core.devices import HOST, card, card_index, device, gpu_count, gpu_index
from .._core.layers import compilable, named_layers
from .._core.moving import moved
from .._ops.joining import cat, chunk, stack
from ._module import Module
from .utils.rnn import PackedSequence

__all__ = ["DataParallel"]


def _brought(value: Any, place: Any) -> Any:
    """The tensors of nested values, on a device. A container in which nothing moves stays the same object."""
    if isinstance(value, Tensor):
        return moved(value, place)
    if isinstance(value, PackedSequence):
        return value.to(place)
    if not isinstance(value, list | tuple | dict):
        return value
    keys = list(value if isinstance(value, dict) else range(len(value)))
    items = [_brought(value[key], place) for key in keys]
    if all(item is value[key] for key, item in zip(keys, items, strict=True)):
        return value
    if isinstance(value, tuple):
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    result = copy.copy(value)
    for key, item in zip(keys, items, strict=True):
        result[key] = item
    return result


def call_on(target: Any, module: Layer, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """With the inputs on a card, if one is named and there are any."""
    if target is not None and gpu_count() and str(target) != "cpu":
        args, kwargs = _brought((args, kwargs), card(gpu_index(target)))
    return compilable(module)(*args, **kwargs)


def _scattered(value: Any, count: int, dim: int) -> list[Any]:
    """What each card gets. A small batch makes fewer parts."""
    if isinstance(value, Tensor):
        return list(chunk(value, count, dim))
    if not isinstance(value, list | tuple | dict) or isinstance(value, PackedSequence):
        return [value] * count
    items = value.values() if isinstance(value, dict) else value
    rows = zip(*(_scattered(item, count, dim) for item in items), strict=False) if value else [()] * count
    return [_like(value, row) for row in rows]


def _gathered(values: Sequence[Any], dim: int) -> Any:
    first = values[0]
    if isinstance(first, Tensor):
        return cat(list(values), dim) if first.ndim else stack(list(values))
    if first is None:
        return None
    rows = [[value[key] for key in first] for value in values] if isinstance(first, dict) else values
    return _like(first, [_gathered(column, dim) for column in zip(*rows, strict=True)])


def _like(model: Any, items: Sequence[Any]) -> Any:
    if isinstance(model, dict):
        return type(model)(zip(model, items, strict=True))
    return model._make(items) if hasattr(model, "_make") else type(model)(items)


def _in_turn(module: Layer, parts: list[Any]) -> list[Any]:
    """Each part starts from the same buffers, such as running statistics, and only the first changes them."""
    places = [(layer._buffers, name) for _, layer in named_layers(module, "", set(), True) for name in layer._buffers]
    own = [(table, name, table[name]) for table, name in places if table[name] is not None]
    later = []
    try:
        for args, kwargs in parts[1:]:
            for table, name, buffer in own:
                table[name] = buffer.clone()
            later.append(compilable(module)(*args, **kwargs))
    finally:
        for table, name, buffer in own:
            table[name] = buffer
    return [compilable(module)(*parts[0][0], **parts[0][1]), *later]


def call_on_first(device_ids: Sequence[Any], output_device: Any, dim: int, module: Layer, *inputs: Any) -> Any:
    """`inputs` are the arguments and the keywords. As in torch, one device keeps its own output."""
    if not device_ids or not gpu_count():
        return call_on(None, module, *inputs)
    first = card(gpu_index(device_ids[0]))
    if any(card_index(tensor.place) != card_index(first) for tensor in module.parameters()):
        raise RuntimeError(f"the module's parameters must lie on the first of `device_ids`, card {card_index(first)}")
    if len(device_ids) == 1:
        return call_on(first, module, *inputs)
    output = _gathered(_in_turn(module, _scattered(_brought(inputs, first), len(device_ids), dim)), dim)
    if output_device is None:
        return output
    return _brought(output, HOST if str(output_device) in ("cpu", "-1") else card(gpu_index(output_device)))


class DataParallel(Module):
    def __init__(self, module: Layer, device_ids: Any = None, output_device: Any = None, dim: int = 0) -> None:
        super().__init__()
        self.module, self.dim = module, dim
        self.device_ids, self.output_device = list(device_ids or []), output_device
        if gpu_count():
            self.device_ids = list(map(gpu_index, device_ids or range(gpu_count())))
            self.output_device = self.device_ids[0] if output_device is None else output_device
            self.src_device_obj = device("cuda", self.device_ids[0])
            if len(self.device_ids) == 1:
                module.to(self.src_device_obj)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return call_on_first(self.device_ids, self.output_device, self.dim, self.module, inputs, kwargs)
