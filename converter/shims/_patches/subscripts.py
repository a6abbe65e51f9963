"""`tensor[key]` without memory faults and with the keys and values that torch takes; iteration; `.data`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import paddle
from paddle import Tensor

from .._core import indexing
from .._core.indexing import BASIC, Key
from .._core.links import write_back
from .._core.patching import add, guard
from .._core.writing import spare_saved_result, unversioned

_REFUSALS = (TypeError, ValueError, RuntimeError, NotImplementedError)
_NUMBERS = frozenset((int, float, bool))


def _as_paddle_reads(key: Any) -> Key:
    """A list stays one index, unless Paddle cannot make an array of it."""
    if not isinstance(key, tuple):
        try:
            return indexing.normalized((key,))
        except _REFUSALS:
            key = indexing.as_key(key)
    return indexing.normalized(key)


def _getitem(self: Tensor, key: Any) -> Tensor:
    items = key if type(key) is tuple else (key,)
    if BASIC.issuperset(map(type, items)):
        try:
            return self._getitem_dygraph(items)
        except ValueError:
            return indexing.read(self, items)
    key = _as_paddle_reads(key)
    # The converter sends such a key through `indexed`, so that Paddle's own code can keep its result.
    return self._getitem_dygraph(key) if indexing.is_misread_safely(self, key) else indexing.read(self, key)


def _setitem(self: Tensor, key: Any, value: Any) -> None:
    spare_saved_result(self)
    items = key if type(key) is tuple else (key,)
    is_simple = type(value) in _NUMBERS and indexing.is_exact(value) and self.ndim <= indexing.HIGHEST_RANK
    if is_simple and BASIC.issuperset(map(type, items)):
        self._setitem_dygraph(items, value)
    else:
        indexing.assign(self, _as_paddle_reads(key), value)
    write_back(self)


def _rows(self: Tensor) -> Iterator[Tensor]:
    if self.ndim == 0:
        raise TypeError("a 0-d tensor cannot be iterated over")
    return map(self.__getitem__, range(self.shape[0]))


def _data(self: Tensor) -> Tensor:
    """As in torch, a write to it does not make the backward pass raise."""
    if not self._is_initialized() or not self.is_dense():
        return _OWN_DATA.__get__(self)
    spare_saved_result(self)
    return unversioned(self)


guard("__getitem__", lambda own: _getitem, [Tensor])
guard("__setitem__", lambda own: _setitem, [Tensor])
add("__iter__", _rows, [Tensor])
add("__reversed__", lambda self: paddle.flip(self, 0) if self.ndim else self, [Tensor])
add("_paddle_data", vars(Tensor)["data"], [Tensor])
_OWN_DATA = vars(Tensor)["_paddle_data"]
Tensor.data = property(_data, _OWN_DATA.__set__)
