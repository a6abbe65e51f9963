"""Changing colours and tones, and filtering."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from PIL import Image, ImageEnhance, ImageOps

from ...._core.computing import choose
from ...._core.dtypes import FLOATS, cast, widened
from ....nn import functional as F
from ._conversion import convert_image_dtype, pil_to_tensor, to_pil_image
from ._images import get_image_num_channels, in_floats, is_pil, pair, white

__all__ = [
    *("adjust_brightness", "adjust_contrast", "adjust_gamma", "adjust_hue", "adjust_saturation", "adjust_sharpness"),
    *("autocontrast", "equalize", "gaussian_blur", "invert", "posterize", "rgb_to_grayscale", "solarize"),
    "to_grayscale",
]


def _is_grey(img: Tensor) -> bool:
    """Raises unless the tensor is a grey or an RGB image."""
    if (channels := get_image_num_channels(img)) not in (1, 3):
        raise TypeError(f"expected an image with 1 or 3 channels, not {channels}")
    return channels == 1


def _floats(img: Tensor) -> Tensor:
    return img if img.dtype == paddle.float64 else cast(img, paddle.float32)


def _require_bytes(img: Tensor) -> None:
    if img.dtype != paddle.uint8:
        raise TypeError(f"expected an image of uint8, not of {img.dtype}")


def _luminance(img: Tensor) -> Tensor:
    if _is_grey(img):
        return img.clone()
    red, green, blue = paddle.split(_floats(img), 3, axis=-3)
    return cast(0.2989 * red + 0.587 * green + 0.114 * blue, img.dtype)


def rgb_to_grayscale(img: Any, num_output_channels: int = 1) -> Any:
    if num_output_channels not in (1, 3):
        raise ValueError(f"num_output_channels must be 1 or 3, not {num_output_channels}")
    if is_pil(img):
        return img.convert("L").convert("RGB" if num_output_channels == 3 else "L")
    grey = _luminance(img)
    return grey if num_output_channels == 1 else grey.expand(img.shape)


def to_grayscale(img: Image.Image, num_output_channels: int = 1) -> Image.Image:
    if not is_pil(img):
        raise TypeError("to_grayscale takes a PIL image; rgb_to_grayscale also takes tensors")
    return rgb_to_grayscale(img, num_output_channels)


def _enhanced(img: Any, factor: float, enhancer: type, degenerate: Any) -> Any:
    """The image at `factor` on the line from `degenerate(img)` to itself."""
    if factor < 0:
        raise ValueError(f"the factor {factor} is negative")
    if is_pil(img):
        return enhancer(img).enhance(factor)
    _is_grey(img)
    if (start := degenerate(img)) is img:
        return img
    mixed = float(factor) * _floats(img) + (1.0 - float(factor)) * _floats(start)
    return cast(clamped(mixed, white(img.dtype)), img.dtype)


def clamped(values: Tensor, high: float) -> Tensor:
    """Unlike with Paddle's `clip`, a value that lies on a bound keeps its gradient."""
    if values.stop_gradient:
        return paddle.clip(values, 0, high)
    return choose(values < 0, 0, choose(values > high, high, values))


def adjust_brightness(img: Any, brightness_factor: float) -> Any:
    return _enhanced(img, brightness_factor, ImageEnhance.Brightness, lambda _: paddle.zeros([]))


def adjust_contrast(img: Any, contrast_factor: float) -> Any:
    def mean(img: Tensor) -> Tensor:
        return _floats(_luminance(img)).mean(axis=[-3, -2, -1], keepdim=True)

    return _enhanced(img, contrast_factor, ImageEnhance.Contrast, mean)


def adjust_saturation(img: Any, saturation_factor: float) -> Any:
    return _enhanced(img, saturation_factor, ImageEnhance.Color, lambda img: img if _is_grey(img) else _luminance(img))


def adjust_sharpness(img: Any, sharpness_factor: float) -> Any:
    def smooth_inside(batch: Tensor) -> Tensor:
        inner = _convolved(batch, paddle.to_tensor([[1, 1, 1], [1, 5, 1], [1, 1, 1]], batch.dtype) / 13)
        is_inner = F.pad(paddle.ones(inner.shape[2:], "bool"), [1] * 4)
        return paddle.where(is_inner, F.pad(inner, [1] * 4), batch)

    def smooth(img: Tensor) -> Tensor:
        return img if min(img.shape[-2:]) <= 2 else in_floats(smooth_inside, img)

    return _enhanced(img, sharpness_factor, ImageEnhance.Sharpness, smooth)


def _convolved(batch: Tensor, kernel: Tensor) -> Tensor:
    channels = batch.shape[1]
    return F.conv2d(batch, kernel.tile([channels, 1, 1, 1]), groups=channels)


def adjust_hue(img: Any, hue_factor: float) -> Any:
    if not -0.5 <= hue_factor <= 0.5:
        raise ValueError(f"the hue factor {hue_factor} is not between -0.5 and 0.5")
    if is_pil(img):
        if img.mode in ("L", "1", "I", "F"):
            return img
        hue, *others = img.convert("HSV").split()
        turned = hue.point([(level + int(hue_factor * 255)) % 256 for level in range(256)])
        return Image.merge("HSV", (turned, *others)).convert(img.mode)
    if _is_grey(img):
        return img
    return convert_image_dtype(_hue_turned(convert_image_dtype(img), float(hue_factor)), img.dtype)


def _hue_turned(img: Tensor, turns: float) -> Tensor:
    red, green, blue = paddle.split(img, 3, axis=-3)
    value = paddle.amax(img, axis=-3, keepdim=True)
    chroma = value - paddle.amin(img, axis=-3, keepdim=True)
    divisor = choose(chroma > 0, chroma, 1)
    sixths = paddle.where(green >= value, 2 + (blue - red) / divisor, 4 + (red - green) / divisor)
    sixths = paddle.where(red >= value, (green - blue) / divisor, sixths) + 6 * turns
    # Each channel is a trapezoid over the circle of hues.
    phase = sixths + paddle.to_tensor([5.0, 3.0, 1.0]).astype(img.dtype).reshape([3, 1, 1])
    phase = phase - 6 * paddle.floor(phase.detach() / 6)
    return value - chroma * clamped(paddle.minimum(phase, 4 - phase), 1)


def adjust_gamma(img: Any, gamma: float, gain: float = 1) -> Any:
    if gamma < 0:
        raise ValueError(f"gamma is negative: {gamma}")
    if is_pil(img):
        levels = [int((256 - 1e-3) * gain * (level / 255) ** gamma) for level in range(256)]
        return img.convert("RGB").point(levels * 3).convert(img.mode)
    _is_grey(img)
    values = widened(img) if img.dtype in FLOATS else convert_image_dtype(img)
    return convert_image_dtype(clamped(gain * values**gamma, 1), img.dtype)


def invert(img: Any) -> Any:
    if is_pil(img):
        return ImageOps.invert(img)
    wide = widened(img)
    return cast(cast(white(img.dtype), wide.dtype) - wide, img.dtype)


def posterize(img: Any, bits: int) -> Any:
    if not 0 <= bits <= 8:
        raise ValueError(f"the number of bits must be between 0 and 8, not {bits}")
    if is_pil(img):
        return ImageOps.posterize(img, bits)
    _require_bytes(img)
    return paddle.bitwise_and(img, paddle.full([], 256 - 2 ** (8 - bits), "uint8"))


def solarize(img: Any, threshold: float) -> Any:
    if is_pil(img):
        return ImageOps.solarize(img, threshold)  # type: ignore[arg-type]
    if threshold > white(img.dtype):
        raise ValueError(f"the threshold {threshold} is above the range of {img.dtype}")
    return cast(paddle.where(_floats(img) >= threshold, widened(invert(img)), widened(img)), img.dtype)


def autocontrast(img: Any) -> Any:
    if is_pil(img):
        return ImageOps.autocontrast(img)
    values, top = _floats(img), white(img.dtype)
    low = paddle.amin(values, axis=[-2, -1], keepdim=True)
    span = paddle.amax(values, axis=[-2, -1], keepdim=True) - low
    gain = paddle.reciprocal(choose(span > 0, span, 1)) * top
    return cast(clamped(paddle.where(span > 0, (values - low) * gain, values), top), img.dtype)


def equalize(img: Any) -> Any:
    if is_pil(img):
        return ImageOps.equalize(img)
    _require_bytes(img)
    planes = img.astype("int64").reshape([-1, img.shape[-2] * img.shape[-1]])
    return paddle.stack([_equalized(plane) for plane in planes]).reshape(img.shape).astype("uint8")


def _equalized(levels: Tensor) -> Tensor:
    counts = paddle.bincount(levels)
    if (step := int(counts[:-1].sum()) // 255) == 0:
        return levels
    darker = paddle.cumsum(counts) - counts
    return paddle.gather(paddle.clip((darker + step // 2) // step, 0, 255), levels)


def gaussian_blur(img: Any, kernel_size: Any, sigma: Any = None) -> Any:
    """Sizes and deviations are given for x, then y."""
    sizes = pair(kernel_size, "kernel_size")
    if sigma is None:
        sigma = [0.15 * size + 0.35 for size in sizes]
    sigmas = pair([sigma] if isinstance(sigma, numbers.Real) else sigma, "sigma")
    if any(size < 0 or size % 2 == 0 for size in sizes) or min(sigmas) <= 0:
        raise ValueError(f"expected odd kernel sizes and positive deviations, not {kernel_size} and {sigma}")
    if is_pil(img):
        return to_pil_image(gaussian_blur(pil_to_tensor(img), sizes, sigmas), img.mode)
    across, down = (np.exp(-0.5 * ((np.arange(n) - n // 2) / s) ** 2) for n, s in zip(sizes, sigmas, strict=True))
    kernel = np.outer(down / down.sum(), across / across.sum())
    padding = [sizes[0] // 2] * 2 + [sizes[1] // 2] * 2
    return in_floats(lambda x: _convolved(F.pad(x, padding, "reflect"), paddle.to_tensor(kernel, x.dtype)), img)
