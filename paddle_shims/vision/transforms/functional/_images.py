"""What holds for both kinds of image: Pillow's, and tensors of the shape `[..., channels, height, width]`."""

from __future__ import annotations

import enum
import numbers
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor
from PIL import Image

from ...._core.dtypes import INTEGERS, DType, cast
from ...._core.tensors import is_tensor

__all__ = [
    *("InterpolationMode", "_interpolation_modes_from_int", "_is_pil_image", "pil_modes_mapping"),
    *("get_dimensions", "get_image_num_channels", "get_image_size"),
]


class InterpolationMode(enum.Enum):
    NEAREST = "nearest"
    NEAREST_EXACT = "nearest-exact"
    BILINEAR = "bilinear"
    BICUBIC = "bicubic"
    BOX = "box"
    HAMMING = "hamming"
    LANCZOS = "lanczos"


NEAREST, BILINEAR, BICUBIC = InterpolationMode.NEAREST, InterpolationMode.BILINEAR, InterpolationMode.BICUBIC
pil_modes_mapping = {mode: int(getattr(Image, mode.name, Image.Resampling.NEAREST)) for mode in InterpolationMode}


def _interpolation_modes_from_int(i: int) -> InterpolationMode:
    return InterpolationMode[Image.Resampling(i).name]


def mode_of(interpolation: Any) -> InterpolationMode:
    """A mode, its value, or one of Pillow's constants."""
    if isinstance(interpolation, int):
        return _interpolation_modes_from_int(interpolation)
    return InterpolationMode(interpolation)


def _is_pil_image(img: Any) -> bool:
    return isinstance(img, Image.Image)


def is_pil(img: Any) -> bool:
    """Raises for what is no image of either kind."""
    if isinstance(img, Image.Image):
        return True
    if not is_tensor(img):
        raise TypeError(f"expected a PIL image or a tensor, not a {type(img).__name__}")
    if img.ndim < 2:
        raise TypeError(f"a tensor of the shape {list(img.shape)} is no image")
    return False


def get_dimensions(img: Any) -> list[int]:
    if is_pil(img):
        return [len(img.getbands()), img.height, img.width]
    return [1, *img.shape][-3:]


def get_image_size(img: Any) -> list[int]:
    return get_dimensions(img)[:0:-1]


def get_image_num_channels(img: Any) -> int:
    return get_dimensions(img)[0]


def pair(value: Any, name: str = "size") -> tuple[Any, Any]:
    """One number for both axes, or one for each."""
    values = [int(value)] if isinstance(value, numbers.Real) else list(value)  # type: ignore[call-overload]
    if len(values) not in (1, 2):
        raise ValueError(f"{name} must be one or two numbers, not {value}")
    return values[0], values[-1]


def white(dtype: DType) -> int:
    """The value of full intensity."""
    return int(paddle.iinfo(dtype).max) if dtype in INTEGERS else 1


def pil_colour(fill: Any, img: Image.Image) -> Any:
    bands = len(img.getbands())
    values = list(fill) if isinstance(fill, list | tuple) else [fill or 0]
    if len(values) not in (1, bands):
        raise ValueError(f"the fill {fill} does not fit an image with {bands} channels")
    colour = tuple(map(float if img.mode == "F" else int, values * (bands // len(values))))
    return colour if bands > 1 else colour[0]


def per_channel(values: Any, like: Tensor) -> Tensor:
    """A number, or one for each channel, in a form that broadcasts against an image."""
    tensor = cast(values, like.dtype) if is_tensor(values) else paddle.to_tensor(values, like.dtype)
    return tensor.reshape([-1, 1, 1]) if tensor.ndim == 1 else tensor


def on_batch(function: Callable[[Tensor], Tensor], img: Tensor) -> Tensor:
    """Apply a function of `[batch, channels, height, width]` to an image with any leading axes."""
    batch = img.flatten(0, -4) if img.ndim >= 4 else img.unsqueeze(list(range(4 - img.ndim)))
    result = function(batch)
    return result.reshape([*img.shape[:-2], *result.shape[-2:]])


def in_floats(function: Callable[[Tensor], Tensor], img: Tensor) -> Tensor:
    """The same for a function of floats. Integers are rounded afterwards."""
    result = on_batch(function, img if img.dtype == paddle.float64 else cast(img, paddle.float32))
    if img.dtype in INTEGERS:
        result = paddle.round(paddle.clip(result, 0, 255) if img.dtype == paddle.uint8 else result)
    return cast(result, img.dtype)
