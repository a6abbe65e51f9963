"""Operators on the meta device: each computes on zeros, and its result gives its memory back.

Every transformers program uses the device while it loads a model, so these patches are taken away after each use.
"""

from __future__ import annotations

import functools
import inspect
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import meta, placing
from .._core.devices import device, names_meta
from .._core.lazy import forget_paddles_names
from .._core.meta import is_meta
from .._core.patching import Function
from .._core.tensors import is_tracked
from .._ops import conversions
from .covers import Covers
from .creation import FACTORIES, FROM_A_MODEL, NEW_BESIDE
from .deciding import argument

_READERS = "item tolist numpy cpu __array__ __bool__ __int__ __float__ __complex__ __index__ __dlpack__"
_ONLY_SIZES = ("shape", "shape64", "numel")
_OPERATORS = "add sub mul truediv div floordiv mod pow matmul and or xor lshift rshift"
_SPECIAL = {
    *(f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r")),
    *(f"__{name}__" for name in "lt le gt ge eq ne neg pos abs invert getitem setitem".split()),  # noqa: SIM905
}


def _tensors(values: Any) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from (item for item in value if issubclass(type(item), Tensor))
        elif issubclass(type(value), Tensor):
            yield value


def _passing_on(own: Function, name: str) -> Function:
    writes = name == "__setitem__" or (name.endswith("_") and not name.endswith("__"))

    def call(*args: Any, **kwargs: Any) -> Any:
        operands = list(_tensors((*args, *kwargs.values()))) if meta.is_in_use() else []
        if not any(map(is_meta, operands)):
            return own(*args, **kwargs)
        target = operands[name == "assign_out_"]
        real = [operand for operand in operands if private.has_memory(operand) and not is_meta(operand)]
        if writes and any(target is operand for operand in real):
            raise meta.refuse_reading()
        result = own(*args, **kwargs)
        for part in [target] if writes else _tensors([result]):
            is_real = any(private.shares_memory(part, operand) for operand in real)
            if part.is_dense() and not is_real and (writes or not is_meta(part)):
                meta.blank(part)
        return result

    return call


def _making(own: Function, has_model: bool = False, keyword: str = "device") -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        if not meta.is_in_use() or not paddle.in_dynamic_mode():
            return own(*args, **kwargs)
        named, model = kwargs.get(keyword), argument(args, kwargs, 0, "x", "input") if has_model else None
        if keyword == "place" and len(args) > 2:
            named = args[2]
        if named is not None:
            is_wanted = names_meta(named)
        else:
            is_wanted = is_meta(model) if has_model else placing.is_meta_for_caller(skip=1)
        if is_wanted:
            with placing.creating_on(meta.PLACE):
                made = own(*args[: 2 if keyword == "place" else None], **{**kwargs, keyword: paddle.CPUPlace()})
            return meta.blank(made)
        if model is not None and is_meta(model) and args:
            args = (private.kernels.empty(model.shape, model.dtype, paddle.CPUPlace()), *args[1:])
        return own(*args, **kwargs)

    return call


def _reserving(own: Function, dtype_position: int, has_gradient: bool) -> Function:
    """The kernels that fill new memory. Their first argument is a shape, or a tensor of that shape."""

    def call(*args: Any, **kwargs: Any) -> Any:
        first, dtype = argument(args, {}, 0), argument(args, {}, dtype_position)
        if is_meta(first) and not (has_gradient and is_tracked(first)):
            return meta.empty(first.shape, private.general_dtype(dtype))
        is_shape = isinstance(first, list | tuple) and all(type(size) is int and size >= 0 for size in first)
        if is_shape and placing.is_making_meta() and math.prod(first) > meta.SMALL:
            return meta.empty(first, private.general_dtype(dtype))
        return own(*args, **kwargs)

    return call


def _reading(own: Function) -> Function:
    """The shims may read, for their checks of indices and ranges."""

    def call(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        if is_meta(self) and not placing.is_library(sys._getframe(1)):
            raise meta.refuse_reading()
        return own(self, *args, **kwargs)

    return call


def _instead(shim: Function) -> Callable[[Function], Function]:
    return lambda own: lambda *args, **kwargs: (shim if any(map(is_meta, args)) else own)(*args, **kwargs)


def _text(self: Tensor) -> str:
    return f"Tensor(shape={list(self.shape)}, dtype={self.dtype}, device='meta', stop_gradient={self.stop_gradient})"


def _answering(value: object) -> Callable[[Any], property]:
    return lambda own: property(lambda self: value if is_meta(self) else own.__get__(self))


def _is_kernel(value: object) -> bool:
    return callable(value) and private.is_kernel(inspect.unwrap(value))


_covers = Covers()
for _module in private.loaded_modules():
    for _name, _value in list(vars(_module).items()):
        if _name not in _ONLY_SIZES and inspect.isroutine(_value) and _is_kernel(_value):
            _covers.add(_module, _name, functools.partial(_passing_on, name=_name))
for _name, _value in vars(Tensor).items():
    is_method = inspect.isroutine(_value) and not isinstance(_value, staticmethod | classmethod)
    is_handled = _name in (*_ONLY_SIZES, *_READERS.split(), *NEW_BESIDE.split(), "to") or _name.startswith("new")
    if is_method and (_name in _SPECIAL or not _name.startswith("_")) and not is_handled:
        _covers.add(Tensor, _name, functools.partial(_passing_on, name=_name))
for _name, _position in {"empty": 1, "full": 2, "empty_like": 1, "full_like": 2, "cast": 1}.items():
    _covers.add(
        private.kernels, _name, functools.partial(_reserving, dtype_position=_position, has_gradient=_name == "cast")
    )
for _name in FACTORIES.split():
    _covers.add(paddle, _name, _making)
_covers.add(paddle, "to_tensor", functools.partial(_making, keyword="place"))
for _owner, _names in ((paddle, FROM_A_MODEL), (Tensor, NEW_BESIDE)):
    for _name in _names.split():
        _covers.add(_owner, _name, functools.partial(_making, has_model=True))
for _name in _READERS.split():
    _covers.add(Tensor, _name, _reading)
_covers.add(Tensor, "to", _instead(conversions.to))
_covers.add(Tensor, "__str__", _instead(_text))
_covers.add(Tensor, "__repr__", _instead(_text))
for _name, _answer in {"place": meta.PLACE, "device": device("meta"), "is_cpu": False}.items():
    _covers.add(Tensor, _name, _answering(_answer))
meta.switches += [_covers.switch, forget_paddles_names]
