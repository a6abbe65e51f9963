"""Max pooling and its inverse."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import _private as private
from ..._core.dtypes import cast, widened
from ..._core.spatial import as_batch, per_axis, with_wide_floats
from ..._core.tensors import is_eager
from ..._ops import sampling
from ._windows import Windows, for_ranks, windows_of

__all__ = [
    "adaptive_max_pool1d",
    "adaptive_max_pool1d_with_indices",
    "adaptive_max_pool2d",
    "adaptive_max_pool2d_with_indices",
    "adaptive_max_pool3d",
    "adaptive_max_pool3d_with_indices",
    "fractional_max_pool2d",
    "fractional_max_pool2d_with_indices",
    "fractional_max_pool3d",
    "fractional_max_pool3d_with_indices",
    "max_pool1d",
    "max_pool1d_with_indices",
    "max_pool2d",
    "max_pool2d_with_indices",
    "max_pool3d",
    "max_pool3d_with_indices",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
]


def max_pool(
    rank: int,
    input: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    windows = windows_of(rank, kernel_size, stride, padding, dilation)
    if is_eager(input):
        windows.check_fit(input.shape, ceil_mode)
    if max(windows.dilation) > 1 or (return_indices and ceil_mode):
        positions = _sliding_positions(input.shape, windows, ceil_mode)
        values, indices = as_batch(_largest_at, rank, input, positions)
        return (values, indices) if return_indices else values
    function = getattr(F, f"max_pool{rank}d")
    if return_indices:
        return _with_long_indices(*function(input, windows.kernel, windows.stride, windows.padding, return_mask=True))
    values = function(input, windows.kernel, windows.stride, windows.padding, ceil_mode=bool(ceil_mode))
    if ceil_mode and (counts := windows.counts(input.shape, True)) != list(values.shape[-rank:]):
        # Paddle keeps a last window that starts in the padding.
        return paddle.slice(values, list(range(values.ndim - rank, values.ndim)), [0] * rank, counts).clone()
    return values


def _with_long_indices(values: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
    return values, indices.detach().astype("int64")


def _sliding_positions(shape: Sequence[int], windows: Windows, ceil_mode: bool) -> list[Tensor]:
    """For each axis, `[window, tap]`. A tap in the padding repeats another, which changes no maximum."""
    positions = []
    sizes = shape[-len(windows.kernel) :]
    for size, count, kernel, stride, padding, step in zip(
        sizes, windows.counts(shape, ceil_mode), *windows, strict=True
    ):
        starts = range(-padding, count * stride - padding, stride)
        rows = [[tap for tap in range(start, start + kernel * step, step) if 0 <= tap < size] for start in starts]
        if not all(rows):
            raise RuntimeError(f"a window with the dilation {step} misses the input {list(shape)}")
        positions.append(paddle.to_tensor([row + row[-1:] * (kernel - len(row)) for row in rows], "int64"))
    return positions


def _largest_at(input: Tensor, positions: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The maxima and their flat indices. `positions` has `[window, tap]` or `[batch, channel, window, tap]` by axis."""
    rank, planes = len(positions), list(input.shape[:2])
    counts = [taps.shape[-2] for taps in positions]
    flat = paddle.zeros([], "int64")
    for axis, taps in enumerate(positions):
        layout = [1] * (2 * rank)
        layout[axis], layout[rank + axis] = taps.shape[-2:]
        flat = flat * input.shape[2 + axis] + taps.reshape([*taps.shape[:-2], *layout])
    taps_shape = [*planes, math.prod(counts), math.prod(taps.shape[-1] for taps in positions)]
    candidates = flat.flatten(-rank).flatten(-rank - 1, -2).expand(taps_shape)
    elements = widened(input).flatten(2)
    seen = paddle.take_along_axis(elements.detach(), candidates.flatten(2), 2, broadcast=False).reshape(taps_shape)
    if seen.is_floating_point():  # torch's maximum is NaN if any element is
        seen = seen.masked_fill(paddle.isnan(seen), math.inf)
    indices = paddle.take_along_axis(candidates, seen.argmax(axis=3, keepdim=True), 3, broadcast=False).squeeze(3)
    values = paddle.take_along_axis(elements, indices, 2, broadcast=False)
    return cast(values, input.dtype).reshape(planes + counts), indices.reshape(planes + counts)


def adaptive_max_pool(rank: int, input: Tensor, output_size: Any, return_indices: bool = False) -> Any:
    function = getattr(F, f"adaptive_max_pool{rank}d")
    return _with_long_indices(*function(input, output_size, True)) if return_indices else function(input, output_size)


def fractional_max_pool(
    rank: int,
    input: Tensor,
    kernel_size: Any,
    output_size: Any = None,
    output_ratio: Any = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    if output_size is None:
        if output_ratio is None:
            raise ValueError("give either output_size or output_ratio")
        ratios = output_ratio if isinstance(output_ratio, tuple | list) else [output_ratio] * rank
        output_size = [int(size * ratio) for size, ratio in zip(input.shape[-rank:], ratios, strict=True)]
    sizes = (per_axis(kernel_size, rank), per_axis(output_size, rank))
    values, indices = as_batch(_pool_at_random, rank, input, *sizes, _random_samples)
    return (values, indices) if return_indices else values


def _pool_at_random(input: Tensor, kernel: list[int], counts: list[int], samples: Tensor | None) -> Any:
    rank, dtype = len(kernel), widened(input).dtype
    if samples is None:
        samples = sampling.rand(
            *input.shape[:2], rank, dtype=input.dtype, device=input.place if is_eager(input) else None
        )
    samples = cast(samples.detach(), dtype)
    positions = []
    for axis, (size, taps, count) in enumerate(zip(input.shape[2:], kernel, counts, strict=True)):
        if count + taps - 1 > size:
            raise RuntimeError(f"{count} windows of size {taps} do not fit an axis of size {size}")
        # torch reads the samples of an image as width, height, and those of a volume in order.
        shift = samples[: input.shape[0], :, 1 - axis if rank == 2 else axis].unsqueeze(-1)
        step, order = cast((size - taps) / max(count - 1, 1), dtype), paddle.arange(count, dtype=dtype)
        starts = paddle.trunc((order + shift) * step) - paddle.trunc(shift * step)
        starts = starts.masked_fill(order == count - 1, size - taps).astype("int64")
        positions.append(starts.unsqueeze(-1) + paddle.arange(taps, dtype="int64"))
    return _largest_at(input, positions)


def max_unpool(
    rank: int,
    input: Tensor,
    indices: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    output_size: Any = None,
) -> Tensor:
    kernel, margins = per_axis(kernel_size, rank), per_axis(padding, rank)
    steps = kernel if stride is None else per_axis(stride, rank)
    sizes = [(input.shape[axis] - 1) * steps[axis] + kernel[axis] - 2 * margins[axis] for axis in range(-rank, 0)]
    if output_size is not None:
        wanted = [int(size) for size in output_size[-rank:]]
        if len(output_size) not in (rank, rank + 2) or any(abs(wanted[i] - sizes[i]) >= steps[i] for i in range(rank)):
            raise ValueError(f"the output size {list(output_size)} must be less than a stride away from {sizes}")
        sizes = wanted
    if indices.shape != input.shape:
        raise RuntimeError(f"the indices have the shape {list(indices.shape)}, the input {list(input.shape)}")
    flat_shape = [1, -1, 1, math.prod(input.shape[-rank:])]
    planes = _place(input.reshape(flat_shape), indices.reshape(flat_shape), math.prod(sizes))
    return planes.reshape([*input.shape[:-rank], *sizes])


@with_wide_floats
def _place(rows: Tensor, indices: Tensor, length: int) -> Tensor:
    if is_eager(indices) and not 0 <= indices.min() <= indices.max() < length:
        raise RuntimeError(f"an index lies outside the output, whose planes have {length} elements")
    return private.kernels.unpool(rows, indices.astype("int32"), [1, 1], [1, 1], [0, 0], [1, length], "NCHW")


def _with_indices(function: Callable[..., Any], flag_position: int) -> Callable[..., Any]:
    """The variant that takes `return_indices`, but gives them in any case."""

    def call(*args: Any, **kwargs: Any) -> Any:
        kwargs.pop("return_indices", None)
        if len(args) > flag_position:
            return function(*args[:flag_position], True, *args[flag_position + 1 :], **kwargs)
        return function(*args, **kwargs, return_indices=True)

    call.__name__ = call.__qualname__ = f"{function.__name__}_with_indices"
    return call


max_pool1d, max_pool2d, max_pool3d = for_ranks(max_pool)
adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = for_ranks(adaptive_max_pool)
fractional_max_pool2d, fractional_max_pool3d = for_ranks(fractional_max_pool, (2, 3))
max_unpool1d, max_unpool2d, max_unpool3d = for_ranks(max_unpool)
max_pool1d_with_indices = _with_indices(max_pool1d, 6)
max_pool2d_with_indices = _with_indices(max_pool2d, 6)
max_pool3d_with_indices = _with_indices(max_pool3d, 6)
adaptive_max_pool1d_with_indices = _with_indices(adaptive_max_pool1d, 2)
adaptive_max_pool2d_with_indices = _with_indices(adaptive_max_pool2d, 2)
adaptive_max_pool3d_with_indices = _with_indices(adaptive_max_pool3d, 2)
fractional_max_pool2d_with_indices = _with_indices(fractional_max_pool2d, 4)
fractional_max_pool3d_with_indices = _with_indices(fractional_max_pool3d, 4)
