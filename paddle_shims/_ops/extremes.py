"""The largest and smallest elements."""

from __future__ import annotations

import math
from collections import namedtuple
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import elementwise, gathered, operator, own, reduced_axes, require_elements
from .._core.dtypes import cast, category, widened
from .._core.ordinary import is_ordinary, kernels
from .._core.tensors import axis_of, is_eager, is_tensor, is_tracked

__all__ = ["amax", "amin", "aminmax", "argmax", "argmin", "cummax", "cummin", "max", "min"]

ValuesAndIndices = namedtuple("ValuesAndIndices", ["values", "indices"])
MinAndMax = namedtuple("MinAndMax", ["min", "max"])


def picked(input: Tensor, indices: Tensor, axis: int, keepdim: bool = True) -> ValuesAndIndices:
    """The elements at `indices`, with those indices."""
    if input.ndim == 0:
        return ValuesAndIndices(input.clone(), paddle.zeros([], paddle.int64))
    values, indices = gathered(input, indices, axis), indices.detach()
    if keepdim:
        return ValuesAndIndices(values, indices)
    return ValuesAndIndices(values.squeeze(axis), indices.squeeze(axis))


def _value(name: str, input: Tensor, dim: Any, keepdim: bool) -> Tensor:
    axes = reduced_axes(dim, input.ndim)
    require_elements(f"a{name}", input, axes)
    return cast(getattr(own, f"a{name}")(widened(input), axes, keepdim), input.dtype) if axes else input.clone()


def _position(name: str, input: Tensor, axis: int) -> Tensor:
    """The first extreme element along an axis, which is kept. A NaN counts as extreme."""
    if input.ndim == 0:
        return paddle.zeros([], paddle.int64)
    require_elements(name, input, [axis])
    x = widened(input.detach())
    if x.ndim > 6:  # beyond Paddle's kernel
        before, after = x.shape[:axis], x.shape[axis + 1 :]
        lines = x.reshape([math.prod(before), x.shape[axis], math.prod(after)])
        return _position(name, lines, 1).reshape([*before, 1, *after])
    indices = getattr(own, f"arg{name}")(x, axis, True)
    if category(x.dtype) < 2 or (is_eager(x) and not own.isnan(own.sum(x))):
        return indices
    is_nan = own.isnan(x)
    return own.where(own.any(is_nan, axis, True), own.argmax(cast(is_nan, paddle.int32), axis, True), indices)


def _without_nan(name: str, input: Tensor, axis: int, keepdim: bool) -> ValuesAndIndices:
    elements = private.detached(input)
    if not is_tracked(input):
        indices = getattr(kernels, f"arg{name}")(elements, axis, keepdim)
        return ValuesAndIndices(getattr(kernels, name)(elements, [axis], keepdim), indices)
    indices = getattr(kernels, f"arg{name}")(elements, axis, True)
    values = kernels.take_along_axis(input, indices, axis)
    return ValuesAndIndices(*(part if keepdim else part.squeeze(axis) for part in (values, indices)))


def _extreme(name: str, input: Tensor, dim: Any, keepdim: bool, other: Tensor | None) -> Any:
    other = dim if is_tensor(dim) else other
    if other is not None:
        return elementwise(f"{name}imum", input, other)
    if dim is None:
        return _value(name, input, None, False)
    axis = axis_of(dim, input.ndim)
    if is_ordinary(input) and 0 < len(input.shape) <= 6 and not math.isnan(kernels.sum(input).item()):
        return _without_nan(name, input, axis, bool(keepdim))
    return picked(input, _position(name, input, axis), axis, keepdim)


@operator
def max(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None) -> Any:
    return _extreme("max", input, dim, keepdim, other)


@operator
def min(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None) -> Any:
    return _extreme("min", input, dim, keepdim, other)


@operator
def amax(input: Tensor, dim: Any = (), keepdim: bool = False) -> Tensor:
    return _value("max", input, dim, keepdim)


@operator
def amin(input: Tensor, dim: Any = (), keepdim: bool = False) -> Tensor:
    return _value("min", input, dim, keepdim)


@operator
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> MinAndMax:
    return MinAndMax(amin(input, dim, keepdim), amax(input, dim, keepdim))


def _argument(name: str, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if dim is None:
        return _position(name, input.reshape([-1]), 0).reshape([1] * input.ndim if keepdim else [])
    axis = axis_of(dim, input.ndim)
    indices = _position(name, input, axis)
    return indices if keepdim or input.ndim == 0 else indices.squeeze(axis)


@operator
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _argument("max", input, dim, keepdim)


@operator
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _argument("min", input, dim, keepdim)


def _running(name: str, input: Tensor, dim: int) -> ValuesAndIndices:
    axis = axis_of(dim, input.ndim)
    return picked(input, getattr(own, name)(widened(input.detach()), axis)[1], axis)


@operator
def cummax(input: Tensor, dim: int) -> ValuesAndIndices:
    return _running("cummax", input, dim)


@operator
def cummin(input: Tensor, dim: int) -> ValuesAndIndices:
    return _running("cummin", input, dim)
