"""Distributions that are built on any other."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import gathered
from .._ops.probabilities import log_softmax
from .._ops.reductions import logsumexp
from . import constraints
from ._categorical import Categorical
from ._distribution import Distribution
from ._maths import Shape, expanded, size, sum_rightmost
from ._transform import ComposeTransform, Transform, with_event_rank

__all__ = ["Independent", "MixtureSameFamily", "TransformedDistribution"]


def of_base(name: str) -> Any:
    return property(lambda self: getattr(self.base_dist, name))


class Independent(Distribution):
    arg_constraints: Any = {}
    has_rsample, mean, mode, variance = map(of_base, ("has_rsample", "mean", "mode", "variance"))
    _batched = {"base_dist": 0}

    def __init__(
        self, base_distribution: Distribution, reinterpreted_batch_ndims: int, validate_args: bool | None = None
    ) -> None:
        batch = list(base_distribution.batch_shape)
        if (cut := len(batch) - reinterpreted_batch_ndims) < 0:
            raise ValueError(f"the batch shape {batch} has fewer than {reinterpreted_batch_ndims} dimensions")
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, reinterpreted_batch_ndims
        super().__init__(batch[:cut], size(batch[cut:], base_distribution.event_shape), validate_args)

    @property
    def has_enumerate_support(self) -> bool:
        return not self.reinterpreted_batch_ndims and self.base_dist.has_enumerate_support

    @constraints.dependent_property
    def support(self) -> constraints.Constraint:
        support = self.base_dist.support
        return with_event_rank(support, support.event_dim + self.reinterpreted_batch_ndims)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.sample(size(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(size(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        if self.reinterpreted_batch_ndims:
            raise NotImplementedError("a product of supports cannot be enumerated")
        return self.base_dist.enumerate_support(expand)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_dist}, {self.reinterpreted_batch_ndims})"


class TransformedDistribution(Distribution):
    arg_constraints: Any = {}
    has_rsample = of_base("has_rsample")
    _batched = {"base_dist": 0}

    def __init__(self, base_distribution: Distribution, transforms: Any, validate_args: bool | None = None) -> None:
        self.transforms = [transforms] if isinstance(transforms, Transform) else transforms
        if not isinstance(self.transforms, list) or not all(isinstance(part, Transform) for part in self.transforms):
            raise ValueError(f"expected a transform or a list of them, not {transforms!r}")
        whole, base = ComposeTransform(self.transforms), base_distribution
        taken, held = whole.domain.event_dim, len(base.event_shape)
        before = size(base.batch_shape, base.event_shape)
        if len(before) < taken:
            raise ValueError(f"the transform needs {taken} dimensions, but the base has the shape {list(before)}")
        after = list(whole.forward_shape(before))
        if (widened := list(whole.inverse_shape(size(after)))) != list(before):
            base = base.expand(size(widened[: len(widened) - held]))
        self.base_dist = Independent(base, taken - held) if taken > held else base
        cut = len(after) - whole.codomain.event_dim - max(held - taken, 0)
        super().__init__(after[:cut], after[cut:], validate_args)

    @constraints.dependent_property(is_discrete=False)
    def support(self) -> constraints.Constraint:
        if not self.transforms:
            return self.base_dist.support
        return with_event_rank(self.transforms[-1].codomain, len(self.event_shape))

    def _pushed(self, x: Tensor) -> Tensor:
        for transform in self.transforms:
            x = transform(x)
        return x

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            return self._pushed(self.base_dist.sample(size(sample_shape)))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._pushed(self.base_dist.rsample(size(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(value)
        stretch: Any = 0
        spare = len(self.event_shape)  # event dimensions of the value at hand
        for transform in reversed(self.transforms):
            source, spare = transform.inv(value), spare - transform.codomain.event_dim
            stretch = stretch + sum_rightmost(transform.log_abs_det_jacobian(source, value), spare)
            value, spare = source, spare + transform.domain.event_dim
        return sum_rightmost(self.base_dist.log_prob(value), spare - len(self.base_dist.event_shape)) - stretch

    def _monotonize_cdf(self, value: Tensor) -> Tensor:
        """A falling transform swaps the tails."""
        direction = math.prod(transform.sign for transform in self.transforms)
        return value if isinstance(direction, int) and direction == 1 else direction * (value - 0.5) + 0.5

    def cdf(self, value: Tensor) -> Tensor:
        source = ComposeTransform(self.transforms).inv(value)
        if self._validate_args:
            self.base_dist._validate_sample(source)
        return self._monotonize_cdf(self.base_dist.cdf(source))

    def icdf(self, value: Tensor) -> Tensor:
        return self._pushed(self.base_dist.icdf(self._monotonize_cdf(value)))


class MixtureSameFamily(Distribution):
    arg_constraints: Any = {}
    mixture_distribution = property(lambda self: self._mixture_distribution)
    component_distribution = property(lambda self: self._component_distribution)
    mean = property(lambda self: self._averaged(self.component_distribution.mean))
    _batched = {"_component_distribution": 0}

    def __init__(
        self, mixture_distribution: Any, component_distribution: Distribution, validate_args: bool | None = None
    ) -> None:
        if not isinstance(mixture_distribution, Categorical) or not isinstance(component_distribution, Distribution):
            raise ValueError("a mixture needs a Categorical distribution and a distribution of components")
        weights, components = list(mixture_distribution.param_shape), list(component_distribution.batch_shape)
        pairs = zip(weights[::-1], components[::-1], strict=False)
        if weights[-1:] != components[-1:] or any(a != b and 1 not in (a, b) for a, b in pairs):
            raise ValueError(f"weights of shape {weights} do not fit components of batch shape {components}")
        self._mixture_distribution, self._component_distribution = mixture_distribution, component_distribution
        self._num_component, self._event_ndims = weights[-1], len(component_distribution.event_shape)
        super().__init__(components[:-1], component_distribution.event_shape, validate_args)

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        new = super().expand(batch_shape, _instance)
        new._mixture_distribution = self._mixture_distribution.expand(new.batch_shape)
        return new

    @constraints.dependent_property
    def support(self) -> constraints.Constraint:
        return constraints.MixtureSameFamilyConstraint(self._component_distribution.support)

    def _pad(self, x: Tensor) -> Tensor:
        return x.unsqueeze(-1 - self._event_ndims)

    def _averaged(self, values: Tensor) -> Tensor:
        weights = self.mixture_distribution.probs
        return (weights.reshape([*weights.shape, *[1] * self._event_ndims]) * values).sum(-1 - self._event_ndims)

    @property
    def variance(self) -> Tensor:
        components = self.component_distribution
        return self._averaged(components.variance + (components.mean - self._pad(self.mean)) ** 2)

    def cdf(self, x: Tensor) -> Tensor:
        return (self.component_distribution.cdf(self._pad(x)) * self.mixture_distribution.probs).sum(-1)

    def log_prob(self, x: Tensor) -> Tensor:
        if self._validate_args:
            self._validate_sample(x)
        weights = log_softmax(self.mixture_distribution.logits, -1)
        return logsumexp(self.component_distribution.log_prob(self._pad(x)) + weights, -1)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            chooser = Categorical(expanded(self.mixture_distribution.probs, self.batch_shape, [self._num_component]))
            chosen = chooser.sample(sample_shape)
            draws = self.component_distribution.sample(size(sample_shape))
            places = chosen.reshape([*chosen.shape, *[1] * (1 + self._event_ndims)])
            return gathered(draws, expanded(places, chosen.shape, [1], self.event_shape), chosen.ndim).squeeze(
                chosen.ndim
            )

    def __repr__(self) -> str:
        return f"MixtureSameFamily(\n  {self.mixture_distribution},\n  {self.component_distribution})"
