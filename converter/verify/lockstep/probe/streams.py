"""Random numbers that are the same on both sides.

A draw depends on the seed, on its kind and size, and on how many such draws came before. So a draw that only one
framework makes shifts no other. Each side applies its own bounds and probabilities, so a wrong one still shows.

The position in a stream is kept as the seed of the framework's own generator. Seeding, generator objects, and saving
and restoring a state, as gradient checkpointing does, thus work untouched.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import places
from .patches import library_name

Shape = Sequence[int]
Key = tuple[str, int, bool]

_FIRST_HANDLE = 0x5EED_5EED << 32
_INITIALISERS = ("torch.nn.init", "paddle_shims.nn.init", "paddle.nn.init")
_BUILDERS = ("__init__", "reset_parameters", "_reset_parameters")
_LIBRARIES = ("torch.", "torchvision.", "paddle.", "paddle_shims.")


class _Position(NamedTuple):
    seed: int
    before: _Position | None = None
    key: Key | None = None
    occurrence: int = 0


_positions: list[_Position] = []


def _position_of(generator: Any) -> _Position:
    seed = generator.initial_seed()
    return _positions[seed - _FIRST_HANDLE] if 0 <= seed - _FIRST_HANDLE < len(_positions) else _Position(seed)


def seed_of(generator: Any) -> int:
    """The seed that the program gave."""
    return _position_of(generator).seed


def is_initialising() -> bool:
    """Whether a library is filling weights. Plain Paddle layers do that with other draws than torch's."""
    for frame in places.callers():
        module = library_name(frame.f_globals.get("__name__", ""))
        if not module.startswith(_LIBRARIES):
            return False
        if module.startswith(_INITIALISERS) or (frame.f_code.co_name in _BUILDERS and ".data." not in module):
            return True
    return False


def source(generator: Any, kind: str, size: int) -> np.random.RandomState:
    """The numbers for one draw. numpy keeps the results of `RandomState` the same in all releases."""
    key, position = (kind, int(size), is_initialising()), _position_of(generator)
    earlier: _Position | None = position
    while earlier and earlier.key != key:
        earlier = earlier.before
    occurrence = earlier.occurrence + 1 if earlier else 0
    _positions.append(_Position(position.seed, position, key, occurrence))
    generator.manual_seed(_FIRST_HANDLE + len(_positions) - 1)
    digest = hashlib.sha256(repr((position.seed, key, occurrence)).encode()).digest()
    return np.random.RandomState(np.random.PCG64(int.from_bytes(digest, "little")))


def uniform(generator: Any, shape: Shape, low: float = 0, high: float = 1) -> np.ndarray:
    """In steps that single precision holds, so that a comparison with a probability ends alike in any dtype."""
    values = source(generator, "uniform", math.prod(shape)).random_sample(math.prod(shape))
    np.floor(np.multiply(values, 2**24, out=values), out=values)
    values *= (high - low) / 2**24
    values += low
    return values.reshape(shape)


def normal(generator: Any, shape: Shape, mean: float = 0, std: float = 1) -> np.ndarray:
    return source(generator, "normal", math.prod(shape)).normal(mean, std, tuple(shape))


def integers(generator: Any, shape: Shape, low: int, high: int) -> np.ndarray:
    numbers = source(generator, f"integers in a range of {high - low}", math.prod(shape))
    return numbers.randint(low, high, tuple(shape), np.int64)


def trials(generator: Any, shape: Shape, probability: Any) -> np.ndarray:
    return np.asarray(uniform(generator, shape) < np.asarray(probability, np.float32))


def waiting_times(generator: Any, shape: Shape, rate: float = 1) -> np.ndarray:
    return np.asarray(-np.log1p(-uniform(generator, shape)) / rate)


def permutation(generator: Any, count: int) -> np.ndarray:
    return source(generator, "permutation", count).permutation(int(count))


def choices(generator: Any, weights: np.ndarray, count: int, replacement: bool) -> np.ndarray:
    """`multinomial`. In a race, rounding noise in the weights hardly ever changes the winner."""
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.sum(-1).all()):
        raise RuntimeError("multinomial needs finite weights of at least 0 with a positive sum")
    if count == 1 or not replacement:
        if count > weights.shape[-1]:
            raise RuntimeError("multinomial cannot draw more samples than there are categories without replacement")
        speeds = weights / np.maximum(waiting_times(generator, weights.shape), 1e-30)
        return speeds.argmax(-1)[..., None] if count == 1 else np.argsort(-speeds, -1, "stable")[..., :count]
    sums = np.cumsum(weights.reshape(-1, weights.shape[-1]), -1, np.float64)
    picks = uniform(generator, [len(sums), count]) * sums[:, -1:]
    found = [np.searchsorted(row, row_picks, "right") for row, row_picks in zip(sums, picks, strict=True)]
    return np.reshape(found, (*weights.shape[:-1], count))


def poisson(generator: Any, rate: np.ndarray) -> np.ndarray:
    return np.asarray(source(generator, "poisson", rate.size).poisson(rate))


def binomial(generator: Any, count: np.ndarray, probability: np.ndarray) -> np.ndarray:
    size = np.broadcast(count, probability).size
    return np.asarray(source(generator, "binomial", size).binomial(count.astype(np.int64), probability))


def gamma(generator: Any, concentration: np.ndarray) -> np.ndarray:
    values = source(generator, "gamma", concentration.size).standard_gamma(concentration)
    return np.asarray(np.maximum(values, np.finfo(np.float32).tiny))


def dirichlet(generator: Any, concentration: np.ndarray) -> np.ndarray:
    parts = gamma(generator, concentration)
    return np.asarray(np.clip(parts / parts.sum(-1, keepdims=True), np.finfo(np.float32).tiny, 1 - 2**-24))


def sample_order(sampler: Any, generator: Any) -> Any:
    """`RandomSampler`, which each library builds from other draws."""
    size, wanted = len(sampler.data_source), sampler.num_samples
    for done in range(0, wanted, size):
        order = integers(generator, [size], 0, size) if sampler.replacement else permutation(generator, size)
        yield from order[: wanted - done].tolist()
