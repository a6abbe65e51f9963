"""`DataParallel`. Paddle drives one device from each process, so the whole batch runs on one."""

from __future__ import annotations

from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from .._core.layers import compilable
from ._module import Module

__all__ = ["DataParallel"]


def moved(value: Any, place: Any) -> Any:
    """The tensors of nested inputs, on a device."""
    if isinstance(value, Tensor):
        return value if value.place == place else value.to(place)
    if type(value) in (list, tuple):
        return type(value)(moved(item, place) for item in value)
    return {key: moved(item, place) for key, item in value.items()} if type(value) is dict else value


def call_on_own_device(module: Layer, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """As torch does, bring the inputs to where the module is."""
    first = next(iter(module.parameters()), None)
    if first is not None and not first.place.is_cpu_place():
        args, kwargs = moved((args, kwargs), first.place)
    return compilable(module)(*args, **kwargs)


class DataParallel(Module):
    def __init__(self, module: Layer, device_ids: Any = None, output_device: Any = None, dim: int = 0) -> None:
        super().__init__()
        self.module, self.dim = module, dim
        self.device_ids, self.output_device = list(device_ids or []), output_device

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return call_on_own_device(self.module, inputs, kwargs)
