"""Bessel and Airy functions: power series near 0, and integrals or asymptotic series further out."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import choose, own, same
from ._precise import in_float64

__all__ = [
    *("airy_ai", "bessel_j0", "bessel_j1", "bessel_y0", "bessel_y1", "modified_bessel_i0"),
    *("modified_bessel_i1", "modified_bessel_k0", "modified_bessel_k1", "scaled_modified_bessel_k0"),
    *("scaled_modified_bessel_k1", "spherical_bessel_j0"),
]

_FAR = 12  # the power series and the asymptotic one both keep 11 digits here
_TERMS = 32
_NODES = 100
_TINY = 1e-9  # below this, the first term of K is exact


@with_out
def modified_bessel_i0(input: Tensor) -> Tensor:
    return in_float64(own.i0, input, tracked=False)


@with_out
def modified_bessel_i1(input: Tensor) -> Tensor:
    return in_float64(own.i1, input, tracked=False)


def _asymptotic(order: float, x: Tensor) -> tuple[Tensor, Tensor]:
    """J and Y, by Hankel's expansion."""
    sums, term = [paddle.ones_like(x), paddle.zeros_like(x)], paddle.ones_like(x)
    for k in range(1, 2 * _FAR):
        term = term / x * ((4 * order**2 - (2 * k - 1) ** 2) / (8 * k))
        sums[k % 2] = sums[k % 2] + (term if k % 4 < 2 else -term)
    phase, size = x - (order / 2 + 0.25) * math.pi, own.sqrt(2 / math.pi / x)
    cosine, sine = own.cos(phase) * size, own.sin(phase) * size
    return sums[0] * cosine - sums[1] * sine, sums[0] * sine + sums[1] * cosine


def _series(order: int, x: Tensor) -> Iterator[Tensor]:
    """The terms of J."""
    term, ratio = x * 0.5 if order else paddle.ones_like(x), x * x * -0.25
    for k in range(1, _TERMS):
        yield term
        term = term * ratio / (k * (k + order))


def _first_kind(order: int, x: Tensor) -> Tensor:
    far = _asymptotic(order, own.abs(x))[0]
    return choose(own.abs(x) > _FAR, far * own.sign(x) if order else far, sum(_series(order, x)))


def _second_kind(order: int, x: Tensor) -> Tensor:
    logarithm, near = (own.log(x * 0.5) + float(np.euler_gamma)) * 2, -2 / x if order else 0
    for k, term in enumerate(_series(order, x)):
        near = near + term * (logarithm - sum(1 / j for top in (k, k + order) for j in range(1, top + 1)))
    return choose(same(x, 0), -math.inf, choose(x > _FAR, _asymptotic(order, x)[1], near / math.pi))


@with_out
def bessel_j0(input: Tensor) -> Tensor:
    return in_float64(lambda x: _first_kind(0, x), input, tracked=False)


@with_out
def bessel_j1(input: Tensor) -> Tensor:
    return in_float64(lambda x: _first_kind(1, x), input, tracked=False)


@with_out
def bessel_y0(input: Tensor) -> Tensor:
    return in_float64(lambda x: _second_kind(0, x), input, tracked=False)


@with_out
def bessel_y1(input: Tensor) -> Tensor:
    return in_float64(lambda x: _second_kind(1, x), input, tracked=False)


def _scaled_decaying(order: float, x: Tensor) -> Tensor:
    """`exp(x) K(x)`, the integral of `exp(x (1 - cosh t)) cosh(order t)`, on which the trapezoid rule excels."""
    step = own.asinh(own.sqrt(22 / x)) * (2 / _NODES)  # the last node has a weight of exp(-44)
    total = 0.5
    for node in range(1, _NODES):
        half = own.sinh(step * (node / 2))
        total = total + own.exp(half * half * x * -2) * own.cosh(step * (node * order))
    near = 1 / x if order else -own.log(x * 0.5) - float(np.euler_gamma)
    return choose((x >= 0) & (x < _TINY), near * (x + 1), choose(x == math.inf, 0, total * step))


@with_out
def scaled_modified_bessel_k0(x: Tensor) -> Tensor:
    return in_float64(lambda x: _scaled_decaying(0, x), x, tracked=False)


@with_out
def scaled_modified_bessel_k1(x: Tensor) -> Tensor:
    return in_float64(lambda x: _scaled_decaying(1, x), x, tracked=False)


@with_out
def modified_bessel_k0(input: Tensor) -> Tensor:
    return in_float64(lambda x: _scaled_decaying(0, x) * own.exp(-x), input, tracked=False)


@with_out
def modified_bessel_k1(input: Tensor) -> Tensor:
    return in_float64(lambda x: _scaled_decaying(1, x) * own.exp(-x), input, tracked=False)


@with_out
def spherical_bessel_j0(x: Tensor) -> Tensor:
    return in_float64(lambda x: choose(same(x, 0), 1, choose(own.isinf(x), 0, own.sin(x) / x)), x, tracked=False)


def _airy(x: Tensor) -> Tensor:
    even = paddle.ones_like(x) / (3 ** (2 / 3) * math.gamma(2 / 3))
    odd = x / -(3 ** (1 / 3) * math.gamma(1 / 3))
    near, cube = even + odd, x * x * x
    for k in range(3, 3 * _TERMS, 3):
        even, odd = even * cube / (k * (k - 1)), odd * cube / (k * (k + 1))
        near = near + even + odd
    root = own.sqrt(own.abs(x))
    argument = root * root * root * (2 / 3)
    first, second = _asymptotic(1 / 3, argument)
    waves = root * 0.5 * (first - second / math.sqrt(3))
    decay = root / (math.pi * math.sqrt(3)) * _scaled_decaying(1 / 3, argument) * own.exp(-argument)
    return choose(x > 1, decay, choose(argument > _FAR, waves, near))


@with_out
def airy_ai(x: Tensor) -> Tensor:
    return in_float64(_airy, x, tracked=False)
