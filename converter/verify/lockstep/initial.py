"""Weights that torch drew at random, and Paddle drew from other numbers. They must at least be distributed alike."""

from __future__ import annotations

import math

import numpy as np

PLAIN_LAYERS = (
    "Some plain Paddle layers start from another distribution than torch's. They were given torch's weights here, "
    "but will train differently on their own."
)
_FALSE_ALARM = 1e-7
_ENOUGH_TO_CORRELATE = 8


def may_be_drawn(values: np.ndarray) -> bool:
    return values.dtype.kind in "fc" and bool((values != values[0]).any() or (values.size == 1 and values.real[0] % 1))


def difference(wanted: np.ndarray, got: np.ndarray) -> str | None:
    wanted, got = wanted.real.astype(np.float64), got.real.astype(np.float64)
    if _are_alike(wanted, got):
        return None
    return (
        f"mean and standard deviation are {got.mean():.3g} and {got.std():.3g}, "
        f"but {wanted.mean():.3g} and {wanted.std():.3g} on torch"
    )


def _are_alike(wanted: np.ndarray, got: np.ndarray) -> bool:
    if not np.isfinite(got).all() or (wanted.std() > 0) != (got.std() > 0):
        return False
    if wanted.size >= _ENOUGH_TO_CORRELATE and got.std() and np.corrcoef(wanted, got)[0, 1] > 0.9999:
        return False  # the same draws, shifted or scaled in another way
    return _largest_gap(wanted, got) <= math.sqrt(-math.log(_FALSE_ALARM / 2) / wanted.size)


def _largest_gap(first: np.ndarray, second: np.ndarray) -> float:
    """The Kolmogorov-Smirnov statistic of two samples of one size."""
    points = np.concatenate([first, second])
    below = [np.searchsorted(np.sort(sample), points, "right") for sample in (first, second)]
    return float(np.abs(below[0] - below[1]).max() / first.size)
