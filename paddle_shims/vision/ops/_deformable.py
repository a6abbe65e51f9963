"""Deformable convolution."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ... import nn
from ..._core.derivatives import is_partly_tracked, tracked_alias
from ..._core.dtypes import cast, widened
from ...nn._linear import reset_within_fan_in
from ...nn._parameter import empty_parameter
from ...nn.module_utils import _pair

__all__ = ["DeformConv2d", "deform_conv2d"]


def deform_conv2d(
    input: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = (1, 1),
    padding: Any = (0, 0),
    dilation: Any = (1, 1),
    mask: Tensor | None = None,
) -> Tensor:
    stride, padding, dilation = (list(_pair(sizes)) for sizes in (stride, padding, dilation))
    (batch, channels, *extent), kernel = input.shape, weight.shape[2:]
    size = [(extent[i] + 2 * padding[i] - dilation[i] * (kernel[i] - 1) - 1) // stride[i] + 1 for i in (0, 1)]
    groups, offset_groups = channels // weight.shape[1], offset.shape[1] // (2 * math.prod(kernel))
    taps = offset_groups * math.prod(kernel)
    if not offset_groups or channels % offset_groups or list(offset.shape) != [batch, 2 * taps, *size]:
        raise RuntimeError(f"offsets {list(offset.shape)} do not fit a kernel {list(kernel)} and an output of {size}")
    if mask is not None and list(mask.shape) != [batch, taps, *size]:
        raise RuntimeError(f"the mask needs the shape {[batch, taps, *size]}, not {list(mask.shape)}")
    x, shifts, kernels = widened(input), widened(offset), widened(weight)
    mask = paddle.ones([batch, taps, *size], x.dtype) if mask is None else widened(mask)
    if is_partly_tracked(x, shifts, kernels, mask):  # Paddle's backward pass would crash
        x, shifts, kernels, mask = map(tracked_alias, (x, shifts, kernels, mask))
    output = paddle.vision.ops.deform_conv2d(
        x, shifts, kernels, None, stride, padding, dilation, offset_groups, groups, mask
    )
    return cast(output if bias is None else output + widened(bias).reshape([-1, 1, 1]), input.dtype)


class DeformConv2d(nn.Module):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        bias: bool = True,
    ) -> None:
        super().__init__()
        if in_channels % groups or out_channels % groups:
            raise ValueError(f"{in_channels} input and {out_channels} output channels cannot form {groups} groups")
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride, self.padding, self.dilation = map(
            _pair, (kernel_size, stride, padding, dilation)
        )
        self.weight = empty_parameter(out_channels, in_channels // groups, *self.kernel_size)
        self.register_parameter("bias", empty_parameter(out_channels) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_within_fan_in(self, math.prod(self.weight.shape[1:]))

    def forward(self, input: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        return deform_conv2d(input, offset, self.weight, self.bias, self.stride, self.padding, self.dilation, mask)
