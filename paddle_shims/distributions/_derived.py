"""Named distributions that are transforms of simpler ones."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose
from .._core.dtypes import floating
from .._ops.binary import clamp
from .._ops.unary import digamma, exp, expm1, lgamma, log, log1p
from . import constraints
from ._composite import TransformedDistribution, of_base
from ._event_transforms import StickBreakingTransform
from ._gamma_family import Exponential, Gamma
from ._location_scale import Cauchy, Normal, Uniform
from ._maths import EULER, filled, like, log_beta
from ._pointwise_transforms import AbsTransform, AffineTransform, ExpTransform, PowerTransform
from .utils import broadcast_all

__all__ = [
    *("Gumbel", "HalfCauchy", "HalfNormal", "InverseGamma", "Kumaraswamy", "LogNormal", "LogisticNormal", "Pareto"),
    "Weibull",
]


def _all_positive(*names: str) -> dict[str, constraints.Constraint]:
    return dict.fromkeys(names, constraints.positive)


class LogNormal(TransformedDistribution):
    arg_constraints = Normal.arg_constraints
    support = constraints.positive
    has_rsample = True
    loc, scale = of_base("loc"), of_base("scale")
    mean = property(lambda self: exp(self.loc + self.scale**2 / 2))
    mode = property(lambda self: exp(self.loc - self.scale**2))
    variance = property(lambda self: expm1(self.scale**2) * exp(2 * self.loc + self.scale**2))

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(Normal(loc, scale, validate_args), ExpTransform(), validate_args)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc


class LogisticNormal(TransformedDistribution):
    arg_constraints = Normal.arg_constraints
    support = constraints.simplex
    has_rsample = True
    loc = property(lambda self: self.base_dist.base_dist.loc)
    scale = property(lambda self: self.base_dist.base_dist.scale)

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        normal = Normal(loc, scale, validate_args)
        super().__init__(normal.expand(normal.batch_shape or [1]), StickBreakingTransform(), validate_args)


class _Folded(TransformedDistribution):
    """The size of a variate that is symmetric about 0."""

    arg_constraints = _all_positive("scale")
    support = constraints.nonnegative
    has_rsample = True
    scale = of_base("scale")
    mode = property(lambda self: filled(self.scale, 0))
    _symmetric: type

    def __init__(self, scale: Any, validate_args: bool | None = None) -> None:
        super().__init__(self._symmetric(0, scale, validate_args=False), AbsTransform(), validate_args)

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._checked(value, self.scale)
        return choose(value >= 0, self.base_dist.log_prob(value) + math.log(2), -math.inf)

    def cdf(self, value: Tensor) -> Tensor:
        return 2 * self.base_dist.cdf(self._checked(value, self.scale)) - 1

    def icdf(self, prob: Tensor) -> Tensor:
        return self.base_dist.icdf((prob + 1) / 2)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() - math.log(2)


class HalfNormal(_Folded):
    mean = property(lambda self: self.scale * math.sqrt(2 / math.pi))
    variance = property(lambda self: self.scale**2 * (1 - 2 / math.pi))
    _symmetric = Normal


class HalfCauchy(_Folded):
    mean = variance = property(lambda self: filled(self.scale, math.inf))
    _symmetric = Cauchy


class Gumbel(TransformedDistribution):
    arg_constraints = Normal.arg_constraints
    support = constraints.real
    mean = property(lambda self: self.loc + EULER * self.scale)
    mode = property(lambda self: self.loc)
    stddev = property(lambda self: math.pi / math.sqrt(6) * self.scale)
    variance = property(lambda self: math.pi**2 / 6 * self.scale**2)
    _batched = dict.fromkeys(("base_dist", "loc", "scale"), 0)

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self.loc, self.scale = broadcast_all(loc, scale)
        limits = paddle.finfo(floating(self.loc).dtype)
        quantiles = Uniform(filled(self.loc, limits.tiny), 1 - limits.eps, validate_args)
        steps = [ExpTransform().inv, AffineTransform(0, -1), ExpTransform().inv, AffineTransform(self.loc, -self.scale)]
        super().__init__(quantiles, steps, validate_args)

    def log_prob(self, value: Tensor) -> Tensor:
        z = (self._checked(value, self.loc) - self.loc) / self.scale
        return -z - exp(-z) - log(self.scale)

    def entropy(self) -> Tensor:
        return log(self.scale) + 1 + EULER


class Pareto(TransformedDistribution):
    arg_constraints = _all_positive("alpha", "scale")
    mode = property(lambda self: self.scale)
    _batched = dict.fromkeys(("base_dist", "scale", "alpha"), 0)

    def __init__(self, scale: Any, alpha: Any, validate_args: bool | None = None) -> None:
        self.scale, self.alpha = broadcast_all(scale, alpha)
        steps = [ExpTransform(), AffineTransform(0, self.scale)]
        super().__init__(Exponential(self.alpha, validate_args), steps, validate_args)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.greater_than_eq(self.scale)

    @property
    def mean(self) -> Tensor:
        alpha = clamp(self.alpha, 1)
        return self.scale * alpha / (alpha - 1)

    @property
    def variance(self) -> Tensor:
        alpha = clamp(self.alpha, 2)
        return (self.scale / (alpha - 1)) ** 2 * alpha / (alpha - 2)

    def entropy(self) -> Tensor:
        return log(self.scale / self.alpha) + 1 + 1 / self.alpha


class Weibull(TransformedDistribution):
    arg_constraints = _all_positive("scale", "concentration")
    support = constraints.positive
    mean = property(lambda self: self._moment(1))
    mode = property(lambda self: self.scale * (1 - self.concentration_reciprocal) ** self.concentration_reciprocal)
    variance = property(lambda self: self._moment(2) - self._moment(1) ** 2)
    _batched = dict.fromkeys(("base_dist", "scale", "concentration", "concentration_reciprocal"), 0)

    def __init__(self, scale: Any, concentration: Any, validate_args: bool | None = None) -> None:
        self.scale, self.concentration = broadcast_all(scale, concentration)
        self.concentration_reciprocal = 1 / self.concentration
        steps = [PowerTransform(self.concentration_reciprocal), AffineTransform(0, self.scale)]
        super().__init__(Exponential(filled(self.scale, 1), validate_args), steps, validate_args)

    def _moment(self, order: int) -> Tensor:
        return self.scale**order * exp(lgamma(1 + order * self.concentration_reciprocal))

    def entropy(self) -> Tensor:
        return EULER * (1 - self.concentration_reciprocal) + log(self.scale / self.concentration) + 1


class InverseGamma(TransformedDistribution):
    arg_constraints = Gamma.arg_constraints
    support = constraints.positive
    has_rsample = True
    concentration, rate = of_base("concentration"), of_base("rate")
    mean = property(lambda self: choose(self.concentration > 1, self.rate / (self.concentration - 1), math.inf))
    mode = property(lambda self: self.rate / (self.concentration + 1))

    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        gamma = Gamma(concentration, rate, validate_args)
        super().__init__(gamma, PowerTransform(like(gamma.rate, -1)), validate_args)

    @property
    def variance(self) -> Tensor:
        shape = self.concentration
        return choose(shape > 2, (self.rate / (shape - 1)) ** 2 / (shape - 2), math.inf)

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape + log(self.rate) + lgamma(shape) - (1 + shape) * digamma(shape)


class Kumaraswamy(TransformedDistribution):
    arg_constraints = _all_positive("concentration1", "concentration0")
    support = constraints.unit_interval
    has_rsample = True
    mean = property(lambda self: self._moment(1))
    variance = property(lambda self: self._moment(2) - self._moment(1) ** 2)
    _batched = dict.fromkeys(("base_dist", "concentration1", "concentration0"), 0)

    def __init__(self, concentration1: Any, concentration0: Any, validate_args: bool | None = None) -> None:
        a, b = self.concentration1, self.concentration0 = broadcast_all(concentration1, concentration0)
        steps = [PowerTransform(1 / b), AffineTransform(1.0, -1.0), PowerTransform(1 / a)]
        super().__init__(Uniform(filled(a, 0), 1, validate_args), steps, validate_args)

    def _moment(self, order: int) -> Tensor:
        return self.concentration0 * exp(log_beta(1 + order / self.concentration1, self.concentration0))

    @property
    def mode(self) -> Tensor:
        """torch's value, which is not where the density peaks."""
        a, b = self.concentration1, self.concentration0
        return choose((a < 1) | (b < 1), math.nan, exp(log1p(-b) / b - log1p(-a * b)))

    def entropy(self) -> Tensor:
        a, b = self.concentration1, self.concentration0
        return 1 - 1 / b + (1 - 1 / a) * (digamma(b + 1) + EULER) - log(a * b)
