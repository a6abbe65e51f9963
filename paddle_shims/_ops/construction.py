"""Tensors from Python data, arrays and buffers."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.aliases import anchor
from .._core.dtypes import DType, cast, default_dtype, result_type, scalar_dtype
from .._core.factories import as_dtype, factory
from .._core.host_arrays import TENSOR_DTYPES, are_numbers, host_tensor
from .._core.moving import moved
from .._core.ordinary import is_unwatched
from .._core.placing import is_making_meta, place_for_caller
from .._core.tensors import is_eager, is_tensor

__all__ = ["as_tensor", "asarray", "from_dlpack", "frombuffer", "scalar_tensor", "tensor"]

_SIGNED = {np.dtype("uint16"): "int32", np.dtype("uint32"): "int64", np.dtype("uint64"): "int64"}


def _from_array(array: np.ndarray) -> Tensor:
    if array.dtype.kind not in "biufc":
        raise TypeError(f"cannot make a tensor from data of type {array.dtype}")
    # Paddle reads uint16 as bfloat16, and has no kernels for the other unsigned types.
    array = array.astype(_SIGNED[array.dtype]) if array.dtype in _SIGNED else array
    return paddle.to_tensor(array)


def _leaves(data: Any) -> dict[Any, Any]:
    """One example of each type of number, array and tensor in nested sequences."""
    if not isinstance(data, list | tuple):
        return {(type(data), getattr(data, "dtype", None)): data}
    kinds = set(map(type, data))
    if kinds <= {int, float, bool}:
        return {(kind, None): kind() for kind in kinds}
    return {key: leaf for item in data for key, leaf in _leaves(item).items()}


def _leaf_dtype(leaf: Any) -> DType:
    if is_tensor(leaf):
        return leaf.dtype
    if isinstance(leaf, int | float | complex) and not isinstance(leaf, np.generic):
        return scalar_dtype(leaf)
    return _from_array(np.empty(0, np.asarray(leaf).dtype)).dtype


def _stacked(data: Any, dtype: DType) -> Tensor:
    """Nested sequences that hold tensors. As in torch, each tensor counts as one number."""
    if isinstance(data, list | tuple):
        return paddle.stack([_stacked(item, dtype) for item in data])
    return cast(data.detach().reshape([]) if is_tensor(data) else data, dtype)


def _copied(data: Any, dtype: DType) -> Tensor:
    if is_tensor(data):
        return cast(data.detach().clone(), dtype or data.dtype)
    leaves = list(_leaves(data).values())
    if dtype is None:
        dtype = result_type(*(paddle.empty([0], _leaf_dtype(leaf)) for leaf in leaves or [0.0]))
    if any(map(is_tensor, leaves)):
        return _stacked(data, dtype)
    return cast(_from_array(np.asarray(data)), dtype)


def _plain_array(data: Any, dtype: DType) -> np.ndarray | None:
    """Of an array, a Python number or lists of them, in torch's dtype if none is given."""
    if type(data) is np.ndarray:
        return data if data.dtype in TENSOR_DTYPES else None
    if not are_numbers([data]):
        return None
    array = np.array(data)
    if dtype is None and array.dtype.kind == "f":
        is_single = default_dtype() is paddle.float32 and array.size and np.abs(array).max() < 1e38
        return array.astype(np.float32) if is_single else None
    return array if array.dtype in TENSOR_DTYPES else None


@factory
def tensor(data: Any, *, dtype: DType) -> Tensor:
    if is_unwatched() and (array := _plain_array(data, dtype)) is not None:
        return host_tensor(array) if dtype is None else cast(host_tensor(array), dtype)
    result = _copied(data, dtype)
    return result if is_making_meta() else moved(result, data.place if is_eager(data) else place_for_caller())


def as_tensor(data: Any, dtype: DType = None, device: Any = None) -> Tensor:
    """A tensor keeps its identity, or else its gradient."""
    if not is_tensor(data):
        return tensor(data, dtype=dtype, device=device)
    return moved(cast(data, as_dtype(dtype) or data.dtype), device)


def asarray(
    obj: Any, *, dtype: DType = None, device: Any = None, copy: bool | None = None, requires_grad: bool | None = None
) -> Tensor:
    if isinstance(obj, bytes | bytearray | memoryview):
        obj = frombuffer(obj, dtype=dtype or scalar_dtype(0.0))
    result = as_tensor(obj, dtype, device)
    if copy is False and result is not obj:
        raise ValueError("asarray(copy=False): Paddle cannot make this tensor without a copy")
    result = result.clone() if copy and result is obj else result
    if requires_grad is not None:
        result.stop_gradient = not requires_grad
    return result


@factory
def scalar_tensor(s: Any, *, dtype: DType) -> Tensor:
    return cast(s, dtype or scalar_dtype(0.0))


def frombuffer(buffer: Any, *, dtype: DType, count: int = -1, offset: int = 0, requires_grad: bool = False) -> Tensor:
    name = str(dtype).rpartition(".")[2]
    result = paddle.to_tensor(np.frombuffer(buffer, "uint16" if name == "bfloat16" else name, count, offset))
    result.stop_gradient = not requires_grad
    return result


def from_dlpack(ext_tensor: Any, *, device: Any = None, copy: bool | None = None) -> Tensor:
    result = moved(anchor(paddle.from_dlpack(ext_tensor)), device)
    return result.clone() if copy else result
