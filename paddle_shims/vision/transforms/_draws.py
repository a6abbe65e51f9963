"""Random choices. They are drawn on the host, from as many numbers of the stream as torchvision takes."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle

from ..._core import rejection
from ..._core.random import default_stream
from ..._core.twister import Twister
from ..._ops import sampling

Range = Sequence[float]


def _stream() -> Twister:
    """Paddle's engine seeds one where only that can continue the loaded state."""
    return default_stream() or Twister(int(sampling.randint(2**31 - 1, [], device="cpu").item()))


def uniform(low: float = 0.0, high: float = 1.0) -> float:
    with (stream := _stream()).lock:
        return float(stream.uniform(1, False, low, high)[0])


def log_uniform(low: float, high: float) -> float:
    return float(np.exp(np.float32(uniform(*np.log(np.array([low, high], np.float32))))))


def happens(probability: float) -> bool:
    return uniform() < probability


def below(count: int) -> int:
    with (stream := _stream()).lock:
        return int(stream.integers(1, 0, count)[0])


def one_of(choices: Sequence[Any]) -> Any:
    return choices[below(len(choices))]


def weighted(chances: Sequence[float]) -> int:
    return int(sampling.multinomial(paddle.to_tensor(chances, "float32", paddle.CPUPlace()), 1).item())


def shares(concentration: float, parts: int, count: int) -> np.ndarray:
    """`[parts, count]`: columns that add up to 1, from Dirichlet's distribution."""
    with (stream := _stream()).lock:
        logs = rejection.variates(stream, rejection.log_gamma, np.full([count, parts], np.float32(concentration))).T
    amounts = np.exp(logs - logs.max(0))
    return np.asarray(amounts / amounts.sum(0), np.float32)


def order(count: int) -> Any:
    return sampling.randperm(count, device="cpu")


def around_zero(value: Any, name: str, lengths: Sequence[int] = (2,)) -> list[float]:
    """A range, given as such or by its upper end."""
    values = [-float(value), float(value)] if isinstance(value, numbers.Real) else list(map(float, value))
    if len(values) not in lengths or (isinstance(value, numbers.Real) and value < 0):
        raise ValueError(f"{name} must be a number that is not negative, or a range, not {value}")
    return values
