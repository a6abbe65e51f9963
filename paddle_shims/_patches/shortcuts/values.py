"""What a tensor tells of itself: its size, dtype and device, and its elements as Python's values."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from ... import _private as private
from ..._core import meta
from ..._core.devices import gpu_count
from ..._core.host_arrays import elements_of
from ..._core.patching import Function
from ..._core.tensors import PLAIN_TYPES
from ..registry import wrap
from .declaring import COMMON, REALS, WHY, shortcut

_READ = COMMON | {id(paddle.int32), id(paddle.uint8)}
_DTYPE = paddle.dtype
_HAS_CARDS = gpu_count() > 0
_HOST = private.Device("cpu")


def names_only_device(device: Any) -> bool:
    """On a machine without cards."""
    return isinstance(device, str) and str.__eq__(device, "cpu") and not _HAS_CARDS and not meta.users


def _size(own: Any) -> property:
    def read(self: Tensor) -> int:
        size = int.__new__(private.CallableSize, math.prod(shape := self.shape))
        size.as_shape = shape
        return size

    return property(read)


def _converting(convert: Callable[[Any], Any], present: Function) -> Function:
    def call(self: Tensor) -> Any:
        if id(self.dtype) in _READ and private.holds_dense_memory(self) and math.prod(self.shape) == 1:
            return convert(private.first_element(self).item())
        return present(self)

    return call


def _length(present: Function) -> Function:
    return lambda self: shape[0] if (shape := self.shape) and self.is_dense() else present(self)


@shortcut("tolist", [Tensor])
def _tolist(x: Tensor, /) -> Any:
    return None if (array := elements_of(x)) is None else array.tolist()


@shortcut("numpy", [Tensor])
def _numpy(x: Tensor, /) -> Any:
    """Paddle copies all the memory that a view shows a part of."""
    array = elements_of(x)
    return array if array is None or array.flags.writeable else array.copy("K")


@shortcut("is_floating_point")
def _is_floating_point(x: Tensor, /) -> bool | None:
    return id(x.dtype) in REALS or (False if id(x.dtype) in _READ else None)


@shortcut("is_complex")
def _is_complex(x: Tensor, /) -> bool | None:
    return False if id(x.dtype) in _READ else None


@shortcut("astype", [Tensor])
def _astype(x: Tensor, dtype: Any, /) -> Tensor | None:
    if x.dtype is dtype:
        return x
    return private.kernels.cast(x, dtype) if id(dtype) in _READ and x.stop_gradient else None


def _casting(name: str, dtype: Any) -> None:
    @shortcut(name, [Tensor])
    def cast(x: Tensor, /) -> Tensor | None:
        return x if x.dtype is dtype else private.kernels.cast(x, dtype) if x.is_dense() else None


for _name, _dtype in {"float": "float32", "double": "float64", "long": "int64", "int": "int32", "bool": "bool"}.items():
    _casting(_name, getattr(paddle, _dtype))


@shortcut("to", [Tensor])
def _to(x: Tensor, /, *targets: Any, device: Any = None, dtype: Any = None, non_blocking: Any = False) -> Any:
    if len(targets) == 1 and type(targets[0]) is _DTYPE and dtype is None:
        dtype = targets[0]
    elif len(targets) == 1 and type(targets[0]) in PLAIN_TYPES and device is dtype is None:
        device, dtype = "cpu", targets[0].dtype
    elif len(targets) == 1 and device is None:
        device = targets[0]
    elif len(targets) == 2 and device is dtype is None and targets[1] is not None:
        device, dtype = targets
    elif targets:
        return None
    if device is dtype is None or not (device is None or names_only_device(device)) or type(non_blocking) is not bool:
        return None
    if dtype is None or dtype is x.dtype:
        return x
    return private.kernels.cast(x, dtype) if id(dtype) in _READ and x.stop_gradient and x.is_dense() else None


wrap("size", _size, [Tensor], WHY)
wrap("__len__", _length, [Tensor], WHY)
for _convert in (bool, float, int):
    wrap(f"__{_convert.__name__}__", functools.partial(_converting, _convert), [Tensor], WHY)
if not _HAS_CARDS:
    wrap("device", lambda own: property(lambda self: _HOST if self.is_dense() else own.__get__(self)), [Tensor], WHY)
