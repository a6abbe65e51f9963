"""Sampling an image or a volume at the points of a grid."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.autocasting import wide_on_host
from ..._core.spatial import with_wide_floats
from ..._core.tensors import is_tracked
from ._interpolation import cubic_weights

__all__ = ["affine_grid", "grid_sample"]

Tap = tuple[Tensor, Tensor]  # whole-numbered positions along one axis, and their weights


def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    sizes = [int(length) for length in size[2:]]
    rank = len(sizes)
    if rank not in (2, 3) or list(theta.shape[1:]) != [rank, rank + 1] or not theta.is_floating_point():
        raise ValueError(f"matrices {list(theta.shape)} of {theta.dtype} cannot map a grid of the size {list(size)}")
    return _transformed_grid(theta, sizes, bool(align_corners))


@with_wide_floats
def _transformed_grid(theta: Tensor, sizes: list[int], corners: bool) -> Tensor:
    axes = [(2 * paddle.arange(size, dtype=theta.dtype) + 1 - size) / max(size - corners, 1) for size in sizes]
    coordinates = paddle.meshgrid(axes)[::-1]
    points = paddle.stack([*coordinates, paddle.ones_like(coordinates[0])], axis=-1).flatten(0, -2)
    return paddle.matmul(points.unsqueeze(0), theta, transpose_y=True).unflatten(1, sizes)


@wide_on_host
@with_wide_floats
def grid_sample(
    input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool | None = None
) -> Tensor:
    if mode not in ("bilinear", "nearest", "bicubic") or padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(f"there is no sampling mode {mode!r} with the padding mode {padding_mode!r}")
    rank, corners = input.ndim - 2, bool(align_corners)
    if rank not in (2, 3) or grid.ndim != input.ndim or grid.shape[-1] != rank or (mode == "bicubic" and rank == 3):
        raise RuntimeError(f"cannot sample {list(input.shape)} at a grid {list(grid.shape)} in the mode {mode!r}")
    # At the edges, Paddle's other padding modes have other gradients.
    if mode == "bilinear" and (padding_mode == "zeros" or not is_tracked(grid)):
        if input.stop_gradient and is_tracked(grid):  # the backward kernel would crash
            input = input.detach()
            input.stop_gradient = False
        return F.grid_sample(input, grid, mode, padding_mode, corners)
    return sampled_by_taps(input, grid, mode, padding_mode, corners)


def sampled_by_taps(input: Tensor, grid: Tensor, mode: str, padding_mode: str, corners: bool) -> Tensor:
    points = grid.flatten(1, -2)
    rank, sizes = input.ndim - 2, input.shape[2:]
    taps = [_taps(points[:, :, rank - 1 - axis], size, mode, padding_mode, corners) for axis, size in enumerate(sizes)]
    terms = [_weighted_elements(input, corner) for corner in itertools.product(*taps)]
    return sum(terms[1:], terms[0]).unflatten(2, grid.shape[1:-1])


def _taps(coordinates: Tensor, size: int, mode: str, padding_mode: str, corners: bool) -> list[Tap]:
    points = (coordinates + 1) / 2 * (size - 1) if corners else ((coordinates + 1) * size - 1) / 2
    if mode == "bicubic":
        left = paddle.floor(points).detach()
        distances = {-1: points - left + 1, 0: points - left, 1: left + 1 - points, 2: left + 2 - points}
        return [
            (_confined(left + tap, size, padding_mode, corners), cubic_weights(far)) for tap, far in distances.items()
        ]
    points = _confined(points, size, padding_mode, corners)
    if mode == "nearest":  # the grid stays in the graph, with a gradient of zero
        return [(paddle.round(points).detach(), paddle.round(paddle.clip(points, 0.0, 0.0)) + 1)]
    left = paddle.floor(points).detach()
    return [(left, left + 1 - points), (left + 1, points - left)]


def _confined(points: Tensor, size: int, padding_mode: str, corners: bool) -> Tensor:
    """Where the padding mode sends points that lie outside an axis."""
    if padding_mode == "zeros":
        return points
    low, span = (0.0, size - 1) if corners else (-0.5, size)
    if padding_mode == "reflection" and span > 0:
        periods = paddle.round((points - low) / (2 * span)).detach()
        points = paddle.abs(points - low - periods * (2 * span)) + low
    return paddle.where((points > 0) & (points < size - 1), points, paddle.clip(points.detach(), 0.0, size - 1.0))


def _weighted_elements(input: Tensor, taps: Sequence[Tap]) -> Tensor:
    """One tap from each axis, as `[batch, channels, points]`. Positions outside the input read zero."""
    flat, inside = paddle.zeros([], "int64"), paddle.ones([], "bool")
    for (positions, _), size in zip(taps, input.shape[2:], strict=True):
        inside = inside & (positions >= 0) & (positions < size)
        flat = flat * size + paddle.clip(positions.astype("int64"), 0, size - 1)
    indices = flat.unsqueeze(1).expand([-1, input.shape[1], -1])
    elements = paddle.take_along_axis(input.flatten(2), indices, 2, broadcast=False)
    return elements.masked_fill(~inside.unsqueeze(1), 0.0) * math.prod(weights for _, weights in taps).unsqueeze(1)  # type: ignore[union-attr]
