"""Random choices. They come from Paddle's generator, so that `manual_seed` and a loader's workers seed them."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle

Range = Sequence[float]


def uniform(low: float = 0.0, high: float = 1.0) -> float:
    return low + (high - low) * float(paddle.rand([], "float64", device="cpu").item())


def log_uniform(low: float, high: float) -> float:
    return math.exp(uniform(math.log(low), math.log(high)))


def happens(probability: float) -> bool:
    return uniform() < probability


def below(count: int) -> int:
    return int(paddle.randint(0, count, [1]).item())


def one_of(choices: Sequence[Any]) -> Any:
    return choices[below(len(choices))]


def shares(concentration: float, parts: int, count: int) -> np.ndarray:
    """`[parts, count]`: columns that add up to 1, from Dirichlet's distribution."""
    return np.random.default_rng(below(2**53)).dirichlet([concentration] * parts, count).T


def order(count: int) -> Any:
    return paddle.randperm(count, device="cpu")


def around_zero(value: Any, name: str, lengths: Sequence[int] = (2,)) -> list[float]:
    """A range, given as such or by its upper end."""
    values = [-float(value), float(value)] if isinstance(value, numbers.Real) else list(map(float, value))
    if len(values) not in lengths or (isinstance(value, numbers.Real) and value < 0):
        raise ValueError(f"{name} must be a number that is not negative, or a range, not {value}")
    return values
