"""Resizing, padding, cropping, flipping and erasing."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from PIL import Image, ImageOps

from ...._core.dtypes import cast, widened
from ...._core.tensors import is_tensor
from ...._ops.shapes import flip
from ....nn import functional as F
from ._images import (
    BICUBIC,
    BILINEAR,
    get_dimensions,
    in_floats,
    is_pil,
    mode_of,
    on_batch,
    pair,
    per_channel,
    pil_colour,
    pil_modes_mapping,
)

__all__ = ["center_crop", "crop", "erase", "five_crop", "hflip", "pad", "resize", "resized_crop", "ten_crop", "vflip"]


def resized_size(img: Any, size: Any, max_size: int | None) -> list[int]:
    """Height and width. One number is the length of the shorter edge."""
    sizes = [int(length) for length in size] if hasattr(size, "__len__") else [int(size)]
    if len(sizes) not in (1, 2) or (max_size is not None and (len(sizes) == 2 or max_size < sizes[0])):
        raise ValueError(f"cannot resize to the size {size} with max_size={max_size}")
    if len(sizes) == 2:
        return sizes
    height, width = get_dimensions(img)[1:]
    short, long = sizes[0], int(sizes[0] * max(height, width) / min(height, width))
    if max_size is not None and long > max_size:
        short, long = int(max_size * short / long), max_size
    return [long, short] if width <= height else [short, long]


def resize(
    img: Any, size: Any, interpolation: Any = BILINEAR, max_size: int | None = None, antialias: bool | None = True
) -> Any:
    mode, new = mode_of(interpolation), resized_size(img, size, max_size)
    if new == get_dimensions(img)[1:]:
        return img
    if is_pil(img):
        return img.resize(tuple(new[::-1]), pil_modes_mapping[mode])
    is_filtered = bool(antialias) and mode in (BILINEAR, BICUBIC)
    return in_floats(lambda batch: F.interpolate(batch, new, mode=mode.value, antialias=is_filtered), img)


def margins(padding: Any) -> list[int]:
    """Left, top, right and bottom."""
    sizes = [padding] if isinstance(padding, numbers.Real) else list(padding)
    if len(sizes) not in (1, 2, 4):
        raise ValueError(f"the padding must be 1, 2 or 4 numbers, not {padding}")
    return [int(size) for size in sizes] * (4 // len(sizes))  # type: ignore[arg-type]


def pad(img: Any, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> Any:
    if padding_mode not in ("constant", "edge", "reflect", "symmetric"):
        raise ValueError(f"there is no padding mode {padding_mode!r}")
    left, top, right, bottom = margins(padding)
    if is_pil(img):
        if padding_mode == "constant":
            padded = ImageOps.expand(img, (left, top, right, bottom), pil_colour(fill, img))
        else:
            rows = _sources(img.height, top, bottom, padding_mode)
            pixels = np.asarray(img)[rows][:, _sources(img.width, left, right, padding_mode)]
            padded = Image.fromarray(pixels)
        if img.mode == "P":
            padded.putpalette(img.getpalette() or [])
        return padded
    sizes = [left, right, top, bottom]
    if padding_mode == "symmetric":
        rows, columns = _sources(img.shape[-2], top, bottom), _sources(img.shape[-1], left, right)
        picked = paddle.index_select(widened(img), paddle.to_tensor(rows), img.ndim - 2)
        return cast(paddle.index_select(picked, paddle.to_tensor(columns), img.ndim - 1), img.dtype)
    if padding_mode != "constant":
        return on_batch(lambda batch: F.pad(batch, sizes, padding_mode.replace("edge", "replicate")), img)
    if not isinstance(fill, list | tuple):
        return F.pad(img, sizes, value=fill or 0)
    inside = F.pad(paddle.ones(img.shape[-2:], "bool"), sizes)
    padded = F.pad(widened(img), sizes)
    return cast(paddle.where(inside, padded, per_channel(fill, padded)), img.dtype)


def _sources(length: int, before: int, after: int, mode: str = "symmetric") -> np.ndarray:
    """Where each position of a padded axis comes from. Negative sizes cut first."""
    kept = np.arange(max(-before, 0), length - max(-after, 0))
    return np.pad(kept, (max(before, 0), max(after, 0)), mode)  # type: ignore[call-overload]


def crop(img: Any, top: int, left: int, height: int, width: int) -> Any:
    """What lies outside the image is black."""
    if is_pil(img):
        return img.crop((left, top, left + width, top + height))
    top, left, bottom, right = int(top), int(left), int(top + height), int(left + width)
    outside = [max(size, 0) for size in (-left, -top, right - img.shape[-1], bottom - img.shape[-2])]
    if any(outside):
        return crop(pad(img, outside), top + outside[1], left + outside[0], height, width)
    return img[..., top:bottom, left:right]


def center_crop(img: Any, output_size: Any) -> Any:
    height, width = pair(output_size)
    excess = [have - int(want) for have, want in zip(get_dimensions(img)[1:], (height, width), strict=True)]
    top, left = (round(extra / 2) if extra >= 0 else -(-extra // 2) for extra in excess)
    return crop(img, top, left, height, width)


def resized_crop(
    img: Any,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Any,
    interpolation: Any = BILINEAR,
    antialias: bool | None = True,
) -> Any:
    return resize(crop(img, top, left, height, width), size, interpolation, antialias=antialias)


def hflip(img: Any) -> Any:
    return ImageOps.mirror(img) if is_pil(img) else flip(img, -1)


def vflip(img: Any) -> Any:
    return ImageOps.flip(img) if is_pil(img) else flip(img, -2)


def five_crop(img: Any, size: Any) -> tuple[Any, ...]:
    (height, width), (_, full_height, full_width) = pair(size), get_dimensions(img)
    if height > full_height or width > full_width:
        raise ValueError(f"crops of {height} x {width} do not fit an image of {full_height} x {full_width}")
    corners = [(top, left) for top in (0, full_height - height) for left in (0, full_width - width)]
    return (*(crop(img, top, left, height, width) for top, left in corners), center_crop(img, size))


def ten_crop(img: Any, size: Any, vertical_flip: bool = False) -> tuple[Any, ...]:
    return five_crop(img, size) + five_crop(vflip(img) if vertical_flip else hflip(img), size)


def erase(img: Tensor, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Tensor:
    if not is_tensor(img):
        raise TypeError(f"expected a tensor, not a {type(img).__name__}")
    erased = img if inplace else img.clone()
    erased[..., i : i + h, j : j + w] = cast(v, img.dtype)
    return erased
