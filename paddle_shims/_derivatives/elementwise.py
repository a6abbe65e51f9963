"""The slopes of the elementwise kernels. A function takes the arguments of its kernel."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.computing import choose, same
from .._core.dtypes import cast, promoted
from .._core.tensors import is_tensor
from .calls import Rule
from .rules import Choice, connected, elementwise, formula, piecewise_linear


def _power_slope(x: Any, y: Any) -> Any:
    if not is_tensor(y):
        return connected(paddle.zeros_like(x), x) if y == 0 else 2 * x if y == 2 else y * x ** (y - 1)
    x, y = promoted(x, y)
    return y * x ** choose(same(y, 0) & same(x, 0), 1, y - 1)


def _exponent_slope(x: Any, y: Tensor) -> Tensor:
    x, y = promoted(x, y)
    is_flat = same(x, 0) & (paddle.real(y) >= 0 if y.is_complex() else y >= 0)
    base = choose(is_flat, 1, x)
    return base**y * paddle.log(base)


def _share(first: Tensor, second: Tensor) -> Tensor:
    """Of the gradient of a maximum. Equal elements halve it."""
    return 1 - cast(first < second, first.dtype) - cast(same(first, second), first.dtype) / 2


def _masked(gradient: Tensor, share: Tensor) -> Tensor:
    return choose(share > 0, gradient * cast(share, gradient.dtype), 0)


def _direction(x: Tensor) -> Tensor:
    if not x.is_complex():
        return connected(paddle.sign(x.detach()), x)
    is_zero = same(x, 0)
    return choose(is_zero, 0, x / choose(is_zero, 1, paddle.abs(x)))


def _angle_gradient(gradient: Tensor, x: Tensor) -> Tensor:
    if not x.is_complex():
        return connected(paddle.zeros_like(x), x)
    is_zero = same(x, 0)
    return choose(is_zero, 0, gradient * 1j / paddle.conj(choose(is_zero, 1, x)))


def _exponential_part(x: Tensor, scale: float, rate: float, linear_slope: float) -> Tensor:
    return choose(x > 0, linear_slope, scale * paddle.exp(choose(x > 0, 0, x) * rate))


def _softplus_slope(x: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    return choose(paddle.real(x * beta) > threshold if x.is_complex() else x * beta > threshold, 1, F.sigmoid(x * beta))


def _silu_slope(x: Tensor) -> Tensor:
    share = F.sigmoid(x)
    return share * (1 + x * (1 - share))


def _mish_slope(x: Tensor, threshold: float) -> Tensor:
    level = paddle.tanh(F.softplus(x, 1, threshold))
    return level + x * (1 - level * level) * F.sigmoid(x)


def _logit_slope(x: Tensor, eps: float) -> Tensor:
    is_inside = (x >= (eps or 0)) & (x <= 1 - (eps or 0))
    return choose(is_inside, 1 / choose(is_inside, x * (1 - x), 1), 0 if eps else math.nan)


def _i1_slope(x: Tensor, zeroth: Tensor, first: Tensor) -> Tensor:
    is_zero = same(x, 0)
    return choose(is_zero, 0.5, zeroth - first / choose(is_zero, 1, x))


def _cross_entropy_slope(x: Tensor, label: Tensor) -> Tensor:
    return (x - label) / paddle.clip(x * (1 - x), min=1e-12)


def _huber_slope(x: Tensor, label: Tensor, delta: float) -> Tensor:
    return paddle.clip(x - label, -delta, delta)


def _floor_of_quotient(x: Any, y: Tensor) -> Tensor:
    return paddle.floor(x / y).detach()


_SLOPES: dict[str, Any] = {
    "acos": lambda x: -1 / paddle.sqrt(1 - x * x),
    "acosh": lambda x: 1 / (paddle.sqrt(x - 1) * paddle.sqrt(x + 1)),
    "asin": lambda x: 1 / paddle.sqrt(1 - x * x),
    "asinh": lambda x: 1 / paddle.sqrt(1 + x * x),
    "atan": lambda x: 1 / (1 + x * x),
    "atanh": lambda x: 1 / (1 - x * x),
    "celu": lambda x, alpha: _exponential_part(x, 1, 1 / alpha, 1),
    "cos": lambda x: -paddle.sin(x),
    "cosh": lambda x: paddle.sinh(x),
    "digamma": lambda x: paddle.polygamma(x, 1),
    "elu": lambda x, alpha: _exponential_part(x, alpha, 1, 1),
    "erfinv": lambda x: math.sqrt(math.pi) / 2 * paddle.exp(paddle.erfinv(x) ** 2),
    "exp": lambda x: paddle.exp(x),
    "expm1": lambda x: paddle.exp(x),
    "gammaln": lambda x: paddle.digamma(x),
    "hardswish": lambda x: choose(x <= -3, 0, choose(x < 3, x / 3 + 0.5, 1)),
    "i0": lambda x: paddle.i1(x),
    "i0e": lambda x: paddle.i1e(x) - _direction(x) * paddle.i0e(x),
    "i1": lambda x: _i1_slope(x, paddle.i0(x), paddle.i1(x)),
    "i1e": lambda x: _i1_slope(x, paddle.i0e(x), paddle.i1e(x)) - _direction(x) * paddle.i1e(x),
    "lgamma": lambda x: paddle.digamma(x),
    "log": lambda x: 1 / x,
    "log10": lambda x: 1 / (x * math.log(10)),
    "log1p": lambda x: 1 / (1 + x),
    "log2": lambda x: 1 / (x * math.log(2)),
    "logit": _logit_slope,
    "logsigmoid": lambda x: F.sigmoid(-x),
    "mish": _mish_slope,
    "polygamma": lambda x, n: paddle.polygamma(x, n + 1),
    "pow": _power_slope,
    "reciprocal": lambda x: -(paddle.reciprocal(x) ** 2),
    "rsqrt": lambda x: -0.5 / (x * paddle.sqrt(x)),
    "selu": lambda x, scale, alpha: _exponential_part(x, scale * alpha, 1, scale),
    "sigmoid": lambda x: F.sigmoid(x) * F.sigmoid(-x),
    "silu": _silu_slope,
    "sin": lambda x: paddle.cos(x),
    "sinh": lambda x: paddle.cosh(x),
    "softplus": _softplus_slope,
    "softsign": lambda x: (1 + paddle.abs(x)) ** -2,
    "sqrt": lambda x: 0.5 / paddle.sqrt(x),
    "square": lambda x: 2 * x,
    "swish": _silu_slope,
    "tan": lambda x: 1 + paddle.tan(x) ** 2,
    "tanh": lambda x: 1 - paddle.tanh(x) ** 2,
    "tanh_shrink": lambda x: paddle.tanh(x) ** 2,
}
_RECTIFIERS = "hardshrink hardsigmoid hardtanh leaky_relu relu relu6 rrelu softshrink thresholded_relu"
_STEPS = "ceil clip dropout floor rint round sign trunc"

RULES: dict[str, Rule | Choice] = {
    **{name: elementwise(slope) for name, slope in _SLOPES.items()},
    **dict.fromkeys(_RECTIFIERS.split(), piecewise_linear(stays_connected=True)),
    **dict.fromkeys(_STEPS.split(), piecewise_linear()),
    "abs": formula(lambda g, x: g * _direction(x)),
    "angle": formula(_angle_gradient),
    "atan2": elementwise(lambda y, x: x / (x * x + y * y), lambda y, x: -y / (x * x + y * y)),
    "bce_loss": elementwise(_cross_entropy_slope, lambda x, label: -paddle.logit(x)),
    "divide": elementwise(lambda x, y: 1 / promoted(x, y)[1], lambda x, y: -(x / y) / y),
    "elementwise_pow": elementwise(_power_slope, _exponent_slope),
    "fmax": formula(
        lambda g, x, y: _masked(g, (x >= y) | paddle.isnan(y)),
        lambda g, x, y: _masked(g, ~((x >= y) | paddle.isnan(y))),
    ),
    "fmin": formula(
        lambda g, x, y: _masked(g, (x <= y) | paddle.isnan(y)),
        lambda g, x, y: _masked(g, ~((x <= y) | paddle.isnan(y))),
    ),
    "huber_loss": elementwise(_huber_slope, lambda x, label, delta: _huber_slope(label, x, delta)),
    "maximum": formula(lambda g, x, y: _masked(g, _share(x, y)), lambda g, x, y: _masked(g, _share(y, x))),
    "minimum": formula(lambda g, x, y: _masked(g, _share(y, x)), lambda g, x, y: _masked(g, _share(x, y))),
    "multiply": elementwise(lambda x, y: promoted(x, y)[1], lambda x, y: promoted(x, y)[0]),
    "remainder": elementwise(lambda x, y: 1, lambda x, y: -_floor_of_quotient(x, y)),
}
