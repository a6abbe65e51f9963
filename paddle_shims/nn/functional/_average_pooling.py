"""Average and power-average pooling."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.dtypes import cast, category, widened
from ..._core.spatial import along
from ..._core.tensors import is_eager
from ..._ops.arithmetic import pow
from ._max_pooling import max_pool
from ._padding import pad
from ._windows import Windows, for_ranks, windows_of

__all__ = ["avg_pool1d", "avg_pool2d", "avg_pool3d", "lp_pool1d", "lp_pool2d", "lp_pool3d"]


def avg_pool(
    rank: int,
    input: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    windows = windows_of(rank, kernel_size, stride, padding)
    if is_eager(input):
        windows.check_fit(input.shape, ceil_mode)
    if divisor_override == 0:
        raise RuntimeError("the divisor must not be zero")
    overhangs = ceil_mode and windows.counts(input.shape, True) != windows.counts(input.shape, False)
    if divisor_override is None and not overhangs:
        function = getattr(F, f"avg_pool{rank}d")
        return function(input, windows.kernel, windows.stride, windows.padding, exclusive=not count_include_pad)
    wide = widened(input) if category(input.dtype) > 1 else cast(input, paddle.float64)
    counts = windows.counts(input.shape, ceil_mode)
    sums = _window_sums(wide, windows, counts)
    if category(input.dtype) < 2:
        sums = paddle.round(sums)
    if divisor_override is not None:
        return cast(sums / divisor_override, input.dtype)
    return cast(sums / cast(_window_sizes(input.shape, windows, counts, count_include_pad), sums.dtype), input.dtype)


def _window_sums(input: Tensor, windows: Windows, counts: list[int]) -> Tensor:
    margins: list[int] = []
    for axis in range(-1, -len(counts) - 1, -1):
        covered = (counts[axis] - 1) * windows.stride[axis] + windows.kernel[axis]
        margins += [windows.padding[axis], covered - windows.padding[axis] - input.shape[axis]]
    means = getattr(F, f"avg_pool{len(counts)}d")(pad(input, margins), windows.kernel, windows.stride)
    return means * math.prod(windows.kernel)


def _window_sizes(shape: list[int], windows: Windows, counts: list[int], with_padding: bool) -> Tensor:
    """How many elements each window has. What overhangs the padding never counts."""
    rank, sizes = len(counts), paddle.ones([], "int64")
    for axis, count in enumerate(counts):
        margin = windows.padding[axis] if with_padding else 0
        starts = paddle.arange(count, dtype="int64") * windows.stride[axis] - windows.padding[axis]
        ends = paddle.clip(starts + windows.kernel[axis], max=shape[axis - rank] + margin)
        sizes = sizes * along(axis, rank, ends - paddle.clip(starts, min=-margin))
    return sizes


def lp_pool(
    rank: int, input: Tensor, norm_type: float, kernel_size: Any, stride: Any = None, ceil_mode: bool = False
) -> Tensor:
    if norm_type == 0:
        raise ValueError("norm_type must not be zero")
    if math.isinf(norm_type):
        sign = math.copysign(1, norm_type)
        return sign * max_pool(rank, sign * input.abs(), kernel_size, stride, ceil_mode=ceil_mode)
    volume = math.prod(windows_of(rank, kernel_size, stride, 0).kernel)
    sums = avg_pool(rank, pow(widened(input), float(norm_type)), kernel_size, stride, 0, ceil_mode) * volume
    # The root has no gradient at zero; torch's is zero there.
    return cast(pow(paddle.where(sums == 0, sums.detach(), sums), 1 / norm_type), input.dtype)


avg_pool1d, avg_pool2d, avg_pool3d = for_ranks(avg_pool)
lp_pool1d, lp_pool2d, lp_pool3d = for_ranks(lp_pool)
