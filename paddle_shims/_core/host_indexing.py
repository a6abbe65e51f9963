"""`tensor[key]` on the host by the shortest route, for the keys that numpy reads as torch does.

Each function declines, with None or False, what it does not cover. That includes every mistake, so that the error
comes from `indexing`.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .devices import gpu_count, is_on_card
from .host_arrays import BITS, elements_of, extremes, host_tensor, is_on_host, movable_array, narrowed_array
from .tensors import PLAIN_TYPES, is_grad_enabled
from .writing import can_overwrite, prepare_overwrite

Key = tuple[Any, ...]
_WHOLE = slice(None)
_INT64, _BOOL, _BFLOAT16 = paddle.int64, paddle.bool, paddle.bfloat16
_GATHERED = frozenset(map(id, (paddle.float32, paddle.float64, paddle.int64, paddle.int32)))
_BOUNDS = frozenset((int, type(None)))
_NUMBERS = {"b": (bool,), "i": (bool, int), "u": (bool, int), "f": (bool, int, float), "c": (bool, int, float)}
_HAS_CARDS = gpu_count() > 0
_SMALL = 2048
_LARGEST_SINGLE = float(np.finfo(np.float32).max)
_LARGEST_HALF, _LARGEST_BFLOAT16 = float(np.finfo(np.float16).max), float(paddle.finfo(paddle.bfloat16).max)


def array_key(key: Key) -> Key | None:
    """None for indices that slices part, since numpy counts a number among them and torch does not."""
    items, runs, is_in_run, has_array = [], 0, False, False
    for item in key:
        kind = type(item)
        if kind is slice:
            if type(item.start) not in _BOUNDS or type(item.stop) not in _BOUNDS:
                return None
            if item.step is not None and (type(item.step) is not int or item.step < 1):
                return None
        elif kind is not int and item is not ...:
            if (item := _index_array(item)) is None:
                return None
            has_array = True
        is_index = kind is not slice and item is not ...
        runs += is_index and not is_in_run
        is_in_run = is_index
        items.append(item)
    if has_array:
        return None if runs > 1 else tuple(items)
    return key if ... in key else (*key, ...)  # so that a single element is an array too


def _index_array(item: Any) -> np.ndarray | None:
    if type(item) is list and item and all(type(number) is int for number in item):
        item = np.array(item)
    array = item if type(item) is np.ndarray else elements_of(item)
    return array if array is not None and array.ndim and array.size and array.dtype.kind in "ib" else None


def read(tensor: Tensor, key: Key) -> Tensor | None:
    """For a key that holds a tensor, an array or a list."""
    if not is_on_host(tensor):
        return None
    is_tracked = not tensor.stop_gradient and is_grad_enabled()
    try:
        if (rows := _rows(tensor, key, is_tracked)) is not None:
            return rows
        if is_tracked:
            return private.read_items(tensor, key) if _are_leading(tensor, key) else None
        if (array := _readable(tensor)) is None or (places := array_key(key)) is None or not array.size:
            return None
        picked = array[places]
    except IndexError:
        return None
    return host_tensor(picked, tensor.dtype)


def _readable(tensor: Tensor) -> np.ndarray | None:
    return movable_array(tensor) if tensor.dtype is _BFLOAT16 else elements_of(tensor)


def _rows(tensor: Tensor, key: Key, is_tracked: bool) -> Tensor | None:
    """One vector that picks along one axis, or a mask of the whole, by a kernel that checks it and has a gradient."""
    index, axis = key[-1], len(key) - 1
    if type(index) not in PLAIN_TYPES or id(tensor.dtype) not in _GATHERED or not private.holds_dense_memory(index):
        return None
    if axis and not (is_tracked and all(type(item) is slice and item == _WHOLE for item in key[:-1])):
        return None
    shape, count = tensor.shape, index.shape
    if (_HAS_CARDS and is_on_card(index)) or not (is_tracked or _is_read_in_place(tensor, shape)):
        return None
    if len(shape) <= axis or 0 in shape or 0 in count:
        return None
    if (dtype := index.dtype) is _INT64 and len(count) == 1:
        return private.kernels.gather(tensor, index, axis)
    if dtype is _BOOL and not axis and count == shape and not is_tracked:
        return private.kernels.masked_select(tensor, index)
    mask = elements_of(index) if dtype is _BOOL and count == [shape[axis]] else None
    if mask is None or not len(found := mask.nonzero()[0]):
        return None
    return private.kernels.gather(tensor, host_tensor(found), axis)


def _are_leading(tensor: Tensor, key: Key) -> bool:
    """Whether Paddle's subscript is right: for indices of one shape, inside the first axes of a contiguous tensor."""
    shape = tensor.shape
    if len(key) > len(shape) or 0 in shape or not tensor.is_contiguous():
        return False
    for index, length in zip(key, shape, strict=False):
        places = elements_of(index)
        if (
            places is None
            or places.dtype != np.int64
            or not places.ndim
            or not places.size
            or not index.is_contiguous()
        ):
            return False
        lowest, highest = extremes(places)
        if lowest < -length or highest >= length or index.shape != key[0].shape:
            return False
    return True


def _is_read_in_place(tensor: Tensor, shape: list[int]) -> bool:
    """A kernel first copies a view, which matters unless that is small."""
    return (not tensor.offset and tensor.is_contiguous()) or math.prod(shape) <= _SMALL


def storable(value: Any, array: np.ndarray) -> Any:
    """A number or a tensor without a gradient, as numpy stores it unchanged or rounded as on torch. Else None."""
    if type(value) in PLAIN_TYPES:
        if not value.stop_gradient and is_grad_enabled():
            return None
        source = _readable(value)
        return source if source is not None and source.dtype == array.dtype else None
    if array.itemsize == 2 and array.dtype.kind != "i":
        largest = _LARGEST_BFLOAT16 if array.dtype == BITS else _LARGEST_HALF
        if type(value) not in _NUMBERS["f"] or largest < abs(value) != np.inf:
            return None
        return narrowed_array(np.array([value], np.float32), array.dtype)[0]
    if type(value) not in _NUMBERS[array.dtype.kind]:
        return None
    if array.dtype.kind in "iu":
        return value if 0 <= value < 128 or (array.itemsize == 8 and abs(value) < 2**63) else None
    return None if _LARGEST_SINGLE < abs(value) != np.inf else value


def writable_array(tensor: Tensor) -> np.ndarray | None:
    """The memory for a write that leaves the history as it is, which the caller ends with `count_write`."""
    if not tensor.stop_gradient and is_grad_enabled():
        return None
    if hasattr(tensor, "_family") or not tensor.is_leaf:
        if not is_on_host(tensor):
            return None
        prepare_overwrite(tensor)
    return movable_array(tensor)


def _are_rows_replaced(tensor: Tensor, index: Any, value: Any) -> bool:
    """By a kernel that is faster than numpy, for as many whole rows as there are indices."""
    if type(value) is not Tensor or type(index) is not Tensor or index.dtype is not _INT64 or _HAS_CARDS:
        return False
    if not can_overwrite(tensor) or tensor.offset or (dtype := tensor.dtype) is not value.dtype:
        return False
    shape, places = tensor.shape, elements_of(index)
    if id(dtype) not in _GATHERED or places is None or places.ndim != 1 or not shape or 0 in shape or not places.size:
        return False
    lowest, highest = extremes(places)
    if lowest < 0 or highest >= shape[0] or value.shape != [places.size, *shape[1:]] or not value.is_dense():
        return False
    if private.shares_memory(value, tensor) or private.shares_memory(index, tensor):
        return False
    private.eager_kernels.scatter_(private.detached(tensor), index, private.detached(value), True)
    return True


def assign(tensor: Tensor, key: Key, value: Any) -> bool:
    if getattr(value, "stop_gradient", True) is False and is_grad_enabled():
        return False
    if len(key) == 1 and _are_rows_replaced(tensor, key[0], value):
        return True
    if (array := writable_array(tensor)) is None or (places := array_key(key)) is None:
        return False
    if (source := storable(value, array)) is None:
        return False
    if type(source) is np.ndarray and private.shares_memory(value, tensor):
        source = source.copy()
    for item in key:
        if type(item) in PLAIN_TYPES and private.shares_memory(item, tensor):
            return False
    try:
        array[places] = source
    except (IndexError, ValueError, TypeError):  # raised before anything is written
        return False
    private.count_write(tensor)
    return True
