"""Pooling and unpooling layers."""

from __future__ import annotations

from typing import Any

import paddle.nn.functional as F
from paddle import Tensor

from ._module import Module
from ._settings import settings
from .functional._average_pooling import avg_pool, lp_pool
from .functional._max_pooling import adaptive_max_pool, fractional_max_pool, max_pool, max_unpool
from .module_utils import _ntuple, _single

__all__ = [
    "AdaptiveAvgPool1d",
    "AdaptiveAvgPool2d",
    "AdaptiveAvgPool3d",
    "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2d",
    "AdaptiveMaxPool3d",
    "AvgPool1d",
    "AvgPool2d",
    "AvgPool3d",
    "FractionalMaxPool2d",
    "FractionalMaxPool3d",
    "LPPool1d",
    "LPPool2d",
    "LPPool3d",
    "MaxPool1d",
    "MaxPool2d",
    "MaxPool3d",
    "MaxUnpool1d",
    "MaxUnpool2d",
    "MaxUnpool3d",
    "_AdaptiveAvgPoolNd",
    "_AdaptiveMaxPoolNd",
    "_AvgPoolNd",
    "_MaxPoolNd",
    "_MaxUnpoolNd",
]


class _Pool(Module):
    _spatial_rank: int
    _shown_settings: tuple[str, ...] = ()

    def extra_repr(self) -> str:
        return settings(self, *self._shown_settings)


class _MaxPoolNd(_Pool):
    _shown_settings = ("kernel_size", "stride", "padding", "dilation", "ceil_mode")

    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        dilation: Any = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.dilation, self.return_indices, self.ceil_mode = padding, dilation, return_indices, ceil_mode

    def forward(self, input: Tensor) -> Any:
        window = (self.kernel_size, self.stride, self.padding, self.dilation)
        return max_pool(self._spatial_rank, input, *window, self.ceil_mode, self.return_indices)


class _AvgPoolNd(_Pool):
    _shown_settings = ("kernel_size", "stride", "padding")


class AvgPool1d(_AvgPoolNd):
    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride = _single(kernel_size), _single(kernel_size if stride is None else stride)
        self.padding, self.ceil_mode, self.count_include_pad = _single(padding), ceil_mode, count_include_pad

    def forward(self, input: Tensor) -> Tensor:
        return avg_pool(1, input, self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad)


class _AvgPoolWithDivisor(_AvgPoolNd):
    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride, self.padding = kernel_size, kernel_size if stride is None else stride, padding
        self.ceil_mode, self.count_include_pad, self.divisor_override = ceil_mode, count_include_pad, divisor_override

    def forward(self, input: Tensor) -> Tensor:
        window = (self.kernel_size, self.stride, self.padding, self.ceil_mode)
        return avg_pool(self._spatial_rank, input, *window, self.count_include_pad, self.divisor_override)


class _AdaptiveAvgPoolNd(_Pool):
    _shown_settings = ("output_size",)

    def __init__(self, output_size: Any) -> None:
        super().__init__()
        self.output_size = output_size

    def forward(self, input: Tensor) -> Tensor:
        return getattr(F, f"adaptive_avg_pool{self._spatial_rank}d")(input, self.output_size)


class _AdaptiveMaxPoolNd(_Pool):
    _shown_settings = ("output_size",)

    def __init__(self, output_size: Any, return_indices: bool = False) -> None:
        super().__init__()
        self.output_size, self.return_indices = output_size, return_indices

    def forward(self, input: Tensor) -> Any:
        return adaptive_max_pool(self._spatial_rank, input, self.output_size, self.return_indices)


class _LPPoolNd(_Pool):
    _shown_settings = ("norm_type", "kernel_size", "stride", "ceil_mode")

    def __init__(self, norm_type: float, kernel_size: Any, stride: Any = None, ceil_mode: bool = False) -> None:
        super().__init__()
        self.norm_type, self.kernel_size, self.stride, self.ceil_mode = norm_type, kernel_size, stride, ceil_mode

    def forward(self, input: Tensor) -> Tensor:
        return lp_pool(self._spatial_rank, input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class _MaxUnpoolNd(_Pool):
    _shown_settings = ("kernel_size", "stride", "padding")

    def __init__(self, kernel_size: Any, stride: Any = None, padding: Any = 0) -> None:
        super().__init__()
        sizes = _ntuple(self._spatial_rank)
        self.kernel_size, self.stride = sizes(kernel_size), sizes(kernel_size if stride is None else stride)
        self.padding = sizes(padding)

    def forward(self, input: Tensor, indices: Tensor, output_size: Any = None) -> Tensor:
        return max_unpool(self._spatial_rank, input, indices, self.kernel_size, self.stride, self.padding, output_size)


class _FractionalMaxPoolNd(_Pool):
    def __init__(
        self,
        kernel_size: Any,
        output_size: Any = None,
        output_ratio: Any = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> None:
        super().__init__()
        if (output_size is None) == (output_ratio is None):
            raise ValueError("give either output_size or output_ratio")
        sizes = _ntuple(self._spatial_rank)
        self.kernel_size, self.return_indices = sizes(kernel_size), return_indices
        self.output_size = None if output_size is None else sizes(output_size)
        self.output_ratio = None if output_ratio is None else sizes(output_ratio)
        if not all(0 < ratio < 1 for ratio in self.output_ratio or ()):
            raise ValueError(f"output_ratio must lie between 0 and 1, not {output_ratio}")
        self.register_buffer("_random_samples", _random_samples)

    def forward(self, input: Tensor) -> Any:
        sizes = (self.kernel_size, self.output_size, self.output_ratio)
        return fractional_max_pool(self._spatial_rank, input, *sizes, self.return_indices, self._random_samples)


class MaxPool1d(_MaxPoolNd):
    _spatial_rank = 1


class MaxPool2d(_MaxPoolNd):
    _spatial_rank = 2


class MaxPool3d(_MaxPoolNd):
    _spatial_rank = 3


class AvgPool2d(_AvgPoolWithDivisor):
    _spatial_rank = 2


class AvgPool3d(_AvgPoolWithDivisor):
    _spatial_rank = 3


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    _spatial_rank = 1


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    _spatial_rank = 2


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    _spatial_rank = 3


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    _spatial_rank = 1


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    _spatial_rank = 2


class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd):
    _spatial_rank = 3


class LPPool1d(_LPPoolNd):
    _spatial_rank = 1


class LPPool2d(_LPPoolNd):
    _spatial_rank = 2


class LPPool3d(_LPPoolNd):
    _spatial_rank = 3


class MaxUnpool1d(_MaxUnpoolNd):
    _spatial_rank = 1


class MaxUnpool2d(_MaxUnpoolNd):
    _spatial_rank = 2


class MaxUnpool3d(_MaxUnpoolNd):
    _spatial_rank = 3


class FractionalMaxPool2d(_FractionalMaxPoolNd):
    _spatial_rank = 2


class FractionalMaxPool3d(_FractionalMaxPoolNd):
    _spatial_rank = 3
