"""How far a tensor on Paddle is from its counterpart, measured piece by piece."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..compare import Comparison
from .side import Described, Side
from .verdict import Error

PIECE = 1 << 20  # elements
_PEAK_ALLOWANCE = 10  # the worst of many elements is further off than the typical one
_EXACT = Comparison(rtol=0, atol=0)


class Size(NamedTuple):
    """The root mean square of some numbers, and the largest magnitude."""

    typical: float = 0.0
    peak: float = 0.0

    def times(self, factor: float) -> Size:
        return Size(self.typical * factor, self.peak * factor)

    def at_least(self, other: Size) -> Size:
        return Size(*map(max, self, other))


@dataclass
class Deviation:
    """A NaN, an infinity or an integer that differs counts as infinitely far off."""

    count: int = 0
    difference: Size = Size()
    size: Size = Size()  # of torch's values
    worst: tuple[int, Any, Any] | None = None  # the position, torch's value, Paddle's

    def error(self, limit: float, scale: Size | None = None, floor: Size = Size()) -> Error:  # noqa: B008
        """The difference relative to `scale`. `floor` is allowed on top, and widens the scale of what passes."""
        scale = scale or self.size
        difference = Size(self.difference.typical, self.difference.peak / _PEAK_ALLOWANCE)
        errors = []
        for part, reference, least in zip(difference, scale, floor, strict=True):
            relative, allowed = (
                (part / reference if reference else math.inf if part else 0.0),
                limit * reference + least,
            )
            errors.append(limit * part / allowed if 0 < part <= allowed else relative)
        return Error(max(errors), limit)

    def example(self, shape: tuple[int, ...]) -> str:
        assert self.worst
        position, wanted, got = self.worst
        where = f" at {list(map(int, np.unravel_index(position, shape)))}" if shape else ""
        return f"the value{where} is {got:.7g}, but {wanted:.7g} on torch"


class Pair(NamedTuple):
    """A tensor on both sides. A gradient that one side lacks stands for zeros."""

    torch: Side
    paddle: Side
    wanted: Described | None
    got: Described | None

    @property
    def either(self) -> Described:
        described = self.wanted or self.got
        assert described
        return described

    def pieces(self) -> Iterator[tuple[int, int]]:
        count = math.prod(self.either["shape"])
        return ((start, min(start + PIECE, count)) for start in range(0, count, PIECE))

    def read(self, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        wanted, got = (
            side.read(tensor, start, stop) if tensor else np.zeros(stop - start, np.float32)
            for side, tensor in ((self.torch, self.wanted), (self.paddle, self.got))
        )
        return wanted, got

    def measure(self) -> Deviation:
        found, squares, peaks = Deviation(), np.zeros(2), np.zeros(2)
        for start, stop in self.pieces():
            wanted, got = self.read(start, stop)
            distances, magnitudes = _distances(wanted, got)
            worst = int(distances.argmax())
            if distances[worst] > peaks[0]:
                found.worst = start + worst, wanted[worst].item(), got[worst].item()
            peaks = np.maximum(peaks, [distances[worst], magnitudes.max()])
            squares += [np.einsum("i,i", part, part, dtype=np.float64) for part in (distances, magnitudes)]
            found.count = stop
        typical = np.sqrt(squares / max(found.count, 1))
        found.difference, found.size = (Size(float(typical[part]), float(peaks[part])) for part in (0, 1))
        return found

    def adopt(self) -> None:
        """Give Paddle's tensor torch's values."""
        if self.wanted and self.got:
            for start, stop in self.pieces():
                self.paddle.write(self.got, start, self.torch.read(self.wanted, start, stop))


def _distances(wanted: np.ndarray, got: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each element from its counterpart, and of torch's from zero."""
    if wanted.dtype.kind not in "fc":
        return np.where(_EXACT.close(wanted, got, str(wanted.dtype)), 0, np.inf), np.abs(wanted.astype(np.float64))
    with np.errstate(invalid="ignore", over="ignore"):
        distances, magnitudes = np.abs(got - wanted), np.abs(wanted)
    if (is_odd := ~np.isfinite(distances)).any():
        distances[is_odd] = np.where(_EXACT.close(wanted[is_odd], got[is_odd], str(wanted.dtype)), 0, np.inf)
    # The huge numbers that masks put in would hide every other error.
    magnitudes[~np.isfinite(magnitudes) | ((magnitudes.astype(np.float64) >= 1e9) & (distances == 0))] = 0
    return distances, magnitudes
