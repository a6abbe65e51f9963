"""Orthogonal polynomials, by their three-term recurrences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import Function, choose, own
from ._precise import in_float64

Linear = Callable[[Tensor], Tensor]
Step = Callable[[Tensor, int, Tensor, Tensor], Tensor]  # from x, k and the degrees k and k - 1, the degree k + 1


def _family(name: str, linear: Linear, step: Step, is_shifted: bool = False) -> Function:
    def evaluate(x: Tensor, n: Tensor) -> Tensor:
        x, n = x * 2 - 1 if is_shifted else x, choose(own.isfinite(n), own.trunc(n), -1)
        previous, current = paddle.ones_like(x), linear(x)
        result = choose(n == 0, previous, 0)
        for degree in range(1, int(own.amax(n).item()) + 1):
            result = choose(n == degree, current, result)
            previous, current = current, step(x, degree, current, previous)
        return result

    def polynomial(x: Any, n: Any) -> Tensor:
        return in_float64(evaluate, x, n, tracked=False)

    polynomial.__name__ = polynomial.__qualname__ = name
    return with_out(polynomial)


_CHEBYSHEV: dict[str, Linear] = {
    "t": lambda x: x,
    "u": lambda x: x * 2,
    "v": lambda x: x * 2 - 1,
    "w": lambda x: x * 2 + 1,
}
_FAMILIES: dict[str, tuple[Any, ...]] = {
    "hermite_polynomial_h": (lambda x: x * 2, lambda x, k, p, q: (x * p - q * k) * 2),
    "hermite_polynomial_he": (lambda x: x, lambda x, k, p, q: x * p - q * k),
    "laguerre_polynomial_l": (lambda x: 1 - x, lambda x, k, p, q: ((2 * k + 1 - x) * p - q * k) / (k + 1)),
    "legendre_polynomial_p": (lambda x: x, lambda x, k, p, q: (x * p * (2 * k + 1) - q * k) / (k + 1)),
    **{
        f"{prefix}chebyshev_polynomial_{kind}": (linear, lambda x, k, p, q: x * p * 2 - q, bool(prefix))
        for kind, linear in _CHEBYSHEV.items()
        for prefix in ("", "shifted_")
    },
}

globals().update({name: _family(name, *recurrence) for name, recurrence in _FAMILIES.items()})
__all__ = sorted(_FAMILIES)
