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
_MOST_BYTES_COPIED = 2**14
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


def host_array(value: Any) -> np.ndarray | None:
    """For use at once: a write can give the tensor other memory. None where numpy cannot show the value."""
    if not is_on_host(value) or (form := _FORMATS.get(id(value.dtype))) is None:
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


def _shown(tensor: Tensor, shape: tuple[int, ...], code: str, strides: tuple[int, ...] | None) -> np.ndarray:
    memory = _Memory()
    memory.tensor = tensor
    data = private.address(tensor), False
    memory.__array_interface__ = {"data": data, "shape": shape, "typestr": code, "strides": strides, "version": 3}
    return np.asarray(memory)


def host_tensor(array: Any) -> Tensor:
    """A copy of an array or a numpy number, whose dtype is one of `TENSOR_DTYPES`. In eager mode only."""
    if not array.size:
        return private.eager_kernels.full(array.shape, 0, TENSOR_DTYPES[array.dtype], _HOST)
    tensor = private.eager_kernels.empty(array.shape, TENSOR_DTYPES[array.dtype], _HOST)
    _shown(tensor, array.shape, array.dtype.str, None)[...] = array
    return tensor


def are_numbers(data: Any) -> bool:
    """Whether a list or a tuple holds nothing but Python's real numbers, or only such sequences."""
    return _NUMBERS.issuperset(map(type, data)) or all(type(row) in SEQUENCES and are_numbers(row) for row in data)


def extremes(array: np.ndarray) -> tuple[Any, Any]:
    """The smallest and the largest element, or NaN. numpy finds their places faster than their values."""
    return array.item(array.argmin()), array.item(array.argmax())
