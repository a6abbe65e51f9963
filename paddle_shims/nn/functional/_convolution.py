"""Convolutions. Paddle's own, once patched, take care of dtypes and of a missing batch axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.dtypes import cast
from ..._core.ordinary import is_ordinary, is_single, kernels
from ..._core.spatial import along, per_axis
from ..._core.tensors import is_eager, is_tracked
from ._padding import pad

__all__ = ["conv1d", "conv2d", "conv3d", "conv_tbc", "conv_transpose1d", "conv_transpose2d", "conv_transpose3d"]


def same_padding(kernel_size: Sequence[int], dilation: Sequence[int]) -> list[tuple[int, int]]:
    """What to add before and after each axis, so that it keeps its size."""
    totals = [step * (size - 1) for size, step in zip(kernel_size, dilation, strict=False)]
    return [(total // 2, total - total // 2) for total in totals]


def convolve(
    rank: int, input: Tensor, weight: Tensor, bias: Tensor | None, stride: Any, padding: Any, dilation: Any, groups: int
) -> Tensor:
    stride, dilation = per_axis(stride, rank), per_axis(dilation, rank)
    if isinstance(padding, str) and padding != "valid":
        if padding != "same" or max(stride) > 1:
            raise RuntimeError(f"padding must be sizes, 'valid', or with a stride of 1 'same', not {padding!r}")
        padding = [size for pair in same_padding(weight.shape[2:], dilation) for size in pair]
    else:
        padding = per_axis(0 if isinstance(padding, str) else padding, rank)
        if is_eager(input):
            _check_kernel_fits(input.shape, weight.shape, padding, dilation)
        if rank == 2 and groups == 1 and _suits_kernel(input, weight, bias, (*stride, *dilation), padding):
            output = kernels.conv2d(input, weight, stride, padding, "EXPLICIT", dilation, 1, "NCHW")
            return output if bias is None else _plus_bias(output, bias)
    function = getattr(F, f"conv{rank}d")
    return _with_bias(lambda added: function(input, weight, added, stride, padding, dilation, groups), rank, bias)


def _suits_kernel(input: Tensor, weight: Tensor, bias: Tensor | None, steps: Sequence[Any], padding: list[Any]) -> bool:
    if not is_ordinary(input) or not is_single(weight) or not (bias is None or is_single(bias)):
        return False
    if [*map(type, (*steps, *padding))] != [int] * 6 or min(steps) < 1 or min(padding) < 0:
        return False
    images, kernel = input.shape, weight.shape
    return len(images) == len(kernel) == 4 and images[1] == kernel[1] and (bias is None or bias.shape == [kernel[0]])


def _plus_bias(output: Tensor, bias: Tensor) -> Tensor:
    """As `_with_bias` adds it."""
    column = kernels.reshape(bias, [1, -1, 1, 1])
    return kernels.add(output, kernels.expand(column, [*output.shape[:-1], 1]) if is_tracked(bias) else column)


def _with_bias(compute: Callable[[Tensor | None], Tensor], rank: int, bias: Tensor | None) -> Tensor:
    """On a CPU, Paddle sums the gradient of a bias element by element. Row by row is faster and loses fewer digits."""
    if bias is None or not (
        is_eager(bias) and is_tracked(bias) and bias.dtype == paddle.float32 and bias.place.is_cpu_place()
    ):
        return compute(bias)
    output = compute(None)
    return output + cast(along(0, rank + 1, bias).expand([*output.shape[:-1], 1]), output.dtype)


def _check_kernel_fits(input: Sequence[int], kernel: Sequence[int], padding: list[int], dilation: list[int]) -> None:
    """Paddle would compute a tensor of negative size."""
    for axis in range(-min(len(padding), len(input)), 0):
        if input[axis] + 2 * padding[axis] <= dilation[axis] * (kernel[axis] - 1):
            raise RuntimeError(f"the kernel {list(kernel)} is larger than the input {list(input)} with its padding")


def convolve_transposed(
    rank: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Any,
    padding: Any,
    output_padding: Any,
    groups: int,
    dilation: Any,
) -> Tensor:
    stride, padding, extra = per_axis(stride, rank), per_axis(padding, rank), per_axis(output_padding, rank)
    function, dilation = getattr(F, f"conv{rank}d_transpose"), per_axis(dilation, rank)
    if not any(stride[axis] <= extra[axis] < dilation[axis] for axis in range(rank)):
        options = {"groups": groups, "dilation": dilation}
        return _with_bias(lambda added: function(input, weight, added, stride, padding, extra, **options), rank, bias)
    # Paddle's backward pass refuses an output padding that reaches the stride.
    whole = function(input, weight, None, stride, groups=groups, dilation=dilation)
    output = pad(
        whole, [size for axis in reversed(range(rank)) for size in (-padding[axis], extra[axis] - padding[axis])]
    )
    return output if bias is None else output + along(0, rank + 1, bias)


def _convolution(rank: int) -> Callable[..., Tensor]:
    def conv(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
    ) -> Tensor:
        return convolve(rank, input, weight, bias, stride, padding, dilation, groups)

    conv.__name__ = conv.__qualname__ = f"conv{rank}d"
    return conv


def _transposed_convolution(rank: int) -> Callable[..., Tensor]:
    def conv(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        dilation: Any = 1,
    ) -> Tensor:
        return convolve_transposed(rank, input, weight, bias, stride, padding, output_padding, groups, dilation)

    conv.__name__ = conv.__qualname__ = f"conv_transpose{rank}d"
    return conv


conv1d, conv2d, conv3d = map(_convolution, (1, 2, 3))
conv_transpose1d, conv_transpose2d, conv_transpose3d = map(_transposed_convolution, (1, 2, 3))


def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    """A convolution of `[time, batch, channels]`."""
    return conv1d(input.transpose([1, 2, 0]), weight.transpose([2, 1, 0]), bias, padding=pad).transpose([2, 0, 1])
