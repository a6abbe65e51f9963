"""Sorting, searching, and distinct elements."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import choose, gathered, operands, operator, own, same, with_gradient_of
from .._core.dtypes import cast, category, widened
from .._core.host_arrays import elements_of, host_tensor
from .._core.ordinary import is_ordinary, is_unwatched
from .._core.tensors import axis_of, is_tracked
from .extremes import ValuesAndIndices, picked

__all__ = ["argsort", "bucketize", "msort", "searchsorted", "sort", "topk", "unique", "unique_consecutive"]


@operator
def argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool | None = False) -> Tensor:
    """Always stable, which is one of the orders that `stable=False` allows."""
    axis = axis_of(dim, input.ndim)
    if input.ndim == 0 or 0 in input.shape:
        return paddle.zeros(input.shape, paddle.int64)
    return own.argsort(widened(input.detach()), axis, bool(descending), True)


@operator
def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False) -> ValuesAndIndices:
    if is_ordinary(input) and input.shape and not is_tracked(input):
        axis = axis_of(dim, input.ndim)
        return ValuesAndIndices(*private.eager_kernels.argsort(private.detached(input), axis, bool(descending), True))
    return picked(input, argsort(input, dim, descending), axis_of(dim, input.ndim))


@operator
def msort(input: Tensor) -> Tensor:
    return sort(input, 0).values


@operator
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> ValuesAndIndices:
    axis, k = axis_of(dim, input.ndim), int(k)
    size = input.shape[axis] if input.ndim else 1
    if k < 0 or 0 <= size < k:
        raise RuntimeError(f"topk() cannot select {k} of {size} elements")
    if input.ndim == 0 or k == 0 or 0 in input.shape:
        shape = [k if other == axis else length for other, length in enumerate(input.shape)]
        return picked(input, paddle.zeros(shape, paddle.int64), axis)
    values, indices = private.kernels.topk(widened(input), k, axis, bool(largest), bool(sorted))
    return ValuesAndIndices(cast(values, input.dtype), indices if indices.stop_gradient else indices.detach())


@operator
def searchsorted(
    sorted_sequence: Tensor,
    input: Any = None,
    *,
    self: Any = None,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """torch calls a value that is a number `self`."""
    if side not in (None, "left", "right") or (side == "left" and right):
        raise RuntimeError(f"searchsorted() cannot take side={side!r} with right={right}")
    _, (sequence, values) = operands(sorted_sequence, input if self is None else self)
    sequence, values, dtype = sequence.detach(), values.detach(), paddle.int32 if out_int32 else paddle.int64
    if 0 in sequence.shape or 0 in values.shape:
        return paddle.zeros(values.shape, dtype)
    sequence = sequence if sorter is None else gathered(sequence, sorter, -1)
    places = own.searchsorted(
        sequence, values.reshape([-1]) if values.ndim == 0 else values, False, right or side == "right"
    )
    if category(values.dtype) > 1:
        places = _placing_infinities(places, sequence, values, right or side == "right")
    return cast(places.reshape([]) if values.ndim == 0 else places, dtype)


def _placing_infinities(places: Tensor, sequence: Tensor, values: Tensor, right: bool) -> Tensor:
    """Paddle puts both infinities at the end."""
    for infinity in (-math.inf, math.inf):
        before = own.sum(sequence <= infinity if right else sequence < infinity, -1, keepdim=sequence.ndim > 1)
        places = choose(values == infinity, before, places)
    return places


@operator
def bucketize(
    input: Any = None, boundaries: Any = None, *, self: Any = None, out_int32: bool = False, right: bool = False
) -> Tensor:
    if boundaries.ndim != 1:
        raise RuntimeError("bucketize() needs boundaries with one dimension")
    return searchsorted(boundaries, input, self=self, out_int32=out_int32, right=right)


def _distinct(input: Tensor, dim: int | None, is_sorted: bool, return_inverse: bool, return_counts: bool) -> Any:
    """Runs of equal slices, after sorting them if asked to."""
    axis = 0 if dim is None else axis_of(dim, input.ndim)
    x = widened(input.detach())
    x = x.reshape([-1]) if dim is None or x.ndim == 0 else x
    if 0 in x.shape:
        values, inverse, counts = x, paddle.zeros([0], paddle.int64), paddle.zeros([0], paddle.int64)
    else:
        rows = own.moveaxis(x, axis, 0).reshape([x.shape[axis], -1])
        order = _row_order(rows) if is_sorted else paddle.arange(rows.shape[0])
        rows = own.index_select(rows, order, 0)
        is_first = own.concat([paddle.ones([1], paddle.bool), own.any(~same(rows[1:], rows[:-1]), 1)])
        values = own.index_select(x, own.masked_select(order, is_first), axis)
        groups = own.cumsum(cast(is_first, paddle.int64), 0) - 1
        inverse = own.scatter(groups, order, groups) if return_inverse else groups
        counts = own.bincount(groups) if return_counts else groups
    values = with_gradient_of(own.sum(widened(input)) * 0, values) if category(x.dtype) > 1 else values
    results = [cast(values, input.dtype)]
    results += [inverse.reshape(input.shape) if dim is None else inverse] if return_inverse else []
    results += [counts] if return_counts else []
    return tuple(results) if len(results) > 1 else results[0]


def _row_order(rows: Tensor) -> Tensor:
    """The lexicographic order: stable sorts, from the last column to the first."""
    order = argsort(rows[:, -1])
    for column in reversed(range(rows.shape[1] - 1)):
        order = own.gather(order, argsort(own.gather(rows[:, column], order)))
    return order


@operator
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """torch sorts whatever `sorted` says."""
    array = elements_of(input) if dim is None and is_unwatched() else None
    if array is not None and array.dtype.kind == "i" and array.size:
        found = np.unique(array.ravel(), return_inverse=bool(return_inverse), return_counts=bool(return_counts))  # type: ignore[call-overload]
        if not isinstance(found, tuple):
            return host_tensor(found)
        values, *others = found
        others = [others[0].reshape(array.shape), *others[1:]] if return_inverse else others
        return host_tensor(values), *(host_tensor(other.astype(np.int64)) for other in others)
    return _distinct(input, dim, True, return_inverse, return_counts)


@operator
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    return _distinct(input, dim, False, return_inverse, return_counts)
