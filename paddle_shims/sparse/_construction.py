"""Making sparse tensors. Indices are always checked, since Paddle's kernels would write outside their memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import cast
from .._core.factories import as_ints
from .._core.moving import pinned
from .._core.tensors import is_sparse_stand_in, is_tensor
from .._ops.construction import as_tensor
from .._ops.dtypes import sparse_csr
from .._ops.tensor_types import TENSOR_CLASSES
from ._tensor import SparseTensor, from_compressed

_TYPES = ("BFloat16", "Byte", "Char", "Double", "Float", "Half", "Int", "Long", "Short")
__all__ = [f"{name}Tensor" for name in _TYPES]


def _as_indices(indices: Any, values: Tensor) -> Tensor:
    return cast(as_tensor(indices, None if is_tensor(indices) else paddle.int64, values.place), paddle.int64)


def _sizes(indices: Tensor, values: Tensor, size: Any) -> list[int]:
    if indices.ndim != 2 or values.ndim < 1 or indices.shape[1] != values.shape[0]:
        raise RuntimeError(f"indices of shape {list(indices.shape)} do not fit values of shape {list(values.shape)}")
    rank, is_empty = indices.shape[0], 0 in indices.shape
    needed = [0] * rank if is_empty else (indices.max(axis=1) + 1).tolist()
    sizes = [*needed, *values.shape[1:]] if size is None else as_ints(size)
    if len(sizes) < rank or sizes[rank:] != list(values.shape[1:]):
        raise RuntimeError(f"the size {sizes} does not fit {rank} rows of indices and values of {list(values.shape)}")
    if not is_empty and (indices.min() < 0 or any(least > given for least, given in zip(needed, sizes, strict=False))):
        raise RuntimeError(f"an index of the sparse tensor lies outside its size {sizes}")
    return sizes


def _finished(tensor: SparseTensor, requires_grad: bool, pin_memory: bool) -> SparseTensor:
    tensor = tensor._converted(pinned) if pin_memory else tensor
    return tensor.requires_grad_() if requires_grad else tensor


def coordinates(
    indices: Any = None,
    values: Any = None,
    size: Any = None,
    *,
    dtype: Any = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> SparseTensor:
    if values is None:  # only a size
        size = as_ints(indices if size is None else size)
        indices, values = paddle.zeros([len(size), 0], "int64"), paddle.zeros([0])
    values = as_tensor(values, dtype, device)
    indices = _as_indices(indices, values)
    if values.ndim == 0 and indices.ndim == 2:
        values = values.expand([indices.shape[1]])
    tensor = SparseTensor(indices, values, _sizes(indices, values, size), bool(is_coalesced))
    return _finished(tensor, requires_grad, pin_memory)


def compressed(
    starts: Any,
    others: Any,
    values: Any,
    size: Sequence[int] | None,
    layout: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> SparseTensor:
    values = as_tensor(values, dtype, device)
    starts, others = _as_indices(starts, values), _as_indices(others, values)
    if starts.ndim != 1:
        raise NotImplementedError(f"{layout} is converted for single matrices; keep a batch in the COO layout")
    if starts[0] != 0 or starts[-1] != others.shape[0] or (starts[1:] < starts[:-1]).any():
        raise RuntimeError(f"compressed indices must rise from 0 to the number of entries, {others.shape[0]}")
    tensor = from_compressed(starts, others, values, (), layout)
    sizes = _sizes(tensor._places, values, size)
    if size is None:
        sizes[0 if layout == sparse_csr else 1] = starts.shape[0] - 1
    tensor._sizes = tuple(sizes)
    return _finished(tensor, requires_grad, pin_memory)


class _SparseType(type):
    """Calling such a class takes sizes, or indices and values; `isinstance` tests the layout and the dtype."""

    dense: Any
    dtype = property(lambda cls: cls.dense.dtype)

    def __call__(cls, *args: Any, device: Any = None) -> SparseTensor:
        device = cls.dense.device() if device is None else device
        if len(args) > 1 and is_tensor(args[0]):
            return coordinates(*args, device=device)  # as in torch, the values keep their dtype
        size = args[0] if len(args) == 1 and hasattr(args[0], "__len__") else args or [0]
        return coordinates(size, dtype=cls.dtype, device=device)

    def __instancecheck__(cls, instance: Any) -> bool:
        return is_sparse_stand_in(instance) and instance.is_sparse and isinstance(instance._numbers, cls.dense)


def sparse_types(module: str) -> dict[str, type]:
    names = (f"{name}Tensor" for name in _TYPES)
    return {name: _SparseType(name, (), {"dense": TENSOR_CLASSES[f"{module}.{name}"]}) for name in names}


globals().update(sparse_types("torch"))
