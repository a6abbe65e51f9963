"""Padding and cropping."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import _private as private
from ..._core.autocasting import card_dtype, lowered_dtype
from ..._core.dtypes import HALVES, cast, category, python_scalar, widened
from ..._core.spatial import as_batch
from ..._core.tensors import is_eager

__all__ = ["pad"]

_KERNEL_DTYPES = (paddle.float32, paddle.float64, paddle.int32, paddle.int64, paddle.complex64, paddle.complex128)


def pad(input: Tensor, pad: Sequence[Any], mode: str = "constant", value: Any = None) -> Tensor:
    # In a static graph a size can be a value, which stays one.
    sizes = [size if isinstance(size, private.Value) else int(size) for size in pad]
    if len(sizes) % 2 or len(sizes) > 2 * input.ndim:
        raise RuntimeError(f"{len(sizes)} padding sizes do not fit an input of {input.ndim} dimensions")
    if mode in ("reflect", "replicate") and input.dtype in HALVES and lowered_dtype(input) and not card_dtype(input):
        input = widened(input)  # as the CPU's autocast does
    if input.dtype not in _KERNEL_DTYPES:
        fill = value if value is None else cast(value, input.dtype).item()
        return cast(_pad(widened(input), sizes, mode, fill), input.dtype)
    return _pad(input, sizes, mode, value)


def _pad(input: Tensor, sizes: list[int], mode: str, value: Any) -> Tensor:
    added = [max(size, 0) if isinstance(size, int) else size for size in sizes]
    if mode == "constant":
        return _crop(_pad_constant(input, added, 0 if value is None else python_scalar(value)), sizes)
    if mode not in ("reflect", "replicate", "circular"):
        raise NotImplementedError(f"there is no padding mode {mode!r}")
    if value:
        raise RuntimeError(f"the padding mode {mode!r} takes no value")
    rank = len(sizes) // 2
    if mode == "circular":  # wraps around what is left, while the others read what is cut off
        return as_batch(_pad_with_content, rank, _crop(input, sizes), added, mode)
    return _crop(as_batch(_pad_with_content, rank, input, added, mode), sizes)


def _crop(input: Tensor, sizes: list[int]) -> Tensor:
    """Apply the negative sizes."""
    cuts = [max(-size, 0) if isinstance(size, int) else 0 for size in sizes]
    for pair in range(len(cuts) // 2):
        axis, before, after = input.ndim - 1 - pair, cuts[2 * pair], cuts[2 * pair + 1]
        if before or after:
            if is_eager(input) and before + after > input.shape[axis]:
                raise RuntimeError(f"the padding {sizes} cuts off more than the input {list(input.shape)} has")
            input = paddle.slice(input, [axis], [before], [input.shape[axis] - after]).clone()
    return input


def _pad_constant(input: Tensor, sizes: list[int], value: Any) -> Tensor:
    if not sizes:
        return input.clone()
    is_beyond_kernel = input.ndim > 6 or 0 in input.shape or isinstance(value, complex)
    if not is_beyond_kernel and (category(input.dtype) > 1 or abs(value) < 2**24):
        return F.pad(input, sizes + [0] * (2 * input.ndim - len(sizes)), value=float(value), pad_from_left_axis=False)
    for pair in range(len(sizes) // 2):
        axis = input.ndim - 1 - pair
        before, after = (
            paddle.full([*input.shape[:axis], size, *input.shape[axis + 1 :]], value, input.dtype)
            for size in sizes[2 * pair : 2 * pair + 2]
        )
        input = paddle.concat([before, input, after], axis)
    return input


def _pad_with_content(input: Tensor, sizes: list[int], mode: str) -> Tensor:
    if mode != "replicate" and is_eager(input):
        for index, size in enumerate(sizes):
            if size > input.shape[-1 - index // 2] - (mode == "reflect"):
                raise RuntimeError(f"the padding {sizes} is too large for the input {list(input.shape)}")
    return F.pad(input, sizes, mode)
