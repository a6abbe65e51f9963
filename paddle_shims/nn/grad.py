"""`torch.nn.grad`: the gradients of convolutions, as functions that can themselves be differentiated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.lazy import lazy_namespace
from .._core.spatial import per_axis
from .functional import _convolution


def _input_gradient(rank: int) -> Callable[..., Tensor]:
    def gradient(
        input_size: Sequence[int],
        weight: Tensor,
        grad_output: Tensor,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
    ) -> Tensor:
        settings = (per_axis(setting, rank) for setting in (stride, padding, dilation))
        axes = zip(input_size[2:], grad_output.shape[2:], weight.shape[2:], *settings, strict=True)
        unseen = [
            size + 2 * pad - (out - 1) * step - gap * (kernel - 1) - 1 for size, out, kernel, step, pad, gap in axes
        ]
        transposed = getattr(_convolution, f"conv_transpose{rank}d")
        return transposed(grad_output, weight, None, stride, padding, unseen, groups, dilation)

    return gradient


def _weight_gradient(rank: int) -> Callable[..., Tensor]:
    def gradient(
        input: Tensor,
        weight_size: Sequence[int],
        grad_output: Tensor,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
    ) -> Tensor:
        """A convolution of the input with the output's gradient, in which the batch plays the part of the channels."""
        grouped = paddle.swapaxes(input.unflatten(1, [groups, input.shape[1] // groups]), 0, 2).flatten(1, 2)
        kernels = paddle.swapaxes(grad_output, 0, 1)
        result = _convolution.convolve(rank, grouped, kernels, None, dilation, padding, stride, groups)
        return paddle.swapaxes(result, 0, 1)[(..., *map(slice, weight_size[2:]))].contiguous()

    return gradient


conv1d_input, conv2d_input, conv3d_input = map(_input_gradient, (1, 2, 3))
conv1d_weight, conv2d_weight, conv3d_weight = map(_weight_gradient, (1, 2, 3))
__getattr__ = lazy_namespace(__name__)
