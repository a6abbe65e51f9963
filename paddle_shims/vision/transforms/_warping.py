"""Transforms that warp at random."""

from __future__ import annotations

import numbers
from typing import Any

import paddle
from paddle import Tensor

from ..._ops import sampling
from . import _draws, functional
from ._base import ImageTransform, Step, unchanged
from ._draws import Range
from .functional._images import BILINEAR, NEAREST, get_image_size, mode_of, pair

__all__ = ["ElasticTransform", "RandomAffine", "RandomPerspective", "RandomRotation"]


class RandomRotation(ImageTransform):
    def __init__(
        self, degrees: Any, interpolation: Any = NEAREST, expand: bool = False, center: Any = None, fill: Any = 0
    ) -> None:
        super().__init__()
        self.degrees, self.interpolation = _draws.around_zero(degrees, "degrees"), mode_of(interpolation)
        self.expand, self.center, self.fill = expand, center, 0 if fill is None else fill

    @staticmethod
    def get_params(degrees: Range) -> float:
        return _draws.uniform(*degrees)

    def _step(self, img: Any) -> Step:
        angle = self.get_params(self.degrees)
        return lambda img: self._functional.rotate(img, angle, self.interpolation, self.expand, self.center, self.fill)


class RandomAffine(ImageTransform):
    def __init__(
        self,
        degrees: Any,
        translate: Range | None = None,
        scale: Range | None = None,
        shear: Any = None,
        interpolation: Any = NEAREST,
        fill: Any = 0,
        center: Any = None,
    ) -> None:
        super().__init__()
        if not all(0 <= share <= 1 for share in translate or ()) or min(scale or [1]) <= 0:
            raise ValueError(f"expected shares to translate by and positive scales, not {translate} and {scale}")
        self.degrees, self.translate, self.scale = _draws.around_zero(degrees, "degrees"), translate, scale
        self.shear = None if shear is None else _draws.around_zero(shear, "shear", (2, 4))
        self.interpolation, self.fill, self.center = mode_of(interpolation), 0 if fill is None else fill, center

    @staticmethod
    def get_params(
        degrees: Range, translate: Range | None, scale_ranges: Range | None, shears: Range | None, img_size: Any
    ) -> tuple[float, tuple[int, ...], float, tuple[float, ...]]:
        reaches = [share * length for share, length in zip(translate or (0, 0), img_size, strict=True)]
        shear_ranges = [(shears or ())[start : start + 2] for start in (0, 2)]
        return (
            _draws.uniform(*degrees),
            tuple(round(_draws.uniform(-reach, reach)) if translate else 0 for reach in reaches),
            _draws.uniform(*scale_ranges) if scale_ranges else 1.0,
            tuple(_draws.uniform(*bounds) if bounds else 0.0 for bounds in shear_ranges),
        )

    def _step(self, img: Any) -> Step:
        drawn = self.get_params(self.degrees, self.translate, self.scale, self.shear, get_image_size(img))
        return lambda img: self._functional.affine(img, *drawn, self.interpolation, self.fill, self.center)


class RandomPerspective(ImageTransform):
    def __init__(
        self, distortion_scale: float = 0.5, p: float = 0.5, interpolation: Any = BILINEAR, fill: Any = 0
    ) -> None:
        super().__init__()
        self.distortion_scale, self.p = distortion_scale, p
        self.interpolation, self.fill = mode_of(interpolation), 0 if fill is None else fill

    @staticmethod
    def get_params(width: int, height: int, distortion_scale: float) -> tuple[list[list[int]], list[list[int]]]:
        """The corners, clockwise from the top left, and the points further in to which they move."""

        def inwards(position: int, length: int) -> int:
            reach = int(distortion_scale * (length // 2))
            return (position - reach if position else 0) + _draws.below(reach + 1)

        corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]
        return corners, [[inwards(x, width), inwards(y, height)] for x, y in corners]

    def _step(self, img: Any) -> Step:
        if not _draws.happens(self.p):
            return unchanged
        width, height = get_image_size(img)
        corners = self.get_params(width, height, self.distortion_scale)
        return lambda img: self._functional.perspective(img, *corners, self.interpolation, self.fill)


class ElasticTransform(ImageTransform):
    def __init__(self, alpha: Any = 50.0, sigma: Any = 5.0, interpolation: Any = BILINEAR, fill: Any = 0) -> None:
        super().__init__()
        self.alpha, self.sigma = (
            list(pair([value] if isinstance(value, numbers.Real) else value)) for value in (alpha, sigma)
        )
        self.interpolation, self.fill = (
            mode_of(interpolation),
            [float(fill)] if isinstance(fill, numbers.Real) else fill,
        )

    @staticmethod
    def get_params(alpha: Range, sigma: Range, size: list[int]) -> Tensor:
        shifts = []
        for strength, deviation, length in zip(alpha, sigma, size[::-1], strict=True):
            noise = sampling.rand(1, *size) * 2 - 1
            if deviation > 0:
                noise = functional.gaussian_blur(noise, int(8 * deviation + 1) | 1, sigma)
            shifts.append(noise * strength / length)
        return paddle.stack(shifts, axis=-1)

    def _step(self, img: Any) -> Step:
        displacement = self.get_params(self.alpha, self.sigma, get_image_size(img)[::-1])
        return lambda img: self._functional.elastic_transform(img, displacement, self.interpolation, self.fill)
