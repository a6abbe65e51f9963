"""The gamma distribution, its special cases, and ratios of its variates."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose
from .._core.dtypes import cast, floating
from .._ops.binary import clamp, igamma, xlogy
from .._ops.unary import digamma, expm1, lgamma, log, log1p
from . import constraints
from ._distribution import Distribution, ExponentialFamily
from ._gamma_sampling import standard_dirichlet, standard_gamma
from ._maths import Shape, above_zero, double_noise, expanded, filled, like, log_beta, one_hot
from .utils import broadcast_all

__all__ = ["Beta", "Chi2", "Dirichlet", "Exponential", "FisherSnedecor", "Gamma"]


class Exponential(ExponentialFamily):
    arg_constraints = {"rate": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    mean = stddev = property(lambda self: 1 / self.rate)
    mode = property(lambda self: filled(self.rate, 0))
    variance = property(lambda self: 1 / (self.rate * self.rate))
    _batched = {"rate": 0}
    rate: Tensor

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, rate=rate)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        times = -log1p(-double_noise(self._extended_shape(sample_shape), self.rate))
        return cast(times, floating(self.rate).dtype) / self.rate

    def log_prob(self, value: Tensor) -> Tensor:
        return log(self.rate) - self.rate * self._checked(value, self.rate)

    def cdf(self, value: Tensor) -> Tensor:
        return -expm1(-self.rate * self._checked(value, self.rate))

    def icdf(self, value: Tensor) -> Tensor:
        return -log1p(-like(self.rate, value)) / self.rate

    def entropy(self) -> Tensor:
        return 1 - log(self.rate)


class Gamma(ExponentialFamily):
    arg_constraints = {"concentration": constraints.positive, "rate": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    mean = property(lambda self: self.concentration / self.rate)
    mode = property(lambda self: clamp((self.concentration - 1) / self.rate, 0))
    variance = property(lambda self: self.concentration / (self.rate * self.rate))
    _batched = {"concentration": 0, "rate": 0}
    concentration: Tensor
    rate: Tensor

    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, concentration=concentration, rate=rate)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return above_zero(standard_gamma(expanded(self.concentration, self._extended_shape(sample_shape))) / self.rate)

    def log_prob(self, value: Any) -> Tensor:
        shape, x = self.concentration, self._checked(like(self.rate, value), self.rate)
        return xlogy(shape, self.rate) + xlogy(shape - 1, x) - self.rate * x - lgamma(shape)

    def cdf(self, value: Tensor) -> Tensor:
        return igamma(self.concentration, self.rate * self._checked(value, self.rate))

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape + lgamma(shape) + (1 - shape) * digamma(shape) - log(self.rate)


class Chi2(Gamma):
    arg_constraints = {"df": constraints.positive}
    df = property(lambda self: 2 * self.concentration)

    def __init__(self, df: Any, validate_args: bool | None = None) -> None:
        super().__init__(0.5 * df, 0.5, validate_args)


class Dirichlet(ExponentialFamily):
    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}
    support = constraints.simplex
    has_rsample = True
    mean = property(lambda self: self.concentration / self.concentration.sum(-1, keepdim=True))
    _batched = {"concentration": 1}

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if concentration.ndim < 1:
            raise ValueError("the concentration of a Dirichlet distribution needs at least one dimension")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def mode(self) -> Tensor:
        """Where every concentration is below 1, torch takes the first corner."""
        excess = clamp(self.concentration - 1, 0)
        corner = one_hot(paddle.zeros([], "int64"), excess.shape[-1], excess.dtype)
        return choose((self.concentration < 1).all(-1, keepdim=True), corner, excess / excess.sum(-1, keepdim=True))

    @property
    def variance(self) -> Tensor:
        total = self.concentration.sum(-1, keepdim=True)
        return self.concentration * (total - self.concentration) / (total * total * (total + 1))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return standard_dirichlet(expanded(self.concentration, self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return xlogy(self.concentration - 1, self._checked(value, self.concentration)).sum(-1) - self._log_volume()

    def entropy(self) -> Tensor:
        return self._log_volume() - ((self.concentration - 1) * self._mean_logs()).sum(-1)

    def _log_volume(self) -> Tensor:
        return lgamma(self.concentration).sum(-1) - lgamma(self.concentration.sum(-1))

    def _mean_logs(self) -> Tensor:
        return digamma(self.concentration) - digamma(self.concentration.sum(-1, keepdim=True))


class Beta(ExponentialFamily):
    arg_constraints = {"concentration1": constraints.positive, "concentration0": constraints.positive}
    support = constraints.unit_interval
    has_rsample = True
    mean = property(lambda self: self._dirichlet.mean[..., 0])
    mode = property(lambda self: self._dirichlet.mode[..., 0])
    variance = property(lambda self: self._dirichlet.variance[..., 0])
    concentration1 = property(lambda self: self._dirichlet.concentration[..., 0])
    concentration0 = property(lambda self: self._dirichlet.concentration[..., 1])
    _batched = {"_dirichlet": 0}

    def __init__(self, concentration1: Any, concentration0: Any, validate_args: bool | None = None) -> None:
        pairs = paddle.stack(list(broadcast_all(concentration1, concentration0)), -1)
        self._dirichlet = Dirichlet(pairs, validate_args=False)
        super().__init__(pairs.shape[:-1], validate_args=validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._dirichlet.rsample(sample_shape)[..., 0].clone()

    def log_prob(self, value: Tensor) -> Tensor:
        x = self._checked(value, self._dirichlet.concentration)
        return self._dirichlet.log_prob(paddle.stack([x, 1 - x], -1))

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()


class FisherSnedecor(Distribution):
    arg_constraints = {"df1": constraints.positive, "df2": constraints.positive}
    support = constraints.positive
    has_rsample = True
    _batched = {"df1": 0, "df2": 0}
    df1: Tensor
    df2: Tensor

    def __init__(self, df1: Any, df2: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, df1=df1, df2=df2)

    @property
    def mean(self) -> Tensor:
        n = choose(self.df2 > 2, self.df2, math.nan)
        return n / (n - 2)

    @property
    def mode(self) -> Tensor:
        return choose(self.df1 > 2, (1 - 2 / self.df1) * self.df2 / (self.df2 + 2), math.nan)

    @property
    def variance(self) -> Tensor:
        m, n = self.df1, choose(self.df2 > 4, self.df2, math.nan)
        return 2 * (n / (n - 2)) ** 2 * (m + n - 2) / (m * (n - 4))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        top, bottom = (Gamma(df / 2, df, validate_args=False).rsample(sample_shape) for df in (self.df1, self.df2))
        return above_zero(top / bottom)

    def log_prob(self, value: Tensor) -> Tensor:
        x, a, b = self._checked(value, self.df1), self.df1 / 2, self.df2 / 2
        return a * log(a / b) + (a - 1) * log(x) - (a + b) * log1p(x * a / b) - log_beta(a, b)
