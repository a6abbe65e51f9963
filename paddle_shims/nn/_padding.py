"""Padding layers."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from ._module import Module
from ._settings import settings
from .functional._padding import pad
from .module_utils import _ntuple

__all__ = [
    "CircularPad1d",
    "CircularPad2d",
    "CircularPad3d",
    "ConstantPad1d",
    "ConstantPad2d",
    "ConstantPad3d",
    "ReflectionPad1d",
    "ReflectionPad2d",
    "ReflectionPad3d",
    "ReplicationPad1d",
    "ReplicationPad2d",
    "ReplicationPad3d",
    "ZeroPad1d",
    "ZeroPad2d",
    "ZeroPad3d",
]


class _Pad(Module):
    _spatial_rank: int
    _pad_mode: str

    def __init__(self, padding: Any) -> None:
        super().__init__()
        self.padding = _ntuple(2 * self._spatial_rank)(padding)

    def forward(self, input: Tensor) -> Tensor:
        return pad(input, self.padding, self._pad_mode)

    def extra_repr(self) -> str:
        return str(self.padding)


class _ConstantPad(_Pad):
    def __init__(self, padding: Any, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def forward(self, input: Tensor) -> Tensor:
        return pad(input, self.padding, "constant", self.value)

    def extra_repr(self) -> str:
        return settings(self, "padding", "value")


class ConstantPad1d(_ConstantPad):
    _spatial_rank = 1


class ConstantPad2d(_ConstantPad):
    _spatial_rank = 2


class ConstantPad3d(_ConstantPad):
    _spatial_rank = 3


class ZeroPad1d(ConstantPad1d):
    def __init__(self, padding: Any) -> None:
        super().__init__(padding, 0.0)

    extra_repr = _Pad.extra_repr


class ZeroPad2d(ConstantPad2d):
    def __init__(self, padding: Any) -> None:
        super().__init__(padding, 0.0)

    extra_repr = _Pad.extra_repr


class ZeroPad3d(ConstantPad3d):
    def __init__(self, padding: Any) -> None:
        super().__init__(padding, 0.0)

    extra_repr = _Pad.extra_repr


class ReflectionPad1d(_Pad):
    _spatial_rank, _pad_mode = 1, "reflect"


class ReflectionPad2d(_Pad):
    _spatial_rank, _pad_mode = 2, "reflect"


class ReflectionPad3d(_Pad):
    _spatial_rank, _pad_mode = 3, "reflect"


class ReplicationPad1d(_Pad):
    _spatial_rank, _pad_mode = 1, "replicate"


class ReplicationPad2d(_Pad):
    _spatial_rank, _pad_mode = 2, "replicate"


class ReplicationPad3d(_Pad):
    _spatial_rank, _pad_mode = 3, "replicate"


class CircularPad1d(_Pad):
    _spatial_rank, _pad_mode = 1, "circular"


class CircularPad2d(_Pad):
    _spatial_rank, _pad_mode = 2, "circular"


class CircularPad3d(_Pad):
    _spatial_rank, _pad_mode = 3, "circular"
