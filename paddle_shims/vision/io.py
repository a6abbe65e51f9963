"""`torchvision.io`: images, coded by Pillow."""

from __future__ import annotations

import enum
import io
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from PIL import Image, ImageOps

from .._core.lazy import lazy_namespace
from .._formats.files import destination, is_path
from .transforms.functional import pil_to_tensor, to_pil_image

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_PNG_DEPTH_OFFSET = 24


class ImageReadMode(enum.Enum):
    UNCHANGED = 0
    GRAY = 1
    GRAY_ALPHA = 2
    RGB = 3
    RGB_ALPHA = 4
    RGBA = 4


_PIL_MODES = (None, "L", "LA", "RGB", "RGBA")


def _as_tensor(data: bytes) -> Tensor:
    return paddle.to_tensor(np.frombuffer(data, np.uint8), place=paddle.CPUPlace())


def _as_bytes(data: Tensor) -> bytes:
    if data.dtype != paddle.uint8 or data.ndim != 1:
        raise RuntimeError(f"expected a vector of uint8, not {data.dtype} of the shape {list(data.shape)}")
    return bytes(data.numpy().tobytes())


def read_file(path: Any) -> Tensor:
    try:
        return _as_tensor(Path(path).read_bytes())
    except OSError as error:
        raise RuntimeError(str(error)) from None


def write_file(filename: Any, data: Tensor) -> None:
    with destination(filename) as file:
        file.write(_as_bytes(data))


def _decoded(input: Any, formats: tuple[str, ...], mode: Any, is_turned: bool = False) -> Tensor:
    name, data = (input, _as_bytes(read_file(input))) if is_path(input) else ("the data", _as_bytes(input))
    wanted = _PIL_MODES[(ImageReadMode[mode.upper()] if isinstance(mode, str) else mode).value]
    try:
        image: Any = Image.open(io.BytesIO(data), formats=formats)
        if (image.format == "PNG" and data[_PNG_DEPTH_OFFSET] > 8) or getattr(image, "is_animated", False):
            raise NotImplementedError(f"{name} is animated or has 16 bits, which the shims do not decode")
        if image.format == "JPEG" and wanted == "L":
            image.draft("L", None)  # the stored luminance, not that of the decoded colours
        wanted = "RGB" if image.format == "GIF" else wanted or ("L" if image.mode == "1" else image.mode)
        return pil_to_tensor((ImageOps.exif_transpose(image) if is_turned else image).convert(wanted))
    except OSError as error:
        raise RuntimeError(f"{name} is damaged, or in none of the formats {', '.join(formats)}: {error}") from None


def decode_image(input: Any, mode: Any = ImageReadMode.UNCHANGED, apply_exif_orientation: bool = False) -> Tensor:
    return _decoded(input, _FORMATS, mode, apply_exif_orientation)


def read_image(path: Any, mode: Any = ImageReadMode.UNCHANGED, apply_exif_orientation: bool = False) -> Tensor:
    return decode_image(path, mode, apply_exif_orientation)


def decode_png(input: Tensor, mode: Any = ImageReadMode.UNCHANGED, apply_exif_orientation: bool = False) -> Tensor:
    return _decoded(input, ("PNG",), mode, apply_exif_orientation)


def decode_jpeg(
    input: Any, mode: Any = ImageReadMode.UNCHANGED, device: Any = "cpu", apply_exif_orientation: bool = False
) -> Any:
    if isinstance(input, list):
        return [decode_jpeg(data, mode, device, apply_exif_orientation) for data in input]
    return _decoded(input, ("JPEG",), mode, apply_exif_orientation).to(device)


def _encoded(input: Tensor, format: str, **options: int) -> Tensor:
    if input.dtype != paddle.uint8 or input.ndim != 3 or input.shape[0] not in (1, 3):
        raise RuntimeError(f"expected uint8 with 1 or 3 channels, not {input.dtype} of the shape {list(input.shape)}")
    to_pil_image(input).save(file := io.BytesIO(), format, **options)
    return _as_tensor(file.getvalue())


def encode_png(input: Tensor, compression_level: int = 6) -> Tensor:
    return _encoded(input, "PNG", compress_level=compression_level)


def encode_jpeg(input: Any, quality: int = 75) -> Any:
    if not 1 <= quality <= 100:
        raise ValueError(f"the quality must lie between 1 and 100, not {quality}")
    if isinstance(input, list):
        return [encode_jpeg(image, quality) for image in input]
    return _encoded(input, "JPEG", quality=quality)


def write_png(input: Tensor, filename: Any, compression_level: int = 6) -> None:
    write_file(filename, encode_png(input, compression_level))


def write_jpeg(input: Tensor, filename: Any, quality: int = 75) -> None:
    write_file(filename, encode_jpeg(input, quality))


__getattr__ = lazy_namespace(__name__)
