"""Resizing by a matrix for each axis: with Lanczos' filter, and in torch's fixed-point arithmetic for bytes."""

from __future__ import annotations

import numpy as np
import paddle
from paddle import Tensor

from ...._core.dtypes import cast
from ._images import BICUBIC, BILINEAR, InterpolationMode


def _kernel(distance: np.ndarray, mode: InterpolationMode, antialias: bool) -> np.ndarray:
    if mode == BILINEAR:
        return np.maximum(1 - distance, 0)
    if mode != BICUBIC:
        return np.sinc(distance) * np.sinc(distance / 3) * (distance < 3)
    sharpness = -0.5 if antialias else -0.75
    near = ((sharpness + 2) * distance - (sharpness + 3)) * distance**2 + 1
    return np.where(distance < 1, near, sharpness * (distance - 1) * (distance - 2) ** 2 * (distance < 2))


def _weights(old: int, new: int, mode: InterpolationMode, antialias: bool) -> np.ndarray:
    """`[old, new]`. With `antialias` the filter widens as the axis shrinks; without, the edge pixels are repeated."""
    step, margin = old / new, 0 if antialias else 2
    distance = np.abs(np.arange(-margin, old + margin)[:, None] + 0.5 - (np.arange(new) + 0.5) * step)
    weights = _kernel(distance / (max(step, 1) if antialias else 1), mode, antialias)
    if antialias:
        return weights / weights.sum(axis=0)
    return np.add.reduceat(weights, [0, *range(margin + 1, old + margin)])


def _in_16_bits(weights: np.ndarray) -> np.ndarray:
    bits = next((bits for bits in range(22) if int(0.5 + weights.max() * 2 ** (bits + 1)) >= 2**15), 22)
    return np.trunc(weights * 2**bits + np.copysign(0.5, weights)) / 2**bits


def filtered(img: Tensor, size: list[int], mode: InterpolationMode, antialias: bool) -> Tensor:
    """Bytes are rounded after each axis."""
    is_bytes = img.dtype == paddle.uint8
    result = cast(img, paddle.float64) if is_bytes else img
    for axis in (-1, -2):
        if img.shape[axis] != size[axis]:
            weights = _weights(img.shape[axis], size[axis], mode, antialias)
            matrix = paddle.to_tensor(_in_16_bits(weights) if is_bytes else weights, result.dtype)
            result = paddle.matmul(result, matrix) if axis == -1 else paddle.matmul(matrix.T, result)
            result = paddle.clip(paddle.floor(result + 0.5), 0, 255) if is_bytes else result
    return cast(result, img.dtype)
