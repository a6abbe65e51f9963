"""The members of the subclasses that are written for layers with settings."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .initial import _fan_in_init
from .layers import _embedding, _group_norm, _layer_norm


class _Weighted:
    def reset_parameters(self) -> None:
        _fan_in_init(self)


class _Convolution(_Weighted):
    def _conv_forward(self: Any, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding, convolve = self.padding, getattr(paddle.nn.functional, f"conv{weight.ndim - 2}d")
        if self.padding_mode != "zeros":
            amounts = [amount for amount in reversed(padding) for _ in range(2)]
            input, padding = paddle.compat.nn.functional.pad(input, amounts, self.padding_mode), 0
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)


class _Affine:
    def reset_parameters(self: Any) -> None:
        for parameter, value in ((self.weight, 1), (self.bias, 0)):
            if parameter is not None:
                parameter.data.fill_(value)


class _Tracking(_Affine):
    @property
    def running_mean(self: Any) -> Tensor:
        return self._mean

    @property
    def running_var(self: Any) -> Tensor:
        return self._variance

    def reset_running_stats(self: Any) -> None:
        self._mean.data.fill_(0)
        self._variance.data.fill_(1)

    def reset_parameters(self: Any) -> None:
        self.reset_running_stats()
        super().reset_parameters()


class _Normalizing(_Affine):
    def forward(self: Any, input: Tensor) -> Tensor:
        return _layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class _Grouping(_Affine):
    def forward(self: Any, input: Tensor) -> Tensor:
        return _group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class _Table:
    def reset_parameters(self: Any) -> None:
        self.weight.data.normal_()
        if self.padding_idx is not None:
            self.weight.data[self.padding_idx] = 0

    def forward(self: Any, input: Tensor) -> Tensor:
        return _embedding(input, self.weight, self.padding_idx)


def _per_axis(value: Any, count: int = 2) -> Any:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,) * count
