"""The sparse tensor: how it is stored, read and converted.

Paddle's own cannot serve. It has no product on a CPU, keeps one of two entries at the same place, and its dense
operators read it as if it were dense. This one holds two dense tensors, through which gradients flow. It passes
`isinstance(x, paddle.Tensor)`, while Paddle's operators refuse it with an error.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import same
from .._core.dtypes import cast, category, widened
from .._core.gradients import gradient_of, set_gradient
from .._core.moving import moved
from .._core.tensors import is_sparse_stand_in
from .._core.writing import write
from .._ops import conversions, tensor_types
from .._ops.dtypes import sparse_coo, sparse_csc, sparse_csr
from ._entries import grouped, indices_of, keys_of, repeated, starts_of, summed, taken

_OF_THE_VALUES = "dtype device place is_cuda is_cpu is_leaf is_floating_point is_complex element_size"
_CONVERSIONS = "float double half bfloat16 long int short char byte bool cpu cuda clone detach pin_memory"


class SparseTensor:
    """Every layout is kept as coordinates. Those of CSR are sorted by row, and those of CSC by column."""

    __array_ufunc__ = None  # numpy's numbers then leave an operator to this class
    name, persistable = "", False

    def __init__(
        self, indices: Tensor, values: Tensor, shape: Sequence[int], coalesced: bool = False, layout: Any = sparse_coo
    ) -> None:
        self._places, self._numbers, self._sizes, self.layout = indices, values, tuple(map(int, shape)), layout
        self._is_coalesced = coalesced or indices.shape[1] < 2

    __class__ = property(lambda self: Tensor)
    shape = property(lambda self: paddle.Size(self._sizes))
    ndim = property(lambda self: len(self._sizes))
    data = property(lambda self: self.detach())
    is_sparse = property(lambda self: self.layout == sparse_coo)
    is_sparse_csr = property(lambda self: self.layout == sparse_csr)
    _sparse_sizes = property(lambda self: self._sizes[: self.sparse_dim()])

    def __getattr__(self, name: str) -> Any:
        if name in _OF_THE_VALUES.split():
            return getattr(self._numbers, name)
        raise AttributeError(f"`{name}` is not converted for sparse tensors; call to_dense() first")

    @property
    def grad_fn(self) -> Any:
        return private.node_of(self._numbers)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _restored, (self._places, self._numbers, self._sizes, self._is_coalesced, self.layout)

    def __repr__(self) -> str:
        parts = f"indices={self._places.numpy()}, values={self._numbers.numpy()}"
        return f"Tensor({parts}, size={self._sizes}, nnz={self._nnz()}, layout={self.layout})"

    def __len__(self) -> int:
        return self._sizes[0]

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self._sizes[dim]

    def dim(self) -> int:
        return len(self._sizes)

    def numel(self) -> int:
        return math.prod(self._sizes)

    def sparse_dim(self) -> int:
        return int(self._places.shape[0])

    def dense_dim(self) -> int:
        return int(self._numbers.ndim - 1)

    def is_dense(self) -> bool:
        return False

    def is_coalesced(self) -> bool:
        return bool(self._is_coalesced)

    def _nnz(self) -> int:
        return int(self._places.shape[1])

    def _indices(self) -> Tensor:
        return self._places

    def _values(self) -> Tensor:
        return self._numbers.detach()

    def indices(self) -> Tensor:
        return self.coalesce()._places

    def values(self) -> Tensor:
        return self.coalesce()._numbers if self.is_sparse else self._numbers

    def crow_indices(self) -> Tensor:
        return starts_of(self._coordinates(sparse_csr, 0), self._sizes[0])

    def col_indices(self) -> Tensor:
        return self._coordinates(sparse_csr, 1)

    def ccol_indices(self) -> Tensor:
        return starts_of(self._coordinates(sparse_csc, 1), self._sizes[1])

    def row_indices(self) -> Tensor:
        return self._coordinates(sparse_csc, 0)

    def _coordinates(self, layout: Any, axis: int) -> Tensor:
        if self.layout != layout:
            raise RuntimeError(f"expected a tensor of layout {layout}, not {self.layout}")
        return self._places[axis]

    def coalesce(self) -> SparseTensor:
        if self._is_coalesced and self.is_sparse:
            return self
        keys, groups = grouped(self._keys())
        values = summed(self._numbers, groups, keys.shape[0])
        return SparseTensor(indices_of(keys, self._sparse_sizes), values, self._sizes, True)

    def _coalesced_(self, coalesced: bool) -> SparseTensor:
        self._is_coalesced = coalesced
        return self

    def _keys(self) -> Tensor:
        return keys_of(self._places, self._sparse_sizes)

    def _with(self, values: Tensor) -> SparseTensor:
        """Other values in the same places."""
        if values is self._numbers:
            return self
        return SparseTensor(self._places, values, self._sizes, self._is_coalesced, self.layout)

    def to_dense(self, dtype: Any = None) -> Tensor:
        dense = summed(self._numbers, self._keys(), math.prod(self._sparse_sizes)).reshape(list(self._sizes))
        return dense if dtype is None else cast(dense, dtype)

    def to_sparse(self, sparse_dim: int | None = None, *, layout: Any = None, dense_dim: int | None = None) -> Any:
        if sparse_dim not in (None, self.sparse_dim()) or dense_dim not in (None, self.dense_dim()):
            raise RuntimeError("the number of sparse dimensions of a sparse tensor cannot be changed")
        layout = layout or sparse_coo
        if layout == self.layout:
            return self
        if layout == sparse_coo:
            return self.coalesce()
        if self.sparse_dim() != 2:
            raise NotImplementedError(f"{layout} is converted for single matrices; keep a batch in the COO layout")
        ordered = self.coalesce() if layout == sparse_csr else self.to_sparse().t().coalesce().t()
        return SparseTensor(ordered._places, ordered._numbers, self._sizes, layout=layout)

    def to_sparse_coo(self) -> Any:
        return self.to_sparse()

    def to_sparse_csr(self, dense_dim: int | None = None) -> Any:
        return self.to_sparse(layout=sparse_csr, dense_dim=dense_dim)

    def to_sparse_csc(self, dense_dim: int | None = None) -> Any:
        return self.to_sparse(layout=sparse_csc, dense_dim=dense_dim)

    def _converted(self, convert: Callable[[Tensor], Tensor]) -> SparseTensor:
        result = self._with(values := convert(self._numbers))
        if not private.is_same_place(values.place, self._numbers.place) and not values.place.is_cuda_pinned_place():
            result._places = moved(result._places, values.place)
        return result

    def to(self, *args: Any, **options: Any) -> SparseTensor:
        return self._converted(lambda values: conversions.to(values, *args, **options))

    def astype(self, dtype: Any) -> SparseTensor:
        return self._converted(lambda values: cast(values, getattr(paddle, dtype) if isinstance(dtype, str) else dtype))

    def type_as(self, other: Tensor) -> SparseTensor:
        return self.to(other)

    def type(self, dtype: Any = None, non_blocking: bool = False) -> Any:
        if dtype is None:
            module, _, name = tensor_types.typename(self._numbers).rpartition(".")
            return f"{module}.sparse.{name}"
        dense = dtype.replace(".sparse.", ".") if isinstance(dtype, str) else getattr(dtype, "dense", dtype)
        converted = self._converted(lambda values: conversions.type(values, dense))
        return converted.to_dense() if dense == dtype and not isinstance(dtype, paddle.dtype) else converted

    def copy_(self, other: Any, non_blocking: bool = False) -> SparseTensor:
        if not is_sparse_stand_in(other):
            raise RuntimeError("a sparse tensor can take on only the contents of another sparse tensor")
        source, is_variable = other.to_sparse(layout=self.layout).to(self), self.is_leaf and self.requires_grad
        if is_variable and list(source._numbers.shape) == list(self._numbers.shape):
            write(self._numbers, source._numbers)
        else:
            self._numbers = source._numbers.clone()
            self.stop_gradient = self.stop_gradient and not is_variable
        self._places, self._sizes, self._is_coalesced = source._places, source._sizes, source._is_coalesced
        return self

    @property
    def requires_grad(self) -> bool:
        return not self._numbers.stop_gradient

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        if bool(value) != self.requires_grad:
            self._numbers = self._numbers.detach().requires_grad_(bool(value))

    @property
    def stop_gradient(self) -> bool:
        return not self.requires_grad

    @stop_gradient.setter
    def stop_gradient(self, value: bool) -> None:
        self.requires_grad = not value

    def requires_grad_(self, requires_grad: bool = True) -> SparseTensor:
        self.requires_grad = requires_grad
        return self

    @property
    def grad(self) -> SparseTensor | None:
        gradient = gradient_of(self._numbers)
        return None if gradient is None else self._with(gradient)

    @grad.setter
    def grad(self, value: None) -> None:
        if value is not None:
            raise NotImplementedError("the gradient of a sparse tensor can be cleared, but not assigned")
        set_gradient(self._numbers, None)

    # What the shims and Paddle's layers ask of any tensor.
    def _grad_ivar(self) -> SparseTensor | None:
        return self.grad

    def _is_initialized(self) -> bool:
        return True

    def clear_gradient(self, set_to_zero: bool = True) -> None:
        self._numbers.clear_gradient(set_to_zero)

    ndimension, nelement = dim, numel


def _restored(*parts: Any) -> SparseTensor:
    return SparseTensor(*parts)


def _conversion(name: str) -> Callable[..., SparseTensor]:
    def convert(self: SparseTensor, *args: Any, **kwargs: Any) -> SparseTensor:
        is_integral = name in ("long", "int", "short", "char", "byte", "bool")
        source = self.detach() if is_integral else self
        return source._converted(lambda values: getattr(values, name)(*args, **kwargs))

    return convert


for _name in _CONVERSIONS.split():
    setattr(SparseTensor, _name, _conversion(_name))


def method(function: Callable[..., Any], *names: str) -> Callable[..., Any]:
    """Make a function a method of sparse tensors, under its own name and others."""
    for name in (function.__name__, *names):
        setattr(SparseTensor, name, function)
    return function


def from_dense(dense: Tensor, sparse_dim: int) -> SparseTensor:
    if not 0 < sparse_dim <= dense.ndim and dense.ndim + sparse_dim:
        raise RuntimeError(f"a tensor with {dense.ndim} dimensions cannot have {sparse_dim} sparse ones")
    sizes, inner = list(dense.shape[:sparse_dim]), list(dense.shape[sparse_dim:])
    rows = dense.reshape([math.prod(sizes), *inner])
    is_kept = ~same(widened(rows.detach()), 0) if category(rows.dtype) else rows
    keys = paddle.nonzero(is_kept.flatten(1).any(1) if inner else is_kept).reshape([-1])
    return SparseTensor(indices_of(keys, sizes), taken(rows, keys), dense.shape, True)


def from_compressed(starts: Tensor, others: Tensor, values: Tensor, shape: Sequence[int], layout: Any) -> SparseTensor:
    rows = [repeated(starts[1:] - starts[:-1]), others]
    return SparseTensor(paddle.stack(rows if layout == sparse_csr else rows[::-1]), values, shape, layout=layout)


def adopted(tensor: Any) -> Any:
    """A dense tensor as it is, and any sparse one, Paddle's included, as a `SparseTensor`."""
    if is_sparse_stand_in(tensor) or not isinstance(tensor, Tensor) or tensor.is_dense():
        return tensor
    if tensor.is_sparse_coo():
        return SparseTensor(cast(tensor.indices(), paddle.int64), tensor.values(), tensor.shape)
    return adopted(tensor.to_sparse_coo(tensor.ndim))
