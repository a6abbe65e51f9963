"""`tensor[key]` without memory faults and with the keys and values that torch takes; iteration."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import indexing
from .._core.aliases import base_of, shows_same_memory
from .._core.devices import is_on_card
from .._core.indexing import BASIC, HIGHEST_RANK, Key
from .._core.regions import Region
from .._core.writing import change
from .registry import add, wrap

_NUMBERS = frozenset((int, float, bool))
_WHY = "Checks the bounds of indices, takes torch's keys and values, and lets a write reach every alias."


def _as_paddle_reads(key: Any) -> Key:
    """A list stays one index, unless Paddle cannot make an array of it."""
    if not isinstance(key, tuple):
        key = (key,) if not isinstance(key, list) or _array_shape(key) is not None else indexing.as_key(key)
    return indexing.normalized(key)


def _array_shape(value: Any) -> tuple[int, ...] | None:
    """The shape of the array that nested sequences of numbers make; None if they make none."""
    if not isinstance(value, list | tuple | range):
        return () if isinstance(value, int | float) else tuple(value.shape) if hasattr(value, "shape") else None
    shapes = {()} if _NUMBERS.issuperset(map(type, value)) else set(map(_array_shape, value))
    return None if len(shapes) > 1 or None in shapes else (len(value), *(shapes.pop() or ()))


def _getitem(self: Tensor, key: Any) -> Tensor:
    items = key if type(key) is tuple else (key,)
    if BASIC.issuperset(map(type, items)):
        return indexing.view(self, items)
    key = _as_paddle_reads(key)
    # The converter sends such a key through `indexed`, so that Paddle's own code can keep its result.
    return private.read_items(self, key) if indexing.is_misread_safely(self, key) else indexing.read(self, key)


def _setitem(self: Tensor, key: Any, value: Any) -> None:
    items = key if type(key) is tuple else (key,)
    if not BASIC.issuperset(map(type, items)):
        items = _as_paddle_reads(key)
    elif (
        type(value) in _NUMBERS and indexing.is_exact(value) and 0 < self.ndim <= HIGHEST_RANK and not is_on_card(self)
    ):
        change(self, private.write_items, items, value)
        return
    elif _is_there_already(self, items, value):
        return
    change(self, indexing.assign, items, value)


def _is_there_already(self: Tensor, key: Key, value: Any) -> bool:
    """As at the end of `a[0] += w`, whose view has been written by then."""
    if type(value) is not Tensor or not shows_same_memory(value, self) or base_of(value) is not base_of(self):
        return False
    return Region.of(value) == Region.of(indexing.view(self, key))


def _rows(self: Tensor) -> Iterator[Tensor]:
    if self.ndim == 0:
        raise TypeError("a 0-d tensor cannot be iterated over")
    return map(self.__getitem__, range(self.shape[0]))


wrap("__getitem__", lambda own: _getitem, [Tensor], _WHY)
wrap("__setitem__", lambda own: _setitem, [Tensor], _WHY)
add("__iter__", _rows, [Tensor], "Makes a tensor an `Iterable`.")
add(
    "__reversed__",
    lambda self: paddle.flip(self, 0) if self.ndim else self,
    [Tensor],
    "Gives a tensor, not an iterator.",
)
