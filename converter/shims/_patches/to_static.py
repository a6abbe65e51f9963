"""Subscripts and in-place methods under `paddle.jit.to_static`, where Paddle's raise or leave their receiver as it is.

They get the result that they have in eager mode.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle import Tensor
from paddle.pir import Value

from .._core import indexing
from .._core.dtypes import cast
from .._core.indexing import Key
from .._core.links import latest, link, succeed, write_back
from .._core.patching import Function, guard
from .._core.tensors import is_tensor

_CHANGE_NO_ELEMENTS = ("requires_grad_", "detach_")
IN_PLACE_METHODS = tuple(name for name in dir(Value) if name[-1] == "_" != name[0] and name not in _CHANGE_NO_ELEMENTS)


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
    @functools.wraps(method)
    def change(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        result = method(self, *args, **kwargs)
        if isinstance(result, Value) and latest(self) is self:
            succeed(self, result, changes_elements=result.shape == self.shape)
        return result

    return change


def _inplace_assign(own: Function) -> Function:
    def assign(self: Tensor, result: Tensor) -> Any:
        """How a partial graph hands back a tensor that it has changed."""
        own(self, result)
        write_back(self)

    return assign


guard("_inplace_assign", _inplace_assign, [Tensor])
guard("__getitem__", _getitem, [Value])
guard("__setitem__", _setitem, [Value])
guard("setitem", _setitem, [paddle.static])
for _name in IN_PLACE_METHODS:
    setattr(Value, _name, _reaching_receiver(getattr(Value, _name)))
