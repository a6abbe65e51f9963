"""Reporting each tensor that shows the memory of another, so that a write can reach it."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import aliases
from .._core.aliases import HAS_ONLY_HOST, add_view
from .._core.patching import Function
from .._core.writing import data_of
from .._private import has_memory, holds_dense_memory, on_same_memory, shares_memory
from .registry import wrap

_Parameter, _SINGLE = paddle.nn.Parameter, paddle.float32
_WHY = "Records which tensors share memory, so that a write reaches every alias."


def _reporting_views(own: Function) -> Function:
    def view(*args: Any, **kwargs: Any) -> Any:
        result = own(*args, **kwargs)
        if type(result) is Tensor:
            return (
                add_view(result, args[0]) if args and has_memory(result) and shares_memory(result, args[0]) else result
            )
        for part in result if type(result) is list else ():
            if type(part) is Tensor and args and has_memory(part) and shares_memory(part, args[0]):
                add_view(part, args[0])
        return result

    return view


def _reporting_alias(own: Function) -> Function:
    def detach(self: Tensor) -> Tensor:
        return aliases.add_alias(own(self), self)

    return detach


def _data(own: Any) -> property:
    def read(self: Tensor) -> Tensor:
        is_usual = HAS_ONLY_HOST and type(self) is _Parameter and self.dtype is _SINGLE
        if is_usual and holds_dense_memory(self) and self.is_contiguous():
            alias = on_same_memory(self)  # as `add_data` does, for the loops that update weights by hand
            alias._is_data = True
            return alias
        return data_of(self) if has_memory(self) and self.is_dense() else own.__get__(self)

    def replace(self: Tensor, value: Tensor) -> None:
        own.__set__(self, value)
        aliases.adopt_memory(self, value)

    return property(read, replace)


def _leaving_the_view(own: Function) -> Function:
    """Paddle turns the receiver itself into the copy, which parts it from its base."""

    def contiguous(self: Tensor) -> Tensor:
        is_strided = isinstance(self, Tensor) and self.is_dense() and not self.is_contiguous()
        return own(self.clone() if is_strided else self)

    return contiguous


for _name in private.VIEW_KERNELS:
    wrap(_name, _reporting_views, [private.kernels], _WHY)
wrap("detach", _reporting_alias, [Tensor])
wrap("data", _data, [Tensor])
wrap("contiguous", _leaving_the_view, [Tensor])
