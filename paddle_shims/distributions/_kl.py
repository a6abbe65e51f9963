"""Finding the formula of a KL divergence by the classes of its two distributions."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from paddle import Tensor

from ._distribution import Distribution

__all__ = ["kl_divergence", "register_kl"]

Formula = Callable[[Any, Any], Tensor]
_FORMULAS: dict[tuple[type, type], Formula] = {}


def register_kl(type_p: type, type_q: type) -> Callable[[Formula], Formula]:
    if not isinstance(type_p, type) or not isinstance(type_q, type):
        raise TypeError(f"expected two classes of distributions, not {type_p!r} and {type_q!r}")

    def register(formula: Formula) -> Formula:
        _FORMULAS[type_p, type_q] = formula
        _formula_for.cache_clear()
        return formula

    return register


@functools.cache
def _formula_for(type_p: type, type_q: type) -> Formula | None:
    """The nearest class of `p` decides first."""
    pairs = ((base_p, base_q) for base_p in type_p.__mro__ for base_q in type_q.__mro__)
    return next((_FORMULAS[pair] for pair in pairs if pair in _FORMULAS), None)


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    formula = _formula_for(type(p), type(q))  # type: ignore[arg-type]
    if formula is None:
        raise NotImplementedError(f"no KL divergence is registered from {type(p).__name__} to {type(q).__name__}")
    return formula(p, q)
