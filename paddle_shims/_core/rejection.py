"""Variates that take a varying count of numbers from the stream, by the published methods that torch uses."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from .twister import Array, Reader, Twister, in_pieces


def variates(stream: Twister, sampler: Callable[..., float], *parameters: Array) -> Array:
    """One for each element of the parameters, which have one shape."""
    rows = zip(*(map(float, parameter.flat) for parameter in parameters), strict=True)
    with stream.one_by_one() as reader:
        values = in_pieces(
            parameters[0].size, np.float64, lambda size: np.array([sampler(reader, *next(rows)) for _ in range(size)])
        )
    return values.reshape(parameters[0].shape)


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


def log_gamma(reader: Reader, shape: float) -> float:
    """The logarithm of a gamma variate, after Marsaglia and Tsang (2000)."""
    if not 0 < shape < math.inf:
        return -math.inf if shape == 0 else math.inf if shape > 0 else math.nan
    if shape < 1:
        shrinking = math.log1p(-reader.unit()) / shape
        return shrinking + log_gamma(reader, shape + 1)
    centre = shape - float(np.float32(1 / 3))
    while True:
        normal = reader.normal()
        cube = (1 + normal / math.sqrt(9 * centre)) ** 3
        if cube > 0 and math.log1p(-reader.unit()) < normal**2 / 2 + centre * (1 - cube + math.log(cube)):
            return math.log(centre * cube)


def poisson(reader: Reader, rate: float) -> float:
    """Knuth's product of uniforms, and from a rate of 10 on Hörmann's transformed rejection (1993)."""
    if not rate >= 0:
        raise RuntimeError(f"the rate of a Poisson distribution cannot be {rate}")
    if rate in (0, math.inf):
        return rate
    if rate < 10:
        events, product, floor = 0, reader.unit(), math.exp(-rate)
        while product > floor:
            events, product = events + 1, product * reader.unit()
        return events
    width = 0.931 + 2.53 * math.sqrt(rate)
    hat = _Hat(rate + 0.43, width, 0.02483 * width - 0.059, 0.9277 - 3.6224 / (width - 2))
    scale = 1.1239 + 1.1328 / (width - 3.4)
    return hat.draw(reader, scale, math.inf, lambda k: k * math.log(rate) - rate - math.lgamma(k + 1))


def binomial(reader: Reader, trials: float, p: float) -> float:
    """Geometric waiting times, and from a mean of 10 on Hörmann's transformed rejection (1993)."""
    if trials <= 0 or p <= 0:
        return 0
    if not (p < 1 and trials < math.inf):
        return trials if p > 0 else math.nan
    if p > 0.5:
        return trials - binomial(reader, trials, 1 - p)
    if trials * p < 10:
        successes, spent = -1, 0.0
        while spent <= trials:
            successes, spent = successes + 1, spent + np.ceil(_log(reader.unit()) / math.log1p(-p))
        return successes

    def log_weight(k: float) -> float:
        return k * math.log(p / (1 - p)) - math.lgamma(k + 1) - math.lgamma(trials - k + 1)

    spread, peak = math.sqrt(trials * p * (1 - p)), log_weight(math.floor((trials + 1) * p))
    width = 1.15 + 2.53 * spread
    hat = _Hat(trials * p + 0.5, width, 0.0248 * width + 0.01 * p - 0.0873, 0.92 - 4.2 / width)
    return hat.draw(reader, (2.83 + 5.1 / width) * spread, trials, lambda k: log_weight(k) - peak)


class _Hat:
    """The curve above a distribution of counts, from which transformed rejection proposes."""

    def __init__(self, centre: float, width: float, tail: float, sure: float) -> None:
        self.centre, self.width, self.tail, self.sure = centre, width, tail, sure

    def draw(self, reader: Reader, scale: float, most: float, log_weight: Callable[[float], float]) -> float:
        while True:
            offset, height = reader.unit() - 0.5, reader.unit()
            margin = max(0.5 - abs(offset), 1e-30)
            count = math.floor((2 * self.tail / margin + self.width) * offset + self.centre)
            if 0 <= count <= most and (
                (margin >= 0.07 and height <= self.sure)
                or _log(height * scale / (self.tail / margin**2 + self.width)) <= log_weight(count)
            ):
                return count
