"""SqueezeNet."""

from __future__ import annotations

from functools import partial

import paddle
from paddle import Tensor

from ... import nn
from ._api import architecture, published, weights_of
from ._initialising import initialise, small_normal

__all__ = ["SqueezeNet", "SqueezeNet1_0_Weights", "SqueezeNet1_1_Weights", "squeezenet1_0", "squeezenet1_1"]

# The width and kernel of the first convolution, and the Fire modules before which a pooling stands.
_VERSIONS = {"1_0": (96, 7, (0, 3, 7)), "1_1": (64, 3, (0, 2, 4))}
_SQUEEZED_WIDTHS = (16, 16, 32, 32, 48, 48, 64, 64)


class Fire(nn.Module):
    def __init__(self, inplanes: int, squeeze_planes: int, expand1x1_planes: int, expand3x3_planes: int) -> None:
        super().__init__()
        self.inplanes = inplanes
        self.squeeze, self.squeeze_activation = nn.Conv2d(inplanes, squeeze_planes, 1), nn.ReLU(inplace=True)
        self.expand1x1, self.expand1x1_activation = nn.Conv2d(squeeze_planes, expand1x1_planes, 1), nn.ReLU(True)
        self.expand3x3, self.expand3x3_activation = nn.Conv2d(squeeze_planes, expand3x3_planes, 3, 1, 1), nn.ReLU(True)

    def forward(self, x: Tensor) -> Tensor:
        x = self.squeeze_activation(self.squeeze(x))
        narrow, wide = self.expand1x1_activation(self.expand1x1(x)), self.expand3x3_activation(self.expand3x3(x))
        return paddle.concat([narrow, wide], axis=1)


class SqueezeNet(nn.Module):
    def __init__(self, version: str = "1_0", num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        if version not in _VERSIONS:
            raise ValueError(f"the version of SqueezeNet is '1_0' or '1_1', not {version!r}")
        width, kernel, pooled = _VERSIONS[version]
        self.num_classes = num_classes
        self.features = nn.Sequential(nn.Conv2d(3, width, kernel, 2), nn.ReLU(inplace=True))
        for index, squeezed in enumerate(_SQUEEZED_WIDTHS):
            if index in pooled:
                self.features.append(nn.MaxPool2d(3, 2, ceil_mode=True))
            self.features.append(Fire(width, squeezed, 4 * squeezed, 4 * squeezed))
            width = 8 * squeezed
        self.classifier = nn.Sequential(
            nn.Dropout(dropout), nn.Conv2d(width, num_classes, 1), nn.ReLU(inplace=True), nn.AdaptiveAvgPool2d((1, 1))
        )
        initialise(self.features, nn.Conv2d, nn.init.kaiming_uniform_)
        initialise(self.classifier, nn.Conv2d, small_normal)

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(self.features(x)).flatten(1)


SqueezeNet1_0_Weights = weights_of("SqueezeNet1_0_Weights", published("squeezenet1_0-b66bff10"))
SqueezeNet1_1_Weights = weights_of("SqueezeNet1_1_Weights", published("squeezenet1_1-b8a52dc0"))
squeezenet1_0 = architecture("squeezenet1_0", SqueezeNet1_0_Weights, partial(SqueezeNet, "1_0"))
squeezenet1_1 = architecture("squeezenet1_1", SqueezeNet1_1_Weights, partial(SqueezeNet, "1_1"))
