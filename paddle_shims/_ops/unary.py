"""Pointwise functions of one tensor."""

from __future__ import annotations

import math
from collections import namedtuple
from typing import Any

import paddle
from paddle import Tensor

from .._core.autocasting import wide_on_cards
from .._core.computing import Function, choose, elementwise, is_number, operands, operator, own, same
from .._core.derivatives import differentiated
from .._core.dtypes import COMPLEX, cast, category, widened
from .._core.error_function import complementary_error

__all__ = [
    *("abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "ceil", "cos", "cosh", "deg2rad", "digamma", "erf"),
    *("erfc", "erfinv", "exp", "exp2", "expm1", "floor", "frac", "frexp", "i0", "lgamma", "log", "log1p"),
    *("log2", "log10", "logit", "mvlgamma", "nan_to_num", "neg", "polygamma", "positive", "rad2deg", "reciprocal"),
    *("round", "rsqrt", "sgn", "sigmoid", "sign", "sin", "sinc", "sinh", "sqrt", "square", "tan", "tanh", "trunc"),
]


def _floating(name: str) -> Function:
    def function(input: Tensor) -> Tensor:
        return elementwise(name, input, floats=True)

    return operator(function, name)


def _rounding(name: str) -> Function:
    def function(input: Tensor) -> Tensor:
        return elementwise(name, input) if category(input.dtype) > 1 else input.clone()

    return operator(function, name)


acos = _floating("acos")
acosh = _floating("acosh")
asin = _floating("asin")
asinh = _floating("asinh")
atan = _floating("atan")
atanh = _floating("atanh")
cos = _floating("cos")
cosh = _floating("cosh")
erf = _floating("erf")
exp = _floating("exp")
expm1 = _floating("expm1")
i0 = _floating("i0")
lgamma = _floating("lgamma")
log = _floating("log")
log10 = _floating("log10")
log1p = _floating("log1p")
log2 = _floating("log2")
reciprocal = _floating("reciprocal")
sigmoid = _floating("sigmoid")
sin = _floating("sin")
sinh = _floating("sinh")
sqrt = _floating("sqrt")
tan = _floating("tan")
tanh = _floating("tanh")
ceil = _rounding("ceil")
floor = _rounding("floor")
trunc = _rounding("trunc")


@operator
def abs(input: Tensor) -> Tensor:
    return own.abs(input) if input.dtype in COMPLEX else elementwise("abs", input)


@operator
def neg(input: Tensor) -> Tensor:
    if input.dtype == paddle.bool:
        raise RuntimeError("a bool tensor cannot be negated; use `~`")
    return elementwise("neg", input)


@operator
def positive(input: Tensor) -> Tensor:
    if input.dtype == paddle.bool:
        raise RuntimeError("`+` is not defined for a bool tensor")
    return input


@operator
def sign(input: Tensor) -> Tensor:
    wide = widened(input)
    return cast(own.sign(choose(own.isnan(wide), 0, wide)), input.dtype)


@operator
def sgn(input: Tensor) -> Tensor:
    if input.dtype not in COMPLEX:
        return sign(input)
    length = own.abs(input)
    return input / cast(choose(same(length, 0), 1, length), input.dtype)


@operator
def square(input: Tensor) -> Tensor:
    return cast(input, paddle.int64) if input.dtype == paddle.bool else elementwise("square", input)


@operator
def rsqrt(input: Tensor) -> Tensor:
    return own.reciprocal(own.sqrt(input)) if input.dtype in COMPLEX else elementwise("rsqrt", input, floats=True)


@operator
def frac(input: Tensor) -> Tensor:
    return elementwise("frac", input)


@operator
def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    if category(input.dtype) < 2 and decimals == 0:
        return input.clone()
    return cast(own.round(widened(input), decimals), input.dtype)


@operator
def exp2(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return own.exp(x * math.log(2)) if dtype in COMPLEX else cast(own.pow(cast(2, x.dtype), x), dtype)


@operator
def deg2rad(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return cast(x * (math.pi / 180), dtype)


@operator
def rad2deg(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return cast(x * (180 / math.pi), dtype)


def _polygamma(n: int, x: Tensor) -> Tensor:
    """Paddle's own gradient of `digamma` is far off for some negative numbers."""
    return differentiated(lambda x: own.polygamma(x, n), lambda x, _, gradient: gradient * _polygamma(n + 1, x), x)


@operator
def digamma(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return cast(_polygamma(0, x), dtype)


@operator
def erfc(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return cast(complementary_error(cast(x, paddle.float64)), dtype)


@operator
@wide_on_cards
def erfinv(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return cast(own.erfinv(choose(own.abs(x) > 1, math.nan, x)), dtype)


@operator
def logit(input: Tensor, eps: float | None = None) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    return cast(own.logit(x, eps), dtype)


@operator
def sinc(input: Tensor) -> Tensor:
    dtype, (x,) = operands(input, floats=True)
    is_zero = same(x, 0)
    angle = choose(is_zero, 1, x) * math.pi
    return cast(choose(is_zero, 1, own.sin(angle) / angle), dtype)


@operator
def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    if input.dtype in COMPLEX:
        return own.as_complex(nan_to_num(own.as_real(input), nan, posinf, neginf))
    if category(input.dtype) < 2:
        return input.clone()
    x, largest = widened(input), paddle.finfo(input.dtype).max
    result = choose(x == math.inf, largest if posinf is None else posinf, x)
    result = choose(x == -math.inf, -largest if neginf is None else neginf, result)
    return cast(choose(own.isnan(x), nan or 0, result), input.dtype)


@operator
def polygamma(*args: Any, n: Any = None, input: Any = None) -> Tensor:
    """The function takes `n` first, and the method the tensor."""
    input, n = sorted((*args, *(value for value in (n, input) if value is not None)), key=is_number)
    dtype, (x,) = operands(input, floats=True)
    return cast(_polygamma(n, x), dtype)


@operator
def mvlgamma(input: Tensor, p: int) -> Tensor:
    if p < 1:
        raise RuntimeError(f"mvlgamma() needs p >= 1, not {p}")
    dtype, (x,) = operands(input, floats=True)
    terms = [own.lgamma(x - step / 2) for step in range(p)]
    return cast(sum(terms[1:], terms[0]) + p * (p - 1) / 4 * math.log(math.pi), dtype)


_Parts = namedtuple("_Parts", ["mantissa", "exponent"])


@operator
def frexp(input: Tensor) -> Any:
    x = cast(input, paddle.float64)
    size = choose(own.isfinite(x) & ~same(x, 0), own.abs(x), 0.5).detach()
    exponent = own.floor(own.log2(size)) + 1
    half = own.floor(exponent / 2)  # 2 ** -exponent alone can overflow
    mantissa = x * exp2(-half) * exp2(half - exponent)
    # The logarithm of a number just below a power of two is rounded up.
    short = cast((own.abs(mantissa) < 0.5) & ~same(x, 0), paddle.float64)
    return _Parts(cast(mantissa * (1 + short), input.dtype), cast(exponent - short, paddle.int32))
