"""Transforms of colours and tones."""

from __future__ import annotations

import math
import numbers
from typing import Any

from . import _draws
from ._base import ImageTransform, Sometimes, Step
from ._draws import Range
from .functional._images import get_image_num_channels, pair

__all__ = [
    *("ColorJitter", "GaussianBlur", "Grayscale", "RandomAdjustSharpness", "RandomAutocontrast", "RandomEqualize"),
    *("RandomGrayscale", "RandomInvert", "RandomPosterize", "RandomSolarize"),
]

_JITTERED = ("brightness", "contrast", "saturation", "hue")


def _factor_range(value: Any, name: str) -> tuple[float, float] | None:
    """None if the property is to stay as it is."""
    neutral, lowest, highest = (0.0, -0.5, 0.5) if name == "hue" else (1.0, 0.0, math.inf)
    if value is None:
        return None
    if isinstance(value, numbers.Real):
        value = (-value if name == "hue" else max(1.0 - value, 0.0), neutral + value)  # type: ignore[call-overload]
    low, high = map(float, value)
    if not lowest <= low <= high <= highest:
        raise ValueError(f"the range {value} of the {name} does not lie between {lowest} and {highest}")
    return None if low == high == neutral else (low, high)


class ColorJitter(ImageTransform):
    def __init__(self, brightness: Any = 0, contrast: Any = 0, saturation: Any = 0, hue: Any = 0) -> None:
        super().__init__()
        ranges = map(_factor_range, (brightness, contrast, saturation, hue), _JITTERED)
        self.brightness, self.contrast, self.saturation, self.hue = ranges

    @staticmethod
    def get_params(
        brightness: Range | None, contrast: Range | None, saturation: Range | None, hue: Range | None
    ) -> tuple[Any, ...]:
        """The order of the four changes, then the factor of each."""
        ranges = (brightness, contrast, saturation, hue)
        return _draws.order(4), *(None if bounds is None else _draws.uniform(*bounds) for bounds in ranges)

    def _step(self, img: Any) -> Step:
        order, *factors = self.get_params(self.brightness, self.contrast, self.saturation, self.hue)

        def jitter(img: Any) -> Any:
            for index in order.tolist():
                if factors[index] is not None:
                    img = getattr(self._functional, f"adjust_{_JITTERED[index]}")(img, factors[index])
            return img

        return jitter


class Grayscale(ImageTransform):
    def __init__(self, num_output_channels: int = 1) -> None:
        super().__init__()
        self.num_output_channels = num_output_channels

    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.rgb_to_grayscale(img, self.num_output_channels)


class RandomGrayscale(Sometimes):
    def __init__(self, p: float = 0.1) -> None:
        super().__init__(p)

    def _change(self, img: Any) -> Any:
        return self._functional.rgb_to_grayscale(img, get_image_num_channels(img))


class GaussianBlur(ImageTransform):
    def __init__(self, kernel_size: Any, sigma: Any = (0.1, 2.0)) -> None:
        super().__init__()
        self.kernel_size = pair(kernel_size, "kernel_size")
        self.sigma = pair([sigma] if isinstance(sigma, numbers.Real) else sigma, "sigma")
        if any(size <= 0 or size % 2 == 0 for size in self.kernel_size) or not 0 < self.sigma[0] <= self.sigma[1]:
            raise ValueError(f"expected odd kernel sizes and positive deviations, not {kernel_size} and {sigma}")

    @staticmethod
    def get_params(sigma_min: float, sigma_max: float) -> float:
        return _draws.uniform(sigma_min, sigma_max)

    def _step(self, img: Any) -> Step:
        sigma = self.get_params(*self.sigma)
        return lambda img: self._functional.gaussian_blur(img, self.kernel_size, sigma)


class RandomInvert(Sometimes):
    def _change(self, img: Any) -> Any:
        return self._functional.invert(img)


class RandomAutocontrast(Sometimes):
    def _change(self, img: Any) -> Any:
        return self._functional.autocontrast(img)


class RandomEqualize(Sometimes):
    def _change(self, img: Any) -> Any:
        return self._functional.equalize(img)


class RandomPosterize(Sometimes):
    def __init__(self, bits: int, p: float = 0.5) -> None:
        super().__init__(p)
        self.bits = bits

    def _change(self, img: Any) -> Any:
        return self._functional.posterize(img, self.bits)


class RandomSolarize(Sometimes):
    def __init__(self, threshold: float, p: float = 0.5) -> None:
        super().__init__(p)
        self.threshold = threshold

    def _change(self, img: Any) -> Any:
        return self._functional.solarize(img, self.threshold)


class RandomAdjustSharpness(Sometimes):
    def __init__(self, sharpness_factor: float, p: float = 0.5) -> None:
        super().__init__(p)
        self.sharpness_factor = sharpness_factor

    def _change(self, img: Any) -> Any:
        return self._functional.adjust_sharpness(img, self.sharpness_factor)
