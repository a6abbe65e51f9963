"""Distributions of trials that succeed or fail, and of counts."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose, same
from .._core.dtypes import cast, floating
from .._ops import sampling
from .._ops.binary import clamp, xlogy
from .._ops.unary import exp, expm1, floor, lgamma, log, log1p, sigmoid
from . import constraints
from ._distribution import Distribution, ExponentialFamily
from ._gamma_sampling import standard_gamma
from ._maths import Shape, expanded, filled, like, open_noise, softplus, uniform_noise
from .utils import broadcast_all, clamp_probs, lazy_property, probs_to_logits

__all__ = ["Bernoulli", "Binomial", "ContinuousBernoulli", "Geometric", "NegativeBinomial", "Poisson"]


def given_chance(probs: Any, logits: Any) -> tuple[str, Any]:
    """The name and the value of the one that was passed."""
    if (probs is None) == (logits is None):
        raise ValueError("pass either `probs` or `logits`, and not both")
    return ("probs", probs) if logits is None else ("logits", logits)


def binary_cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return (1 - target) * logits + softplus(-logits)


class Trials(Distribution):
    """Has a chance of success, given as `probs` or `logits`. The other follows when it is first read."""

    arg_constraints: Any = {"probs": constraints.unit_interval, "logits": constraints.real}
    param_shape = property(lambda self: self._param.shape)
    _batched = dict.fromkeys(("probs", "logits", "_param", "total_count"), 0)

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._hold_chance(probs, logits, validate_args)

    def _hold_chance(self, probs: Any, logits: Any, validate_args: bool | None, total_count: Any = None) -> None:
        name, chance = given_chance(probs, logits)
        if total_count is None:
            (self._param,) = broadcast_all(chance)
        else:
            count, self._param = broadcast_all(total_count, chance)
            self.total_count = cast(count, self._param.dtype)
        setattr(self, name, self._param)
        Distribution.__init__(self, self._param.shape, validate_args=validate_args)

    @lazy_property
    def probs(self) -> Tensor:
        return sigmoid(self.logits)

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs, is_binary=True)


class Bernoulli(Trials, ExponentialFamily):
    support = constraints.boolean
    has_enumerate_support = True
    mean = property(lambda self: self.probs)
    variance = property(lambda self: self.probs * (1 - self.probs))

    @property
    def mode(self) -> Tensor:
        return choose(same(self.probs, 0.5), math.nan, like(self.probs, self.probs > 0.5))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return sampling.bernoulli(expanded(self.probs.detach(), self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return -binary_cross_entropy(self.logits, self._checked(value, self._param))

    def entropy(self) -> Tensor:
        return binary_cross_entropy(self.logits, self.probs)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(like(self._param, paddle.arange(2)), expand)


class Geometric(Trials):
    """The number of failures before the first success."""

    support = constraints.nonnegative_integer
    mean = property(lambda self: 1 / self.probs - 1)
    mode = property(lambda self: filled(self.probs, 0))
    variance = property(lambda self: (1 / self.probs - 1) / self.probs)

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        super().__init__(probs, logits, validate_args)
        if self._validate_args and probs is not None and not (self.probs > 0).all():
            raise ValueError(f"the parameter probs of Geometric must be positive:\n{self.probs}")

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return floor(log(open_noise(self._extended_shape(sample_shape), self.probs)) / log1p(-self.probs.detach()))

    def log_prob(self, value: Tensor) -> Tensor:
        failures = self._checked(value, self._param)
        return failures * log1p(-choose(same(self.probs, 1) & same(failures, 0), 0, self.probs)) + log(self.probs)

    def entropy(self) -> Tensor:
        return binary_cross_entropy(self.logits, self.probs) / self.probs


class Binomial(Trials):
    arg_constraints = {"total_count": constraints.nonnegative_integer, **Trials.arg_constraints}
    has_enumerate_support = True
    mean = property(lambda self: self.total_count * self.probs)
    mode = property(lambda self: clamp(floor((self.total_count + 1) * self.probs), max=self.total_count))
    variance = property(lambda self: self.total_count * self.probs * (1 - self.probs))

    def __init__(
        self, total_count: Any = 1, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._hold_chance(probs, logits, validate_args, total_count)

    @constraints.dependent_property(is_discrete=True, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self.total_count)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return sampling.binomial(expanded(self.total_count, shape), expanded(self.probs, shape))

    def log_prob(self, value: Tensor) -> Tensor:
        n, k = self.total_count, self._checked(value, self._param)
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * self.logits - n * softplus(self.logits)

    def entropy(self) -> Tensor:
        logs = self.log_prob(self.enumerate_support(False))
        return -(exp(logs) * logs).sum(0)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        count = int(self.total_count.max())
        if count != int(self.total_count.min()):
            raise NotImplementedError("the support of a batch with different total counts cannot be enumerated")
        return self._enumerated(like(self._param, paddle.arange(count + 1)), expand)


class NegativeBinomial(Trials):
    """The number of successes before `total_count` failures."""

    arg_constraints = {
        "total_count": constraints.greater_than_eq(0),
        "probs": constraints.half_open_interval(0.0, 1.0),
        "logits": constraints.real,
    }
    support = constraints.nonnegative_integer
    mean = property(lambda self: self.total_count * exp(self.logits))
    mode = property(lambda self: clamp(floor((self.total_count - 1) * exp(self.logits)), 0))
    variance = property(lambda self: self.total_count * exp(self.logits) / sigmoid(-self.logits))

    def __init__(
        self, total_count: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._hold_chance(probs, logits, validate_args, total_count)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        counts = expanded(self.total_count.detach(), self._extended_shape(sample_shape))
        return sampling.poisson(standard_gamma(counts) * exp(self.logits.detach()))

    def log_prob(self, value: Tensor) -> Tensor:
        r, k = self.total_count, self._checked(value, self._param)
        ways = choose(same(r + k, 0), 0, lgamma(r + k) - lgamma(k + 1) - lgamma(r))
        return ways - r * softplus(self.logits) - k * softplus(-self.logits)


class Poisson(ExponentialFamily):
    arg_constraints = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer
    mean = variance = property(lambda self: self.rate)
    mode = property(lambda self: floor(self.rate))
    _batched = {"rate": 0}
    rate: Tensor

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._hold_scalars(validate_args, rate=rate)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return sampling.poisson(expanded(self.rate.detach(), self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        count = self._checked(value, self.rate)
        return xlogy(count, self.rate) - self.rate - lgamma(count + 1)


class ContinuousBernoulli(Trials, ExponentialFamily):
    """A density on [0, 1] proportional to `exp(logits * x)`. Within `lims`, series replace what would cancel."""

    support = constraints.unit_interval
    has_rsample = True

    def __init__(
        self,
        probs: Any = None,
        logits: Any = None,
        lims: tuple[float, float] = (0.499, 0.501),
        validate_args: bool | None = None,
    ) -> None:
        self._lims = lims
        super().__init__(probs, logits, validate_args)
        if probs is not None:
            self.probs = self._param = clamp_probs(self.probs)

    @lazy_property
    def probs(self) -> Tensor:
        return clamp_probs(sigmoid(self.logits))

    def _slopes(self) -> tuple[Tensor, Tensor, Tensor]:
        """Where the density is nearly flat; the logits; and those with 1 in such places. In float64."""
        is_flat = (self.probs > self._lims[0]) & (self.probs <= self._lims[1])
        probs = cast(self.probs, paddle.float64)
        logits = log(probs) - log1p(-probs)
        return is_flat, logits, choose(is_flat, 1, logits)

    def _narrowed(self, value: Tensor) -> Tensor:
        return cast(value, floating(self._param).dtype)

    @property
    def mean(self) -> Tensor:
        is_flat, t, steep = self._slopes()
        return self._narrowed(choose(is_flat, 0.5 + t / 12 - t**3 / 720, -1 / expm1(-steep) - 1 / steep))

    @property
    def variance(self) -> Tensor:
        is_flat, t, steep = self._slopes()
        return self._narrowed(choose(is_flat, 1 / 12 - t * t / 240, 1 / steep**2 + 1 / (expm1(steep) * expm1(-steep))))

    def _log_constant(self) -> Tensor:
        """Of the factor that makes the Bernoulli formula a density."""
        is_flat, t, steep = self._slopes()
        return self._narrowed(choose(is_flat, math.log(2) + t * t / 12, log(steep / paddle.tanh(steep / 2))))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.icdf(uniform_noise(self._extended_shape(sample_shape), self._param))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_constant() - binary_cross_entropy(self.logits, self._checked(value, self._param))

    def cdf(self, value: Tensor) -> Tensor:
        x, (is_flat, _, steep) = cast(self._checked(value, self._param), paddle.float64), self._slopes()
        return self._narrowed(clamp(choose(is_flat, x, expm1(steep * x) / expm1(steep)), 0, 1))

    def icdf(self, value: Tensor) -> Tensor:
        u, (is_flat, _, steep) = cast(value, paddle.float64), self._slopes()
        return self._narrowed(choose(is_flat, u, log1p(u * expm1(steep)) / steep))

    def entropy(self) -> Tensor:
        return binary_cross_entropy(probs_to_logits(self.probs, is_binary=True), self.mean) - self._log_constant()
