"""KL divergences between two distributions of one family."""

from __future__ import annotations

import math
from typing import Any

from paddle import Tensor

from .._core.computing import choose, same
from .._ops.unary import abs, digamma, exp, lgamma, log, log1p
from ._categorical import Categorical, OneHotCategorical
from ._composite import Independent, TransformedDistribution
from ._derived import HalfNormal
from ._distribution import ExponentialFamily
from ._gamma_family import Beta, Dirichlet, Exponential, Gamma
from ._kl import kl_divergence, register_kl
from ._location_scale import Cauchy, Laplace, Normal
from ._maths import diagonal_matrix, row_sums, softplus, sum_rightmost
from ._multivariate import Gaussian, LowRankMultivariateNormal, MultivariateNormal, Wishart, solve_lower
from ._trials import Bernoulli, Binomial, Geometric, Poisson


def _term(p: Tensor, q: Tensor, log_ratio: Tensor) -> Tensor:
    """That of one outcome: nothing if `p` rules it out, else infinite if `q` does."""
    return choose(same(p, 0), 0, choose(same(q, 0), math.inf, p * choose(same(p, 0) | same(q, 0), 0, log_ratio)))


@register_kl(Normal, Normal)
def _normals(p: Any, q: Any) -> Tensor:
    ratio, gap = p.scale / q.scale, (p.loc - q.loc) / q.scale
    return 0.5 * (ratio * ratio + gap * gap - 1) - log(ratio)


@register_kl(HalfNormal, HalfNormal)
def _half_normals(p: Any, q: Any) -> Tensor:
    return _normals(p.base_dist, q.base_dist)


@register_kl(Laplace, Laplace)
def _laplaces(p: Any, q: Any) -> Tensor:
    ratio, gap = p.scale / q.scale, abs(p.loc - q.loc)
    return ratio * exp(-gap / p.scale) + gap / q.scale - log(ratio) - 1


@register_kl(Cauchy, Cauchy)
def _cauchys(p: Any, q: Any) -> Tensor:
    return log1p(((p.scale - q.scale) ** 2 + (p.loc - q.loc) ** 2) / (4 * p.scale * q.scale))


@register_kl(Exponential, Exponential)
def _exponentials(p: Any, q: Any) -> Tensor:
    ratio = q.rate / p.rate
    return ratio - log(ratio) - 1


@register_kl(Gamma, Gamma)
def _gammas(p: Any, q: Any) -> Tensor:
    a, b, ratio = p.concentration, q.concentration, q.rate / p.rate
    return (a - b) * digamma(a) + lgamma(b) - lgamma(a) - b * log(ratio) + a * (ratio - 1)


@register_kl(Dirichlet, Dirichlet)
def _dirichlets(p: Any, q: Any) -> Tensor:
    return ((p.concentration - q.concentration) * p._mean_logs()).sum(-1) + q._log_volume() - p._log_volume()


@register_kl(Beta, Beta)
def _betas(p: Any, q: Any) -> Tensor:
    return _dirichlets(p._dirichlet, q._dirichlet)


@register_kl(Bernoulli, Bernoulli)
def _bernoullis(p: Any, q: Any) -> Tensor:
    success = _term(p.probs, q.probs, softplus(-q.logits) - softplus(-p.logits))
    return success + _term(1 - p.probs, 1 - q.probs, softplus(q.logits) - softplus(p.logits))


@register_kl(Binomial, Binomial)
def _binomials(p: Any, q: Any) -> Tensor:
    if (p.total_count < q.total_count).any():
        raise NotImplementedError("the divergence to a binomial distribution with more trials has no closed form")
    each = p.probs * (p.logits - q.logits) + log1p(-p.probs) - log1p(-q.probs)
    return choose(p.total_count > q.total_count, math.inf, p.total_count * each)


@register_kl(Geometric, Geometric)
def _geometrics(p: Any, q: Any) -> Tensor:
    return -p.entropy() - log1p(-q.probs) / p.probs - q.logits


@register_kl(Poisson, Poisson)
def _poissons(p: Any, q: Any) -> Tensor:
    return p.rate * (log(p.rate) - log(q.rate) - 1) + q.rate


@register_kl(Categorical, Categorical)
def _categoricals(p: Any, q: Any) -> Tensor:
    return row_sums(_term(p.probs, q.probs, p.logits - q.logits))


@register_kl(OneHotCategorical, OneHotCategorical)
def _one_hots(p: Any, q: Any) -> Tensor:
    return _categoricals(p._categorical, q._categorical)


@register_kl(Independent, Independent)
def _independents(p: Any, q: Any) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("the two distributions reinterpret different numbers of dimensions")
    return sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


@register_kl(TransformedDistribution, TransformedDistribution)
def _transformed(p: Any, q: Any) -> Tensor:
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise NotImplementedError("the two distributions differ in their transforms or event shapes")
    return kl_divergence(p.base_dist, q.base_dist)


def _trace_of_ratio(p: Any, q: Any) -> Tensor:
    """Of the precision of `q` times the covariance of `p`."""
    if isinstance(q, MultivariateNormal):
        factor = q._unbroadcasted_scale_tril
        if isinstance(p, MultivariateNormal):
            return (solve_lower(factor, p._unbroadcasted_scale_tril) ** 2).sum([-2, -1])
        roots = (p._unbroadcasted_cov_factor, diagonal_matrix(p._unbroadcasted_cov_diag.sqrt()))
        return sum((solve_lower(factor, root) ** 2).sum([-2, -1]) for root in roots)
    is_full = isinstance(p, MultivariateNormal)
    root = p._unbroadcasted_scale_tril if is_full else p._unbroadcasted_cov_factor
    trace = (p.variance / q._unbroadcasted_cov_diag).sum(-1) - ((q._correction @ root) ** 2).sum([-2, -1])
    return trace if is_full else trace - ((q._correction**2).sum(-2) * p._unbroadcasted_cov_diag).sum(-1)


def _gaussians(p: Gaussian, q: Gaussian) -> Tensor:
    if p.event_shape != q.event_shape:
        raise ValueError(f"the event shapes {list(p.event_shape)} and {list(q.event_shape)} differ")
    spread = _trace_of_ratio(p, q) + q._squared_distance(p.loc - q.loc) - p.event_shape[0]
    return 0.5 * (spread + q._log_determinant() - p._log_determinant())


for _p in (MultivariateNormal, LowRankMultivariateNormal):
    for _q in (MultivariateNormal, LowRankMultivariateNormal):
        register_kl(_p, _q)(_gaussians)


@register_kl(Wishart, Wishart)
def _wisharts(p: Any, q: Any) -> Tensor:
    return -p.entropy() - q._log_density(p.mean, p._mean_log_determinant())


@register_kl(ExponentialFamily, ExponentialFamily)
def _bregman(p: Any, q: Any) -> Tensor:
    """How far the log-normalizer at `q` lies above its tangent at `p`."""
    if type(p) is not type(q):
        raise NotImplementedError(f"no KL divergence is registered from {type(p).__name__} to {type(q).__name__}")
    (point, height, slopes), target = p._tangent(), q._natural_params
    rises = ((to - at) * slope for to, at, slope in zip(target, point, slopes, strict=True))
    return q._log_normalizer(*target) - height - sum(sum_rightmost(rise, len(q.event_shape)) for rise in rises)
