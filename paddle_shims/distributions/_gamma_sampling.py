"""Gamma variates with a pathwise gradient, which Paddle's lack."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._core import rejection
from .._core.computing import choose, own, with_gradient_of
from .._core.dtypes import cast, floating
from .._core.random import drawing
from .._core.tensors import is_tracked
from .._ops import sampling
from .._ops.binary import clamp
from ._maths import above_zero, open_noise, softmax

_NEAR_ZERO = -25.0  # of the logarithm; below it the first term of the distribution function is all of it
_NEARLY_NORMAL = 1000.0


def _draw_logs(alpha: Tensor) -> Tensor:
    with drawing(None, alpha) as stream:
        if stream is not None:
            return sampling.variates(stream, rejection.log_gamma, alpha)
        return own.log(paddle.standard_gamma(alpha + 1)) + own.log(open_noise(alpha.shape, alpha)) / alpha


def _log_gamma_variates(concentration: Tensor) -> Tensor:
    """As logarithms in float64, since those of a small concentration underflow."""
    tracked = cast(concentration, paddle.float64)
    alpha = tracked.detach()
    logs = _draw_logs(alpha)
    return with_gradient_of(tracked * _slope(alpha, logs), logs) if is_tracked(tracked) else logs


def _slope(alpha: Tensor, logs: Tensor) -> Tensor:
    """How the logarithm of a variate moves with the concentration while its quantile stays."""
    is_small, is_large = logs < _NEAR_ZERO, alpha > _NEARLY_NORMAL
    small = (own.digamma(alpha + 1) - logs) / alpha
    # Wilson and Hilferty: the cube root is normal, with mean 1 - 1 / (9 alpha) and variance 1 / (9 alpha).
    root = own.exp((logs - own.log(alpha)) / 3)
    large = (1.5 + 1 / (6 * alpha) - root / 2) / (root * alpha)
    a, log_x = choose(is_small | is_large, 1, alpha), choose(is_small | is_large, 0, logs)
    x, step = own.exp(log_x), 1e-4 * own.minimum(a, own.sqrt(a))
    tail_slope = (own.gammaincc(a + step, x) - own.gammaincc(a - step, x)) / (2 * step)
    return choose(is_small, small, choose(is_large, large, tail_slope / own.exp(a * log_x - x - own.lgamma(a))))


def standard_gamma(concentration: Tensor) -> Tensor:
    return above_zero(cast(own.exp(_log_gamma_variates(concentration)), floating(concentration).dtype))


def standard_dirichlet(concentration: Tensor) -> Tensor:
    shares = cast(softmax(_log_gamma_variates(concentration)), floating(concentration).dtype)
    limits = paddle.finfo(shares.dtype)
    return with_gradient_of(shares, clamp(shares.detach(), limits.tiny, 1 - limits.eps / 2))
