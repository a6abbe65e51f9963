"""Checking indices, without waiting for a card."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .. import _private as private
from .devices import is_on_card
from .host_arrays import elements_of, extremes


def stray_index(indices: Tensor, low: int, end: int) -> int | None:
    """One that lies outside `range(low, end)`. On a card a kernel fails instead, as torch's does."""
    if 0 in indices.shape:
        return None
    if is_on_card(indices):
        is_stray = private.kernels.logical_or(indices < low, indices >= end)
        private.checked_lookup(paddle.zeros([1]), is_stray.astype(paddle.int64).reshape([-1]))
        return None
    positions = elements_of(indices)
    lowest, highest = map(int, extremes(indices.numpy() if positions is None else positions))
    return lowest if lowest < low else highest if highest >= end else None
