"""Random tensors: from torch's stream on the host, and from Paddle's operators elsewhere."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import Tensor

from .devices import accelerator_kind
from .dtypes import COMPLEX, HALVES, WIDER, DType, cast, category, real_dtype
from .host_arrays import TENSOR_DTYPES, host_tensor
from .ordinary import is_unwatched
from .patching import original
from .placing import place_for_caller
from .tensors import is_eager
from .twister import Array, Twister

SIGNIFICANT_BITS = {paddle.bfloat16: 8, paddle.float16: 11, paddle.float32: 24, paddle.float64: 53}


class Layout(NamedTuple):
    """torch fills a tensor in the order of its memory, so the numbers of a transposed one land elsewhere."""

    shape: Sequence[Any]
    axes: Sequence[int] | None = None  # from the widest stride to the narrowest, if that is not their own order
    is_contiguous: bool = True

    @classmethod
    def of(cls, tensor: Tensor) -> Layout:
        if not is_eager(tensor):
            return cls(tensor.shape if -1 not in tensor.shape else list(paddle.shape(tensor).unbind()))
        if tensor.is_contiguous() or 0 in tensor.shape:
            return cls(tensor.shape)
        shape, strides, axes = tensor.shape, tensor.strides, list(range(tensor.ndim))
        moving = [axis for axis in axes if shape[axis] > 1 and strides[axis]]
        for place, axis in zip(moving, sorted(moving, key=lambda axis: -abs(strides[axis])), strict=True):
            axes[place] = axis
        is_contiguous = all(size == 1 or strides[at] == math.prod(shape[at + 1 :]) for at, size in enumerate(shape))
        return cls(shape, None if axes == sorted(axes) else axes, is_contiguous)

    @classmethod
    def like(cls, tensor: Tensor) -> Layout:
        """That of a new tensor with the axes in the order of this one's, and without its gaps."""
        shape, axes, _ = cls.of(tensor)
        return cls(shape, axes, axes is None)

    @property
    def size(self) -> int:
        if min(self.shape, default=0) < 0:
            raise RuntimeError(f"a tensor cannot have the shape {list(self.shape)}")
        return int(math.prod(self.shape))

    def arranged(self, values: Array) -> Array:
        if self.axes is None:
            return values.reshape(self.shape)
        return values.reshape([self.shape[axis] for axis in self.axes]).transpose(np.argsort(self.axes))

    def tensor(self, values: Array, dtype: DType = None) -> Tensor:
        tensor = as_tensor(self.arranged(values))
        return tensor if dtype is None else cast(tensor, dtype)


def as_tensor(values: Array) -> Tensor:
    """On the device that is being drawn for."""
    if values.dtype in TENSOR_DTYPES and is_unwatched():
        return host_tensor(values)
    return Tensor(np.asarray(values, order="C"), place_for_caller() if accelerator_kind() else paddle.CPUPlace())


def _is_double(dtype: DType) -> bool:
    if category(dtype) < 2:
        raise RuntimeError(f"this distribution needs a floating-point dtype, not {dtype}")
    return dtype is not paddle.float32 and dtype in (paddle.float64, paddle.complex128)


def _paired(parts: Array) -> Array:
    return parts.view(np.complex128 if parts.dtype == np.float64 else np.complex64)


def _by_paddle(draw: Any, layout: Layout, dtype: DType) -> Tensor:
    if dtype in COMPLEX:
        return paddle.complex(*(draw(layout.shape, real_dtype(dtype)) for _ in range(2)))
    return cast(draw(layout.shape, WIDER.get(dtype, dtype)), dtype)


def _stretched(values: Tensor, scale: float, shift: float) -> Tensor:
    offset = complex(shift, shift) if values.dtype in COMPLEX else shift
    return values if (scale, shift) == (1, 0) else values * scale + offset


def uniform(stream: Twister | None, layout: Layout, dtype: DType, low: float = 0, high: float = 1) -> Tensor:
    is_double = _is_double(dtype)
    if not -math.inf < low <= high < math.inf:
        raise RuntimeError(f"uniform numbers need two finite bounds in rising order, not {low} and {high}")
    if stream is None:
        if dtype in HALVES:  # rounding a wider number could give 1
            steps = 2 ** SIGNIFICANT_BITS[dtype]
            units = cast(integers(None, layout, 0, steps), paddle.float32) / steps
            return cast(_stretched(units, high - low, low), dtype)
        return _stretched(_by_paddle(original(paddle.rand), layout, dtype), high - low, low)
    if dtype in COMPLEX:
        return layout.tensor(_paired(stream.uniform(2 * layout.size, is_double, low, high)))
    values = layout.tensor(stream.uniform(layout.size, is_double, low, high))
    if dtype in HALVES:
        rounded, end = (
            cast(cast(value, dtype), paddle.float32) for value in (values, as_tensor(np.array(high, np.float32)))
        )
        values = paddle.where(rounded == end, paddle.full_like(values, low), rounded)
    return cast(values, dtype)


def normal(stream: Twister | None, layout: Layout, dtype: DType, mean: float = 0, std: float = 1) -> Tensor:
    if dtype is paddle.float32 and stream is not None and std >= 0:
        return layout.tensor(stream.normal(layout.size, False, mean, std, layout.is_contiguous))
    is_double = _is_double(dtype)
    if not std >= 0:
        raise RuntimeError(f"the standard deviation must be at least 0, not {std}")
    std = std * math.sqrt(0.5) if dtype in COMPLEX else std
    if stream is None:
        return _stretched(_by_paddle(original(paddle.randn), layout, dtype), std, mean)
    values = stream.normal(
        layout.size * (1 + (dtype in COMPLEX)), is_double, mean, std, layout.is_contiguous, dtype in HALVES
    )
    return layout.tensor(_paired(values) if dtype in COMPLEX else values, dtype)


def doubles(stream: Twister | None, layout: Layout) -> Tensor:
    """Uniform in [0, 1), from which torch makes its other distributions whatever their dtype."""
    return uniform(stream, layout, paddle.float64)


def integers(stream: Twister | None, layout: Layout, low: int, high: int, is_long: bool | None = None) -> Tensor:
    if low >= high:
        raise RuntimeError(f"the lower bound {low} must be less than the upper bound {high}")
    if stream is not None:
        return layout.tensor(stream.integers(layout.size, low, high - low, is_long))
    draw, size = original(paddle.randint), layout.shape
    if low >= -(2**31) and high < 2**31:
        return draw(low, high, size)
    bits = draw(0, 2**21, size)  # Paddle's bounds are 32-bit, so a wider range is put together from pieces
    for _ in range(2):
        bits = bits * cast(2**21, paddle.int64) + draw(0, 2**21, size)
    return (bits % cast(high - low, paddle.int64) if high - low < 2**63 else bits) + cast(low, paddle.int64)


def trials(stream: Twister | None, layout: Layout, dtype: DType, p: float, success: float = 1) -> Tensor:
    """`success` with probability `p`, and else 0."""
    if stream is None:
        hits = cast(original(paddle.rand)(layout.shape, "float32") < p, dtype)
        return hits if success == 1 else hits * success
    number = np.float64 if dtype == paddle.float64 else np.float32
    return layout.tensor(stream.trials(layout.size, p, number(success)), dtype)
