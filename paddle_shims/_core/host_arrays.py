"""Tensors of the host as numpy arrays on the same memory.

numpy checks indices, follows strides and touches only the elements that it is asked for, in less time than a call of
one of Paddle's kernels takes. Paddle's own `numpy()` copies all the memory that a view shows a part of.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._private import eager_tracer
from . import meta
from .devices import gpu_count
from .tensors import PLAIN_TYPES, SEQUENCES

_NAMES = "bool uint8 int8 int16 int32 int64 float16 float32 float64 complex64 complex128"
_FORMATS = {id(getattr(paddle, name)): (np.dtype(name).str, np.dtype(name).itemsize) for name in _NAMES.split()}
TENSOR_DTYPES = {np.dtype(name): getattr(paddle, name) for name in _NAMES.split()}
BITS = np.dtype("uint16")  # stands for bfloat16, which numpy lacks
_MOST_BYTES_COPIED = 2**14
_MOVABLE_FORMATS = {**_FORMATS, id(paddle.bfloat16): (BITS.str, BITS.itemsize)}
_NAN_BITS = 0x7FC0
_NUMBERS = frozenset((int, float, bool))
_HOST = paddle.CPUPlace()
_HAS_CARDS = gpu_count() > 0


class _Memory:
    """What numpy reads an address from. The array keeps it alive, and it the tensor."""

    __slots__ = ("__array_interface__", "tensor")
    __array_interface__: dict[str, Any]
    tensor: Tensor


def is_on_host(value: Any) -> bool:
    """Whether a value is a dense tensor with elements that can be read now, and without waiting for a card."""
    return (
        type(value) in PLAIN_TYPES
        and value.is_dense()
        and private.has_memory(value)
        and not meta.users
        and eager_tracer() is not None
        and (not _HAS_CARDS or private.card_of(value.place) is None)
    )


def host_array(value: Any, formats: dict[int, tuple[str, int]] = _FORMATS) -> np.ndarray | None:
    """For use at once: a write can give the tensor other memory. None where numpy cannot show the value."""
    if not is_on_host(value) or (form := formats.get(id(value.dtype))) is None:
        return None
    strides = None if value.is_contiguous() else tuple([step * form[1] for step in value.strides])
    return _shown(value, tuple(value.shape), form[0], strides)


def elements_of(value: Any) -> np.ndarray | None:
    """The same for reading only. Of little memory it is a copy, which Paddle makes faster."""
    if not is_on_host(value):
        return None
    if private.memory_size(value) <= _MOST_BYTES_COPIED and id(value.dtype) in _FORMATS:
        return private.copy_as_array(value)
    if (array := host_array(value)) is not None:
        array.flags.writeable = False
    return array


def movable_array(value: Any) -> np.ndarray | None:
    """`host_array` for those who only move elements: it shows bfloat16 too, as `BITS`."""
    return host_array(value, _MOVABLE_FORMATS)


def widened_array(array: np.ndarray) -> np.ndarray:
    """Elements of fewer than 32 bits, as numbers of 32 bits."""
    if array.dtype == BITS:
        return (array.astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float32 if array.dtype.kind == "f" else np.int32)


def narrowed_array(array: np.ndarray, dtype: np.dtype[Any]) -> np.ndarray:
    """The way back. A float is rounded to the nearest, and a tie to the even one."""
    if dtype != BITS:
        return array.astype(dtype)
    bits = array.view(np.uint32).astype(np.int64)
    return np.where(np.isnan(array), _NAN_BITS, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(BITS)


def _shown(tensor: Tensor, shape: tuple[int, ...], code: str, strides: tuple[int, ...] | None) -> np.ndarray:
    memory = _Memory()
    memory.tensor = tensor
    data = private.address(tensor), False
    memory.__array_interface__ = {"data": data, "shape": shape, "typestr": code, "strides": strides, "version": 3}
    return np.asarray(memory)


def host_tensor(array: Any, dtype: Any = None) -> Tensor:
    """A copy of an array or a numpy number. `dtype` is needed if it is none of `TENSOR_DTYPES`. In eager mode only."""
    if dtype is None:
        dtype = TENSOR_DTYPES[array.dtype]
    if not array.size:
        return private.eager_kernels.full(array.shape, 0, dtype, _HOST)
    tensor = private.eager_kernels.empty(array.shape, dtype, _HOST)
    _shown(tensor, array.shape, array.dtype.str, None)[...] = array
    return tensor


def are_numbers(data: Any) -> bool:
    """Whether a list or a tuple holds nothing but Python's real numbers, or only such sequences."""
    return _NUMBERS.issuperset(map(type, data)) or all(type(row) in SEQUENCES and are_numbers(row) for row in data)


def extremes(array: np.ndarray) -> tuple[Any, Any]:
    """The smallest and the largest element, or NaN. numpy finds their places faster than their values."""
    return array.item(array.argmin()), array.item(array.argmax())
