"""ShuffleNet V2."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import nn
from ._api import architecture, published, weights_of

__all__ = [
    *("ShuffleNetV2", "shufflenet_v2_x0_5", "shufflenet_v2_x1_0", "shufflenet_v2_x1_5", "shufflenet_v2_x2_0"),
    *("ShuffleNet_V2_X0_5_Weights", "ShuffleNet_V2_X1_0_Weights"),
    *("ShuffleNet_V2_X1_5_Weights", "ShuffleNet_V2_X2_0_Weights"),
]


def channel_shuffle(x: Tensor, groups: int) -> Tensor:
    return F.channel_shuffle(x, groups)


def _dense(entering: int, leaving: int, kernel: int = 1, stride: int = 1) -> list[Any]:
    convolution = nn.Conv2d(entering, leaving, kernel, stride, kernel // 2, bias=False)
    return [convolution, nn.BatchNorm2d(leaving), nn.ReLU(inplace=True)]


def _depthwise(width: int, stride: int) -> list[Any]:
    return [nn.Conv2d(width, width, 3, stride, 1, groups=width, bias=False), nn.BatchNorm2d(width)]


class InvertedResidual(nn.Module):
    def __init__(self, inp: int, oup: int, stride: int) -> None:
        super().__init__()
        half, is_strided = oup // 2, stride > 1
        if not 1 <= stride <= 3 or (not is_strided and inp != 2 * half):
            raise ValueError(f"a block from {inp} to {oup} channels cannot have the stride {stride}")
        self.stride = stride
        self.branch1 = nn.Sequential(*_depthwise(inp, stride), *_dense(inp, half)) if is_strided else nn.Sequential()
        self.branch2 = nn.Sequential(
            *_dense(inp if is_strided else half, half), *_depthwise(half, stride), *_dense(half, half)
        )

    def forward(self, x: Tensor) -> Tensor:
        left, right = (self.branch1(x), x) if self.stride > 1 else paddle.chunk(x, 2, axis=1)
        return channel_shuffle(paddle.concat([left, self.branch2(right)], axis=1), 2)


class ShuffleNetV2(nn.Module):
    def __init__(
        self,
        stages_repeats: Sequence[int],
        stages_out_channels: Sequence[int],
        num_classes: int = 1000,
        inverted_residual: Any = InvertedResidual,
    ) -> None:
        super().__init__()
        if (len(stages_repeats), len(stages_out_channels)) != (3, 5):
            raise ValueError("ShuffleNetV2 needs three numbers of repeats and five widths")
        self._stage_out_channels = widths = stages_out_channels
        self.conv1, self.maxpool = nn.Sequential(*_dense(3, widths[0], 3, 2)), nn.MaxPool2d(3, 2, 1)
        for index, repeats in enumerate(stages_repeats):
            entering, leaving = widths[index : index + 2]
            stage = nn.Sequential(inverted_residual(entering, leaving, 2))
            stage.extend(inverted_residual(leaving, leaving, 1) for _ in range(repeats - 1))
            setattr(self, f"stage{index + 2}", stage)
        self.conv5, self.fc = nn.Sequential(*_dense(widths[3], widths[4])), nn.Linear(widths[4], num_classes)

    def _forward_impl(self, x: Tensor) -> Tensor:
        x = self.stage4(self.stage3(self.stage2(self.maxpool(self.conv1(x)))))
        return self.fc(self.conv5(x).mean(axis=[2, 3]))

    def forward(self, x: Tensor) -> Tensor:
        return self._forward_impl(x)


def _shufflenet(name: str, weights: Any, width: int, last_width: int = 1024) -> Any:
    return architecture(name, weights, partial(ShuffleNetV2, [4, 8, 4], [24, width, 2 * width, 4 * width, last_width]))


ShuffleNet_V2_X0_5_Weights = weights_of("ShuffleNet_V2_X0_5_Weights", published("shufflenetv2_x0.5-f707e7126e"))
ShuffleNet_V2_X1_0_Weights = weights_of("ShuffleNet_V2_X1_0_Weights", published("shufflenetv2_x1-5666bf0f80"))
ShuffleNet_V2_X1_5_Weights = weights_of(
    "ShuffleNet_V2_X1_5_Weights", published("shufflenetv2_x1_5-3c479a10", resize_size=232)
)
ShuffleNet_V2_X2_0_Weights = weights_of(
    "ShuffleNet_V2_X2_0_Weights", published("shufflenetv2_x2_0-8be3c8ee", resize_size=232)
)
shufflenet_v2_x0_5 = _shufflenet("shufflenet_v2_x0_5", ShuffleNet_V2_X0_5_Weights, 48)
shufflenet_v2_x1_0 = _shufflenet("shufflenet_v2_x1_0", ShuffleNet_V2_X1_0_Weights, 116)
shufflenet_v2_x1_5 = _shufflenet("shufflenet_v2_x1_5", ShuffleNet_V2_X1_5_Weights, 176)
shufflenet_v2_x2_0 = _shufflenet("shufflenet_v2_x2_0", ShuffleNet_V2_X2_0_Weights, 244, 2048)
