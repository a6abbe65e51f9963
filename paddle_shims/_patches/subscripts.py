"""`tensor[key]` without memory faults and with the keys and values that torch takes; iteration."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import host_indexing, indexing
from .._core.aliases import add_view, base_of, shows_same_memory
from .._core.devices import gpu_count, is_on_card
from .._core.indexing import BASIC, HIGHEST_RANK, Key
from .._core.regions import Region
from .._core.writing import can_overwrite, change, is_copied
from .._private import has_memory, holds_dense_memory, read_row, shares_memory
from .registry import add, wrap

_HAS_CARDS = gpu_count() > 0  # of which some have no kernels for strides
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
    if type(key) is int and not _HAS_CARDS and self.stop_gradient and holds_dense_memory(self):
        shape = self.shape
        if shape and 0 <= key < shape[0] and len(shape) <= HIGHEST_RANK and 0 not in shape:
            return add_view(read_row(self, key, 0), self)
    items = key if type(key) is tuple else (key,)
    for item in items:
        if type(item) not in BASIC:
            return _picked(self, key, items)
    if len(self.shape) > HIGHEST_RANK:
        return indexing.view(self, items)
    view = private.read_items(self, items)  # as `indexing.view` does, without the cost of its call
    return add_view(view, self) if has_memory(view) and shares_memory(view, self) else view


def _picked(self: Tensor, key: Any, items: Key) -> Tensor:
    if type(key) is Tensor and key.dtype is paddle.int64 and not key.shape:
        return _getitem(self, key.item())
    if (picked := host_indexing.read(self, items)) is not None:
        return picked
    key = _as_paddle_reads(key)
    # The converter sends such a key through `indexed`, so that Paddle's own code can keep its result.
    return private.read_items(self, key) if indexing.is_misread_safely(self, key) else indexing.read(self, key)


def _setitem(self: Tensor, key: Any, value: Any) -> None:
    if type(key) is int and _is_row_replaced(self, key, value):
        return
    items = key if type(key) is tuple else (key,)
    is_basic = BASIC.issuperset(map(type, items))
    if is_basic and _suits_kernel(self, items, value):
        private.write_items(self, items, value)
        return
    if (is_basic and _is_there_already(self, items, value)) or host_indexing.assign(self, items, value):
        return
    if not is_basic:
        items = _as_paddle_reads(key)
    elif (
        type(value) in _NUMBERS and indexing.is_exact(value) and 0 < self.ndim <= HIGHEST_RANK and not is_on_card(self)
    ):
        change(self, private.write_items, items, value)
        return
    change(self, indexing.assign, items, value)


def _is_row_replaced(self: Tensor, row: int, value: Any) -> bool:
    if _HAS_CARDS or type(value) is not Tensor or not can_overwrite(self):
        return False
    if not (shape := self.shape) or not 0 <= row < shape[0]:
        return False
    return 0 not in shape and is_copied(value, read_row(private.detached(self), row, 0))


def _suits_kernel(self: Tensor, key: Key, value: Any) -> bool:
    """For a key without tensors, and a value that needs no care."""
    if type(value) is not Tensor or not value.stop_gradient or _HAS_CARDS or not can_overwrite(self):
        return False
    is_apart = holds_dense_memory(value) and not shares_memory(value, self) and value.dtype is self.dtype
    return is_apart and 0 < len(self.shape) <= HIGHEST_RANK and not self.offset and None not in key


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
