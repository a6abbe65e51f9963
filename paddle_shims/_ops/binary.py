"""Pointwise functions of two or three tensors, other than arithmetic and comparisons."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import Function, choose, elementwise, operands, operator, own, same, with_gradient_of
from .._core.dtypes import cast, category
from .._core.ordinary import is_ordinary
from .._core.tensors import is_tensor, is_tracked
from .unary import exp2

__all__ = [
    *("atan2", "clamp", "clamp_max", "clamp_min", "copysign", "fmax", "fmin", "gcd", "heaviside", "hypot", "igamma"),
    *("igammac", "lcm", "ldexp", "lerp", "logaddexp", "logaddexp2", "maximum", "minimum", "nextafter"),
    *("tensor_where", "where", "xlogy"),
]

_BOUNDS = {int, float, type(None)}


def _promoting(name: str) -> Function:
    def function(input: Tensor, other: Any) -> Tensor:
        return elementwise(name, input, other)

    return operator(function, name)


fmax = _promoting("fmax")
fmin = _promoting("fmin")
gcd = _promoting("gcd")
lcm = _promoting("lcm")
maximum = _promoting("maximum")
minimum = _promoting("minimum")


@operator
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    return elementwise("heaviside", input, values)


@operator
def where(condition: Any = None, input: Any = None, other: Any = None, *, self: Any = None) -> Any:
    """torch calls a first alternative that is a number `self`."""
    input = input if self is None else self
    if input is None and other is None:
        return tuple(own.nonzero(cast(condition, paddle.bool).reshape(condition.shape or [1]), as_tuple=True))
    if condition.dtype not in (paddle.bool, paddle.uint8):
        raise RuntimeError(f"where() needs a bool condition, not {condition.dtype}")
    dtype, (a, b) = operands(input, other)
    return cast(own.where(cast(condition, paddle.bool), a, b), dtype)


def _where_method(input: Tensor, condition: Tensor, other: Any) -> Tensor:
    return where(condition, input, other)


tensor_where = operator(_where_method, "where")


@operator
def clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    if min is None and max is None:
        raise RuntimeError("clamp() needs `min` or `max`")
    if is_ordinary(input) and not is_tracked(input) and {type(min), type(max)} <= _BOUNDS:
        low, high = -math.inf if min is None else float(min), math.inf if max is None else float(max)
        if low <= high:
            return private.eager_kernels.clip(input, low, high)
    dtype, (x, *bounds) = operands(input, *(bound for bound in (min, max) if bound is not None))
    # A comparison with NaN is false, so a NaN in `x` stays. An element on a bound keeps its gradient.
    if min is not None:
        x = own.where(_or_nan(x < bounds[0], bounds[0], min), bounds[0], x)
    if max is not None:
        x = own.where(_or_nan(x > bounds[-1], bounds[-1], max), bounds[-1], x)
    return cast(x, dtype)


def _or_nan(is_beyond: Tensor, bound: Tensor, given: Any) -> Tensor:
    may_be_nan = category(bound.dtype) > 1 and (is_tensor(given) or math.isnan(given))
    return is_beyond | own.isnan(bound) if may_be_nan else is_beyond


@operator
def clamp_min(input: Tensor, min: Any) -> Tensor:
    return clamp(input, min)


@operator
def clamp_max(input: Tensor, max: Any) -> Tensor:
    return clamp(input, None, max)


@operator
def lerp(input: Tensor, end: Tensor, weight: Any) -> Tensor:
    dtype, (a, b, w) = operands(input, end, weight)
    # Starting from the nearer end makes the weights 0 and 1 exact.
    return cast(own.where(own.abs(w) < 0.5, a + w * (b - a), b - (b - a) * (1 - w)), dtype)


@operator
def atan2(input: Tensor, other: Tensor) -> Tensor:
    dtype, (y, x) = operands(input, other, floats=True)
    if 0 in y.shape or 0 in x.shape:  # where Paddle's backward can raise
        return cast(y + x, dtype)
    at_origin = same(y, 0) & same(x, 0)  # where Paddle's gradient is NaN
    angle = own.atan2(choose(at_origin, y.detach(), y), choose(at_origin, x.detach(), x))
    return cast(angle, dtype)


@operator
def copysign(input: Tensor, other: Any) -> Tensor:
    dtype, (a, b) = operands(input, other, floats=True)
    sign = own.copysign(paddle.ones_like(b), b.detach())
    return cast(own.abs(a) * with_gradient_of(b * 0, sign), dtype)


@operator
def hypot(input: Tensor, other: Tensor) -> Tensor:
    dtype, (a, b) = operands(input, other, floats=True)
    scale = own.fmax(own.abs(a), own.abs(b)).detach()  # the squares themselves can overflow
    is_infinite = own.isinf(scale)
    scale = choose(is_infinite | (scale <= 0), 1, scale)
    return cast(choose(is_infinite, math.inf, scale * own.sqrt((a / scale) ** 2 + (b / scale) ** 2)), dtype)


@operator
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    dtype, (a, b) = operands(input, other, floats=True)
    return cast(a * exp2(b), dtype)


def _log_of_sum(input: Tensor, other: Tensor, log_of_base: float) -> Tensor:
    dtype, (a, b) = operands(input, other, floats=True)
    is_first = a >= b
    larger, smaller = own.where(is_first, a, b), own.where(is_first, b, a)
    gap = choose(own.isinf(a) & (a == b), 0, smaller - larger)
    return cast(larger + own.log1p(own.exp(gap * log_of_base)) / log_of_base, dtype)


@operator
def logaddexp(input: Tensor, other: Tensor) -> Tensor:
    return _log_of_sum(input, other, 1.0)


@operator
def logaddexp2(input: Tensor, other: Tensor) -> Tensor:
    return _log_of_sum(input, other, math.log(2))


@operator
def nextafter(input: Tensor, other: Tensor) -> Tensor:
    dtype, (a, b) = operands(input, other)
    if dtype != a.dtype:
        raise NotImplementedError(f"nextafter() is not converted for {dtype}")
    return with_gradient_of(choose(same(a, b), b * 0, a), own.nextafter(a, b))


@operator
def xlogy(input: Any = None, other: Any = None, *, self: Any = None) -> Tensor:
    dtype, (x, y) = operands(input if self is None else self, other, floats=True)
    return cast(x * own.log(choose(same(x, 0) & ((y <= 0) | own.isinf(y)), 1, y)), dtype)


@operator
def igammac(input: Tensor, other: Tensor) -> Tensor:
    dtype, tensors = operands(input, other, floats=True)
    return cast(_upper_gamma(*tensors), dtype)


@operator
def igamma(input: Tensor, other: Tensor) -> Tensor:
    dtype, tensors = operands(input, other, floats=True)
    return cast(1 - _upper_gamma(*tensors), dtype)


def _upper_gamma(a: Tensor, x: Tensor) -> Tensor:
    """In float64, since the lower function is what this leaves of 1. Paddle raises outside the domain."""
    zeros = paddle.zeros_like(a + x, paddle.float64)
    a, x = cast(a, paddle.float64) + zeros, cast(x, paddle.float64) + zeros
    if 0 in a.shape:
        return a + x
    is_inside = (a > 0) & (x > 0) & own.isfinite(a) & own.isfinite(x)
    shape, point = choose(is_inside, a.detach(), 1), choose(is_inside, x, 1)
    inside = with_gradient_of(a * 0, zeros) + own.gammaincc(shape, point)
    is_defined = (a >= 0) & (x >= 0) & ~same(a, x)
    return choose(is_inside, inside, choose(is_defined, cast(a > x, paddle.float64), math.nan))
