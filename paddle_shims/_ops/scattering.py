"""A tensor with some of its elements replaced or added to, by index or by mask."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core import indexing
from .._core.adapting import or_own_method, with_numpy_names, with_out
from .._core.dtypes import cast, category, widened
from .._core.factories import as_int
from .._core.tensors import axis_of, is_eager, is_tensor, is_tracked
from .._core.writing import in_place_variant
from .gathering import as_index, gather
from .indexed_parts import in_proportion
from .joining import atleast_1d, broadcast_tensors, expanded
from .shapes import as_strided, reshape, select

__all__ = [
    "as_strided_scatter",
    "diagonal_scatter",
    "index_copy",
    "index_fill",
    "index_put",
    "index_put_",
    "index_reduce",
    "masked_fill",
    "masked_fill_",
    "masked_scatter",
    "masked_scatter_",
    "put",
    "scatter_reduce",
    "select_scatter",
    "slice_scatter",
]


def _put(base: Tensor, axis: int, index: Tensor, values: Tensor, how: str) -> Tensor:
    return paddle.put_along_axis(base, index, values, axis, how, broadcast=False)


def _where(condition: Tensor, chosen: Any, other: Any, like: Tensor) -> Tensor:
    return paddle.where(condition, cast(chosen, like.dtype), cast(other, like.dtype))


def _product(base: Tensor, axis: int, index: Tensor, values: Tensor) -> Tensor:
    if not is_tracked(base, values):
        return _put(base, axis, index, values, "multiply")
    # Paddle's gradient divides by each factor, so zeros are kept apart.
    own, incoming = base == 0, values == 0
    others = _put(_where(own, 1, base, base), axis, index, _where(incoming, 1, values, base), "multiply")
    zeros = _put(cast(own, base.dtype), axis, index, cast(incoming, base.dtype), "add")
    only_zero = _put(_where(own, base, 0, base), axis, index, _where(incoming, values, 0, base), "add")
    pair = _where(own, base, 0, base) * (only_zero - _where(own, base, 0, base))  # for the second derivative
    return others * _where(zeros == 0, 1, _where(zeros == 1, only_zero, _where(zeros == 2, pair, 0, base), base), base)


def _slope(values: Tensor, where: Tensor) -> Tensor:
    """Zeros, with a gradient of 1 to the chosen values."""
    chosen = _where(where & paddle.isfinite(values), values, 0, values)
    return chosen - chosen.detach()


def _extreme(input: Tensor, axis: int, index: Tensor, values: Tensor, how: str, counted: Tensor) -> Tensor:
    """As in torch, the values that tie for the result share its gradient."""
    start = paddle.where(counted, input.detach(), _put(input.detach(), axis, index, values.detach(), "assign"))
    result = _put(start, axis, index, values.detach(), how)
    if not is_tracked(input, values):
        return result
    own, incoming = input == result, values == gather(result, axis, index)
    ties = _put(cast(own, input.dtype), axis, index, cast(incoming, input.dtype), "add")
    return result + _put(_slope(input, own & counted), axis, index, _slope(values, incoming), "add") / ties.clip(min=1)


def _reduced(input: Tensor, axis: int, index: Tensor, values: Tensor, reduce: str, include_self: bool) -> Tensor:
    if reduce == "assign" and is_tracked(values) and category(values.dtype) == 2:
        # As in torch, a value that is overwritten by a later one gets the gradient too.
        slopes = _put(paddle.zeros_like(input), axis, index, _slope(values, paddle.isfinite(values)), "add")
        return _put(input, axis, index, values.detach(), "assign") + slopes
    if reduce in ("assign", "add"):
        return _put(input, axis, index, values, reduce)
    hits = _put(paddle.zeros_like(input, "int64"), axis, index, paddle.ones_like(index), "add")
    counted = hits >= 0 if include_self else hits == 0
    if reduce in ("amax", "amin"):
        return _extreme(input, axis, index, values, reduce, counted)
    if reduce == "prod":
        return _product(_where(counted, input, 1, input), axis, index, values)
    total = _put(_where(counted, input, 0, input), axis, index, values, "add")
    count = cast(hits + cast(counted, paddle.int64), input.dtype)
    return total if reduce == "sum" else total / count if category(input.dtype) > 1 else total // count


def _scattered(input: Tensor, dim: Any, index: Tensor, src: Any, reduce: str, include_self: bool = True) -> Tensor:
    axis = axis_of(as_int(dim), input.ndim)
    if is_tensor(src) and src.dtype != input.dtype:
        raise RuntimeError(f"values of type {src.dtype} cannot be scattered into a tensor of type {input.dtype}")
    if 0 in index.shape:
        return input + cast(src.flatten()[:0].sum(), input.dtype) if is_tracked(src) else input.clone()
    index = atleast_1d(as_index(index))
    values = atleast_1d(src) if is_tensor(src) else expanded(cast(src, input.dtype), index.shape)
    if list(values.shape) != list(index.shape):
        values = values[tuple(slice(length) for length in index.shape)]
    result = _reduced(atleast_1d(widened(input)), axis, index, widened(values), reduce, include_self)
    return cast(result if input.ndim else result.reshape([]), input.dtype)


def _one_of(reduce: Any, names: dict[Any, str]) -> str:
    if reduce not in names:
        raise RuntimeError(f"`reduce` must be one of {[name for name in names if name]}, not {reduce!r}")
    return names[reduce]


_REDUCTIONS = {name: name for name in ("sum", "prod", "mean", "amax", "amin")}


@with_numpy_names
def scatter(
    input: Tensor, dim: int, index: Tensor, src: Any = None, *, value: Any = None, reduce: Any = None
) -> Tensor:
    how = _one_of(reduce, {None: "assign", "add": "add", "multiply": "prod"})
    return _scattered(input, dim, index, value if src is None else src, how)


@with_numpy_names
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return _scattered(input, dim, index, src, "add")


@or_own_method
@with_out
@with_numpy_names
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    return _scattered(input, dim, index, src, _one_of(reduce, _REDUCTIONS), include_self)


def _spread(input: Tensor, dim: Any, index: Tensor, source: Tensor) -> Tensor:
    """The index of whole slices, as one for each element of `source`."""
    axis, shape = axis_of(as_int(dim), input.ndim), list(atleast_1d(source).shape)
    wanted = [index.flatten().shape[0] if place == axis else n for place, n in enumerate(atleast_1d(input).shape)]
    if index.ndim > 1 or shape != wanted:
        raise RuntimeError(f"the source must have the shape {wanted}, not {shape}, and the index one dimension")
    line = reshape(index, [length if place == axis else 1 for place, length in enumerate(shape)])
    return expanded(line, shape)


@with_numpy_names
def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1) -> Tensor:
    scaled = source if alpha == 1 else cast(widened(source) * cast(alpha, widened(source).dtype), source.dtype)
    return _scattered(input, dim, _spread(input, dim, index, source), scaled, "add")


@with_out
@with_numpy_names
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    return _scattered(input, dim, _spread(input, dim, index, source), source, "assign")


@with_out
@with_numpy_names
def index_reduce(
    input: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    return _scattered(
        input, dim, _spread(input, dim, index, source), source, _one_of(reduce, _REDUCTIONS), include_self
    )


@with_numpy_names
def index_fill(input: Tensor, dim: int, index: Tensor, value: Any) -> Tensor:
    axis = axis_of(as_int(dim), input.ndim)
    chosen = paddle.zeros([input.shape[axis] if input.ndim else 1], "bool")
    chosen[as_index(index).flatten()] = True
    return masked_fill(input, chosen.reshape([-1 if place == axis else 1 for place in range(input.ndim)]), value)


def _as_mask(mask: Tensor) -> Tensor:
    if mask.dtype not in (paddle.bool, paddle.uint8):
        raise RuntimeError(f"a mask must hold bools, not {mask.dtype}")
    return cast(mask, paddle.bool)


@or_own_method
def masked_fill(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    if is_tensor(value) and value.ndim:
        raise RuntimeError(f"the value must be a number or a 0-d tensor, not one of shape {list(value.shape)}")
    wide = widened(input)
    return cast(_where(_as_mask(mask), cast(value, input.dtype), wide, wide), input.dtype)


def _put_flat(input: Tensor, positions: Tensor, values: Tensor, accumulate: bool = False) -> Tensor:
    """`positions` count the elements of `input` in order."""
    flat = _scattered(input.flatten(), 0, positions.flatten(), values.flatten(), "add" if accumulate else "assign")
    return reshape(flat, input.shape)


@or_own_method
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    input, mask = broadcast_tensors(input, _as_mask(mask))
    positions = paddle.nonzero(mask.flatten()).flatten()
    if is_eager(source) and source.shape.numel() < len(positions):
        raise RuntimeError(f"the mask selects {len(positions)} elements, but the source has fewer")
    return _put_flat(input, positions, source.flatten()[: positions.shape[0]])


def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    if index.shape.numel() != source.shape.numel():
        raise IndexError("put needs as many values as indices")
    positions = indexing.positions_of(input).flatten()[index.flatten()]  # checked, and counted from the front
    return _put_flat(input, positions, source, accumulate)


@or_own_method
def index_put(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False) -> Tensor:
    positions = indexing.positions_of(input)[tuple(indices)]
    return _put_flat(input, positions, indexing.fitted(values, positions.shape), accumulate)


def _with_view(input: Tensor, src: Tensor, view_of: Callable[[Tensor], Tensor]) -> Tensor:
    positions = view_of(indexing.positions_of(input))
    if list(positions.shape) != list(src.shape):
        raise RuntimeError(f"the source must have the shape {list(positions.shape)}, not {list(src.shape)}")
    return _put_flat(input, positions, cast(src, input.dtype))


@or_own_method
@with_numpy_names
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    return _with_view(input, src, lambda whole: select(whole, dim, index))


@or_own_method
@with_out
@with_numpy_names
def slice_scatter(
    input: Tensor, src: Tensor, dim: int = 0, start: Any = None, end: Any = None, step: int = 1
) -> Tensor:
    key = (*[slice(None)] * axis_of(dim, input.ndim), slice(start, end, step))
    return _with_view(input, src, lambda whole: whole[key])


@or_own_method
def diagonal_scatter(input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    return _with_view(input, src, lambda whole: paddle.diagonal(whole, offset, dim1, dim2))


def as_strided_scatter(input: Tensor, src: Tensor, size: Any, stride: Any, storage_offset: int | None = None) -> Tensor:
    if is_tracked(input):
        raise NotImplementedError("torch's gradient for the input of as_strided_scatter is wrong; detach the input")
    return _with_view(input, src, lambda whole: as_strided(whole, size, stride, storage_offset))


def _in_place(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return or_own_method(in_place_variant(function))


masked_fill_, masked_scatter_ = map(_in_place, (masked_fill, masked_scatter))
index_put_ = in_proportion("index_put_", _in_place(index_put))
