"""Operators that write or read some elements of a tensor, at a cost that grows with those and not with the tensor.

That holds on the host and outside a graph. Each operator names its elements by a key for numpy. Whatever that does not
cover, and every mistake, goes to the general form in `scattering` or `gathering`, which copies the whole tensor.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import Function
from .._core.host_arrays import (
    BITS,
    elements_of,
    extremes,
    host_tensor,
    is_on_host,
    movable_array,
    narrowed_array,
    widened_array,
)
from .._core.host_indexing import array_key, storable, writable_array
from .._core.tensors import PLAIN_TYPES, is_tracked

Array = np.ndarray
_COMBINED: dict[str, Any] = {"sum": np.add, "mean": np.add, "prod": np.multiply, "amax": np.maximum, "amin": np.minimum}


class _Write(NamedTuple):
    key: tuple[Any, ...]
    values: Any
    reduce: str | None = None
    include_self: bool = True


def _indices(index: Any, length: int, lowest: int = 0) -> Array | None:
    places = elements_of(index)
    if places is None or places.dtype.kind != "i" or places.itemsize < 4 or not places.size:
        return None
    first, last = extremes(places)
    return places if lowest <= first and last < length else None


def _is_axis(dim: Any, array: Array) -> bool:
    return type(dim) is int and -array.ndim <= dim < array.ndim


def _along(axis: int, places: Array) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, places)


def _of_slices(array: Array, dim: Any, index: Any, source: Any, *reduction: Any) -> _Write | None:
    if not _is_axis(dim, array) or (places := _indices(index, array.shape[dim])) is None or places.ndim != 1:
        return None
    axis, values = dim % array.ndim, storable(source, array)
    if type(values) is not Array or values.shape != (*array.shape[:axis], len(places), *array.shape[axis + 1 :]):
        return None
    return _Write(_along(axis, places), values, *reduction)


def _of_elements(array: Array, dim: Any, index: Any, src: Any, *reduction: Any) -> _Write | None:
    if not _is_axis(dim, array) or (places := _indices(index, array.shape[dim])) is None:
        return None
    axis, shape, values = dim % array.ndim, places.shape, storable(src, array)
    if len(shape) != array.ndim or any(shape[at] > array.shape[at] for at in range(len(shape)) if at != axis):
        return None
    if type(values) is Array:
        if values.ndim != len(shape) or (values := values[tuple(map(slice, shape))]).shape != shape:
            return None
    elif values is None:
        return None
    key = [places if at == axis else _line(length, len(shape) - at) for at, length in enumerate(shape)]
    return _Write(tuple(key), values, *reduction)


def _line(length: int, rank: int) -> Array:
    return np.arange(length).reshape(length, *[1] * (rank - 1))


def picked_elements(input: Tensor, dim: Any, index: Any) -> Tensor | None:
    """`gather` outside a graph, by the same key as `scatter_`."""
    if is_tracked(input) or (array := movable_array(input)) is None:
        return None
    write = _of_elements(array, dim, index, False)
    return None if write is None else host_tensor(array[write.key], input.dtype)


def picked_slices(input: Tensor, dim: Any, index: Any) -> Tensor | None:
    """`index_select` outside a graph."""
    if is_tracked(input) or (array := movable_array(input)) is None or not _is_axis(dim, array):
        return None
    if (places := _indices(index, array.shape[dim])) is None or places.ndim != 1:
        return None
    return host_tensor(array[_along(dim % array.ndim, places)], input.dtype)


def _index_put(array: Array, indices: Any, values: Any, accumulate: Any = False) -> _Write | None:
    is_listed = type(indices) in (tuple, list) and len(indices) > 0 and all(map(is_on_host, indices))
    if not is_listed or (key := array_key(tuple(indices))) is None:
        return None
    source = storable(values, array)
    return _Write(key, source, "sum" if accumulate else None) if type(source) is Array else None


def _index_fill(array: Array, dim: Any, index: Any, value: Any) -> _Write | None:
    if not _is_axis(dim, array) or (places := _indices(index, array.shape[dim], -array.shape[dim])) is None:
        return None
    if (value := storable(value, array)) is None or np.ndim(value) or places.ndim > 1:
        return None
    return _Write(_along(dim % array.ndim, places), value)


def _index_copy(array: Array, dim: Any, index: Any, source: Any) -> _Write | None:
    return _of_slices(array, dim, index, source)


def _index_add(array: Array, dim: Any, index: Any, source: Any, *, alpha: Any = 1) -> _Write | None:
    if type(alpha) not in (int, float) or (write := _of_slices(array, dim, index, source, "sum")) is None:
        return None
    if alpha == 1:
        return write
    if array.dtype not in (BITS, np.float16):  # Paddle's kernel serves the others
        return None
    return write._replace(values=narrowed_array(widened_array(write.values) * np.float32(alpha), array.dtype))


def _index_reduce(
    array: Array, dim: Any, index: Any, source: Any, reduce: str, *, include_self: bool = True
) -> _Write | None:
    return _of_slices(array, dim, index, source, reduce, include_self) if reduce in _COMBINED else None


def _scatter(
    array: Array, dim: Any, index: Any, src: Any = None, *, value: Any = None, reduce: Any = None
) -> _Write | None:
    ways = {None: None, "add": "sum", "multiply": "prod"}
    if reduce not in ways or (src is None) == (value is None):
        return None
    return _of_elements(array, dim, index, value if src is None else src, ways[reduce])


def _scatter_add(array: Array, dim: Any, index: Any, src: Any) -> _Write | None:
    return _of_elements(array, dim, index, src, "sum") if is_on_host(src) else None


def _scatter_reduce(
    array: Array, dim: Any, index: Any, src: Any, reduce: str, *, include_self: bool = True
) -> _Write | None:
    is_known = reduce in _COMBINED and is_on_host(src)
    return _of_elements(array, dim, index, src, reduce, include_self) if is_known else None


def _put(array: Array, index: Any, source: Any, accumulate: Any = False) -> _Write | None:
    places, values = _indices(index, array.size, -array.size), storable(source, array)
    if places is None or type(values) is not Array or values.size != places.size or not array.ndim:
        return None
    key = np.unravel_index(places.ravel() % array.size, array.shape)
    return _Write(key, values.ravel(), "sum" if accumulate else None)


def _positions(array: Array, key: tuple[Any, ...]) -> Array:
    """Of the elements that a key names, in the memory that starts with the array's first."""
    steps = [stride // array.itemsize for stride in array.strides]
    coordinates: list[Any] = []
    for item in key:
        if type(item) is slice:
            coordinates.append(None)
        elif item.dtype.kind == "b":
            if item.shape != array.shape[len(coordinates) : len(coordinates) + item.ndim]:
                raise IndexError
            coordinates += item.nonzero()
        else:
            coordinates.append(item)
    if len(coordinates) > array.ndim:
        raise IndexError
    # The indices stand side by side, so whole axes come only before and after them.
    total, has_indices = np.zeros((), np.int64), False
    axes = zip(coordinates, array.shape, steps, strict=False)
    picked = [_from_front(index, length) * step for index, length, step in axes if index is not None]
    for axis, (length, step) in enumerate(zip(array.shape, steps, strict=True)):
        if axis >= len(coordinates) or coordinates[axis] is None:
            total = np.add.outer(total, np.arange(length) * step)
        elif not has_indices:
            total, has_indices = np.add.outer(total, sum(picked)), True
    return total


def _from_front(index: Array, length: int) -> Array:
    first, last = extremes(index) if index.size else (0, 0)
    if first < -length or last >= length:
        raise IndexError
    return (index % length if first < 0 else index).astype(np.int64, copy=False)


def _reduce(array: Array, write: _Write) -> None:
    """numpy is fast at this only on a vector."""
    positions = _positions(array, write.key)
    values, positions = np.broadcast_to(write.values, positions.shape).astype(array.dtype).ravel(), positions.ravel()
    memory = array.reshape(-1) if array.flags.c_contiguous else _whole_span(array)
    with np.errstate(all="ignore"):
        if array.itemsize >= 4:
            _combine(memory, positions, values, write)
            return
        # As in the general form, narrow numbers are combined in 32 bits and rounded once.
        places, positions = np.unique(positions, return_inverse=True)
        touched = widened_array(memory[places])
        _combine(touched, positions, widened_array(values), write)
        memory[places] = narrowed_array(touched, array.dtype)


def _combine(memory: Array, positions: Array, values: Array, write: _Write) -> None:
    if not write.include_self:
        memory[positions] = values if write.reduce in ("amax", "amin") else int(write.reduce == "prod")
    _COMBINED[str(write.reduce)].at(memory, positions, values)
    if write.reduce == "mean":
        places, hits = np.unique(positions, return_counts=True)
        divide = np.floor_divide if memory.dtype.kind == "i" else np.divide
        memory[places] = divide(memory[places], (hits + bool(write.include_self)).astype(memory.dtype))


def _whole_span(array: Array) -> Array:
    last = sum((length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True))
    return np.lib.stride_tricks.as_strided(array, [last // array.itemsize + 1], [array.itemsize])


def _apply(array: Array, write: _Write) -> bool:
    if write.reduce is None:
        array[write.key] = write.values
    elif array.dtype.kind in ("iuf" if write.reduce == "mean" else "biuf") and min(array.strides) >= 0:
        _reduce(array, write)
    else:
        return False
    return True


_WRITES: dict[str, Callable[..., _Write | None]] = {
    "index_add_": _index_add,
    "index_copy_": _index_copy,
    "index_fill_": _index_fill,
    "index_put_": _index_put,
    "index_reduce_": _index_reduce,
    "put_": _put,
    "scatter_": _scatter,
    "scatter_add_": _scatter_add,
    "scatter_reduce_": _scatter_reduce,
}
NAMES = tuple(_WRITES)


def _is_written(describe: Callable[..., _Write | None], target: Tensor, args: Any, kwargs: Any) -> bool:
    given = [
        part for value in (*args, *kwargs.values()) for part in (value if type(value) in (tuple, list) else [value])
    ]
    tensors = [value for value in given if type(value) in PLAIN_TYPES]
    if is_tracked(*given) or any(private.shares_memory(tensor, target) for tensor in tensors):
        return False
    if (array := writable_array(target)) is None or not array.size:
        return False
    try:
        if (write := describe(array, *args, **kwargs)) is None or not _apply(array, write):
            return False
    except (IndexError, TypeError, ValueError):  # raised before anything is written
        return False
    private.count_write(target)
    return True


def in_proportion(name: str, general: Function) -> Function:
    """`general`, the in-place operator of this name, behind the route that touches only what it writes."""
    describe = _WRITES[name]

    @functools.wraps(general)
    def call(*args: Any, **kwargs: Any) -> Any:
        if args and is_on_host(args[0]) and _is_written(describe, args[0], args[1:], kwargs):
            return args[0]
        return general(*args, **kwargs)

    return paddle.jit.not_to_static(call)  # which would take the source of `general` for its own
