"""Between Pillow's images, arrays and tensors, and between ranges of values."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from PIL import Image

from ...._core.dtypes import FLOATS, DType, cast, default_dtype, widened
from ...._core.tensors import is_eager, is_tensor
from ...._core.writing import update
from ._images import per_channel, white

__all__ = ["convert_image_dtype", "normalize", "pil_to_tensor", "to_pil_image", "to_tensor"]

# The modes that fit each number of channels and dtype. The first is the default.
_MODES = {
    (1, "uint8"): ("L",),
    (1, "int16"): ("I;16",),
    (1, "int32"): ("I",),
    (1, "float32"): ("F",),
    (2, "uint8"): ("LA",),
    (3, "uint8"): ("RGB", "YCbCr", "HSV"),
    (4, "uint8"): ("RGBA", "CMYK", "RGBX"),
}


def channels_first(pixels: np.ndarray) -> Tensor:
    """A tensor from an array of rows of pixels."""
    if pixels.ndim not in (2, 3):
        raise ValueError(f"an array of the shape {pixels.shape} is no image")
    return paddle.to_tensor(np.atleast_3d(pixels).transpose(2, 0, 1).copy(), pixels.dtype)


def to_tensor(pic: Any) -> Tensor:
    if isinstance(pic, Image.Image):
        pixels = np.asarray(pic.convert("L") if pic.mode == "1" else pic)
        pixels = pixels.astype("int16") if pic.mode.startswith("I;16") else pixels
    elif isinstance(pic, np.ndarray):
        pixels = pic
    else:
        raise TypeError(f"expected a PIL image or an array, not a {type(pic).__name__}")
    if pixels.dtype != np.uint8:
        return channels_first(pixels)
    dtype = default_dtype()
    exact = np.float64 if dtype == paddle.float64 else np.float32
    return cast(channels_first(pixels / exact(255)), dtype)


def pil_to_tensor(pic: Image.Image) -> Tensor:
    if not isinstance(pic, Image.Image):
        raise TypeError(f"expected a PIL image, not a {type(pic).__name__}")
    pixels = np.asarray(pic)
    # Pillow's true is the byte 255.
    return channels_first(pixels.view("uint8") > 0 if pixels.dtype == bool else pixels)


def to_pil_image(pic: Any, mode: str | None = None) -> Image.Image:
    if is_tensor(pic):
        pixels = pic.detach().astype("float32").numpy() if pic.dtype == paddle.bfloat16 else pic.detach().numpy()
        pic = pixels.transpose(1, 2, 0) if pixels.ndim == 3 else pixels
    elif not isinstance(pic, np.ndarray):
        raise TypeError(f"expected a tensor or an array, not a {type(pic).__name__}")
    if pic.ndim not in (2, 3) or (pic.ndim == 3 and pic.shape[2] > 4):
        raise ValueError(f"pixels of the shape {pic.shape} are no image of up to four channels")
    if pic.dtype.kind == "f" and mode != "F":
        pic = (pic * 255).astype(np.uint8)
    height, width, channels = np.atleast_3d(pic).shape
    modes = _MODES.get((channels, pic.dtype.name))
    if modes is None:
        raise TypeError(f"Pillow has no mode for {channels} channels of {pic.dtype}")
    if mode not in (None, *modes):
        raise ValueError(f"the mode {mode!r} does not fit {channels} channels of {pic.dtype}")
    return Image.frombytes(mode or modes[0], (width, height), pic.tobytes())


def convert_image_dtype(image: Tensor, dtype: DType = paddle.float32) -> Tensor:
    if not is_tensor(image):
        raise TypeError(f"expected a tensor, not a {type(image).__name__}")
    if image.dtype == dtype or (image.dtype in FLOATS and dtype in FLOATS):
        return cast(image, dtype)
    old, new = white(image.dtype), white(dtype)
    if image.dtype in FLOATS:
        if new >= {paddle.float32: 2**24, paddle.float64: 2**53}.get(image.dtype, np.inf):
            raise RuntimeError(f"{image.dtype} is too coarse to be scaled to {dtype}")
        # Each integer gets an equal share of the range, and 1 stays below the overflow.
        return cast(widened(image) * (new + 1 - 1e-3), dtype)
    if dtype in FLOATS:
        values = widened(cast(image, dtype))
        return cast(values / cast(old, values.dtype), dtype)
    values, ratio = cast(image, paddle.int64), cast((max(old, new) + 1) // (min(old, new) + 1), paddle.int64)
    return cast(values // ratio if old > new else values * ratio, dtype)


def normalize(tensor: Tensor, mean: Any, std: Any, inplace: bool = False) -> Tensor:
    if not is_tensor(tensor) or tensor.dtype not in FLOATS:
        raise TypeError(f"expected a tensor of floats, not {getattr(tensor, 'dtype', type(tensor).__name__)}")
    if tensor.ndim < 3:
        raise ValueError(f"expected an image with an axis of channels, not the shape {list(tensor.shape)}")
    if (is_eager(std) or not is_tensor(std)) and not np.all(std.numpy() if is_eager(std) else std):
        raise ValueError(f"the standard deviation {std} holds a zero")
    return update(tensor, _standardised, mean, std) if inplace else _standardised(tensor, mean, std)


def _standardised(tensor: Tensor, mean: Any, std: Any) -> Tensor:
    wide = widened(tensor)
    result = (wide - per_channel(mean, wide)) / per_channel(std, wide)
    if is_eager(result) and result.shape != tensor.shape:
        raise RuntimeError(f"the mean {mean} and deviation {std} do not fit an image of shape {list(tensor.shape)}")
    return cast(result, tensor.dtype)
