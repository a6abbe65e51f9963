"""Convolution layers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from paddle import Tensor

from .._core.dtypes import DType
from ._linear import reset_within_fan_in
from ._module import Module
from ._parameter import empty_parameter
from ._settings import settings
from .functional._convolution import convolve, convolve_transposed, same_padding
from .functional._padding import pad
from .module_utils import _ntuple, _reverse_repeat_tuple

__all__ = [
    "Conv1d",
    "Conv2d",
    "Conv3d",
    "ConvTranspose1d",
    "ConvTranspose2d",
    "ConvTranspose3d",
    "_ConvNd",
    "_ConvTransposeMixin",
    "_ConvTransposeNd",
]

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Module):
    __constants__ = [
        *("stride", "padding", "dilation", "groups", "padding_mode"),
        *("output_padding", "in_channels", "out_channels", "kernel_size"),
    ]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sequence[int],
        stride: Sequence[int],
        padding: Any,
        dilation: Sequence[int],
        transposed: bool,
        output_padding: Sequence[int],
        groups: int,
        bias: bool,
        padding_mode: str,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        if groups <= 0 or in_channels % groups or out_channels % groups:
            raise ValueError(f"{in_channels} input and {out_channels} output channels cannot form {groups} groups")
        if padding_mode not in _PADDING_MODES:
            raise ValueError(f"padding_mode must be one of {_PADDING_MODES}, not {padding_mode!r}")
        if isinstance(padding, str) and padding != "valid" and (padding != "same" or set(stride) != {1}):
            raise ValueError(f"padding must be sizes, 'valid', or with a stride of 1 'same', not {padding!r}")
        self.in_channels, self.out_channels, self.kernel_size = in_channels, out_channels, kernel_size
        self.stride, self.padding, self.dilation = stride, padding, dilation
        self.transposed, self.output_padding = transposed, output_padding
        self.groups, self.padding_mode = groups, padding_mode
        if isinstance(padding, str):
            pairs = same_padding(kernel_size, dilation) if padding == "same" else [(0, 0)] * len(kernel_size)
            self._reversed_padding_repeated_twice: Sequence[int] = [size for pair in pairs[::-1] for size in pair]
        else:
            self._reversed_padding_repeated_twice = _reverse_repeat_tuple(padding, 2)
        self.weight = empty_parameter(*self._weight_shape(), device=device, dtype=dtype)
        self.register_parameter("bias", empty_parameter(out_channels, device=device, dtype=dtype) if bias else None)
        self.reset_parameters()

    def _weight_shape(self) -> list[int]:
        channels = (self.in_channels, self.out_channels)
        whole, grouped = channels if self.transposed else channels[::-1]
        return [whole, grouped // self.groups, *self.kernel_size]

    def reset_parameters(self) -> None:
        reset_within_fan_in(self, math.prod(self.weight.shape[1:]))

    def extra_repr(self) -> str:
        rank = len(self.kernel_size)
        usual = {"padding": (0,) * rank, "dilation": (1,) * rank, "output_padding": (0,) * rank, "groups": 1}
        shown = ["kernel_size", "stride", *(name for name, value in usual.items() if getattr(self, name) != value)]
        text = f"{self.in_channels}, {self.out_channels}, {settings(self, *shown)}"
        text += ", bias=False" * (self.bias is None)
        return text if self.padding_mode == "zeros" else f"{text}, padding_mode={self.padding_mode}"


class _Conv(_ConvNd):
    _spatial_rank: int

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
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        sizes = _ntuple(self._spatial_rank)
        padding = padding if isinstance(padding, str) else sizes(padding)
        geometry = (sizes(kernel_size), sizes(stride), padding, sizes(dilation), False, sizes(0))
        super().__init__(in_channels, out_channels, *geometry, groups, bias, padding_mode, device, dtype)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = pad(input, self._reversed_padding_repeated_twice, self.padding_mode), 0
        return convolve(self._spatial_rank, input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)


class Conv1d(_Conv):
    _spatial_rank = 1


class Conv2d(_Conv):
    _spatial_rank = 2


class Conv3d(_Conv):
    _spatial_rank = 3


class _ConvTransposeNd(_ConvNd):
    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Sequence[int],
        padding: Sequence[int],
        kernel_size: Sequence[int],
        num_spatial_dims: int,
        dilation: Sequence[int] | None = None,
    ) -> Sequence[int]:
        """The output padding that gives `output_size`."""
        if output_size is None:
            return tuple(self.output_padding)
        if len(output_size) not in (num_spatial_dims, input.ndim):
            raise ValueError(f"output_size must have {num_spatial_dims} or {input.ndim} sizes, not {len(output_size)}")
        extras = []
        for axis in range(-num_spatial_dims, 0):
            span = (dilation[axis] if dilation else 1) * (kernel_size[axis] - 1) + 1
            smallest = (input.shape[axis] - 1) * stride[axis] - 2 * padding[axis] + span
            if not smallest <= output_size[axis] < smallest + stride[axis]:
                largest = smallest + stride[axis] - 1
                raise ValueError(f"the output size {output_size[axis]} is not between {smallest} and {largest}")
            extras.append(output_size[axis] - smallest)
        return extras


class _ConvTransposeMixin(_ConvTransposeNd):
    """The name of early versions."""


class _ConvTranspose(_ConvTransposeNd):
    _spatial_rank: int

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Any = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        if padding_mode != "zeros":
            raise ValueError(f"a transposed convolution pads only with zeros, not in the mode {padding_mode!r}")
        sizes = _ntuple(self._spatial_rank)
        geometry = (sizes(kernel_size), sizes(stride), sizes(padding), sizes(dilation), True, sizes(output_padding))
        super().__init__(in_channels, out_channels, *geometry, groups, bias, padding_mode, device, dtype)

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        rank, stride, padding, dilation = self._spatial_rank, self.stride, self.padding, self.dilation
        extra = self._output_padding(input, output_size, stride, padding, self.kernel_size, rank, dilation)
        return convolve_transposed(rank, input, self.weight, self.bias, stride, padding, extra, self.groups, dilation)


class ConvTranspose1d(_ConvTranspose):
    _spatial_rank = 1


class ConvTranspose2d(_ConvTranspose):
    _spatial_rank = 2


class ConvTranspose3d(_ConvTranspose):
    _spatial_rank = 3
