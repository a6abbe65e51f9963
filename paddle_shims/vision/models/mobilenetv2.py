"""MobileNet V2."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from paddle import Tensor

from ... import nn
from ..ops.misc import Conv2dNormActivation
from ._api import architecture, published, weights_of
from ._initialising import he_normal, initialise, small_normal
from ._utils import _make_divisible

__all__ = ["MobileNetV2", "MobileNet_V2_Weights", "mobilenet_v2"]

# Expansion, width, number of blocks and stride of each stage.
_STAGES = ((1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1))


class InvertedResidual(nn.Module):
    def __init__(self, inp: int, oup: int, stride: int, expand_ratio: float, norm_layer: Any = None) -> None:
        super().__init__()
        if stride not in (1, 2):
            raise ValueError(f"the stride must be 1 or 2, not {stride}")
        norm, inner = norm_layer or nn.BatchNorm2d, round(inp * expand_ratio)
        unit = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.ReLU6)
        expansion = [] if expand_ratio == 1 else [unit(inp, inner, 1)]
        depthwise = unit(inner, inner, 3, stride, groups=inner)
        self.conv = nn.Sequential(*expansion, depthwise, nn.Conv2d(inner, oup, 1, bias=False), norm(oup))
        self.stride, self.out_channels, self._is_cn = stride, oup, stride > 1
        self.use_res_connect = stride == 1 and inp == oup

    def forward(self, x: Tensor) -> Tensor:
        return x + self.conv(x) if self.use_res_connect else self.conv(x)


class MobileNetV2(nn.Module):
    def __init__(
        self,
        num_classes: int = 1000,
        width_mult: float = 1.0,
        inverted_residual_setting: Sequence[Sequence[int]] | None = None,
        round_nearest: int = 8,
        block: Any = None,
        norm_layer: Any = None,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        stages = _STAGES if inverted_residual_setting is None else inverted_residual_setting
        if not stages or len(stages[0]) != 4:
            raise ValueError(f"inverted_residual_setting needs rows of four numbers, not {stages}")
        block, norm = block or InvertedResidual, norm_layer or nn.BatchNorm2d
        unit = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.ReLU6)
        width = _make_divisible(32 * width_mult, round_nearest)
        self.last_channel = _make_divisible(1280 * max(1.0, width_mult), round_nearest)
        self.features = nn.Sequential(unit(3, width, 3, 2))
        for expansion, channels, count, first_stride in stages:
            leaving = _make_divisible(channels * width_mult, round_nearest)
            for index in range(count):
                stride = 1 if index else first_stride
                self.features.append(block(width, leaving, stride, expand_ratio=expansion, norm_layer=norm))
                width = leaving
        self.features.append(unit(width, self.last_channel, 1))
        self.classifier = nn.Sequential(nn.Dropout(dropout), nn.Linear(self.last_channel, num_classes))
        initialise(self, nn.Conv2d, he_normal)
        initialise(self, nn.Linear, small_normal)

    def _forward_impl(self, x: Tensor) -> Tensor:
        return self.classifier(self.features(x).mean(axis=[2, 3]))

    def forward(self, x: Tensor) -> Tensor:
        return self._forward_impl(x)


MobileNet_V2_Weights = weights_of(
    "MobileNet_V2_Weights", published("mobilenet_v2-b0353104"), published("mobilenet_v2-7ebf99e0", resize_size=232)
)
mobilenet_v2 = architecture("mobilenet_v2", MobileNet_V2_Weights, MobileNetV2)
