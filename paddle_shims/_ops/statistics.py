"""Order statistics and covariances."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.autocasting import wide_on_host
from .._core.computing import choose, gathered, operands, operator, own, require_elements, require_floats, same
from .._core.dtypes import COMPLEX, cast, widened
from .._core.tensors import axis_of, is_eager, is_tensor
from .binary import clamp, lerp
from .complex_parts import conj, real
from .extremes import ValuesAndIndices, argmax, picked
from .sorting import argsort, sort

__all__ = ["corrcoef", "cov", "kthvalue", "median", "mode", "nanmedian", "nanquantile", "quantile"]


@operator
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> ValuesAndIndices:
    axis, k = axis_of(dim, input.ndim), int(k)
    size = input.shape[axis] if input.ndim else 1
    if k < 1 or 0 <= size < k:
        raise RuntimeError(f"kthvalue() cannot select element {k} of {size}")
    order = argsort(input, axis)
    return picked(input, own.slice(order, [axis], [k - 1], [k]) if input.ndim else order, axis, keepdim)


def _middle(input: Tensor, dim: int, keepdim: bool, skips_nan: bool) -> ValuesAndIndices:
    """The lower of two middle elements. NaN sorts last, so the first one follows the numbers."""
    axis = axis_of(dim, input.ndim)
    order = argsort(input, axis)
    if input.ndim == 0:
        return picked(input, order, axis)
    require_elements("median", input, [axis])
    is_nan = own.isnan(widened(input))
    numbers = own.sum(~is_nan, axis, keepdim=True)
    place = own.clip(numbers - 1, min=0) // 2
    place = place if skips_nan else choose(own.any(is_nan, axis, True), numbers, place)
    return picked(input, gathered(order, place, axis), axis, keepdim)


def _median(input: Tensor, dim: int | None, keepdim: bool, skips_nan: bool) -> Any:
    if dim is not None:
        return _middle(input, dim, keepdim, skips_nan)
    x = widened(input).reshape([-1])
    if 0 in x.shape:
        return cast(own.sum(x) + math.nan, input.dtype)
    value = _middle(x.detach(), 0, False, skips_nan).values
    # Equal elements share the gradient.
    is_equal = same(x, value) | (own.isnan(x) & own.isnan(value))
    return cast(own.amax(own.masked_select(x, is_equal)), input.dtype)


@operator
def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return _median(input, dim, keepdim, False)


@operator
def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return _median(input, dim, keepdim, True)


@operator
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> ValuesAndIndices:
    """The smallest of the most frequent values, and its last place."""
    axis = axis_of(dim, input.ndim)
    values, order = sort(widened(input.detach()), axis)
    if input.ndim == 0:
        return picked(input, order, axis)
    require_elements("mode", input, [axis])
    places = own.cumsum(paddle.ones_like(order), axis) - 1
    run_starts = own.cummax(choose(same(values, own.roll(values, 1, axis)), 0, places), axis)[0]
    return picked(input, gathered(order, argmax(places - run_starts, axis, True), axis), axis, keepdim)


_ROUNDINGS = {"lower": "floor", "higher": "ceil", "nearest": "round", "linear": "floor", "midpoint": "floor"}


def _quantile(input: Tensor, q: Any, dim: int | None, keepdim: bool, interpolation: str, skips_nan: bool) -> Tensor:
    require_floats("quantile", input)
    if interpolation not in _ROUNDINGS:
        raise RuntimeError(f"interpolation is one of {', '.join(_ROUNDINGS)}, not {interpolation!r}")
    if 0 in input.shape:
        raise RuntimeError("quantile() needs a tensor with elements")
    x = widened(input)
    fractions = cast(q, x.dtype).reshape([-1])
    if is_eager(fractions) and not own.all((fractions >= 0) & (fractions <= 1)):
        raise RuntimeError("quantile() needs q between 0 and 1")
    is_whole = dim is None or x.ndim == 0
    axis = axis_of(dim or 0, x.ndim)
    ordered = sort(x.reshape([-1]) if is_whole else own.moveaxis(x, axis, -1)).values
    is_nan = own.isnan(ordered)
    numbers = cast(own.sum(~is_nan, -1, keepdim=True), x.dtype)
    ranks = own.clip(fractions * (numbers - 1), min=0)
    ranks = ranks if skips_nan else choose(own.any(is_nan, -1, True), ordered.shape[-1] - 1, ranks)
    below = getattr(own, _ROUNDINGS[interpolation])(ranks.detach())
    result = gathered(ordered, cast(below, paddle.int64), -1)
    if interpolation in ("linear", "midpoint"):
        above = gathered(ordered, cast(own.ceil(ranks), paddle.int64), -1)
        result = lerp(result, above, ranks - below if interpolation == "linear" else 0.5)
    result = own.moveaxis(result, -1, 0)
    if keepdim:
        result = result.reshape([-1, *[1] * x.ndim]) if is_whole else result.unsqueeze(axis + 1)
    return cast(result if is_tensor(q) and q.ndim else result.squeeze(0), input.dtype)


@operator
@wide_on_host
def quantile(
    input: Tensor, q: Any, dim: int | None = None, keepdim: bool = False, *, interpolation: str = "linear"
) -> Tensor:
    return _quantile(input, q, dim, keepdim, interpolation, False)


@operator
@wide_on_host
def nanquantile(
    input: Tensor, q: Any, dim: int | None = None, keepdim: bool = False, *, interpolation: str = "linear"
) -> Tensor:
    return _quantile(input, q, dim, keepdim, interpolation, True)


@operator
def cov(
    input: Tensor, *, correction: int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None
) -> Tensor:
    if input.ndim > 2:
        raise RuntimeError("cov() needs a tensor with at most two dimensions")
    dtype, (x,) = operands(input, floats=True)
    x = x.reshape([*[1] * (2 - x.ndim), *x.shape])
    weights = paddle.ones([x.shape[1]], real(x).dtype)
    for given in (fweights, aweights):
        weights = weights if given is None else weights * cast(given, weights.dtype)
    total = own.sum(weights)
    lost = correction if aweights is None else correction * own.sum(weights * cast(aweights, weights.dtype)) / total
    centered = x - own.sum(x * weights, 1, keepdim=True) / total
    result = own.matmul(centered, conj(centered * weights), transpose_y=True) / own.clip(total - lost, min=0)
    return cast(result.squeeze(), dtype)


@operator
def corrcoef(input: Tensor) -> Tensor:
    covariance = cov(input)
    if covariance.ndim == 0:
        return covariance / covariance
    deviations = paddle.sqrt(real(own.diagonal(covariance)))
    result = covariance / deviations.unsqueeze(1) / deviations.unsqueeze(0)
    return own.as_complex(clamp(own.as_real(result), -1, 1)) if result.dtype in COMPLEX else clamp(result, -1, 1)
