"""Distributions of real numbers with a location and a scale."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose
from .._core.dtypes import cast, floating
from .._ops.binary import clamp
from .._ops.unary import abs, atan, digamma, erf, erfinv, expm1, log, log1p, sign, sqrt, tan
from . import constraints
from ._distribution import Distribution, ExponentialFamily
from ._gamma_family import Chi2
from ._maths import LOG_TWO_PI, Shape, double_noise, filled, like, log_beta, normal_noise, uniform_noise

__all__ = ["Cauchy", "GeneralizedPareto", "Laplace", "Normal", "StudentT", "Uniform", "VonMises"]

_LOCATION_AND_SCALE = {"loc": constraints.real, "scale": constraints.positive}


class _LocationScale(Distribution):
    arg_constraints = _LOCATION_AND_SCALE
    support = constraints.real
    has_rsample = True
    mean = mode = property(lambda self: self.loc)
    _batched = {"loc": 0, "scale": 0}
    loc: Tensor
    scale: Tensor

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, loc=loc, scale=scale)

    def _standardised(self, value: Tensor) -> Tensor:
        return (self._checked(value, self.loc) - self.loc) / self.scale


class Normal(_LocationScale, ExponentialFamily):
    stddev = property(lambda self: self.scale)
    variance = property(lambda self: self.scale * self.scale)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            return Normal.rsample(self, sample_shape)  # an override of `rsample` does not reach torch's `sample`

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.loc + normal_noise(self._extended_shape(sample_shape), self.loc) * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        z = self._standardised(value)
        return -0.5 * (z * z + LOG_TWO_PI) - log(self.scale)

    def cdf(self, value: Tensor) -> Tensor:
        return 0.5 * (1 + erf(self._standardised(value) / math.sqrt(2)))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * erfinv(2 * like(self.loc, value) - 1) * math.sqrt(2)

    def entropy(self) -> Tensor:
        return log(self.scale) + 0.5 * (1 + LOG_TWO_PI)


class Laplace(_LocationScale):
    stddev = property(lambda self: math.sqrt(2) * self.scale)
    variance = property(lambda self: 2 * self.scale * self.scale)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = uniform_noise(self._extended_shape(sample_shape), self.loc)
        gap = paddle.finfo(noise.dtype).eps * (1 - noise)  # which keeps the lower end above 0
        return self.loc + self.scale * choose(noise < 0.5, log(2 * noise + gap), -log(2 - 2 * noise - gap))

    def log_prob(self, value: Tensor) -> Tensor:
        return -abs(self._standardised(value)) - log(2 * self.scale)

    def cdf(self, value: Tensor) -> Tensor:
        z = self._standardised(value)
        return 0.5 - 0.5 * sign(z) * expm1(-abs(z))

    def icdf(self, value: Tensor) -> Tensor:
        centred = like(self.loc, value) - 0.5
        return self.loc - self.scale * sign(centred) * log1p(-2 * abs(centred))

    def entropy(self) -> Tensor:
        return 1 + log(2 * self.scale)


class Cauchy(_LocationScale):
    mean = property(lambda self: filled(self.loc, math.nan))
    variance = property(lambda self: filled(self.loc, math.inf))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        u = double_noise(self._extended_shape(sample_shape), self.loc)
        return self.loc + self.scale * cast(tan(math.pi * (u - 0.5)), floating(self.loc).dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        z = self._standardised(value)
        return -log1p(z * z) - log(math.pi * self.scale)

    def cdf(self, value: Tensor) -> Tensor:
        return atan(self._standardised(value)) / math.pi + 0.5

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * tan(math.pi * (like(self.loc, value) - 0.5))

    def entropy(self) -> Tensor:
        return log(4 * math.pi * self.scale)


class StudentT(_LocationScale):
    arg_constraints = {"df": constraints.positive, **_LOCATION_AND_SCALE}
    mean = property(lambda self: choose(self.df > 1, self.loc, math.nan))
    _batched = {"df": 0, "loc": 0, "scale": 0}
    df: Tensor

    def __init__(self, df: Any, loc: Any = 0.0, scale: Any = 1.0, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, df=df, loc=loc, scale=scale)

    @property
    def variance(self) -> Tensor:
        df = choose(self.df > 2, self.df, 3)
        otherwise = choose(self.df > 1, filled(df, math.inf), math.nan)
        return choose(self.df > 2, self.scale * self.scale * df / (df - 2), otherwise)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = normal_noise(self._extended_shape(sample_shape), self.df)
        spread = Chi2(self.df, validate_args=False).rsample(sample_shape)
        return self.loc + self.scale * noise / sqrt(spread / self.df)

    def log_prob(self, value: Tensor) -> Tensor:
        z = self._standardised(value)
        return -0.5 * (self.df + 1) * log1p(z * z / self.df) - self._log_area()

    def entropy(self) -> Tensor:
        half = 0.5 * (self.df + 1)
        return half * (digamma(half) - digamma(0.5 * self.df)) + self._log_area()

    def _log_area(self) -> Tensor:
        return log(self.scale) + 0.5 * log(self.df) + log_beta(0.5 * self.df, like(self.df, 0.5))


class GeneralizedPareto(_LocationScale):
    arg_constraints = {**_LOCATION_AND_SCALE, "concentration": constraints.real}
    _batched = {"loc": 0, "scale": 0, "concentration": 0}
    concentration: Tensor

    def __init__(self, loc: Any, scale: Any, concentration: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, loc=loc, scale=scale, concentration=concentration)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> constraints.Constraint:
        end = choose(self.concentration < 0, self.loc - self.scale / self.concentration, math.inf)
        return constraints.interval(self.loc, end)

    @property
    def mean(self) -> Tensor:
        exists = self.concentration < 1
        return choose(exists, self.loc + self.scale / (1 - choose(exists, self.concentration, 0)), math.nan)

    @property
    def variance(self) -> Tensor:
        exists = self.concentration < 0.5
        shape = choose(exists, self.concentration, 0)
        return choose(exists, (self.scale / (1 - shape)) ** 2 / (1 - 2 * shape), math.nan)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.icdf(uniform_noise(self._extended_shape(sample_shape), self.loc))

    def log_prob(self, value: Tensor) -> Tensor:
        is_exponential, shape = self._shape()
        return choose(is_exponential, 1, 1 + shape) * self.log_survival_function(value) - log(self.scale)

    def log_survival_function(self, value: Tensor) -> Tensor:
        z, (is_exponential, shape) = self._standardised(value), self._shape()
        return choose(is_exponential, -z, -log1p(shape * z) / shape)

    def log_cdf(self, value: Tensor) -> Tensor:
        return log(self.cdf(value))

    def cdf(self, value: Tensor) -> Tensor:
        return -expm1(self.log_survival_function(value))

    def icdf(self, value: Tensor) -> Tensor:
        hazard, (is_exponential, shape) = -log1p(-like(self.loc, value)), self._shape()
        return self.loc + self.scale * choose(is_exponential, hazard, expm1(shape * hazard) / shape)

    def entropy(self) -> Tensor:
        return log(self.scale) + self.concentration + 1

    def _shape(self) -> tuple[Tensor, Tensor]:
        """Where the concentration is 0, and a concentration that can be divided by."""
        is_exponential = abs(self.concentration) <= 1e-8
        return is_exponential, choose(is_exponential, 1, self.concentration)


class Uniform(Distribution):
    has_rsample = True
    mean = property(lambda self: (self.low + self.high) / 2)
    mode = property(lambda self: self.high * math.nan)
    stddev = property(lambda self: (self.high - self.low) / math.sqrt(12))
    variance = property(lambda self: (self.high - self.low) ** 2 / 12)
    _batched = {"low": 0, "high": 0}
    low: Tensor
    high: Tensor

    def __init__(self, low: Any, high: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, low=low, high=high)

    @property
    def arg_constraints(self) -> dict[str, constraints.Constraint]:
        return {"low": constraints.less_than(self.high), "high": constraints.greater_than(self.low)}

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.interval(self.low, self.high)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.low + uniform_noise(self._extended_shape(sample_shape), self.low) * (self.high - self.low)

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._checked(value, self.low)
        is_inside = (value >= self.low) & (value < self.high)
        return log(like(self.low, is_inside)) - log(self.high - self.low)

    def cdf(self, value: Tensor) -> Tensor:
        return clamp((self._checked(value, self.low) - self.low) / (self.high - self.low), 0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return self.low + value * (self.high - self.low)

    def entropy(self) -> Tensor:
        return log(self.high - self.low)


class VonMises(Distribution):
    arg_constraints = {"loc": constraints.real, "concentration": constraints.positive}
    support = constraints.real
    mean = mode = property(lambda self: self.loc)
    variance = property(lambda self: 1 - paddle.i1e(self.concentration) / paddle.i0e(self.concentration))
    _batched = {"loc": 0, "concentration": 0}
    loc: Tensor
    concentration: Tensor

    def __init__(self, loc: Any, concentration: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, loc=loc, concentration=concentration)

    def log_prob(self, value: Tensor) -> Tensor:
        cosine = paddle.cos(self._checked(value, self.loc) - self.loc)
        return self.concentration * (cosine - 1) - log(paddle.i0e(self.concentration)) - LOG_TWO_PI

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Best and Fisher's rejection from a wrapped Cauchy distribution."""
        shape, kappa = self._extended_shape(sample_shape), cast(self.concentration.detach(), paddle.float64)
        radius = (1 + sqrt(1 + 4 * kappa * kappa)) / (2 * kappa)
        angles, is_open = paddle.zeros(list(shape), "float64"), paddle.ones(list(shape), "bool") & kappa.isfinite()
        while is_open.any():
            half_turns, height, side = uniform_noise([3, *shape], kappa).unbind()
            turn = math.pi * half_turns
            cosine = (1 + radius * paddle.cos(turn)) / (radius + paddle.cos(turn))
            gap = kappa * (radius - cosine)
            is_refused = log(gap / height) + 1 < gap
            angles = choose(is_refused, angles, sign(side - 0.5) * paddle.acos(clamp(cosine, -1, 1)))
            is_open = is_open & is_refused
        wrapped = (angles + cast(self.loc.detach(), paddle.float64) + math.pi) % (2 * math.pi) - math.pi
        return cast(wrapped, floating(self.loc).dtype)
