"""`torch.distributions.constraints`: the sets in which parameters and samples lie."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose, same
from .._core.dtypes import cast, floating
from .._core.lazy import lazy_namespace
from .._ops.comparisons import isclose
from .._ops.unary import floor
from ._maths import diagonal, transposed


class Constraint:
    is_discrete = False
    event_dim = 0
    _shown: tuple[str, ...] = ()

    def check(self, value: Tensor) -> Tensor:
        """For each event, whether it lies in the set."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{type(self).__name__[1:]}({', '.join(f'{name}={getattr(self, name)}' for name in self._shown)})"


class _Dependent(Constraint):
    """Stands for a set that only an instance knows."""

    def __init__(self, *, is_discrete: Any = NotImplemented, event_dim: Any = NotImplemented) -> None:
        self._known = {"is_discrete": is_discrete, "event_dim": event_dim}

    def _known_value(self, name: str) -> Any:
        if self._known[name] is NotImplemented:
            raise NotImplementedError(f"`{name}` of a dependent constraint is known only for an instance")
        return self._known[name]

    is_discrete = property(lambda self: self._known_value("is_discrete"))
    event_dim = property(lambda self: self._known_value("event_dim"))

    def __call__(self, **known: Any) -> Any:
        return _Dependent(**{**self._known, **known})

    def check(self, value: Tensor) -> Tensor:
        raise ValueError("a dependent constraint cannot check a value")


class _DependentProperty(property, _Dependent):
    """A property on an instance, and a dependent constraint on its class."""

    def __init__(self, fn: Callable[[Any], Any] | None = None, **known: Any) -> None:
        property.__init__(self, fn)
        _Dependent.__init__(self, **known)

    def __call__(self, fn: Callable[[Any], Any]) -> Any:  # type: ignore[override]
        return _DependentProperty(fn, **self._known)


def is_dependent(constraint: Constraint) -> bool:
    return isinstance(constraint, _Dependent)


def _throughout(condition: Tensor, rank: int) -> Tensor:
    return condition.all(list(range(-rank, 0))) if rank else condition


def _nowhere(value: Tensor) -> Tensor:
    return paddle.zeros(value.shape[:-2], "bool")


def _is_whole(value: Tensor) -> Tensor:
    return same(floating(value) - floor(floating(value)), 0)


class _IndependentConstraint(Constraint):
    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        self.base_constraint, self.reinterpreted_batch_ndims = base_constraint, reinterpreted_batch_ndims

    is_discrete = property(lambda self: self.base_constraint.is_discrete)
    event_dim = property(lambda self: self.base_constraint.event_dim + self.reinterpreted_batch_ndims)

    def check(self, value: Tensor) -> Tensor:
        if value.ndim < self.event_dim:
            raise ValueError(f"expected a value with at least {self.event_dim} dimensions, not {value.ndim}")
        return _throughout(self.base_constraint.check(value), self.reinterpreted_batch_ndims)

    def __repr__(self) -> str:
        return f"IndependentConstraint({self.base_constraint!r}, {self.reinterpreted_batch_ndims})"


class MixtureSameFamilyConstraint(Constraint):
    """A value must suit every component."""

    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint = base_constraint
        self.is_discrete, self.event_dim = base_constraint.is_discrete, base_constraint.event_dim

    def check(self, value: Tensor) -> Tensor:
        return self.base_constraint.check(value.unsqueeze(-1 - self.event_dim)).all(-1)

    def __repr__(self) -> str:
        return f"MixtureSameFamilyConstraint({self.base_constraint!r})"


class _Real(Constraint):
    def check(self, value: Tensor) -> Tensor:
        return ~paddle.isnan(floating(value))


class _Boolean(Constraint):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return same(floating(value), 0) | same(floating(value), 1)


class _OneHot(Constraint):
    is_discrete, event_dim = True, 1

    def check(self, value: Tensor) -> Tensor:
        return boolean.check(value).all(-1) & same(floating(value).sum(-1), 1)


class _BoundedBelow(Constraint):
    _shown = ("lower_bound",)

    def __init__(self, lower_bound: Any) -> None:
        self.lower_bound = lower_bound


class _GreaterThan(_BoundedBelow):
    def check(self, value: Tensor) -> Tensor:
        return floating(value) > self.lower_bound


class _GreaterThanEq(_BoundedBelow):
    def check(self, value: Tensor) -> Tensor:
        return floating(value) >= self.lower_bound


class _IntegerGreaterThan(_BoundedBelow):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return _is_whole(value) & (floating(value) >= self.lower_bound)


class _LessThan(Constraint):
    _shown = ("upper_bound",)

    def __init__(self, upper_bound: Any) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return floating(value) < self.upper_bound


class _Bounded(Constraint):
    _shown = ("lower_bound", "upper_bound")

    def __init__(self, lower_bound: Any, upper_bound: Any) -> None:
        self.lower_bound, self.upper_bound = lower_bound, upper_bound

    def check(self, value: Tensor) -> Tensor:
        return (floating(value) >= self.lower_bound) & (floating(value) <= self.upper_bound)


class _Interval(_Bounded):
    """Closed at both ends."""


class _HalfOpenInterval(_Bounded):
    def check(self, value: Tensor) -> Tensor:
        return super().check(value) & (floating(value) < self.upper_bound)


class _IntegerInterval(_Bounded):
    is_discrete = True

    def check(self, value: Tensor) -> Tensor:
        return _is_whole(value) & super().check(value)


class _Simplex(Constraint):
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        # In float64, since Paddle's float32 sum of a long row drifts by more than the tolerance.
        total = cast(value.detach(), paddle.float64).sum(-1)
        tolerance = max(1e-6, paddle.finfo(floating(value).dtype).eps)
        return (value >= 0).all(-1) & ((total - 1).abs() < tolerance)


class _Multinomial(Constraint):
    is_discrete, event_dim = True, 1

    def __init__(self, upper_bound: Any) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & (value.sum(-1) <= self.upper_bound)


class _LowerTriangular(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return _throughout(same(paddle.tril(value), value), 2)


class _LowerCholesky(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return lower_triangular.check(value) & (diagonal(value) > 0).all(-1)


class _CorrCholesky(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        tolerance = 10 * value.shape[-1] * paddle.finfo(value.dtype).eps
        lengths = (value.detach() ** 2).sum(-1).sqrt()
        return lower_cholesky.check(value) & ((lengths - 1).abs() <= tolerance).all(-1)


class _Square(Constraint):
    event_dim = 2

    def check(self, value: Tensor) -> Tensor:
        return ~_nowhere(value) if value.shape[-1] == value.shape[-2] else _nowhere(value)


class _Symmetric(_Square):
    def check(self, value: Tensor) -> Tensor:
        if value.shape[-1] != value.shape[-2]:
            return _nowhere(value)
        return _throughout(isclose(value.detach(), transposed(value.detach()), atol=1e-6), 2)


class _PositiveSemidefinite(_Symmetric):
    def _admits(self, eigenvalues: Tensor) -> Tensor:
        return eigenvalues >= 0

    def check(self, value: Tensor) -> Tensor:
        is_symmetric = super().check(value)
        if value.shape[-1] != value.shape[-2]:
            return is_symmetric
        matrix = cast(value.detach(), paddle.float64)
        return is_symmetric & self._admits(paddle.linalg.eigvalsh(choose(matrix.isfinite(), matrix, 0))).all(-1)


class _PositiveDefinite(_PositiveSemidefinite):
    def _admits(self, eigenvalues: Tensor) -> Tensor:
        return eigenvalues > 0


class _Cat(Constraint):
    def __init__(self, cseq: Iterable[Constraint], dim: int = 0, lengths: Iterable[int] | None = None) -> None:
        self.cseq, self.dim = list(cseq), dim
        self.lengths = [1] * len(self.cseq) if lengths is None else list(lengths)
        self.is_discrete = any(part.is_discrete for part in self.cseq)
        self.event_dim = max(part.event_dim for part in self.cseq)

    def check(self, value: Tensor) -> Tensor:
        covered = paddle.narrow(value, self.dim, 0, sum(self.lengths))
        pieces = zip(self.cseq, paddle.split(covered, self.lengths, self.dim), strict=True)
        return paddle.concat([part.check(piece) for part, piece in pieces], self.dim)


class _Stack(Constraint):
    def __init__(self, cseq: Iterable[Constraint], dim: int = 0) -> None:
        self.cseq, self.dim = list(cseq), dim
        self.is_discrete = any(part.is_discrete for part in self.cseq)
        rank = max(part.event_dim for part in self.cseq)
        self.event_dim = rank + (dim + rank < 0)

    def check(self, value: Tensor) -> Tensor:
        pieces = zip(self.cseq, paddle.unbind(value, self.dim), strict=False)
        return paddle.stack([part.check(piece) for part, piece in pieces], self.dim)


dependent_property, independent, multinomial = _DependentProperty, _IndependentConstraint, _Multinomial
greater_than, greater_than_eq, less_than = _GreaterThan, _GreaterThanEq, _LessThan
interval, half_open_interval, integer_interval = _Interval, _HalfOpenInterval, _IntegerInterval
cat, stack = _Cat, _Stack

dependent, real, boolean, one_hot, simplex = _Dependent(), _Real(), _Boolean(), _OneHot(), _Simplex()
real_vector = independent(real, 1)
positive, nonnegative, unit_interval = greater_than(0.0), greater_than_eq(0.0), interval(0.0, 1.0)
nonnegative_integer, positive_integer = _IntegerGreaterThan(0), _IntegerGreaterThan(1)
lower_triangular, lower_cholesky, corr_cholesky = _LowerTriangular(), _LowerCholesky(), _CorrCholesky()
square, symmetric = _Square(), _Symmetric()
positive_semidefinite, positive_definite = _PositiveSemidefinite(), _PositiveDefinite()

__getattr__ = lazy_namespace(__name__)
