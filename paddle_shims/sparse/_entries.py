"""Arithmetic on lists of entries. Indices have a row for each sparse dimension and a column for each entry."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
from paddle import Tensor

from .._core.dtypes import cast, widened


def keys_of(indices: Tensor, sizes: Sequence[int]) -> Tensor:
    """The place of each entry in row-major order."""
    keys = paddle.zeros(indices.shape[1:], "int64")
    for axis, size in enumerate(sizes if indices.shape[1] else ()):
        keys = keys * size + indices[axis] if size < 2**24 else keys * cast(size, paddle.int64) + indices[axis]
    return keys


def indices_of(keys: Tensor, sizes: Sequence[int]) -> Tensor:
    if not sizes or not keys.shape[0]:
        return paddle.zeros([len(sizes), keys.shape[0]], "int64")
    steps = paddle.to_tensor([[math.prod(sizes[axis + 1 :])] for axis in range(len(sizes))], "int64")
    return keys // steps % paddle.to_tensor([[size] for size in sizes], "int64")


def taken(values: Tensor, places: Tensor, axis: int = 0) -> Tensor:
    if not places.shape[0] or 0 in values.shape:
        shape = [places.shape[0] if dim == axis else size for dim, size in enumerate(values.shape)]
        return _nothing(values, shape)
    return cast(paddle.gather(widened(values), places, axis), values.dtype)


def summed(values: Tensor, places: Tensor, count: int) -> Tensor:
    """`count` rows, each the sum of the values that go there."""
    shape, wide = [count, *values.shape[1:]], widened(values)
    if 0 in values.shape:
        return _nothing(values, shape)
    if wide.is_complex():
        return paddle.as_complex(summed(paddle.as_real(wide), places, count))
    return cast(paddle.scatter_nd_add(paddle.zeros(shape, wide.dtype), places.unsqueeze(1), wide), values.dtype)


def _nothing(values: Tensor, shape: list[int]) -> Tensor:
    """Zeros that stay in the graph of `values`."""
    zeros = paddle.zeros(shape, values.dtype)
    return zeros if values.stop_gradient else zeros + values.reshape([-1])[:0].sum()


def grouped(keys: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct keys in order, and the place of each key among them."""
    return tuple(paddle.unique(keys, return_inverse=True)) if keys.shape[0] else (keys, keys)


def starts_of(rows: Tensor, count: int) -> Tensor:
    """Where each of `count` rows starts among entries sorted by row, and where the last ends."""
    return summed(paddle.ones_like(rows), rows + 1, count + 1).cumsum(0)


def repeated(counts: Tensor) -> Tensor:
    """Each position, as often as its count says."""
    total = int(counts.sum())
    if not total:
        return paddle.zeros([0], "int64")
    return paddle.searchsorted(counts.cumsum(0), paddle.arange(total), right=True)


def matches(wanted: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """The positions in both of every pair of equal keys."""
    if not wanted.shape[0] or not keys.shape[0]:
        return wanted[:0], keys[:0]
    order = paddle.argsort(keys, stable=True)
    first, last = (paddle.searchsorted(taken(keys, order), wanted, right=right) for right in (False, True))
    owners = repeated(last - first)
    return owners, taken(order, paddle.arange(owners.shape[0]) + taken(last - (last - first).cumsum(0), owners))
