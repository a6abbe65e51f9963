"""Small layers from which models are built."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from ... import nn
from ..._core.lazy import lazy_namespace
from ...nn.functional import interpolate as interpolate

__all__ = ["MLP", "Conv2dNormActivation", "Conv3dNormActivation", "FrozenBatchNorm2d", "Permute", "SqueezeExcitation"]


class FrozenBatchNorm2d(nn.Module):
    def __init__(self, num_features: int, eps: float = 1e-5) -> None:
        super().__init__()
        self.eps = eps
        for name, value in (("weight", 1.0), ("bias", 0.0), ("running_mean", 0.0), ("running_var", 1.0)):
            self.register_buffer(name, paddle.full([num_features], value))

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        state_dict.pop(f"{prefix}num_batches_tracked", None)  # so that the state of a BatchNorm2d fits
        super()._load_from_state_dict(state_dict, prefix, *args)

    def forward(self, x: Tensor) -> Tensor:
        gain = self.weight * paddle.rsqrt(self.running_var + self.eps)
        return x * gain.reshape([-1, 1, 1]) + (self.bias - self.running_mean * gain).reshape([-1, 1, 1])

    def extra_repr(self) -> str:
        return f"{self.weight.shape[0]}, eps={self.eps}"


def _activation(layer: Any, inplace: bool | None) -> Any:
    return layer() if inplace is None else layer(inplace=inplace)


class ConvNormActivation(nn.Sequential):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: Any = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Any = nn.BatchNorm2d,
        activation_layer: Any = nn.ReLU,
        dilation: Any = 1,
        inplace: bool | None = True,
        bias: bool | None = None,
        conv_layer: Any = nn.Conv2d,
    ) -> None:
        if padding is None and isinstance(kernel_size, int) and isinstance(dilation, int):
            padding = (kernel_size - 1) // 2 * dilation
        elif padding is None:
            sizes = nn.module_utils._ntuple(len(dilation if isinstance(kernel_size, int) else kernel_size))
            padding = tuple(
                (size - 1) // 2 * step for size, step in zip(sizes(kernel_size), sizes(dilation), strict=True)
            )
        options = {"dilation": dilation, "groups": groups, "bias": norm_layer is None if bias is None else bias}
        super().__init__(conv_layer(in_channels, out_channels, kernel_size, stride, padding, **options))
        if norm_layer is not None:
            self.append(norm_layer(out_channels))
        if activation_layer is not None:
            self.append(_activation(activation_layer, inplace))
        self.out_channels = out_channels


class Conv2dNormActivation(ConvNormActivation):
    pass


class Conv3dNormActivation(ConvNormActivation):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: Any = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Any = nn.BatchNorm3d,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, stride, padding, groups)
        super().__init__(in_channels, out_channels, *geometry, norm_layer, *args, conv_layer=nn.Conv3d, **kwargs)  # type: ignore[misc]


class SqueezeExcitation(nn.Module):
    def __init__(
        self, input_channels: int, squeeze_channels: int, activation: Any = nn.ReLU, scale_activation: Any = nn.Sigmoid
    ) -> None:
        super().__init__()
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.fc1 = nn.Conv2d(input_channels, squeeze_channels, 1)
        self.fc2 = nn.Conv2d(squeeze_channels, input_channels, 1)
        self.activation, self.scale_activation = activation(), scale_activation()

    def _scale(self, input: Tensor) -> Tensor:
        return self.scale_activation(self.fc2(self.activation(self.fc1(self.avgpool(input)))))

    def forward(self, input: Tensor) -> Tensor:
        return input * self._scale(input)


class MLP(nn.Sequential):
    def __init__(
        self,
        in_channels: int,
        hidden_channels: Sequence[int],
        norm_layer: Any = None,
        activation_layer: Any = nn.ReLU,
        inplace: bool | None = None,
        bias: bool = True,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        widths = [in_channels, *hidden_channels]
        for number, width in enumerate(hidden_channels, 1):
            self.append(nn.Linear(widths[number - 1], width, bias))
            if number < len(hidden_channels):
                self.extend([] if norm_layer is None else [norm_layer(width)])
                self.append(_activation(activation_layer, inplace))
            self.append(nn.Dropout(dropout, bool(inplace)))


class Permute(nn.Module):
    def __init__(self, dims: Sequence[int]) -> None:
        super().__init__()
        self.dims = dims

    def forward(self, x: Tensor) -> Tensor:
        return x.transpose(list(self.dims))


__getattr__ = lazy_namespace(__name__)
