"""Sums, products, moments and norms over dimensions."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import second_order
from .._core.autocasting import wide, wide_on_cards
from .._core.computing import choose, operands, operator, own, reduced_axes, require_floats, same, with_gradient_of
from .._core.derivatives import differentiated
from .._core.dtypes import COMPLEX, DType, cast, category, real_dtype, widened
from .._core.former_paths import former_names
from .._core.host_arrays import is_on_host
from .._core.ordinary import is_positive, kernels, range_of
from .._core.tensors import is_tensor, is_tracked

__all__ = [
    *("all", "any", "count_nonzero", "dist", "logsumexp", "mean", "nanmean", "nansum", "prod", "renorm"),
    *("std", "std_mean", "sum", "var", "var_mean"),
]

_SUMMED = frozenset(map(id, (paddle.float32, paddle.float64, paddle.int64, paddle.bool)))  # to torch's dtype


def accumulating(input: Tensor, dtype: DType) -> tuple[DType, Tensor]:
    """The dtype of a sum or product, which is int64 for all integers, and the tensor to compute it from."""
    if dtype is None:
        dtype = input.dtype if category(input.dtype) > 1 else paddle.int64
    return dtype, widened(cast(input, dtype))


def _total(x: Tensor, axes: list[int], keepdim: bool) -> Tensor:
    return own.sum(x, axes, keepdim=keepdim) if axes else x.clone()


def _count(x: Tensor, axes: list[int]) -> Any:
    """How many elements each result stands for: a tensor where a static graph does not know it."""
    sizes = [x.shape[axis] for axis in axes]
    if -1 in sizes:
        return cast(own.prod(own.gather(paddle.shape(x), paddle.to_tensor(axes))), paddle.float32)
    return math.prod(sizes)


def _average(x: Tensor, axes: list[int], keepdim: bool) -> Tensor:
    return _total(x, axes, keepdim) / cast(_count(x, axes), x.dtype)


@operator
def sum(input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    is_usual = dtype is None and is_on_host(input) and id(input.dtype) in _SUMMED
    if is_usual and (shape := input.shape) and 0 not in shape:
        return private.kernels.sum(input, [] if dim is None else reduced_axes(dim, len(shape)), None, bool(keepdim))
    dtype, x = accumulating(input, dtype)
    return cast(_total(x, reduced_axes(dim, x.ndim), keepdim), dtype)


@operator
def nansum(input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    x = widened(input)
    return sum(cast(choose(own.isnan(x), 0, x), input.dtype), dim, keepdim, dtype=dtype)


@operator
def mean(input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    input = input if dtype is None else cast(input, dtype)
    require_floats("mean", input)
    return cast(_average(widened(input), reduced_axes(dim, input.ndim), keepdim), input.dtype)


@operator
def nanmean(input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    require_floats("nanmean", input)
    return nansum(input, dim, keepdim, dtype=dtype) / sum(~own.isnan(widened(input)), dim, keepdim)


def _product(x: Tensor, axes: list[int], keepdim: bool) -> Tensor:
    """Of elements that are not 0. Paddle's gradient is not conjugated."""
    if x.dtype not in COMPLEX:
        return own.prod(x, axes, keepdim)
    result = differentiated(lambda x: own.prod(x, axes, True), lambda x, y, gradient: gradient * own.conj(y / x), x)
    return result if keepdim else result.squeeze(axes)


def _in_pairs(x: Tensor, axes: list[int], keepdim: bool) -> Tensor:
    """The product, by multiplying one half with the other."""
    for axis in axes:
        while (length := x.shape[axis]) > 1:
            first, second, *odd = own.split(x, [length // 2] * 2 + [1] * (length % 2), axis)
            x = own.concat([first * second, *odd], axis)
    return x if keepdim else x.squeeze(axes)


@operator
@wide
def prod(input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    dtype, x = accumulating(input, dtype)
    axes = reduced_axes(dim, x.ndim)
    if not axes or 0 in x.shape:
        return cast(_total(x, axes, keepdim) + int(bool(axes)), dtype)
    if not is_tracked(x):
        return cast(own.prod(x, axes, keepdim), dtype)
    if second_order.is_on():  # what follows has the right first derivative, but not the next where two are zero
        return cast(with_gradient_of(_in_pairs(x, axes, keepdim), own.prod(x.detach(), axes, keepdim)), dtype)
    # Paddle's gradient divides by each element. So the zeros are taken out, and count only where there is one.
    is_zero = same(x, 0)
    zeros, zero = sum(is_zero, axes, keepdim), _total(choose(is_zero, x, 0), axes, keepdim)
    factor = choose(zeros == 0, 1, choose(zeros == 1, zero, 0))
    return cast(_product(choose(is_zero, 1, x), axes, keepdim) * factor, dtype)


def _quantifier(name: str, input: Tensor, dim: Any, keepdim: bool) -> Tensor:
    x = cast(input, paddle.bool)
    axes = [] if dim in ((), []) else reduced_axes(dim, x.ndim)
    result = getattr(own, name)(x, axes, keepdim) if axes else x.clone()
    return cast(result, paddle.uint8) if input.dtype == paddle.uint8 else result


@operator
def all(input: Tensor, dim: Any = None, keepdim: bool = False) -> Tensor:
    return _quantifier("all", input, dim, keepdim)


@operator
def any(input: Tensor, dim: Any = None, keepdim: bool = False) -> Tensor:
    return _quantifier("any", input, dim, keepdim)


@operator
def count_nonzero(input: Tensor, dim: Any = None) -> Tensor:
    return sum(cast(input, paddle.bool), dim)


@operator
@wide_on_cards
def logsumexp(input: Tensor, dim: Any, keepdim: bool = False) -> Tensor:
    lowest, highest = range_of(input)
    if -math.inf < lowest <= highest < math.inf and (axes := reduced_axes(dim, input.ndim)):
        peak = kernels.max(private.detached(input), axes, True)
        result = kernels.add(
            kernels.log(kernels.sum(kernels.exp(kernels.subtract(input, peak)), axes, None, True)), peak
        )
        return result if keepdim else kernels.squeeze(result, axes)
    dtype, (x,) = operands(input, floats=True)
    axes = reduced_axes(dim, x.ndim)
    if not axes or 0 in x.shape:
        return cast(own.log(_total(x, axes, keepdim)) if axes else x.clone(), dtype)
    peak = own.amax(own.real(x.detach()) if dtype in COMPLEX else x.detach(), axes, True)
    shift = choose(own.isinf(peak), 0, peak)
    # Paddle's exp(-inf) can be a subnormal number, so an infinite peak is added too.
    result = own.log(own.sum(own.exp(x - cast(shift, x.dtype)), axes, keepdim=True)) + cast(peak, x.dtype)
    return cast(result if keepdim else result.squeeze(axes), dtype)


def _root(x: Tensor, degree: float) -> Tensor:
    """As in torch's norms and deviations, the gradient at 0 is 0."""
    if degree == 2 and is_positive(x):
        return kernels.sqrt(x)
    is_zero = same(x, 0)
    safe = choose(is_zero, 1, x)
    # Paddle's square root of infinity is NaN.
    root = choose(own.isinf(x), math.inf, own.sqrt(safe)) if degree == 2 else own.pow(safe, cast(1 / degree, x.dtype))
    return choose(is_zero, 0 if degree > 0 else math.inf, root)


def _moments(
    input: Tensor, dim: Any, unbiased: Any, keepdim: bool, correction: Any, *, is_root: bool
) -> tuple[Tensor, Tensor]:
    require_floats("std" if is_root else "var", input)
    if isinstance(dim, bool):
        dim, unbiased = None, dim
    correction = int(unbiased) if unbiased is not None else 1 if correction is None else correction
    x = widened(input)
    axes = reduced_axes(dim, x.ndim)
    center = _average(x, axes, True)
    deviations = own.abs(x - center) if x.dtype in COMPLEX else x - center
    freedom = _count(x, axes) - correction
    freedom = (
        own.clip(cast(freedom, deviations.dtype), min=0)
        if is_tensor(freedom)
        else cast(max(freedom, 0), deviations.dtype)
    )
    spread = _total(deviations * deviations, axes, keepdim) / freedom
    center = center if keepdim or not axes else center.squeeze(axes)
    return cast(_root(spread, 2) if is_root else spread, real_dtype(input.dtype)), cast(center, input.dtype)


@operator
def var_mean(
    input: Tensor, dim: Any = None, unbiased: Any = None, keepdim: bool = False, *, correction: Any = None
) -> tuple[Tensor, Tensor]:
    return _moments(input, dim, unbiased, keepdim, correction, is_root=False)


@operator
def std_mean(
    input: Tensor, dim: Any = None, unbiased: Any = None, keepdim: bool = False, *, correction: Any = None
) -> tuple[Tensor, Tensor]:
    return _moments(input, dim, unbiased, keepdim, correction, is_root=True)


@operator
def var(input: Tensor, dim: Any = None, unbiased: Any = None, keepdim: bool = False, *, correction: Any = None) -> Any:
    return _moments(input, dim, unbiased, keepdim, correction, is_root=False)[0]


@operator
def std(input: Tensor, dim: Any = None, unbiased: Any = None, keepdim: bool = False, *, correction: Any = None) -> Any:
    return _moments(input, dim, unbiased, keepdim, correction, is_root=True)[0]


def _vector_norm(x: Tensor, p: float, axes: list[int], keepdim: bool) -> Tensor:
    if p == 2 and x.dtype not in COMPLEX:
        return _root(_total(x * x, axes, keepdim), 2)
    size = own.abs(x)
    if p == 0:
        return _total(own.sign(size), axes, keepdim)
    if p == 1 or not axes or 0 in x.shape:
        return _total(size, axes, keepdim)
    if math.isinf(p):
        return (own.amax if p > 0 else own.amin)(size, axes, keepdim)
    return _root(_total(_root(size, 1 / p), axes, keepdim), p)


def p_norm(input: Tensor, p: float = 2, dim: Any = None, keepdim: bool = False, dtype: DType = None) -> Tensor:
    input = input if dtype is None else cast(input, dtype)
    require_floats("norm", input)
    x = widened(input)
    return cast(_vector_norm(x, p, reduced_axes(dim, x.ndim), keepdim), real_dtype(input.dtype))


@operator
@wide_on_cards
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    return p_norm(input - other, p)


@operator
@wide_on_cards
def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    if input.ndim < 2 or p <= 0 or maxnorm < 0:
        raise RuntimeError("renorm() needs at least two dimensions, p > 0 and maxnorm >= 0")
    (axis,) = reduced_axes(dim, input.ndim)
    sizes = widened(p_norm(input, p, [other for other in range(input.ndim) if other != axis], True))
    is_long = sizes > maxnorm
    return cast(widened(input) * choose(is_long, maxnorm / (choose(is_long, sizes, 1) + 1e-7), 1), input.dtype)


__getattr__ = former_names(__name__)
