"""Subscripts and in-place methods under `paddle.jit.to_static`, where Paddle's raise or leave their receiver as it is.

They get the result that they have in eager mode.
"""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import indexing
from .._core.aliases import aliases_of
from .._core.dtypes import cast
from .._core.indexing import Key
from .._core.patching import Function
from .._core.static_links import latest, link, succeed
from .._core.tensors import is_tensor
from .._core.writing import write
from .deciding import (
    Arguments,
    Keywords,
)
from .registry import divert, wrap

_CHANGE_NO_ELEMENTS = ("requires_grad_", "detach_")
IN_PLACE_METHODS = tuple(
    name for name in dir(private.Value) if name[-1] == "_" != name[0] and name not in _CHANGE_NO_ELEMENTS
)


def _items(key: Any) -> Key:
    items = key if isinstance(key, tuple) else (key,)
    return tuple(cast(item, paddle.bool) if is_tensor(item) and item.dtype == paddle.uint8 else item for item in items)


def _is_view(key: Key) -> bool:
    return all(type(item) in indexing.BASIC or (is_tensor(item) and item.ndim == 0) for item in key)


def _getitem(own: Function) -> Function:
    def getitem(self: Tensor, key: Any) -> Tensor:
        key = _items(key)
        if not _is_view(key):
            axes, key = indexing.new_axes_first(key, self.ndim)
            return own(self.unsqueeze(axes) if axes else self, key)
        view = own(self, key)
        return view if view is self else link(view, lambda part: latest(self).__setitem__(key, part))

    return getitem


def _setitem(own: Function) -> Function:
    def setitem(x: Tensor, index: Any, value: Any) -> Tensor:
        key = _items(index)
        axes, key = ([], key) if _is_view(key) else indexing.new_axes_first(key, x.ndim)
        value = cast(value, x.dtype) if is_tensor(value) else value
        return succeed(x, own(x.unsqueeze(axes).clone(), key, value).squeeze(axes) if axes else own(x, key, value))

    return setitem


def _reaching_receiver(method: Function) -> Function:
    def change(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        result = method(self, *args, **kwargs)
        if isinstance(result, private.Value) and latest(self) is self:
            succeed(self, result, changes_elements=result.shape == self.shape)
        return result

    return change


def _write_back(self: Tensor, result: Tensor) -> None:
    """Paddle would give the tensor other memory, and part it from its aliases."""
    if result is not self:
        write(self, result)


def _has_aliases(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    self, result = args
    is_writable = self.stop_gradient or not self.is_leaf
    return is_writable and self.shape == result.shape and self.dtype is result.dtype and bool(aliases_of(self))


_WHY = "Gives a subscript or an in-place method in a static graph the result that it has in eager mode."
_owner, _name = private.PARTIAL_GRAPH_WRITE
divert(_name, _write_back, _has_aliases, owners=[_owner], data=None, why=_WHY)
wrap("__getitem__", _getitem, [private.Value], _WHY)
wrap("__setitem__", _setitem, [private.Value], _WHY)
wrap("setitem", _setitem, [paddle.static], _WHY)
for _name in IN_PLACE_METHODS:
    wrap(_name, _reaching_receiver, [private.Value], _WHY)
