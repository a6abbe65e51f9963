"""Resizing. Paddle's kernels serve where they sample the same points; the rest is done axis by axis."""

from __future__ import annotations

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import _private as private
from ..._core.dtypes import cast, category, widened
from ..._core.spatial import along, per_axis
from ..._core.tensors import is_tensor

__all__ = ["interpolate", "upsample", "upsample_bilinear", "upsample_nearest"]

_SMOOTH_RANKS = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}
_BLOCKY = ("nearest", "nearest-exact", "area")


def interpolate(
    input: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    rank = input.ndim - 2
    _check_options(rank, mode, align_corners, antialias)
    if (size is None) == (scale_factor is None) or (size is not None and recompute_scale_factor):
        raise ValueError("give either size, or scale_factor with an optional recompute_scale_factor")
    if category(input.dtype) < 2 and mode in _SMOOTH_RANKS:
        if input.dtype != paddle.uint8:
            raise NotImplementedError(f"a tensor of type {input.dtype} cannot be interpolated in the mode {mode!r}")
        smooth = interpolate(
            input.astype("float32"), size, scale_factor, mode, align_corners, recompute_scale_factor, antialias
        )
        return paddle.clip(paddle.floor(smooth + 0.5), 0, 255).astype("uint8")
    has_kernel = mode != "nearest-exact" and not antialias
    old, corners = list(input.shape[2:]), bool(align_corners)
    factors = None if scale_factor is None else _factors(scale_factor, rank)
    if factors is not None and has_kernel and mode != "area" and all(factor.is_integer() for factor in factors):
        # This needs no sizes, which a static graph may not know.
        return F.interpolate(input, scale_factor=factors, mode=mode, align_corners=corners)
    new = _sizes(size, rank) if factors is None else [int(old[axis] * factors[axis]) for axis in range(rank)]
    known = [length for length in new if not is_tensor(length)]
    if min(known, default=1) < 1:
        raise RuntimeError(f"the output size {new} is empty")
    if mode == "area":
        return getattr(F, f"adaptive_avg_pool{rank}d")(input, new)
    if recompute_scale_factor or corners or factors is None or all(old[i] * factors[i] == new[i] for i in range(rank)):
        factors = None
    # For an axis of size 1, Paddle takes the first element rather than the centre.
    if has_kernel and factors is None and (mode == "nearest" or corners or 1 not in known):
        return F.interpolate(input, size=new, mode=mode, align_corners=corners)
    result = widened(input)
    for axis in reversed(range(rank)):
        step = old[axis] / new[axis] if factors is None else 1 / factors[axis]
        if corners:
            step = (old[axis] - 1) / max(new[axis] - 1, 1) * (new[axis] > 1)
        elif mode == "nearest" and rank == 2 and new[axis] in (old[axis], 2 * old[axis]):
            step = old[axis] / new[axis]  # torch then copies or doubles, whatever the scale
        if antialias:
            result = _filtered(result, axis + 2, new[axis], step, mode)
        else:
            result = _sampled(result, axis + 2, new[axis], step, mode, corners)
    return cast(result, input.dtype)


def _check_options(rank: int, mode: str, align_corners: bool | None, antialias: bool) -> None:
    if not (1 <= rank <= 3 if mode in _BLOCKY else _SMOOTH_RANKS.get(mode) == rank):
        raise NotImplementedError(f"an input of {rank + 2} dimensions cannot be interpolated in the mode {mode!r}")
    if align_corners is not None and mode in _BLOCKY:
        raise ValueError(f"align_corners has no meaning in the mode {mode!r}")
    if antialias and _SMOOTH_RANKS.get(mode) != 2:
        raise ValueError("antialias needs the mode 'bilinear' or 'bicubic'")


def _factors(scale_factor: Any, rank: int) -> list[float]:
    factors = scale_factor if isinstance(scale_factor, tuple | list) else [scale_factor] * rank
    if len(factors) != rank:
        raise ValueError(f"expected {rank} scale factors, not {len(factors)}")
    return [float(factor) for factor in factors]


def _sizes(size: Any, rank: int) -> list[Any]:
    if not isinstance(size, tuple | list):
        return per_axis(size, rank)
    if len(size) != rank:
        raise ValueError(f"expected {rank} output sizes, not {len(size)}")
    return [length if isinstance(length, private.Value) else int(length) for length in size]


def cubic_weights(distance: Tensor, sharpness: float = -0.75) -> Tensor:
    """Keys' cubic convolution kernel, for distances up to 2."""
    near = ((sharpness + 2) * distance - (sharpness + 3)) * distance * distance + 1
    far = (((distance - 5) * distance + 8) * distance - 4) * sharpness
    return paddle.where(distance <= 1, near, far)


def _sampled(input: Tensor, axis: int, count: int, step: float, mode: str, corners: bool) -> Tensor:
    """Resample one axis at `count` points that lie `step` elements apart."""
    size = input.shape[axis]

    def at(positions: Tensor) -> Tensor:
        return paddle.index_select(input, paddle.clip(positions.astype("int64"), 0, size - 1), axis)

    if mode in _BLOCKY:
        return at((paddle.arange(count, dtype="float32") + (0.0 if mode == "nearest" else 0.5)) * step)
    order = paddle.arange(count, dtype=input.dtype)
    if count == size and mode != "bicubic":  # torch then copies, whatever the scale
        step = 1.0
    points = order * step if corners else (order + 0.5) * step - 0.5
    left = paddle.floor(points)
    terms = []
    for tap in (-1, 0, 1, 2) if mode == "bicubic" else (0, 1):
        distance = paddle.abs(points - left - tap)
        weights = cubic_weights(distance) if mode == "bicubic" else 1 - distance
        terms.append(at(left + tap) * along(axis, input.ndim, weights))
    return sum(terms[1:], terms[0])


def _filtered(input: Tensor, axis: int, count: int, step: float, mode: str) -> Tensor:
    """Resample one axis with a filter that widens as the axis shrinks."""
    size = input.shape[axis]
    if count == size:
        return input.clone()
    centres = (paddle.arange(count, dtype=input.dtype) + 0.5) * step
    distance = paddle.abs(paddle.arange(size, dtype=input.dtype).unsqueeze(1) + 0.5 - centres) / max(step, 1.0)
    weights = cubic_weights(paddle.clip(distance, max=2.0), -0.5) if mode == "bicubic" else F.relu(1 - distance)
    weights = weights / weights.sum(axis=0, keepdim=True)
    return paddle.matmul(input, weights) if axis == input.ndim - 1 else paddle.matmul(weights.T, input)


def upsample(
    input: Tensor, size: Any = None, scale_factor: Any = None, mode: str = "nearest", align_corners: bool | None = None
) -> Tensor:
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size: Any = None, scale_factor: Any = None) -> Tensor:
    return interpolate(input, size, scale_factor, "nearest")


def upsample_bilinear(input: Tensor, size: Any = None, scale_factor: Any = None) -> Tensor:
    return interpolate(input, size, scale_factor, "bilinear", align_corners=True)
