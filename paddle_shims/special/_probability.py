"""Special functions of probability: the normal distribution, entropies, and the zeta function."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import choose, operands, own, same
from .._core.derivatives import differentiated
from .._core.dtypes import cast
from .._core.error_function import complementary_error, scaled_complementary_error
from ._precise import in_float64

__all__ = ["entr", "erfcx", "log_ndtr", "ndtr", "ndtri", "xlog1py", "zeta"]

_ROOT_HALF = math.sqrt(0.5)
_LOG_ROOT_TAU = math.log(math.tau) / 2
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798)  # B2, B4, ...
_ZETA_TERMS = 12  # summed directly, before the Euler-Maclaurin formula takes over


@with_out
def entr(input: Tensor) -> Tensor:
    def compute(x: Tensor) -> Tensor:
        return choose(x < 0, -math.inf, choose(same(x, 0), 0, -x * own.log(x)))

    dtype, (x,) = operands(input, floats=True)
    return cast(differentiated(compute, lambda x, _, gradient: gradient * (-1 - own.log(x)), x), dtype)


@with_out
def xlog1py(input: Any = None, other: Any = None, *, self: Any = None) -> Tensor:
    dtype, (x, y) = operands(input if self is None else self, other, floats=True)
    return cast(x * own.log1p(choose(same(x, 0) & ((y <= -1) | own.isinf(y)), 0, y)), dtype)


@with_out
def erfcx(input: Tensor) -> Tensor:
    return in_float64(scaled_complementary_error, input)


@with_out
def ndtr(input: Tensor) -> Tensor:
    return in_float64(lambda x: complementary_error(x * -_ROOT_HALF) * 0.5, input)


def _log_of_normal_mass(x: Tensor) -> Tensor:
    is_low = x < -1
    low, high = choose(is_low, x, -1) * -_ROOT_HALF, choose(is_low, 0, x) * _ROOT_HALF
    tail = own.log(scaled_complementary_error(low) * 0.5) - low * low
    return choose(is_low, tail, own.log1p(complementary_error(high) * -0.5))


@with_out
def log_ndtr(input: Tensor) -> Tensor:
    return in_float64(_log_of_normal_mass, input)


def _normal_quantile(p: Tensor) -> Tensor:
    """The inverse error function loses the tails, so Newton's method refines it there."""
    small = own.minimum(p, 1 - p)
    is_tail = small < 1e-4
    x = own.erfinv(choose(is_tail, 0, p * 2 - 1)) * math.sqrt(2)
    target = own.log(choose(is_tail, small, 1e-4))
    far = -own.sqrt(target * -2)
    for _ in range(5):
        mass = _log_of_normal_mass(far)
        far = far - (mass - target) * own.exp(mass + far * far * 0.5 + _LOG_ROOT_TAU)
    far = choose(same(small, 0), -math.inf, far)
    return choose(is_tail, choose(p < 0.5, far, -far), x)


@with_out
def ndtri(input: Tensor) -> Tensor:
    def pull_back(p: Tensor, x: Tensor, gradient: Tensor) -> Tensor:
        return gradient * own.exp(x * x * 0.5 + _LOG_ROOT_TAU)

    return in_float64(lambda p: differentiated(_normal_quantile, pull_back, p), input)


def _hurwitz(s: Tensor, q: Tensor) -> Tensor:
    is_pole = (q <= 0) & same(q, own.floor(q))
    is_undefined = (s < 1) | ((q <= 0) & ~is_pole & ~same(s, own.floor(s)))
    q = choose(is_pole, 1, q)
    count = _ZETA_TERMS + math.ceil(own.amax(choose(q < 0, -q, 0)).item())
    end = q + count
    term = own.pow(end, -s)
    total = sum(own.pow(q + step, -s) for step in range(count)) + term * (end / (s - 1) + 0.5)
    for index, number in enumerate(_BERNOULLI):
        term = term * (s + (2 * index - 1)) * (s + 2 * index) / (end * end) if index else term * s / end
        total = total + term * (number / math.factorial(2 * index + 2))
    return choose(is_undefined, math.nan, choose(is_pole | same(s, 1), math.inf, total))


def _zeta(s: Tensor, q: Tensor) -> Tensor:
    def pull_back(s: Tensor, q: Tensor, _: Tensor, gradient: Tensor) -> tuple[Tensor, Tensor]:
        if not s.stop_gradient:
            raise NotImplementedError("zeta() has no derivative in its first argument")
        return paddle.zeros_like(s), -gradient * s * _zeta(s + 1, q)

    return differentiated(_hurwitz, pull_back, s, q)


@with_out
def zeta(input: Any = None, other: Any = None, *, self: Any = None) -> Tensor:
    return in_float64(_zeta, input if self is None else self, other)
