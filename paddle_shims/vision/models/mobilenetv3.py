"""MobileNet V3."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from paddle import Tensor

from ... import nn
from ..ops.misc import Conv2dNormActivation, SqueezeExcitation
from ._api import architecture, published, weights_of
from ._initialising import he_normal, initialise, small_normal
from ._utils import _make_divisible

__all__ = [
    *("MobileNetV3", "MobileNet_V3_Large_Weights", "MobileNet_V3_Small_Weights"),
    *("mobilenet_v3_large", "mobilenet_v3_small"),
]

# Kernel, expanded width, output width, squeeze-and-excitation, activation and stride of each block.
_LARGE = (
    (3, 16, 16, False, "RE", 1),
    (3, 64, 24, False, "RE", 2),
    (3, 72, 24, False, "RE", 1),
    (5, 72, 40, True, "RE", 2),
    *[(5, 120, 40, True, "RE", 1)] * 2,
    (3, 240, 80, False, "HS", 2),
    (3, 200, 80, False, "HS", 1),
    *[(3, 184, 80, False, "HS", 1)] * 2,
    (3, 480, 112, True, "HS", 1),
    (3, 672, 112, True, "HS", 1),
    (5, 672, 160, True, "HS", 2),
    *[(5, 960, 160, True, "HS", 1)] * 2,
)
_SMALL = (
    (3, 16, 16, True, "RE", 2),
    (3, 72, 24, False, "RE", 2),
    (3, 88, 24, False, "RE", 1),
    (5, 96, 40, True, "HS", 2),
    *[(5, 240, 40, True, "HS", 1)] * 2,
    (5, 120, 48, True, "HS", 1),
    (5, 144, 48, True, "HS", 1),
    (5, 288, 96, True, "HS", 2),
    *[(5, 576, 96, True, "HS", 1)] * 2,
)
_TAIL_LENGTH = 3
_GATED_SQUEEZE = partial(SqueezeExcitation, scale_activation=nn.Hardsigmoid)


class InvertedResidualConfig:
    def __init__(
        self,
        input_channels: int,
        kernel: int,
        expanded_channels: int,
        out_channels: int,
        use_se: bool,
        activation: str,
        stride: int,
        dilation: int,
        width_mult: float,
    ) -> None:
        self.input_channels, self.expanded_channels, self.out_channels = (
            self.adjust_channels(width, width_mult) for width in (input_channels, expanded_channels, out_channels)
        )
        self.kernel, self.stride, self.dilation = kernel, stride, dilation
        self.use_se, self.use_hs = use_se, activation == "HS"

    @staticmethod
    def adjust_channels(channels: int, width_mult: float) -> int:
        return _make_divisible(channels * width_mult, 8)


class InvertedResidual(nn.Module):
    def __init__(self, cnf: InvertedResidualConfig, norm_layer: Any, se_layer: Any = _GATED_SQUEEZE) -> None:
        super().__init__()
        if cnf.stride not in (1, 2):
            raise ValueError(f"the stride must be 1 or 2, not {cnf.stride}")
        activation = nn.Hardswish if cnf.use_hs else nn.ReLU
        unit = partial(Conv2dNormActivation, norm_layer=norm_layer, activation_layer=activation)
        inner, stride = cnf.expanded_channels, 1 if cnf.dilation > 1 else cnf.stride
        self.block = nn.Sequential()
        if inner != cnf.input_channels:
            self.block.append(unit(cnf.input_channels, inner, 1))
        self.block.append(unit(inner, inner, cnf.kernel, stride, groups=inner, dilation=cnf.dilation))
        if cnf.use_se:
            self.block.append(se_layer(inner, _make_divisible(inner // 4, 8)))
        self.block.append(unit(inner, cnf.out_channels, 1, activation_layer=None))
        self.out_channels, self._is_cn = cnf.out_channels, cnf.stride > 1
        self.use_res_connect = cnf.stride == 1 and cnf.input_channels == cnf.out_channels

    def forward(self, input: Tensor) -> Tensor:
        return input + self.block(input) if self.use_res_connect else self.block(input)


class MobileNetV3(nn.Module):
    def __init__(
        self,
        inverted_residual_setting: Sequence[InvertedResidualConfig],
        last_channel: int,
        num_classes: int = 1000,
        block: Any = None,
        norm_layer: Any = None,
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        if not (blocks := inverted_residual_setting):
            raise ValueError("inverted_residual_setting is empty")
        block, norm = block or InvertedResidual, norm_layer or partial(nn.BatchNorm2d, eps=0.001, momentum=0.01)
        unit = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.Hardswish)
        width = blocks[-1].out_channels
        self.features = nn.Sequential(
            unit(3, blocks[0].input_channels, 3, 2), *(block(cnf, norm) for cnf in blocks), unit(width, 6 * width, 1)
        )
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.classifier = nn.Sequential(
            nn.Linear(6 * width, last_channel),
            nn.Hardswish(inplace=True),
            nn.Dropout(dropout, inplace=True),
            nn.Linear(last_channel, num_classes),
        )
        initialise(self, nn.Conv2d, he_normal)
        initialise(self, nn.Linear, small_normal)

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.classifier(self.avgpool(self.features(x)).flatten(1))

    def forward(self, x: Tensor) -> Tensor:
        return self._forward_impl(x)


def _make(
    rows: Sequence[Any],
    last_channel: int,
    width_mult: float = 1.0,
    reduced_tail: bool = False,
    dilated: bool = False,
    **kwargs: Any,
) -> MobileNetV3:
    blocks, entering, divisor = [], 16, 2 if reduced_tail else 1
    for position, (kernel, inner, leaving, gated, activation, stride) in enumerate(rows, _TAIL_LENGTH - len(rows)):
        inner, leaving = inner // (divisor if position > 0 else 1), leaving // (divisor if position >= 0 else 1)
        dilation = 2 if dilated and position >= 0 else 1
        blocks.append(
            InvertedResidualConfig(entering, kernel, inner, leaving, gated, activation, stride, dilation, width_mult)
        )
        entering = leaving
    return MobileNetV3(blocks, InvertedResidualConfig.adjust_channels(last_channel // divisor, width_mult), **kwargs)


MobileNet_V3_Large_Weights = weights_of(
    "MobileNet_V3_Large_Weights",
    published("mobilenet_v3_large-8738ca79"),
    published("mobilenet_v3_large-5c1a4163", resize_size=232),
)
MobileNet_V3_Small_Weights = weights_of("MobileNet_V3_Small_Weights", published("mobilenet_v3_small-047dcff4"))
mobilenet_v3_large = architecture("mobilenet_v3_large", MobileNet_V3_Large_Weights, partial(_make, _LARGE, 1280))
mobilenet_v3_small = architecture("mobilenet_v3_small", MobileNet_V3_Small_Weights, partial(_make, _SMALL, 1024))
