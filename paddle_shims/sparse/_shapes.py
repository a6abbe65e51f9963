"""Rearranging, selecting from and joining sparse tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_numpy_names
from .._core.dtypes import promoted
from .._core.factories import as_int, sizes_of
from .._core.tensors import axis_of, is_sparse_stand_in
from .._ops.dtypes import sparse_coo, sparse_csc, sparse_csr
from ._entries import matches, taken
from ._tensor import SparseTensor, method

_TRANSPOSED = {sparse_coo: sparse_coo, sparse_csr: sparse_csc, sparse_csc: sparse_csr}


def _rows(indices: Tensor, axes: Sequence[int]) -> Tensor:
    return taken(indices, paddle.to_tensor(list(axes), "int64"))


def _with_row(indices: Tensor, axis: int, row: Tensor, replaces: bool) -> Tensor:
    rows = [indices[one] for one in range(indices.shape[0])]
    return paddle.stack([*rows[:axis], row, *rows[axis + replaces :]])


def _resized(shape: Sequence[int], axis: int, *sizes: int) -> list[int]:
    return [*shape[:axis], *sizes, *shape[axis + 1 :]]


@method
def permute(self: SparseTensor, *order: Any, dims: Any = None) -> SparseTensor:
    axes, rank = [axis_of(dim, self.ndim) for dim in sizes_of(order, dims)], self.sparse_dim()
    if sorted(axes[:rank]) + sorted(axes[rank:]) != list(range(self.ndim)):
        raise RuntimeError(f"{axes} is no permutation that keeps the {rank} sparse dimensions apart from dense ones")
    if axes == sorted(axes):
        return self
    values = self._numbers.transpose([0, *(axis - rank + 1 for axis in axes[rank:])])
    layout = self.layout if axes[0] == 0 else _TRANSPOSED[self.layout]
    return SparseTensor(_rows(self._places, axes[:rank]), values, [self.shape[axis] for axis in axes], layout=layout)


@method
def transpose(self: SparseTensor, dim0: int, dim1: int) -> SparseTensor:
    first, second = axis_of(dim0, self.ndim), axis_of(dim1, self.ndim)
    return permute(self, [{first: second, second: first}.get(axis, axis) for axis in range(self.ndim)])


@method
def t(self: SparseTensor) -> SparseTensor:
    if self.ndim > 2:
        raise RuntimeError(f"t() needs at most 2 dimensions, not {self.ndim}")
    return transpose(self, 0, -1)


SparseTensor.T = property(lambda self: permute(self, range(self.ndim)[::-1]))  # type: ignore[attr-defined]
SparseTensor.mT = property(lambda self: transpose(self, -2, -1))  # type: ignore[attr-defined]


@method
@with_numpy_names
def unsqueeze(self: SparseTensor, dim: int) -> SparseTensor:
    axis, rank = axis_of(dim, self.ndim + 1), self.sparse_dim()
    shape = [*self.shape[:axis], 1, *self.shape[axis:]]
    if axis > rank:
        return SparseTensor(self._places, self._numbers.unsqueeze(axis - rank + 1), shape)
    places = _with_row(self._places, axis, paddle.zeros([self._nnz()], "int64"), replaces=False)
    return SparseTensor(places, self._numbers, shape)


@method
@with_numpy_names
def index_select(self: SparseTensor, dim: int, index: Tensor) -> SparseTensor:
    axis, rank, index = axis_of(dim, self.ndim), self.sparse_dim(), index.astype("int64").reshape([-1])
    size, shape = self.shape[axis], _resized(self.shape, axis, len(index))
    if ((index < -size) | (index >= size)).any():
        raise IndexError(f"an index is out of range for a dimension of size {size}")
    index = paddle.where(index < 0, index + size, index)
    if axis >= rank:
        return SparseTensor(self._places, taken(self._numbers, index, axis - rank + 1), shape)
    positions, entries = matches(index, self._places[axis])
    places = _with_row(taken(self._places, entries, 1), axis, positions, replaces=True)
    return SparseTensor(places, taken(self._numbers, entries), shape)


@method
@with_numpy_names
def select(self: SparseTensor, dim: int, index: int) -> Any:
    axis, rank = axis_of(dim, self.ndim), self.sparse_dim()
    line, shape = index_select(self, axis, paddle.to_tensor([as_int(index)])), _resized(self.shape, axis)
    if axis >= rank:
        return SparseTensor(line._places, line._numbers.squeeze(axis - rank + 1), shape)
    rest = SparseTensor(_rows(line._places, [one for one in range(rank) if one != axis]), line._numbers, shape)
    return rest if rank > 1 else rest.to_dense()


@method
def __getitem__(self: SparseTensor, key: Any) -> Any:
    result, axis = self, 0
    for item in key if isinstance(key, tuple) else (key,):
        if item is None:
            result, axis = result.unsqueeze(axis), axis + 1
        elif isinstance(item, slice) and item == slice(None):
            axis += 1
        elif isinstance(item, slice | list) or item is ... or getattr(item, "ndim", 0) > 0:
            raise NotImplementedError("a sparse tensor takes only integers, None and `:` as subscripts")
        else:
            result = result.select(axis, item)
    return result


@with_numpy_names
def cat(tensors: Sequence[SparseTensor], dim: int = 0) -> SparseTensor:
    first = tensors[0]
    axis = axis_of(dim, first.ndim)
    forms = [is_sparse_stand_in(one) and (one.sparse_dim(), _resized(one.shape, axis)) for one in tensors]
    if any(form != forms[0] for form in forms):
        raise RuntimeError("tensors to be joined must all be sparse, and agree in their other dimensions")
    if axis >= first.sparse_dim():
        raise NotImplementedError("sparse tensors are joined only along a sparse dimension")
    places, offset = [], 0
    for one in tensors:
        places.append(_with_row(one._places, axis, one._places[axis] + offset, replaces=True))
        offset += one.shape[axis]
    values = paddle.concat(promoted(*(one._numbers for one in tensors)))
    return SparseTensor(paddle.concat(places, 1), values, _resized(first.shape, axis, offset))


@with_numpy_names
def stack(tensors: Sequence[SparseTensor], dim: int = 0) -> SparseTensor:
    return cat([tensor.unsqueeze(dim) for tensor in tensors], dim)
