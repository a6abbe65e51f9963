"""Transforms that act on each number alone."""

from __future__ import annotations

import math
from typing import Any

from paddle import Tensor

from .._core.tensors import is_tensor
from .._ops import arithmetic
from .._ops.unary import abs, atanh, exp, expm1, log, log1p, sigmoid, sign, tanh
from . import constraints
from ._maths import Shape, broadcast_shapes, expanded, filled, inside_unit, size, softplus, sum_rightmost
from ._transform import Transform, with_event_rank
from .utils import broadcast_all

__all__ = [
    *("AbsTransform", "AffineTransform", "CumulativeDistributionTransform", "ExpTransform", "PowerTransform"),
    *("SigmoidTransform", "SoftplusTransform", "TanhTransform"),
]


class Fixed(Transform):
    """Has no parameters, so that all of a class are equal."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fixed) and (isinstance(other, type(self)) or isinstance(self, type(other)))


class _Rising(Fixed):
    domain = constraints.real
    bijective = True
    sign = 1


def _are_equal(first: Any, second: Any) -> bool:
    agreement = first == second
    return bool(agreement.all() if is_tensor(agreement) else agreement)


class AbsTransform(Fixed):
    domain, codomain = constraints.real, constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return abs(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y


class ExpTransform(_Rising):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return exp(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return log(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SigmoidTransform(_Rising):
    codomain = constraints.unit_interval

    def _call(self, x: Tensor) -> Tensor:
        return inside_unit(sigmoid(x))

    def _inverse(self, y: Tensor) -> Tensor:
        inside = inside_unit(y)
        return log(inside) - log1p(-inside)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(x) - softplus(-x)


class SoftplusTransform(_Rising):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y + log(-expm1(-y))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -softplus(-x)


class TanhTransform(_Rising):
    codomain = constraints.interval(-1.0, 1.0)

    def _call(self, x: Tensor) -> Tensor:
        return tanh(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return atanh(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return math.log(4) - softplus(2 * x) - softplus(-2 * x)


class PowerTransform(Transform):
    domain = codomain = constraints.positive
    bijective = True
    sign = property(lambda self: sign(self.exponent))

    def __init__(self, exponent: Any, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        (self.exponent,) = broadcast_all(exponent)

    def _call(self, x: Tensor) -> Tensor:
        return arithmetic.pow(x, self.exponent)

    def _inverse(self, y: Tensor) -> Tensor:
        return arithmetic.pow(y, 1 / self.exponent)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return log(abs(self.exponent * y / x))

    def forward_shape(self, shape: Shape) -> Any:
        return size(broadcast_shapes(shape, self.exponent.shape))

    inverse_shape = forward_shape

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PowerTransform) and _are_equal(self.exponent, other.exponent)


class AffineTransform(Transform):
    bijective = True
    event_dim = property(lambda self: self._event_dim)
    domain = codomain = constraints.dependent_property(
        lambda self: with_event_rank(constraints.real, self.event_dim), is_discrete=False
    )

    def __init__(self, loc: Any, scale: Any, event_dim: int = 0, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale, self._event_dim = loc, scale, event_dim

    @property
    def sign(self) -> Any:
        return sign(self.scale) if is_tensor(self.scale) else int(self.scale > 0) - int(self.scale < 0)

    def _call(self, x: Tensor) -> Tensor:
        return x * self.scale + self.loc

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        if is_tensor(self.scale):
            stretch = expanded(log(abs(self.scale)), broadcast_shapes(x.shape, self.scale.shape))
        else:
            stretch = filled(x, math.log(math.fabs(self.scale)))
        return sum_rightmost(stretch, self.event_dim)

    def forward_shape(self, shape: Shape) -> Any:
        return size(broadcast_shapes(shape, getattr(self.loc, "shape", ()), getattr(self.scale, "shape", ())))

    inverse_shape = forward_shape

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AffineTransform):
            return False
        return _are_equal(self.loc, other.loc) and _are_equal(self.scale, other.scale)


class CumulativeDistributionTransform(Transform):
    domain = property(lambda self: self.distribution.support)
    codomain = constraints.unit_interval
    bijective = True
    sign = 1

    def __init__(self, distribution: Any, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.distribution = distribution

    def _call(self, x: Tensor) -> Tensor:
        return self.distribution.cdf(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self.distribution.icdf(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return self.distribution.log_prob(x)
