"""Picking elements by index or by mask."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_numpy_names, with_out
from .._core.dtypes import cast, category, is_narrow, widened
from .._core.factories import as_int, as_ints
from .._core.patching import original
from .._core.tensors import axis_of
from .indexed_parts import picked_elements, picked_slices
from .joining import atleast_1d, broadcast_tensors, expanded
from .shapes import moving, reshape

__all__ = ["nonzero_static", "unravel_index"]


def as_index(index: Tensor) -> Tensor:
    if 0 not in index.shape and category(index.dtype) != 1:
        raise RuntimeError(f"an index must hold integers, not {index.dtype}")
    return cast(index, paddle.int64)


@with_numpy_names
def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False) -> Tensor:
    """A dense gradient holds the same values as the sparse one that `sparse_grad` asks for."""
    axis = axis_of(as_int(dim), input.ndim)
    if 0 in index.shape:
        return reshape(input.flatten()[:0], index.shape)
    if is_narrow(input) and (found := picked_elements(input, axis, index)) is not None:
        return found
    picked = paddle.take_along_axis(atleast_1d(widened(input)), atleast_1d(as_index(index)), axis, broadcast=False)
    return cast(picked if index.ndim else picked.reshape([]), input.dtype)


@with_numpy_names
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    axis = axis_of(as_int(dim), input.ndim)
    if is_narrow(input) and (found := picked_slices(input, axis, index)) is not None:
        return found
    picked = moving(paddle.index_select, atleast_1d(input), atleast_1d(as_index(index)), axis)
    return picked if input.ndim else picked.reshape([])


def take(input: Tensor, index: Tensor) -> Tensor:
    return reshape(input.flatten()[as_index(index).flatten()], index.shape)


@with_numpy_names
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        return take(input, indices.flatten())
    axis = axis_of(as_int(dim), input.ndim)
    shape = [own if other == 1 else other for own, other in zip(input.shape, indices.shape, strict=True)]
    input, indices = (
        expanded(part, [*shape[:axis], part.shape[axis], *shape[axis + 1 :]]) for part in (input, indices)
    )
    return gather(input, axis, indices)


def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    if mask.dtype not in (paddle.bool, paddle.uint8):
        raise RuntimeError(f"a mask must hold bools, not {mask.dtype}")
    input, mask = broadcast_tensors(input, cast(mask, paddle.bool))
    return input.flatten()[mask.flatten()]


def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    positions = original(paddle.nonzero)(atleast_1d(cast(input, paddle.bool)))
    if as_tuple:
        return tuple(positions[:, axis] for axis in range(positions.shape[1]))
    return positions if input.ndim else paddle.zeros([len(positions), 0], "int64")


@with_out
def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    if size < 0:
        raise RuntimeError(f"the size cannot be negative, but is {size}")
    found = nonzero(input)[:size]
    return paddle.concat([found, paddle.full([size - len(found), input.ndim], fill_value, "int64")])


def unravel_index(indices: Tensor, shape: Any) -> tuple[Tensor, ...]:
    shape, indices = as_ints(shape), as_index(indices)
    places = (indices // math.prod(shape[axis + 1 :]) % length for axis, length in enumerate(shape))
    return tuple(place.reshape(indices.shape) for place in places)
