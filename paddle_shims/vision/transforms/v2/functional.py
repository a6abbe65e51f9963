"""`torchvision.transforms.v2.functional`: the functions of the first version, and where the second differs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ...._core.dtypes import FLOATS, DType, cast, widened
from ...._core.lazy import lazy_namespace
from ...._core.tensors import is_tensor
from ...._ops import sampling
from .. import functional as first
from ..functional import InterpolationMode as InterpolationMode
from ..functional import pil_to_tensor as pil_to_tensor
from ..functional import to_pil_image as to_pil_image
from ..functional._colour import clamped
from ..functional._conversion import channels_first
from ..functional._filtering import filtered
from ..functional._framing import resized_size
from ..functional._images import BICUBIC, BILINEAR, is_pil, mode_of
from ..functional._warping import projected
from ._samples import as_image, is_image, mapped

Function = Callable[..., Any]


def _on_images(function: Function) -> Function:
    """Its first parameter is named `inpt`, and what it makes of an image is an image."""

    def call(inpt: Any, *args: Any, **kwargs: Any) -> Any:
        result = function(inpt, *args, **kwargs)
        return mapped(as_image, result) if is_tensor(inpt) and is_image(inpt) else result

    call.__name__ = call.__qualname__ = function.__name__
    return call


adjust_brightness, adjust_contrast = _on_images(first.adjust_brightness), _on_images(first.adjust_contrast)
adjust_gamma, adjust_hue = _on_images(first.adjust_gamma), _on_images(first.adjust_hue)
adjust_saturation, adjust_sharpness = _on_images(first.adjust_saturation), _on_images(first.adjust_sharpness)
affine, rotate = _on_images(first.affine), _on_images(first.rotate)
autocontrast, invert, solarize = _on_images(first.autocontrast), _on_images(first.invert), _on_images(first.solarize)
center_crop, crop, pad = _on_images(first.center_crop), _on_images(first.crop), _on_images(first.pad)
elastic_transform = elastic = _on_images(first.elastic_transform)
five_crop, ten_crop = _on_images(first.five_crop), _on_images(first.ten_crop)
gaussian_blur, normalize = _on_images(first.gaussian_blur), _on_images(first.normalize)
hflip = horizontal_flip = _on_images(first.hflip)
vflip = vertical_flip = _on_images(first.vflip)
convert_image_dtype = first.convert_image_dtype


def get_dimensions(inpt: Any) -> list[int]:
    return first.get_dimensions(inpt)


def get_size(inpt: Any) -> list[int]:
    return get_dimensions(inpt)[1:]


def get_num_channels(inpt: Any) -> int:
    return get_dimensions(inpt)[0]


def to_tensor(inpt: Any) -> Tensor:
    return first.to_tensor(inpt)


def to_image(inpt: Any) -> Tensor:
    if isinstance(inpt, np.ndarray):
        return as_image(channels_first(inpt))
    return as_image(pil_to_tensor(inpt) if is_pil(inpt) else inpt.reshape([1] * (3 - inpt.ndim) + list(inpt.shape)))


@_on_images
def to_dtype(inpt: Tensor, dtype: DType = paddle.float32, scale: bool = False) -> Tensor:
    return first.convert_image_dtype(inpt, dtype) if scale else cast(inpt, dtype)


@_on_images
def resize(
    inpt: Any, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
) -> Any:
    if size is None and max_size is not None:  # the length of the longer edge
        size, max_size = [int(max_size * length / max(get_size(inpt))) for length in get_size(inpt)], None
    mode, new = mode_of(interpolation), resized_size(inpt, size, max_size)
    if not is_pil(inpt) and new != get_size(inpt):
        if mode == InterpolationMode.LANCZOS and antialias:
            return filtered(inpt, new, mode, True)
        if mode in (BILINEAR, BICUBIC) and inpt.dtype == paddle.uint8:
            return filtered(inpt, new, mode, bool(antialias))
    return first.resize(inpt, new, mode, antialias=antialias)


def resized_crop(
    inpt: Any,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Any,
    interpolation: Any = BILINEAR,
    antialias: bool | None = True,
) -> Any:
    return resize(crop(inpt, top, left, height, width), size, interpolation, antialias=antialias)


@_on_images
def erase(inpt: Any, i: int, j: int, h: int, w: int, v: Tensor, inplace: bool = False) -> Any:
    if is_pil(inpt):
        return to_pil_image(first.erase(pil_to_tensor(inpt), i, j, h, w, v), inpt.mode)
    return first.erase(inpt, i, j, h, w, v, inplace)


@_on_images
def posterize(inpt: Any, bits: int) -> Any:
    if is_pil(inpt) or inpt.dtype not in FLOATS:
        return first.posterize(inpt, bits)
    return cast(paddle.clip(paddle.floor(widened(inpt) * 2**bits), 0, 2**bits - 1) / 2**bits, inpt.dtype)


@_on_images
def equalize(inpt: Any) -> Any:
    if is_pil(inpt):
        return first.equalize(inpt)
    return convert_image_dtype(first.equalize(convert_image_dtype(inpt, paddle.uint8)), inpt.dtype)


@_on_images
def grayscale_to_rgb(inpt: Any) -> Any:
    if is_pil(inpt):
        return inpt.convert("RGB")
    return inpt if inpt.shape[-3] >= 3 else paddle.concat([inpt] * 3, axis=-3)


@_on_images
def rgb_to_grayscale(inpt: Any, num_output_channels: int = 1) -> Any:
    grey = first.rgb_to_grayscale(inpt, num_output_channels)
    return grayscale_to_rgb(grey) if num_output_channels == 3 else grey


to_grayscale = rgb_to_grayscale


@_on_images
def perspective(
    inpt: Any,
    startpoints: Any,
    endpoints: Any,
    interpolation: Any = BILINEAR,
    fill: Any = None,
    coefficients: Any = None,
) -> Any:
    if coefficients is None:
        return first.perspective(inpt, startpoints, endpoints, interpolation, fill)
    if len(coefficients) != 8 or (startpoints is not None and endpoints is not None):
        raise ValueError("give either the corners or eight coefficients")
    return projected(inpt, coefficients, interpolation, fill)


@_on_images
def permute_channels(inpt: Any, permutation: Sequence[int]) -> Any:
    if is_pil(inpt):
        return to_pil_image(permute_channels(pil_to_tensor(inpt), permutation))
    if len(permutation) != inpt.shape[-3]:
        raise ValueError(f"{list(permutation)} is no order of {inpt.shape[-3]} channels")
    return paddle.stack([inpt[..., int(channel), :, :] for channel in permutation], axis=-3)


@_on_images
def gaussian_noise(inpt: Tensor, mean: float = 0.0, sigma: float = 0.1, clip: bool = True) -> Tensor:
    if is_pil(inpt) or inpt.dtype not in (*FLOATS, paddle.uint8) or sigma < 0:
        raise ValueError("noise needs a tensor of floats or uint8, and a deviation that is not negative")
    wide, top = widened(inpt), 255 if inpt.dtype == paddle.uint8 else 1
    noisy = wide + cast(
        (mean + sigma * sampling.randn_like(inpt, dtype=inpt.dtype if top == 1 else paddle.float32)) * top, wide.dtype
    )
    return cast(clamped(noisy, top) if clip else noisy, inpt.dtype)


__getattr__ = lazy_namespace(__name__)
