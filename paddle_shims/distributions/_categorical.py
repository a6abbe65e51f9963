"""Distributions over a finite number of classes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.computing import choose, gathered, same
from .._core.dtypes import cast, floating
from .._core.host_arrays import elements_of, host_tensor
from .._core.ordinary import is_ordinary, is_single, kernels, range_of
from .._core.random import usual_stream
from .._ops import sampling
from .._ops.binary import clamp
from .._ops.probabilities import ordinary_log_softmax
from .._ops.reductions import logsumexp
from .._ops.unary import exp, lgamma
from . import constraints
from ._distribution import Distribution
from ._maths import Shape, broadcast_shapes, expanded, identity, like, one_hot, row_sums, size, softmax
from ._trials import Binomial, given_chance
from .utils import lazy_property, probs_to_logits

__all__ = ["Categorical", "Multinomial", "OneHotCategorical", "OneHotCategoricalStraightThrough"]

CLASS_CONSTRAINTS = {"probs": constraints.simplex, "logits": constraints.real_vector}


class Categorical(Distribution):
    arg_constraints = CLASS_CONSTRAINTS
    has_enumerate_support = True
    param_shape = property(lambda self: self._param.shape)
    mean = variance = property(lambda self: paddle.full(list(self.batch_shape), math.nan, self._param.dtype))
    mode = property(lambda self: self.probs.argmax(-1))
    _batched = dict.fromkeys(("probs", "logits", "_param"), 1)

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        name, weights = given_chance(probs, logits)
        if weights.ndim < 1:
            raise ValueError(f"`{name}` needs at least one dimension")
        if logits is None:
            self.probs = self._param = floating(probs) / row_sums(probs, keepdim=True)
        elif (normalized := ordinary_log_softmax(logits, -1)) is not None:
            self.logits = self._param = normalized
        else:
            self.logits = self._param = floating(logits) - logsumexp(logits, -1, keepdim=True)
        self._num_events = weights.shape[-1]
        super().__init__(weights.shape[:-1], validate_args=validate_args)

    @constraints.dependent_property(is_discrete=True, event_dim=0)
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self._num_events - 1)

    @lazy_property
    def probs(self) -> Tensor:
        return softmax(self.logits)

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs)

    def _weights_on_host(self) -> Any:
        """The probabilities, without a graph for them if they have not been asked for."""
        has_probs = "probs" in vars(self)
        source = self.probs if has_probs else self.logits
        if type(self).probs is not Categorical.probs or not is_single(source) or not source.is_contiguous():
            return None
        return elements_of(source) if has_probs else np.exp(elements_of(source))  # type: ignore[arg-type]

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        if sample_shape == () and (stream := usual_stream()) and (weights := self._weights_on_host()) is not None:
            with stream:
                return host_tensor(stream.categories(weights, 1, True)[..., 0])
        shape, count = self._extended_shape(sample_shape), math.prod(size(sample_shape))
        if 0 in shape:
            return paddle.zeros(list(shape), "int64")
        draws = sampling.multinomial(self.probs.detach().reshape([-1, self._num_events]), count, True)
        return (draws if count == 1 else draws.t().clone()).reshape(list(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        if value.dtype is paddle.int64 and is_ordinary(self.logits) and value.shape == self.logits.shape[:-1]:
            picked = kernels.take_along_axis(self.logits, kernels.unsqueeze(value, [-1]), len(value.shape))
            return kernels.squeeze(picked, [-1])
        shape = broadcast_shapes(value.shape, self.logits.shape[:-1])
        # Samples become the last axis, so that the logits need not be copied for each.
        batch = shape[len(shape) - self.logits.ndim + 1 :]
        if 0 in shape:
            return paddle.zeros(shape, self.logits.dtype)
        classes = expanded(cast(value, paddle.int64), shape).reshape([-1, math.prod(batch)])
        rows = expanded(self.logits, batch, [self._num_events]).reshape([-1, self._num_events])
        return gathered(rows, classes.t(), 1).t().clone().reshape(shape)

    def entropy(self) -> Tensor:
        is_finite = range_of(self.logits)[0] > -math.inf
        logits = self.logits if is_finite else clamp(self.logits, paddle.finfo(self.logits.dtype).min)
        return -row_sums(logits * self.probs)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(paddle.arange(self._num_events), expand)


class OverClasses(Distribution):
    """Has one number for each class of a categorical distribution."""

    arg_constraints = CLASS_CONSTRAINTS
    probs = property(lambda self: self._categorical.probs)
    logits = property(lambda self: self._categorical.logits)
    param_shape = property(lambda self: self._categorical.param_shape)
    _param = property(lambda self: self._categorical._param)
    _batched = {"_categorical": 0}

    def __init__(self, probs: Any = None, logits: Any = None, validate_args: bool | None = None) -> None:
        self._categorical = Categorical(probs, logits, validate_args)
        super().__init__(self._categorical.batch_shape, self.param_shape[-1:], validate_args)

    def _validate_parameters(self) -> None:
        """The categorical distribution has done so."""


class OneHotCategorical(OverClasses):
    support = constraints.one_hot
    has_enumerate_support = True
    mean = property(lambda self: self._categorical.probs)
    mode = property(lambda self: self._encoded(self._categorical.probs.argmax(-1)))
    variance = property(lambda self: self._categorical.probs * (1 - self._categorical.probs))

    def _encoded(self, classes: Tensor) -> Tensor:
        return one_hot(classes, self.event_shape[0], self._param.dtype)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._encoded(self._categorical.sample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._categorical.log_prob(self._checked(value, self._param).argmax(-1))

    def entropy(self) -> Tensor:
        return self._categorical.entropy()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(identity(self._param), expand)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    has_rsample = True

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        probs = self._categorical.probs
        return self.sample(sample_shape) + (probs - probs.detach())


class Multinomial(OverClasses):
    mean = property(lambda self: self.total_count * self.probs)
    variance = property(lambda self: self.total_count * self.probs * (1 - self.probs))

    def __init__(
        self, total_count: int = 1, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("the total count of a multinomial distribution must be one int")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @constraints.dependent_property(is_discrete=True, event_dim=1)
    def support(self) -> constraints.Constraint:
        return constraints.multinomial(self.total_count)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = list(self._extended_shape(sample_shape))
        classes = self._categorical.sample(size([self.total_count], sample_shape))
        starts = paddle.arange(math.prod(shape[:-1])).reshape(shape[:-1]) * shape[-1]
        counts = paddle.bincount((classes + starts).reshape([-1]), minlength=math.prod(shape))
        return like(self._param, counts.reshape(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        counts = self._checked(value, self._param)
        logits = choose(same(counts, 0) & self.logits.isinf(), 0, self.logits)
        return lgamma(counts.sum(-1) + 1) - lgamma(counts + 1).sum(-1) + (counts * logits).sum(-1)

    def entropy(self) -> Tensor:
        marginals = Binomial(self.total_count, self.probs, validate_args=False)
        counts = marginals.enumerate_support(False)
        mean_log_factorials = (exp(marginals.log_prob(counts)) * lgamma(counts + 1)).sum([0, -1])
        return self.total_count * self._categorical.entropy() - math.lgamma(self.total_count + 1) + mean_log_factorials
