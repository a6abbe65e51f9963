"""From a constraint to a transform that leads into its set from unconstrained numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from .._core.computing import is_number
from . import constraints as sets
from ._event_transforms import (
    CorrCholeskyTransform,
    LowerCholeskyTransform,
    PositiveDefiniteTransform,
    SoftmaxTransform,
    StickBreakingTransform,
)
from ._pointwise_transforms import AffineTransform, ExpTransform, SigmoidTransform
from ._transform import (
    CatTransform,
    ComposeTransform,
    IndependentTransform,
    StackTransform,
    Transform,
    identity_transform,
)

__all__ = ["ConstraintRegistry", "biject_to", "transform_to"]

Factory = Callable[[Any], Transform]


class ConstraintRegistry:
    def __init__(self) -> None:
        self._registry: dict[type, Factory] = {}

    def register(self, constraint: Any, factory: Factory | None = None) -> Any:
        """For a class of constraints, or that of an instance. Without `factory` it is a decorator."""
        if factory is None:
            return functools.partial(self.register, constraint)
        kind = constraint if isinstance(constraint, type) else type(constraint)
        if not issubclass(kind, sets.Constraint):
            raise TypeError(f"expected a constraint or a class of them, not {constraint!r}")
        self._registry[kind] = factory
        return factory

    def __call__(self, constraint: sets.Constraint) -> Transform:
        if type(constraint) not in self._registry:
            raise NotImplementedError(f"no transform is registered for {type(constraint).__name__}")
        return self._registry[type(constraint)](constraint)


def _into_interval(interval: Any) -> Transform:
    low, high = interval.lower_bound, interval.upper_bound
    if is_number(low) and is_number(high) and (low, high) == (0, 1):
        return SigmoidTransform()
    return ComposeTransform([SigmoidTransform(), AffineTransform(low, high - low)])


def _above(bounded: Any) -> Transform:
    return ComposeTransform([ExpTransform(), AffineTransform(bounded.lower_bound, 1)])


def _registry(own: dict[Any, type[Transform]]) -> ConstraintRegistry:
    to = ConstraintRegistry()
    to.register(sets.real, lambda _: identity_transform)
    to.register(sets.greater_than, _above)
    to.register(sets.greater_than_eq, _above)
    to.register(sets.less_than, lambda c: ComposeTransform([ExpTransform(), AffineTransform(c.upper_bound, -1)]))
    to.register(sets.interval, _into_interval)
    to.register(sets.half_open_interval, _into_interval)
    to.register(sets.independent, lambda c: IndependentTransform(to(c.base_constraint), c.reinterpreted_batch_ndims))
    to.register(sets.cat, lambda c: CatTransform(map(to, c.cseq), c.dim, c.lengths))
    to.register(sets.stack, lambda c: StackTransform(map(to, c.cseq), c.dim))
    for constraint, transform in {sets.corr_cholesky: CorrCholeskyTransform, **own}.items():
        to.register(constraint, functools.partial(lambda make, _: make(), transform))
    return to


biject_to = _registry({sets.simplex: StickBreakingTransform})
transform_to = _registry(
    {
        sets.simplex: SoftmaxTransform,
        sets.lower_cholesky: LowerCholeskyTransform,
        sets.positive_definite: PositiveDefiniteTransform,
        sets.positive_semidefinite: PositiveDefiniteTransform,
    }
)
