"""Counting elements by bin."""

from __future__ import annotations

import math
from collections import namedtuple
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose, operator, own, require_floats, with_gradient_of
from .._core.dtypes import cast, category, widened
from .._core.tensors import is_tensor
from .sorting import searchsorted

__all__ = ["bincount", "histc", "histogram", "histogramdd"]

Histogram = namedtuple("Histogram", ["hist", "bin_edges"])


@operator
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    if input.ndim != 1 or category(input.dtype) != 1:
        raise RuntimeError("bincount() needs integers in one dimension")
    if 0 in input.shape:
        return paddle.zeros([minlength], paddle.int64)
    if weights is not None and weights.dtype != paddle.float32:
        weights = cast(weights, paddle.float64)
    return own.bincount(cast(input, paddle.int64), weights, int(minlength))


def _limits(x: Tensor, given: Sequence[float] | None, margin: float) -> tuple[float, float]:
    if given is not None:
        low, high = map(float, given)
    else:
        low, high = (0.0, 1.0) if 0 in x.shape else (float(own.amin(x)), float(own.amax(x)))
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise RuntimeError(f"a histogram cannot span [{low}, {high}]")
    return (low - margin, high + margin) if low == high else (low, high)


def _totals(places: Tensor, is_inside: Tensor, weights: Tensor | None, size: int) -> Tensor:
    """What lies outside is counted in one more bin, which is dropped."""
    return bincount(choose(is_inside, places, size), weights, size + 1)[:size]


@operator
def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    if bins < 1:
        raise RuntimeError(f"histc() needs at least one bin, not {bins}")
    x = widened(input.detach()).reshape([-1])
    x = x if category(x.dtype) > 1 else cast(x, paddle.float64)
    low, high = _limits(x, None if min == max else (min, max), 1)
    places = own.clip(cast((x - low) * bins / (high - low), paddle.int64), max=bins - 1)
    counts = cast(_totals(places, (x >= low) & (x <= high), None, bins), x.dtype)
    return cast(with_gradient_of(cast(own.sum(widened(input)) * 0, x.dtype), counts), input.dtype)


def _histogram(
    columns: list[Tensor], bins: Sequence[Any], limits: Sequence[float] | None, weight: Tensor | None, density: bool
) -> tuple[Tensor, list[Tensor]]:
    places = paddle.zeros(columns[0].shape, paddle.int64)
    is_inside = paddle.ones(columns[0].shape, paddle.bool)
    volumes, all_edges = paddle.ones([], columns[0].dtype), []
    for index, (x, edges) in enumerate(zip(columns, bins, strict=True)):
        if not is_tensor(edges):
            low, high = _limits(x, limits and limits[2 * index : 2 * index + 2], 0.5)
            ends = (cast(cast(end, x.dtype), paddle.float64) for end in (low, high))
            edges = cast(paddle.linspace(*ends, edges + 1, paddle.float64), x.dtype)
        count = edges.shape[0] - 1
        places = places * count + own.clip(searchsorted(edges, x, right=True), max=count) - 1
        is_inside &= (x >= edges[0]) & (x <= edges[-1])
        volumes = volumes.unsqueeze(-1) * (edges[1:] - edges[:-1])
        all_edges.append(edges.detach().clone())
    weights = None if weight is None else weight.detach().reshape([-1])
    hist = cast(_totals(places, is_inside, weights, math.prod(volumes.shape)), volumes.dtype).reshape(volumes.shape)
    return (hist / own.sum(hist) / volumes if density else hist), all_edges


@operator
def histogram(
    input: Tensor, bins: Any = 100, *, range: Any = None, weight: Tensor | None = None, density: bool = False
) -> Histogram:
    require_floats("histogram", input)
    hist, (edges,) = _histogram([input.detach().reshape([-1])], [bins], range, weight, density)
    return Histogram(hist, edges)


@operator
def histogramdd(
    input: Tensor, bins: Any, range: Any = None, weight: Tensor | None = None, density: bool = False
) -> Histogram:
    require_floats("histogramdd", input)
    columns = [column.reshape([-1]) for column in own.unbind(input.detach(), -1)]
    hist, edges = _histogram(
        columns, bins if isinstance(bins, Sequence) else [bins] * len(columns), range, weight, density
    )
    return Histogram(hist, tuple(edges))
