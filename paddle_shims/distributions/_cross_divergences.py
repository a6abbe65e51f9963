"""KL divergences as a cross-entropy less an entropy, which also serves between families.

The log-density of each `q` here is linear in a few functions of the variate, so only their means under `p` are needed.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose
from .._ops.binary import xlogy
from .._ops.unary import digamma, erf, exp, expm1, lgamma, log, log1p
from ._derived import Gumbel, Pareto
from ._gamma_family import Beta, Exponential, Gamma
from ._kl import register_kl
from ._location_scale import Laplace, Normal, Uniform
from ._maths import EULER, LOG_TWO_PI, broadcast_shapes, like, log_beta
from ._trials import Bernoulli, Binomial, ContinuousBernoulli, Poisson

CrossEntropy = Callable[[Any, Any], Tensor]


def _mean_log_between(low: Tensor, high: Tensor) -> Tensor:
    return (xlogy(high, high) - xlogy(low, low)) / (high - low) - 1


def _mean_log(p: Any) -> Tensor:
    if isinstance(p, Uniform):
        return _mean_log_between(p.low, p.high)
    if isinstance(p, Beta):
        return digamma(p.concentration1) - digamma(p.concentration1 + p.concentration0)
    return log(p.scale) + 1 / p.alpha if isinstance(p, Pareto) else -EULER - log(p.rate)


def _mean_decay(p: Any, loc: Tensor, scale: Tensor) -> Tensor:
    """The mean of `exp((loc - x) / scale)`."""
    if isinstance(p, Uniform):
        width = (p.high - p.low) / scale
        return -exp((loc - p.low) / scale) * expm1(-width) / width
    if isinstance(p, Normal | Gumbel):
        ratio = p.scale / scale
        return exp((loc - p.loc) / scale + (ratio * ratio / 2 if isinstance(p, Normal) else lgamma(1 + ratio)))
    return exp(loc / scale - getattr(p, "concentration", 1) * log1p(1 / (p.rate * scale)))


def _to_normal(p: Any, q: Any) -> Tensor:
    return (p.variance + (p.mean - q.loc) ** 2) / (2 * q.scale**2) + log(q.scale) + LOG_TWO_PI / 2


def _to_laplace(p: Any, q: Any) -> Tensor:
    z = (p.loc - q.loc) / p.scale
    mean_distance = p.scale * (math.sqrt(2 / math.pi) * exp(-z * z / 2) + z * erf(z / math.sqrt(2)))
    return mean_distance / q.scale + log(2 * q.scale)


def _to_gumbel(p: Any, q: Any) -> Tensor:
    return log(q.scale) + (p.mean - q.loc) / q.scale + _mean_decay(p, q.loc, q.scale)


def _to_exponential(p: Any, q: Any) -> Tensor:
    return q.rate * p.mean - log(q.rate)


def _to_gamma(p: Any, q: Any) -> Tensor:
    shape = q.concentration
    return lgamma(shape) - shape * log(q.rate) + (1 - shape) * _mean_log(p) + q.rate * p.mean


def _to_pareto(p: Any, q: Any) -> Tensor:
    return (q.alpha + 1) * _mean_log(p) - q.alpha * log(q.scale) - log(q.alpha)


def _to_beta(p: Any, q: Any) -> Tensor:
    a, b = q.concentration1, q.concentration0
    return log_beta(a, b) + (1 - a) * _mean_log(p) + (1 - b) * _mean_log_between(1 - p.high, 1 - p.low)


def _to_continuous_bernoulli(p: Any, q: Any) -> Tensor:
    return -p.mean * q.logits - log1p(-q.probs) - q._log_constant()


def _to_uniform(p: Any, q: Any) -> Tensor:
    return log(q.high - q.low)


def _to_poisson(p: Any, q: Any) -> Tensor:
    return q.rate - p.probs * log(q.rate)


def _divergence(cross_entropy: CrossEntropy, p: Any, q: Any) -> Tensor:
    result = cross_entropy(p, q) - p.entropy()
    # The divergence is infinite where `p` reaches beyond the support of `q`.
    for side, sign in (("lower_bound", 1), ("upper_bound", -1)):
        if hasattr(q.support, side) and hasattr(p.support, side):
            reach, limit = (like(result, getattr(support, side)) for support in (p.support, q.support))
            result = choose(sign * reach < sign * limit, math.inf, result)
    return result


def _infinite(p: Any, q: Any) -> Tensor:
    return paddle.full(broadcast_shapes(p.batch_shape, q.batch_shape), math.inf, p.mean.dtype)


_ON_THE_LINE, _ON_A_HALF_LINE = (Normal, Laplace, Gumbel), (Exponential, Gamma, Pareto)
_IN_THE_UNIT = (Beta, ContinuousBernoulli)
# For each class of `q`: its cross-entropy, the classes of `p` for which that holds, and those it cannot cover.
_FAMILIES: dict[type, tuple[Any, tuple[type, ...], tuple[type, ...]]] = {
    Normal: (_to_normal, (*_IN_THE_UNIT, *_ON_A_HALF_LINE, Gumbel, Laplace, Uniform), ()),
    Laplace: (_to_laplace, (Normal,), ()),
    Gumbel: (_to_gumbel, (Exponential, Gamma, Gumbel, Normal, Uniform), ()),
    Exponential: (_to_exponential, (*_IN_THE_UNIT, Gamma, Pareto, Uniform), _ON_THE_LINE),
    Gamma: (_to_gamma, (Beta, Exponential, Pareto, Uniform), _ON_THE_LINE),
    Pareto: (_to_pareto, (Pareto, Uniform), (*_ON_THE_LINE, *_IN_THE_UNIT, Exponential, Gamma)),
    Beta: (_to_beta, (Uniform,), (*_ON_THE_LINE, *_ON_A_HALF_LINE)),
    ContinuousBernoulli: (_to_continuous_bernoulli, (*_IN_THE_UNIT, Uniform), (*_ON_THE_LINE, *_ON_A_HALF_LINE)),
    Uniform: (_to_uniform, (*_IN_THE_UNIT, Uniform), (*_ON_THE_LINE, *_ON_A_HALF_LINE)),
    Poisson: (_to_poisson, (Bernoulli,), ()),
    Bernoulli: (None, (), (Poisson,)),
    Binomial: (None, (), (Poisson,)),
}
for _q, (_cross_entropy, _covered, _uncovered) in _FAMILIES.items():
    for _p in _covered:
        register_kl(_p, _q)(functools.partial(_divergence, _cross_entropy))
    for _p in _uncovered:
        register_kl(_p, _q)(_infinite)
