"""The numbers from which all three sides start."""

from collections.abc import Callable
from typing import Any

import numpy as np

# Setting a loop up gives a function that runs it. Of its results, those named "drawn" come from a random stream.
Loop = Callable[[], dict[str, Any]]


def floats(seed: int, *shape: int) -> np.ndarray:
    return np.random.RandomState(seed).uniform(-1, 1, shape).astype("float32")


def integers(seed: int, end: int, *shape: int) -> np.ndarray:
    return np.random.RandomState(seed).randint(0, end, shape).astype("int64")


def distinct(seed: int, end: int, count: int) -> np.ndarray:
    return np.random.RandomState(seed).permutation(end)[:count].astype("int64")


def boxes(seed: int, count: int) -> np.ndarray:
    corners, sizes = floats(seed, count, 2) * 30 + 30, floats(seed + 1, count, 2) * 10 + 30
    return np.concatenate([corners, corners + sizes], 1)
