"""Devices, as values that both torch's code and Paddle's functions accept."""

from __future__ import annotations

import operator
import re
from typing import Any

import paddle

from .. import _private as private
from .adapting import StandsFor

_TYPES = ("cpu", "cuda", "xpu", "mps", "meta", "xla", "hpu", "mtia", "ipu", "hip", "vulkan", "privateuseone")
_NAME = re.compile(r"([a-z_]+)(?::(0|[1-9]\d*))?")


class device(private.Device, metaclass=StandsFor, paddle_class=private.Device):
    """Paddle's `Device` is a string. That of a GPU without an index names the GPU that is current now."""

    def __new__(cls, type: Any = None, index: int | None = None, *, device: Any = None) -> device:
        kind, number = _type_and_index(device if type is None else type)
        if index is not None:
            if number is not None:
                raise RuntimeError(f"the device {type!r} has an index already")
            number = operator.index(index)
        if number is not None and number < 0:
            raise RuntimeError(f"a device index cannot be negative, but is {number}")
        text = kind if kind in ("cpu", "meta") else f"{kind}:{current_index() if number is None else number}"
        self = str.__new__(cls, text)
        private.name_device(self, kind, number)
        return self

    def __getnewargs__(self) -> tuple[str]:
        return (str(self),)

    def __str__(self) -> str:
        return str(self.type if self.index is None else f"{self.type}:{self.index}")

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __repr__(self) -> str:
        return f"device(type={self.type!r}{'' if self.index is None else f', index={self.index}'})"

    def _to_place(self) -> Any:
        return paddle.device.device_to_place(str.__str__(self))


def _type_and_index(value: Any) -> tuple[str, int | None]:
    if isinstance(value, private.Place):
        value = private.Device(value)
    if isinstance(value, private.Device):
        return value.type.replace("gpu", "cuda"), value.index
    if not isinstance(value, str):
        return "cuda", operator.index(value)
    parts = _NAME.fullmatch(value)
    if parts is None or parts[1] not in (*_TYPES, "gpu", *paddle.device.get_all_custom_device_type()):
        raise RuntimeError(f"{value!r} names no device; expected for example 'cpu', 'cuda' or 'cuda:1'")
    return "cuda" if parts[1] == "gpu" else parts[1], None if parts[2] is None else int(parts[2])


def current_index() -> int:
    """The index of the GPU on which Paddle makes new tensors; 0 if that is the CPU."""
    return int(paddle.device.current_device())


def gpu_index(value: Any) -> int:
    """The index of the GPU that a number, a name or a device stands for. None is the current one."""
    if value is None:
        return current_index()
    kind, index = _type_and_index(value)
    if kind == "cpu":
        raise ValueError(f"expected a GPU, not the device {value}")
    return current_index() if index is None else index


def gpu_count() -> int:
    return int(paddle.device.device_count()) if paddle.is_compiled_with_cuda() else 0
