"""Continuous stand-ins for discrete distributions, whose samples have gradients."""

from __future__ import annotations

import math
from typing import Any

from paddle import Tensor

from .._ops.probabilities import log_softmax
from .._ops.unary import log, log1p
from . import constraints
from ._categorical import CLASS_CONSTRAINTS, OverClasses
from ._composite import TransformedDistribution, of_base
from ._maths import Shape, gumbel_noise, like, open_noise, softplus
from ._pointwise_transforms import ExpTransform, SigmoidTransform
from ._trials import Trials
from .utils import probs_to_logits

__all__ = ["ExpRelaxedCategorical", "LogitRelaxedBernoulli", "RelaxedBernoulli", "RelaxedOneHotCategorical"]


class LogitRelaxedBernoulli(Trials):
    support = constraints.real

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        u = open_noise(self._extended_shape(sample_shape), self._param)
        return (probs_to_logits(self.probs, is_binary=True) + log(u) - log1p(-u)) / self.temperature

    def log_prob(self, value: Tensor) -> Tensor:
        gap = self.logits - self._checked(value, self._param) * self.temperature
        return log(like(gap, self.temperature)) - softplus(gap) - softplus(-gap)


class ExpRelaxedCategorical(OverClasses):
    support = constraints.real_vector
    has_rsample = True

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self.temperature = temperature
        super().__init__(probs, logits, validate_args)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = gumbel_noise(self._extended_shape(sample_shape), self._param)
        return log_softmax((self.logits + noise) / self.temperature, -1)

    def log_prob(self, value: Tensor) -> Tensor:
        gaps, count = self.logits - self._checked(value, self._param) * self.temperature, self.event_shape[0]
        return log_softmax(gaps, -1).sum(-1) + math.lgamma(count) + (count - 1) * log(like(gaps, self.temperature))


class _Relaxed(TransformedDistribution):
    has_rsample = True
    temperature, probs, logits = map(of_base, ("temperature", "probs", "logits"))
    _unconstrained: type
    _transform: type

    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        base = self._unconstrained(temperature, probs, logits, validate_args)
        super().__init__(base, self._transform(), validate_args)

    def _validate_parameters(self) -> None:
        """The base distribution has done so."""


class RelaxedBernoulli(_Relaxed):
    arg_constraints = Trials.arg_constraints
    support = constraints.unit_interval
    _unconstrained, _transform = LogitRelaxedBernoulli, SigmoidTransform


class RelaxedOneHotCategorical(_Relaxed):
    arg_constraints = CLASS_CONSTRAINTS
    support = constraints.simplex
    _unconstrained, _transform = ExpRelaxedCategorical, ExpTransform
