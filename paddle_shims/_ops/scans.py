"""Running sums and products, differences, and integrals along a dimension."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose, operands, operator, own
from .._core.dtypes import DType, cast, widened
from .._core.tensors import axis_of
from .binary import logaddexp
from .reductions import accumulating

__all__ = ["cumprod", "cumsum", "cumulative_trapezoid", "diff", "gradient", "logcumsumexp", "trapezoid"]


def _scan(name: str, input: Tensor, dim: int, dtype: DType) -> Tensor:
    dtype, x = accumulating(input, dtype)
    axis = axis_of(dim, x.ndim)
    return cast(getattr(own, name)(x, axis) if x.ndim and 0 not in x.shape else x.clone(), dtype)


@operator
def cumsum(input: Tensor, dim: int, *, dtype: DType = None) -> Tensor:
    return _scan("cumsum", input, dim, dtype)


@operator
def cumprod(input: Tensor, dim: int, *, dtype: DType = None) -> Tensor:
    return _scan("cumprod", input, dim, dtype)


@operator
def logcumsumexp(input: Tensor, dim: int) -> Tensor:
    x, axis = widened(input), axis_of(dim, input.ndim)
    if x.ndim == 0 or 0 in x.shape:
        return input.clone()
    if x.is_complex():  # in order, which decides the branch of each logarithm
        return own.stack(list(itertools.accumulate(own.unbind(x, axis), logaddexp)), axis)
    # Paddle's scan starts from the lowest finite number, and forgets NaN and infinity.
    peak = own.cummax(x.detach(), axis)[0]
    finite = choose(own.isfinite(x), x, paddle.finfo(x.dtype).min)
    return cast(own.where(own.isfinite(peak), own.logcumsumexp(finite, axis), peak), input.dtype)


def _part(x: Tensor, axis: int, start: int | None, stop: int | None) -> Tensor:
    return x[(*[slice(None)] * axis, slice(start, stop))]


@operator
def diff(
    input: Tensor, n: int = 1, dim: int = -1, prepend: Tensor | None = None, append: Tensor | None = None
) -> Tensor:
    if input.ndim == 0 or n < 0:
        raise RuntimeError("diff() needs a tensor with dimensions, and n >= 0")
    if n == 0:
        return input.clone()
    axis = axis_of(dim, input.ndim)
    dtype, parts = operands(*(part for part in (prepend, input, append) if part is not None))
    x = own.concat(parts, axis) if len(parts) > 1 else parts[0]
    for _ in range(n):
        x = _part(x, axis, 1, None) - _part(x, axis, None, -1)
        x = own.abs(x) if dtype == paddle.bool else x
    return cast(x, dtype)


def _areas(y: Tensor, x: Tensor | None, dx: Any, dim: int) -> tuple[DType, Tensor, int]:
    """The trapezoids, and the axis along which they lie."""
    axis = axis_of(dim, y.ndim)
    if x is None:
        dtype, (y, widths) = operands(y, 1 if dx is None else dx, floats=True)
    else:
        dtype, (y, x) = operands(y, x, floats=True)
        shape = [-1 if other == axis else 1 for other in range(y.ndim)]
        x = x.reshape(shape) if x.ndim == 1 and 0 not in x.shape else x.reshape([*[1] * (y.ndim - x.ndim), *x.shape])
        widths = diff(x, 1, axis) if 0 not in y.shape else cast(1, y.dtype)
    return dtype, (_part(y, axis, 1, None) + _part(y, axis, None, -1)) * widths / 2, axis


@operator
def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Any = None, dim: int = -1) -> Tensor:
    dtype, areas, axis = _areas(y, x, dx, dim)
    return cast(own.sum(areas, axis), dtype)


@operator
def cumulative_trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Any = None, dim: int = -1) -> Tensor:
    dtype, areas, axis = _areas(y, x, dx, dim)
    return cast(cumsum(areas, axis), dtype)


@operator
def gradient(input: Tensor, *, spacing: Any = None, dim: Any = None, edge_order: int = 1) -> tuple[Tensor, ...]:
    if edge_order not in (1, 2):
        raise RuntimeError(f"gradient() takes an edge_order of 1 or 2, not {edge_order}")
    dims = range(input.ndim) if dim is None else dim if isinstance(dim, Sequence) else [dim]
    spacings = spacing if isinstance(spacing, Sequence) else [1 if spacing is None else spacing] * len(dims)
    axes = [axis_of(one, input.ndim) for one in dims]
    return tuple(_slope(input, step, axis, edge_order) for axis, step in zip(axes, spacings, strict=True))


def _slope(input: Tensor, spacing: Any, axis: int, edge_order: int) -> Tensor:
    """The derivative of the parabola through each point and its neighbours."""
    size = input.shape[axis]
    if size <= edge_order:
        raise RuntimeError(f"gradient() needs more than {edge_order} elements along dimension {axis}")
    dtype, (y, spacing) = operands(input, spacing, floats=True)
    steps = diff(spacing) if spacing.ndim else spacing.expand([size - 1])
    steps = steps.reshape([-1 if other == axis else 1 for other in range(y.ndim)])
    slopes = diff(y, 1, axis) / steps
    before, after = _part(steps, axis, None, -1), _part(steps, axis, 1, None)
    bends = diff(slopes, 1, axis) / (before + after)
    first, last = _part(slopes, axis, None, 1), _part(slopes, axis, -1, None)
    if edge_order == 2:
        first = first - _part(bends * before, axis, None, 1)
        last = last + _part(bends * after, axis, -1, None)
    inner = [_part(slopes, axis, None, -1) + bends * before] if size > 2 else []
    return cast(own.concat([first, *inner, last], axis), dtype)
