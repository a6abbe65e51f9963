"""Pointwise operators of sparse tensors, and sums and softmaxes over their entries."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_numpy_names
from .._core.computing import is_number, reduced_axes
from .._core.dtypes import cast, promoted
from .._core.tensors import axis_of, is_sparse_stand_in, is_tensor
from .._ops import probabilities
from .._ops.variants import OPERATORS
from ._entries import grouped, indices_of, keys_of, matches, summed, taken
from ._tensor import SparseTensor, method

__all__ = ["log_softmax", "softmax", "sum"]

# The functions that take 0 to 0.
ZERO_KEEPING = (
    *("abs", "asin", "asinh", "atan", "atanh", "ceil", "deg2rad", "erf", "erfinv", "expm1", "floor", "frac", "isinf"),
    *("isnan", "log1p", "nan_to_num", "neg", "negative", "rad2deg", "round", "sgn", "sign", "sin", "sinh", "sqrt"),
    *("square", "tan", "tanh", "trunc"),
)
Function = Callable[..., Any]


def _merged(tensor: SparseTensor) -> SparseTensor:
    """With one entry for each place, in its own layout."""
    return tensor.coalesce() if tensor.is_sparse else tensor


def _pointwise(function: Function) -> Function:
    def apply(self: SparseTensor, *args: Any, **kwargs: Any) -> SparseTensor:
        merged = _merged(self)
        return merged._with(function(merged._numbers, *args, **kwargs))

    return apply


def _is_scalar(value: Any) -> bool:
    return is_number(value) or (is_tensor(value) and not is_sparse_stand_in(value) and value.ndim == 0)


def _require_same_form(first: SparseTensor, second: SparseTensor) -> None:
    if first.shape != second.shape or first.sparse_dim() != second.sparse_dim():
        raise RuntimeError(f"sparse tensors of the shapes {list(first.shape)} and {list(second.shape)} do not match")


def _at_entries(dense: Tensor, sparse: SparseTensor) -> Tensor:
    """The elements of a tensor that broadcasts to the sparse one, at its entries."""
    if list(paddle.broadcast_shape(dense.shape, sparse.shape)) != list(sparse.shape):
        raise NotImplementedError(f"a sparse tensor of {list(sparse.shape)} is not broadcast to {list(dense.shape)}")
    shape, rank = [1] * (sparse.ndim - dense.ndim) + list(dense.shape), sparse.sparse_dim()
    places = sparse._places * paddle.to_tensor([[int(size > 1)] for size in shape[:rank]], "int64")
    return taken(dense.reshape([math.prod(shape[:rank]), *shape[rank:]]), keys_of(places, shape[:rank]))


def masked(dense: Any, mask: SparseTensor) -> SparseTensor:
    if list(dense.shape) != list(mask.shape):
        raise RuntimeError(f"a mask of shape {list(mask.shape)} does not fit a tensor of {list(dense.shape)}")
    if is_sparse_stand_in(dense):
        found, source = matches(mask._keys(), dense._keys())
        return mask._with(summed(taken(dense._numbers, source), found, mask._nnz()))
    return mask._with(_at_entries(dense, mask))


def add(self: SparseTensor, other: Any, *, alpha: Any = 1) -> Any:
    if not is_tensor(other):
        raise RuntimeError("a number cannot be added to a sparse tensor")
    other = other if alpha == 1 else other * alpha
    if not is_sparse_stand_in(other):
        return self.to_dense() + other
    _require_same_form(self, other)
    places = paddle.concat([self._places, other._places], 1)
    total = SparseTensor(places, paddle.concat(promoted(self._numbers, other._numbers)), self.shape)
    return (total.coalesce() if self._is_coalesced and other._is_coalesced else total).to_sparse(layout=self.layout)


def sub(self: SparseTensor, other: Any, *, alpha: Any = 1) -> Any:
    return add(self, other, alpha=-alpha)


def mul(self: SparseTensor, other: Any) -> SparseTensor:
    if _is_scalar(other):
        return self._with(OPERATORS["mul"](self._numbers, other))
    if not is_sparse_stand_in(other):
        return self._with(OPERATORS["mul"](self._numbers, _at_entries(other, self)))
    _require_same_form(self, other)
    left, right = self.coalesce(), other.coalesce()
    first, second = matches(left._keys(), right._keys())
    values = OPERATORS["mul"](taken(left._numbers, first), taken(right._numbers, second))
    return SparseTensor(taken(left._places, first, 1), values, self.shape, True).to_sparse(layout=self.layout)


def div(self: SparseTensor, other: Any, *, rounding_mode: str | None = None) -> SparseTensor:
    if not _is_scalar(other):
        raise RuntimeError("a sparse tensor can be divided only by a number")
    source = self if rounding_mode is None else _merged(self)
    return source._with(OPERATORS["div"](source._numbers, other, rounding_mode=rounding_mode))


def pow(self: SparseTensor, exponent: Any) -> SparseTensor:
    if not is_number(exponent) or exponent == 0:
        raise RuntimeError("the exponent of a sparse tensor must be a number other than 0")
    return _pointwise(OPERATORS["pow"])(self, exponent)


@with_numpy_names
def sum(input: SparseTensor, dim: Any = None, dtype: Any = None) -> Any:
    """Dense once no sparse dimension is left."""
    total = _total(input, dim, dtype)
    return total if total.sparse_dim() else total.to_dense()


def _total(input: SparseTensor, dim: Any, dtype: Any) -> SparseTensor:
    axes, rank = reduced_axes(dim, input.ndim), input.sparse_dim()
    inner = [axis - rank + 1 for axis in axes if axis >= rank]
    values = OPERATORS["sum"](input._numbers.unsqueeze(-1), [*inner, -1], dtype=dtype)
    kept = paddle.to_tensor([axis for axis in range(rank) if axis not in axes], "int64")
    shape = [size for axis, size in enumerate(input.shape) if axis not in axes]
    return SparseTensor(taken(input._places, kept), values, shape).coalesce()


@with_numpy_names
def _sum_method(self: SparseTensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Any:
    if dim is None:
        return OPERATORS["sum"](self._numbers, dtype=dtype)
    total = _total(self, dim, dtype)
    for axis in reduced_axes(dim, self.ndim) if keepdim else ():
        total = total.unsqueeze(axis)
    return total.coalesce().to_sparse(layout=self.layout) if keepdim else total


def _normalised(input: SparseTensor, dim: int, dtype: Any, as_logs: bool) -> SparseTensor:
    """Places without an entry count as minus infinity."""
    merged, axis, rank = input.coalesce(), axis_of(dim, input.ndim), input.sparse_dim()
    values = merged._numbers if dtype is None else cast(merged._numbers, dtype)
    if axis >= rank:
        return merged._with((probabilities.log_softmax if as_logs else probabilities.softmax)(values, axis - rank + 1))
    if not merged._nnz():
        return merged._with(values.clone())
    others = merged._places * paddle.to_tensor([[int(one != axis)] for one in range(rank)], "int64")
    lines, line = grouped(keys_of(others, merged._sparse_sizes))
    peaks = paddle.geometric.send_u_recv(values.detach(), paddle.arange(len(values)), line, "max", len(lines))
    shifted = values - taken(peaks, line)
    totals = taken(summed(shifted.exp(), line, len(lines)), line)
    return merged._with(shifted - totals.log() if as_logs else shifted.exp() / totals)


def softmax(input: SparseTensor, dim: int, *, dtype: Any = None) -> SparseTensor:
    return _normalised(input, dim, dtype, as_logs=False)


def log_softmax(input: SparseTensor, dim: int, *, dtype: Any = None) -> SparseTensor:
    return _normalised(input, dim, dtype, as_logs=True)


def zero_(self: SparseTensor) -> SparseTensor:
    return self.copy_(SparseTensor(indices_of(self._keys()[:0], self._sparse_sizes), self._numbers[:0], self.shape))


def _define(name: str, function: Function) -> None:
    setattr(SparseTensor, name, function)
    setattr(SparseTensor, f"{name}_", lambda self, *args, **kwargs: self.copy_(function(self, *args, **kwargs)))


for _name in ZERO_KEEPING:
    _define(_name, _pointwise(OPERATORS[_name]))
_define("relu", _pointwise(paddle.nn.functional.relu))
for _function, _names in {
    add: "add",
    sub: "sub subtract",
    mul: "mul multiply",
    div: "div divide true_divide",
    pow: "pow",
}.items():
    for _name in _names.split():
        _define(_name, _function)
method(add, "__add__", "__radd__")
method(sub, "__sub__")
method(mul, "__mul__", "__rmul__")
method(div, "__truediv__")
method(pow, "__pow__")
method(lambda self, other: add(mul(self, -1), other), "__rsub__")
method(lambda self: mul(self, -1), "__neg__")
method(_sum_method, "sum")
method(masked, "sparse_mask")
method(zero_)
