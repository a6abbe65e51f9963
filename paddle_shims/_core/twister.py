"""The stream of numbers that torch draws on the host: a Mersenne twister, read as torch reads it."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WORDS = 624
_PIECE = 1 << 15  # elements drawn at a time, so that intermediate arrays stay in the cache
_DOUBLE_STEPS, _SINGLE_STEPS = 2**53, 2**24
_FEW, _WORD = 4096, np.uint64(32)  # for so few numbers, `randint` spends most of its time on its arguments
_FEW_TO_SHUFFLE = 200
_BLOCK = 16  # of the normal variates that are made together


class Position(NamedTuple):
    """Where a stream stands."""

    seed: int
    words: Array
    used: int
    spare_normal: float | None  # normal variates that are drawn one by one come in pairs


class Twister:
    """Most methods give a flat array. Threads that share a stream hold `lock` while they draw."""

    def __init__(self, seed: int) -> None:
        self.seed, self.lock = seed, threading.RLock()
        self._words = np.random.MT19937(0)
        self._source = np.random.RandomState(self._words)  # numpy promises never to change this class's numbers
        self._source.seed(seed % 2**32)
        self._spare_normal: float | None = None

    def __enter__(self) -> Twister:
        self.lock.acquire()
        return self

    def __exit__(self, *exception: object) -> None:
        self.lock.release()

    @classmethod
    def at(cls, position: Position) -> Twister:
        twister = cls(position.seed)
        twister._source.set_state(("MT19937", position.words, position.used, 0, 0.0))
        twister._spare_normal = position.spare_normal
        return twister

    def position(self) -> Position:
        with self.lock:
            state: Any = self._source.get_state()
            return Position(self.seed, state[1], int(state[2]), self._spare_normal)

    def __reduce__(self) -> tuple[Any, ...]:
        return Twister.at, (self.position(),)

    # A range that is a power of two makes numpy keep the low bits of one word, or of two with the high one first.

    def _bits(self, count: int, steps: int) -> Array:
        if count <= _FEW and steps <= 2**32:
            return self._words.random_raw(count).astype(np.uint32) & np.uint32(steps - 1)
        if count <= _FEW:
            words = self._words.random_raw(2 * count)
            return (words[::2] << _WORD | words[1::2]) & np.uint64(steps - 1)
        return self._source.randint(0, steps, count, np.uint32 if steps <= 2**32 else np.uint64)

    def units(self, count: int, is_double: bool) -> Array:
        """Uniform in [0, 1)."""
        steps = _DOUBLE_STEPS if is_double else _SINGLE_STEPS
        dtype: Any = np.float64 if is_double else np.float32
        if count <= _FEW:
            return self._bits(count, steps).astype(dtype) * dtype(1 / steps)
        return in_pieces(count, dtype, lambda size: self._bits(size, steps).astype(dtype) * dtype(1 / steps))

    def uniform(self, count: int, is_double: bool, low: float, high: float) -> Array:
        if (low, high) == (0, 1):
            return self.units(count, is_double)
        dtype = np.float64 if is_double else np.float32
        start, end = dtype(low), dtype(high)
        values = in_pieces(count, dtype, lambda size: _scaled(self.units(size, is_double), end - start, start))
        values[values == end] = start
        return values

    def trials(self, count: int, p: float, success: Any) -> Array:
        """`success` with probability `p`, and else a zero of its dtype."""
        bound = np.uint64(math.ceil(p * _DOUBLE_STEPS))
        return in_pieces(count, success.dtype, lambda size: (self._bits(size, _DOUBLE_STEPS) < bound) * success)

    def integers(self, count: int, low: int, span: int, is_long: bool | None = None) -> Array:
        """From `low` on, `span` different values. `is_long` says whether each takes two words."""
        steps = 2**64 if (span >= 2**28 if is_long is None else is_long) else 2**32

        def draw(size: int) -> Array:
            bits = self._bits(size, steps)
            return (bits % bits.dtype.type(span) if span < steps else bits).astype(np.int64) + np.int64(low)

        return in_pieces(count, np.int64, draw)

    def normal(
        self, count: int, is_double: bool, mean: float, std: float, is_contiguous: bool = True, is_half: bool = False
    ) -> Array:
        dtype = np.float64 if is_double else np.float32
        if count < _BLOCK or not is_contiguous:
            return in_pieces(count, dtype, lambda size: self.single_normals(size) * std + mean)
        ragged = count % _BLOCK
        if is_half and ragged:  # then no numbers are spent on the ragged end before its block is drawn
            values = np.append(self.units(count - ragged, False), np.empty(ragged, dtype))
        else:
            values = self.units(count, is_double)
        for start in range(0, count - ragged, _PIECE):
            _make_normal(values[start : min(start + _PIECE, count - ragged)], mean, std)
        if ragged:
            values[-_BLOCK:] = self.units(_BLOCK, is_double)
            _make_normal(values[-_BLOCK:], mean, std)
        return values

    def single_normals(self, count: int) -> Array:
        spare = [] if self._spare_normal is None else [self._spare_normal]
        pairs = self.units((count - len(spare) + 1) // 2 * 2, True).reshape(-1, 2)
        if count < _BLOCK:
            for turn, tail in pairs.tolist():
                radius, angle = math.sqrt(-2 * math.log1p(-tail)), 2 * math.pi * turn
                spare += radius * math.cos(angle), radius * math.sin(angle)
            values = np.array(spare)
        else:
            radii, angles = np.sqrt(-2 * np.log1p(-pairs[:, 1])), 2 * math.pi * pairs[:, 0]
            values = np.concatenate([spare, np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1).ravel()])
        self._spare_normal = float(values[count]) if len(values) > count else None
        return values[:count]

    def permutation(self, count: int) -> Array:
        """Fisher and Yates's shuffle from the front, without a loop over its steps if they are many."""
        steps = np.arange(count)
        if count < 2:
            return steps
        if count <= _FEW_TO_SHUFFLE:
            places = steps.tolist()
            for step, word in enumerate(self._words.random_raw(count - 1).tolist()):
                other = step + word % (count - step)
                places[step], places[other] = places[other], places[step]
            return np.array(places, steps.dtype)
        offsets = np.append(self._bits(count - 1, 2**32), 0) % (count - steps)
        targets, visitors = np.divmod(np.sort((steps + offsets) * count + steps), count)
        is_again = targets[1:] == targets[:-1]
        is_last = np.append(~is_again, True)
        # What a step carries to its target was left by the last visitor of its own place, and so on back.
        carried = steps.copy()
        carried[targets[is_last]] = visitors[is_last]
        while not np.array_equal(earlier := carried[carried], carried):
            carried = earlier
        order = np.empty_like(steps)
        order[visitors] = targets
        order[visitors[1:][is_again]] = carried[visitors[:-1][is_again]]
        return order

    def categories(
        self, weights: Array, count: int, replacement: bool, arranged: Callable[[Array], Array] | None = None
    ) -> Array:
        """`count` places in each row. `arranged` lays one number for each weight out like the weights."""
        lowest, highest = (weights.item(weights.argmin()), weights.item(weights.argmax())) if weights.size else (0, 0)
        has_sums = lowest > 0 or (highest > 0 and weights.size == weights.shape[-1]) or weights.any(-1).all()
        if not (lowest >= 0 and highest < math.inf and has_sums):
            raise RuntimeError("multinomial needs finite weights of at least 0, with a positive sum")
        if replacement and count > 1:
            sums = np.cumsum(np.atleast_2d(weights), -1)
            units = self.units(len(sums) * count, True).reshape(-1, count)
            found = [np.searchsorted(row / row[-1], points) for row, points in zip(sums, units, strict=True)]
            return np.array(found, np.int64).reshape(*weights.shape[:-1], count)
        # The first arrivals of a race.
        times = -np.log1p(-self.units(weights.size, True)).astype(weights.dtype)
        speeds = weights / (arranged(times) if arranged else times.reshape(weights.shape))
        order = speeds.argmax(-1)[..., None] if count == 1 else np.argsort(-speeds, -1, kind="stable")[..., :count]
        return np.asarray(order, np.int64)

    @contextmanager
    def one_by_one(self) -> Iterator[Reader]:
        """For samplers that cannot know how many numbers they need. What was read ahead is given back."""
        reader = Reader(self._source, lambda count: self.units(count, True), self._spare_normal)
        try:
            yield reader
        finally:
            self._spare_normal = reader.close()


class Reader:
    """Python's floats from a stream."""

    def __init__(self, source: Any, units: Callable[[int], Array], spare_normal: float | None) -> None:
        self._source, self._units, self._spare_normal = source, units, spare_normal
        self._ahead: list[float] = []
        self._before, self._size = None, 32

    def unit(self) -> float:
        if not self._ahead:
            self._before, self._size = self._source.get_state(), min(2 * self._size, _PIECE)
            self._ahead = self._units(self._size)[::-1].tolist()
        return self._ahead.pop()

    def normal(self) -> float:
        value, self._spare_normal = self._spare_normal, None
        if value is None:
            angle, radius = 2 * math.pi * self.unit(), math.sqrt(-2 * math.log1p(-self.unit()))
            value, self._spare_normal = radius * math.cos(angle), radius * math.sin(angle)
        return value

    def close(self) -> float | None:
        if self._ahead:
            self._source.set_state(self._before)
            self._units(self._size - len(self._ahead))
        return self._spare_normal


def in_pieces(count: int, dtype: Any, draw: Callable[[int], Array]) -> Array:
    if count <= _PIECE:
        return draw(count).astype(dtype, copy=False)
    values = np.empty(count, dtype)
    for start in range(0, count, _PIECE):
        values[start : start + _PIECE] = draw(min(_PIECE, count - start))
    return values


def _scaled(values: Array, scale: Any, shift: Any) -> Array:
    """In double precision, so that single floats are rounded once, as by torch's fused multiply-add."""
    return values.astype(np.float64, copy=False) * float(scale) + float(shift)


def _make_normal(units: Array, mean: float, std: float) -> None:
    """Box and Muller's transform, in place. In each block, element j pairs with element j + 8."""
    blocks, number = units.reshape(-1, 2, _BLOCK // 2), units.dtype.type
    radii, angles = np.sqrt(-2 * np.log(1 - blocks[:, 0])), number(2 * math.pi) * blocks[:, 1]
    np.multiply(radii, np.cos(angles), blocks[:, 0])
    np.multiply(radii, np.sin(angles), blocks[:, 1])
    if (mean, std) != (0, 1):
        units[:] = _scaled(units, number(std), number(mean))
