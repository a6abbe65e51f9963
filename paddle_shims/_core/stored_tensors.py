"""Between Paddle's tensors and the tensors of checkpoint files."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._formats.stored import ELEMENT_TYPES, CheckpointError, Storage, StoredTensor, bytes_of, numpy_type
from .devices import device, place_of
from .meta import is_meta
from .moving import moved

# Paddle can hold these, but has no kernel that takes a strided view of them.
WITHOUT_VIEWS = ("uint16", "uint32", "uint64")


def dtype_name(dtype: Any) -> str:
    name = next((name for name in ELEMENT_TYPES if getattr(paddle, name) == dtype), None)
    if name is None:
        raise CheckpointError(f"a checkpoint cannot hold the type {dtype}")
    return name


def cpu_tensor(array: np.ndarray, dtype: str) -> Tensor:
    """`array` has the numpy type that stands for `dtype`."""
    if not array.size:
        return paddle.empty(list(array.shape), getattr(paddle, dtype), device="cpu")
    if dtype == array.dtype.name and dtype not in WITHOUT_VIEWS:
        return paddle.to_tensor(np.require(array, requirements="C"), place=paddle.CPUPlace())
    signed = np.require(array, requirements="C").view(f"i{array.itemsize}")
    return paddle.to_tensor(signed, place=paddle.CPUPlace()).view(getattr(paddle, dtype)).detach()


def on_device(tensor: Tensor, device: Any) -> Tensor:
    """`device` is in torch's or Paddle's words, or the number of a GPU."""
    try:
        place = place_of(device)
    except RuntimeError:
        name = f"cuda:{device}" if isinstance(device, int) else device
        raise CheckpointError(
            f"its tensors are to go to {name}, which this machine lacks; pass map_location='cpu'"
        ) from None
    return moved(tensor, place)


def own_copy(tensor: Tensor) -> StoredTensor:
    """The tensor's elements alone, in order."""
    if is_meta(tensor):
        raise CheckpointError("a checkpoint cannot hold a tensor on the meta device, which has no elements")
    dtype = dtype_name(tensor.dtype)
    element = numpy_type(dtype)

    def read() -> np.ndarray:
        return bytes_of(tensor.detach().numpy()) if size else np.empty(0, np.uint8)

    size = int(np.prod(tensor.shape, dtype=np.int64)) * element.itemsize
    storage = Storage(size, read, dtype, _location(tensor))
    return StoredTensor.dense(storage, [int(size) for size in tensor.shape])


class SharedStorages:
    """Describes tensors so that those which share memory share a storage."""

    def __init__(self) -> None:
        self._storages: dict[tuple[Any, ...], Storage] = {}

    def view(self, tensor: Tensor) -> StoredTensor:
        dtype = dtype_name(tensor.dtype)
        width = numpy_type(dtype).itemsize
        # torch has no negative strides.
        if 0 in tensor.shape or dtype in WITHOUT_VIEWS or min(tensor.strides, default=0) < 0:
            return own_copy(tensor)
        key = (tensor.data_ptr() - tensor.offset, dtype, _location(tensor))
        if key not in self._storages:
            # The storage keeps the memory alive, so that its address is not used again.
            whole = tensor.detach().as_strided([private.memory_size(tensor) // width], [1], 0)
            self._storages[key] = own_copy(whole).storage
        shape, strides = tuple(map(int, tensor.shape)), tuple(tensor.strides)
        return StoredTensor(self._storages[key], dtype, tensor.offset // width, shape, strides)


def _location(tensor: Tensor) -> str:
    return str(device(tensor.place))
