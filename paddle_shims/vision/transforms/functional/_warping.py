"""Affine, perspective and elastic maps. Each is given by where an output pixel comes from."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from PIL import Image

from ...._core.dtypes import cast
from ....nn import functional as F
from ._conversion import pil_to_tensor, to_pil_image
from ._images import BILINEAR, NEAREST, in_floats, is_pil, mode_of, per_channel, pil_colour, pil_modes_mapping

__all__ = ["_get_inverse_affine_matrix", "affine", "elastic_transform", "perspective", "rotate"]

Numbers = Sequence[float]
_SIZE_TOLERANCE = 1e-4  # keeps a rounding error from adding a row to an expanded image


def _get_inverse_affine_matrix(
    center: Numbers, angle: float, translate: Numbers, scale: float, shear: Numbers, inverted: bool = True
) -> list[float]:
    """Two rows of the map that shears, rotates and scales about `center` and then translates, or of its inverse."""
    turn, shear_x, shear_y = (math.radians(degrees) for degrees in (angle, *shear))
    first = np.array([math.cos(turn - shear_y), math.sin(turn - shear_y)]) / math.cos(shear_y)
    second = np.array([-math.sin(turn), math.cos(turn)]) - first * math.tan(shear_x)
    source, target = np.array(center, float), np.add(center, translate)
    linear = np.stack([first, second], axis=1) * scale
    if inverted:  # without the scale, the determinant is 1
        linear = np.array([[second[1], -second[0]], [-first[1], first[0]]]) / scale
        source, target = target, source
    return [float(value) for value in np.column_stack([linear, target - (linear * source).sum(axis=1)]).flat]


def _from_middle(center: Numbers | None, img: Tensor) -> list[float]:
    return [0.0, 0.0] if center is None else [center[0] - img.shape[-1] / 2, center[1] - img.shape[-2] / 2]


def affine(
    img: Any,
    angle: float,
    translate: Numbers,
    scale: float,
    shear: Any,
    interpolation: Any = NEAREST,
    fill: Any = None,
    center: Numbers | None = None,
) -> Any:
    shears = [shear, 0.0] if isinstance(shear, numbers.Real) else list(shear) * (1 + (len(shear) == 1))
    if len(translate) != 2 or len(shears) != 2 or scale <= 0:
        raise ValueError(f"cannot translate by {translate}, scale by {scale} and shear by {shear}")
    if is_pil(img):
        center = (img.width / 2, img.height / 2) if center is None else center
        matrix = _get_inverse_affine_matrix(center, angle, translate, scale, shears)  # type: ignore[arg-type]
        return _transformed(img, Image.Transform.AFFINE, matrix, interpolation, fill)
    matrix = _get_inverse_affine_matrix(_from_middle(center, img), angle, translate, scale, shears)  # type: ignore[arg-type]
    return _sampled(img, _affine_grid(matrix, img, *img.shape[-2:]), interpolation, fill)


def rotate(
    img: Any,
    angle: float,
    interpolation: Any = NEAREST,
    expand: bool = False,
    center: Numbers | None = None,
    fill: Any = None,
) -> Any:
    if is_pil(img):
        return img.rotate(
            angle, pil_modes_mapping[mode_of(interpolation)], expand, center, fillcolor=pil_colour(fill, img)
        )
    matrix = _get_inverse_affine_matrix(_from_middle(center, img), -angle, [0, 0], 1, [0, 0])
    height, width = _expanded_size(matrix, *img.shape[-2:]) if expand else img.shape[-2:]
    return _sampled(img, _affine_grid(matrix, img, height, width), interpolation, fill)


def _expanded_size(matrix: Numbers, height: int, width: int) -> list[int]:
    corners = np.array([[x * width / 2, y * height / 2, 1] for x in (-1, 1) for y in (-1, 1)])
    moved = corners @ np.reshape(matrix, (2, 3)).T + (width / 2, height / 2)
    moved = np.round(np.trunc(moved / _SIZE_TOLERANCE) * _SIZE_TOLERANCE, 6)
    return [int(length) for length in np.ceil(moved.max(axis=0)) - np.floor(moved.min(axis=0))][::-1]


def perspective(img: Any, startpoints: Any, endpoints: Any, interpolation: Any = BILINEAR, fill: Any = None) -> Any:
    if len(startpoints) != 4 or len(endpoints) != 4:
        raise ValueError(f"expected four corners each, not {len(startpoints)} and {len(endpoints)}")
    equations = []
    for (x, y), (u, v) in zip(endpoints, startpoints, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y, u], [0, 0, 0, x, y, 1, -v * x, -v * y, v]]
    system = np.array(equations, float)
    coefficients = np.linalg.lstsq(system[:, :8], system[:, 8], rcond=None)[0].astype("float32").tolist()
    return projected(img, coefficients, interpolation, fill)


def projected(img: Any, coefficients: Sequence[float], interpolation: Any, fill: Any) -> Any:
    if is_pil(img):
        return _transformed(img, Image.Transform.PERSPECTIVE, coefficients, interpolation, fill)
    height, width = img.shape[-2:]
    points = _pixel_centres(img, height, width, 0, 0)
    divisor = paddle.matmul(points, paddle.to_tensor([[coefficients[6]], [coefficients[7]], [1.0]], points.dtype))
    return _sampled(img, _mapped(points, coefficients[:6], img) / divisor - 1, interpolation, fill)


def elastic_transform(img: Any, displacement: Tensor, interpolation: Any = BILINEAR, fill: Any = None) -> Any:
    if is_pil(img):
        return to_pil_image(elastic_transform(pil_to_tensor(img), displacement, interpolation, fill), img.mode)
    height, width = img.shape[-2:]
    if list(displacement.shape) != [1, height, width, 2]:
        raise ValueError(f"the displacement needs the shape {[1, height, width, 2]}, not {list(displacement.shape)}")
    grid = _affine_grid([1, 0, 0, 0, 1, 0], img, height, width)
    return _sampled(img, grid + cast(displacement, grid.dtype), interpolation, fill)


def _transformed(img: Image.Image, method: Any, data: Numbers, interpolation: Any, fill: Any) -> Image.Image:
    resample = pil_modes_mapping[mode_of(interpolation)]
    return img.transform(img.size, method, data, resample, fillcolor=pil_colour(fill, img))


def _pixel_centres(img: Tensor, height: int, width: int, left: float, top: float) -> Tensor:
    """`(x, y, 1)` for each pixel of an output whose corner is at `left` and `top`."""
    dtype = "float64" if img.dtype == paddle.float64 else "float32"
    y, x = paddle.meshgrid(paddle.arange(height, dtype=dtype) + top, paddle.arange(width, dtype=dtype) + left)
    return paddle.stack([x + 0.5, y + 0.5, paddle.ones_like(x)], axis=-1).unsqueeze(0)


def _mapped(points: Tensor, matrix: Numbers, img: Tensor) -> Tensor:
    """In units of half the image."""
    halves = paddle.to_tensor([img.shape[-1] / 2, img.shape[-2] / 2], points.dtype)
    return paddle.matmul(points, paddle.to_tensor(np.reshape(matrix, (2, 3)).T, points.dtype) / halves)


def _affine_grid(matrix: Numbers, img: Tensor, height: int, width: int) -> Tensor:
    return _mapped(_pixel_centres(img, height, width, -width / 2, -height / 2), matrix, img)


def _sampled(img: Tensor, grid: Tensor, interpolation: Any, fill: Any) -> Tensor:
    mode = mode_of(interpolation)
    if mode not in (NEAREST, BILINEAR):
        raise ValueError(f"a tensor is warped with nearest or bilinear interpolation, not with {mode.value}")

    def sample(batch: Tensor) -> Tensor:
        result = F.grid_sample(batch, grid.expand([batch.shape[0], -1, -1, -1]), mode.value)
        if fill is None:
            return result
        covered = F.grid_sample(paddle.ones([1, 1, *batch.shape[2:]], batch.dtype), grid, mode.value)
        return result * covered + (1 - covered) * per_channel(fill, batch)

    return in_floats(sample, img)
