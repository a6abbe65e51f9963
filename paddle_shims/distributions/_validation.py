"""Checking that a tensor satisfies a constraint, from its extremes alone where those settle it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .._core.host_arrays import elements_of, extremes
from . import constraints
from ._maths import holds

_NUMBERS = (int, float)
_MARGIN = 1e-6  # a bound is rounded to the dtype of the tensor


def satisfies(value: Any, constraint: Any) -> bool:
    array = elements_of(value)
    return (array is not None and _is_plainly_inside(array, constraint)) or holds(constraint.check(value))


def _is_plainly_inside(array: np.ndarray, constraint: Any) -> bool:
    if not array.size or array.dtype.kind not in "if" or array.itemsize < 4:
        return False
    if constraint is constraints.real or (constraint is constraints.real_vector and array.ndim):
        return not math.isnan(array.item(array.argmin()))
    if constraint is constraints.simplex and array.ndim:
        lowest, highest = extremes(np.asarray(array.sum(-1, np.float64)))
        return bool(array.item(array.argmin()) >= 0 and 1 - _MARGIN / 2 < lowest <= highest < 1 + _MARGIN / 2)
    kind = type(constraint)
    if kind is constraints.integer_interval and array.dtype.kind == "i":
        bounds = constraint.lower_bound, constraint.upper_bound
        lowest, highest = extremes(array)
        return type(bounds[0]) is type(bounds[1]) is int and bounds[0] <= lowest and highest <= bounds[1]
    if kind in (constraints.greater_than, constraints.greater_than_eq) and type(constraint.lower_bound) in _NUMBERS:
        return bool(array.item(array.argmin()) > constraint.lower_bound + _MARGIN * abs(constraint.lower_bound))
    return False
