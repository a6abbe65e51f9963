"""Transforms that resize, pad, crop, flip and erase."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ..._ops import sampling
from . import _draws
from ._base import ImageTransform, Sometimes, Step, unchanged
from ._draws import Range
from .functional._framing import margins
from .functional._images import BILINEAR, get_dimensions, mode_of, pair

__all__ = [
    *("CenterCrop", "FiveCrop", "Pad", "RandomCrop", "RandomErasing", "RandomHorizontalFlip", "RandomResizedCrop"),
    *("RandomVerticalFlip", "Resize", "TenCrop"),
]

Box = tuple[int, int, int, int]  # top, left, height and width
_ATTEMPTS = 10


class Resize(ImageTransform):
    def __init__(
        self, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
    ) -> None:
        super().__init__()
        self.size, self.interpolation = size, mode_of(interpolation)
        self.max_size, self.antialias = max_size, antialias

    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.resize(img, self.size, self.interpolation, self.max_size, self.antialias)


class Pad(ImageTransform):
    def __init__(self, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> None:
        super().__init__()
        self.padding, self.fill, self.padding_mode = padding, fill, padding_mode

    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.pad(img, self.padding, self.fill, self.padding_mode)


class _Crop(ImageTransform):
    def __init__(self, size: Any) -> None:
        super().__init__()
        self.size = pair(size)


class CenterCrop(_Crop):
    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.center_crop(img, self.size)


class FiveCrop(_Crop):
    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.five_crop(img, self.size)


class TenCrop(_Crop):
    def __init__(self, size: Any, vertical_flip: bool = False) -> None:
        super().__init__(size)
        self.vertical_flip = vertical_flip

    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.ten_crop(img, self.size, self.vertical_flip)


def _placed(height: int, width: int, within_height: int, within_width: int) -> Box:
    return _draws.below(within_height - height + 1), _draws.below(within_width - width + 1), height, width


def _random_edges(area: int, scale: Range, ratio: Range) -> tuple[int, int]:
    """The edges of a rectangle that covers a random share of an area, and whose first is `ratio` times its second."""
    covered, aspect = area * _draws.uniform(*scale), _draws.log_uniform(*ratio)
    return round(math.sqrt(covered * aspect)), round(math.sqrt(covered / aspect))


class RandomCrop(_Crop):
    def __init__(
        self, size: Any, padding: Any = None, pad_if_needed: bool = False, fill: Any = 0, padding_mode: str = "constant"
    ) -> None:
        super().__init__(size)
        self.padding, self.pad_if_needed, self.fill, self.padding_mode = padding, pad_if_needed, fill, padding_mode

    @staticmethod
    def get_params(img: Any, output_size: Any) -> Box:
        (height, width), (_, full_height, full_width) = output_size, get_dimensions(img)
        if height > full_height or width > full_width:
            raise ValueError(f"a crop of {height} x {width} does not fit an image of {full_height} x {full_width}")
        if (height, width) == (full_height, full_width):
            return 0, 0, height, width
        return _placed(height, width, full_height, full_width)

    def _box(self, img: Any) -> Box:
        return self.get_params(img, self.size)

    def _padded(self, img: Any) -> Any:
        if self.padding is not None:
            img = self._functional.pad(img, margins(self.padding), self.fill, self.padding_mode)
        rows, columns = (max(want - have, 0) for want, have in zip(self.size, get_dimensions(img)[1:], strict=True))
        if self.pad_if_needed and (rows or columns):
            img = self._functional.pad(img, [columns, rows], self.fill, self.padding_mode)
        return img

    def _step(self, img: Any) -> Step:
        padded = self._padded(img)
        box = self._box(padded)
        return lambda other: self._functional.crop(padded if other is img else self._padded(other), *box)


class RandomResizedCrop(_Crop):
    def __init__(
        self,
        size: Any,
        scale: Range = (0.08, 1.0),
        ratio: Range = (3 / 4, 4 / 3),
        interpolation: Any = BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        super().__init__(size)
        self.scale, self.ratio, self.interpolation, self.antialias = scale, ratio, mode_of(interpolation), antialias

    @staticmethod
    def get_params(img: Any, scale: Range, ratio: Range) -> Box:
        _, full_height, full_width = get_dimensions(img)
        for _ in range(_ATTEMPTS):
            width, height = _random_edges(full_height * full_width, scale, ratio)
            if 0 < width <= full_width and 0 < height <= full_height:
                return _placed(height, width, full_height, full_width)
        # The largest central crop whose ratio is allowed.
        height, width = (
            min(full_height, round(full_width / min(ratio))),
            min(full_width, round(full_height * max(ratio))),
        )
        return (full_height - height) // 2, (full_width - width) // 2, height, width

    def _step(self, img: Any) -> Step:
        box = self.get_params(img, self.scale, self.ratio)
        return lambda img: self._functional.resized_crop(img, *box, self.size, self.interpolation, self.antialias)


class RandomHorizontalFlip(Sometimes):
    def _change(self, img: Any) -> Any:
        return self._functional.hflip(img)


class RandomVerticalFlip(Sometimes):
    def _change(self, img: Any) -> Any:
        return self._functional.vflip(img)


class RandomErasing(ImageTransform):
    def __init__(
        self,
        p: float = 0.5,
        scale: Range = (0.02, 0.33),
        ratio: Range = (0.3, 3.3),
        value: Any = 0,
        inplace: bool = False,
    ) -> None:
        super().__init__()
        if not (0 <= p <= 1 and scale[0] >= 0 and scale[1] <= 1) or (isinstance(value, str) and value != "random"):
            raise ValueError(f"cannot erase a share {scale} with the value {value!r} and the probability {p}")
        self.p, self.scale, self.ratio, self.value, self.inplace = p, scale, ratio, value, inplace

    @staticmethod
    def get_params(img: Any, scale: Range, ratio: Range, value: Any = None) -> tuple[int, int, int, int, Tensor]:
        """Where no rectangle fits, the image is to be replaced by itself."""
        channels, full_height, full_width = get_dimensions(img)
        for _ in range(_ATTEMPTS):
            height, width = _random_edges(full_height * full_width, scale, ratio)
            if height < full_height and width < full_width:
                shape = [channels, height, width]
                values = (
                    sampling.randn(shape, dtype=paddle.float32)
                    if value is None
                    else paddle.to_tensor(value).reshape([-1, 1, 1])
                )
                return *_placed(height, width, full_height, full_width), values
        return 0, 0, full_height, full_width, img

    def _step(self, img: Any) -> Step:
        if not _draws.happens(self.p):
            return unchanged
        value = self.value
        value = None if isinstance(value, str) else list(value) if isinstance(value, list | tuple) else [value]
        if value is not None and len(value) not in (1, get_dimensions(img)[0]):
            raise ValueError(f"the value {value} does not fit an image with {get_dimensions(img)[0]} channels")
        *box, values = self.get_params(img, self.scale, self.ratio, value)
        return unchanged if values is img else lambda img: self._functional.erase(img, *box, values, self.inplace)
