"""The complementary error function, which Paddle lacks. `1 - erf(x)` is 0 long before the function is."""

from __future__ import annotations

import math

from paddle import Tensor

from .computing import choose, own

_TAIL = 3.0  # up to here `1 - erf(x)` keeps 11 digits of a float64; from here on the continued fraction does
_DEPTH = 24


def _scaled_tail(x: Tensor) -> Tensor:
    """`exp(x ** 2) * erfc(x)` for x >= _TAIL, by Laplace's continued fraction."""
    fraction = x
    for level in range(_DEPTH, 0, -1):
        fraction = x + level / 2 / fraction
    return 1 / (fraction * math.sqrt(math.pi))


def complementary_error(x: Tensor) -> Tensor:
    """`erfc` of a float64 tensor."""
    is_tail = x > _TAIL
    far = choose(is_tail, x, _TAIL)
    return choose(is_tail, own.exp(-far * far) * _scaled_tail(far), 1 - own.erf(x))


def scaled_complementary_error(x: Tensor) -> Tensor:
    """`exp(x ** 2) * erfc(x)` of a float64 tensor."""
    is_tail = x > _TAIL
    near = choose(is_tail, 0, x)
    return choose(is_tail, _scaled_tail(choose(is_tail, x, _TAIL)), own.exp(near * near) * (1 - own.erf(near)))
