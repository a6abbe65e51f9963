"""GoogLeNet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import nn
from ._api import architecture, loaded, published, weights_of
from .inception import BasicConv2d, renormalised

__all__ = ["GoogLeNet", "GoogLeNetOutputs", "GoogLeNet_Weights", "googlenet"]

# The widths of each block in the order of `Inception`'s parameters, or the kernel of a pooling.
_STAGES: dict[str, Any] = {
    "inception3a": (192, 64, 96, 128, 16, 32, 32),
    "inception3b": (256, 128, 128, 192, 32, 96, 64),
    "maxpool3": 3,
    "inception4a": (480, 192, 96, 208, 16, 48, 64),
    "inception4b": (512, 160, 112, 224, 24, 64, 64),
    "inception4c": (512, 128, 128, 256, 24, 64, 64),
    "inception4d": (512, 112, 144, 288, 32, 64, 64),
    "inception4e": (528, 256, 160, 320, 32, 128, 128),
    "maxpool4": 2,
    "inception5a": (832, 256, 160, 320, 32, 128, 128),
    "inception5b": (832, 384, 192, 384, 48, 128, 128),
}


class GoogLeNetOutputs(NamedTuple):
    logits: Tensor
    aux_logits2: Tensor | None
    aux_logits1: Tensor | None


class Inception(nn.Module):
    def __init__(
        self,
        in_channels: int,
        ch1x1: int,
        ch3x3red: int,
        ch3x3: int,
        ch5x5red: int,
        ch5x5: int,
        pool_proj: int,
        conv_block: Any = None,
    ) -> None:
        super().__init__()
        unit = conv_block or BasicConv2d
        self.branch1 = unit(in_channels, ch1x1, kernel_size=1)
        # The published weights have a 3 x 3 kernel also where the paper has 5 x 5.
        self.branch2, self.branch3 = (
            nn.Sequential(unit(in_channels, reduced, kernel_size=1), unit(reduced, width, kernel_size=3, padding=1))
            for reduced, width in ((ch3x3red, ch3x3), (ch5x5red, ch5x5))
        )
        self.branch4 = nn.Sequential(nn.MaxPool2d(3, 1, 1, ceil_mode=True), unit(in_channels, pool_proj, kernel_size=1))

    def forward(self, x: Tensor) -> Tensor:
        return paddle.concat([branch(x) for branch in (self.branch1, self.branch2, self.branch3, self.branch4)], axis=1)


class InceptionAux(nn.Module):
    def __init__(self, in_channels: int, num_classes: int, conv_block: Any = None, dropout: float = 0.7) -> None:
        super().__init__()
        self.conv = (conv_block or BasicConv2d)(in_channels, 128, kernel_size=1)
        self.fc1, self.fc2, self.dropout = nn.Linear(2048, 1024), nn.Linear(1024, num_classes), nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        x = self.conv(F.adaptive_avg_pool2d(x, 4)).flatten(1)
        return self.fc2(self.dropout(F.relu(self.fc1(x))))


class GoogLeNet(nn.Module):
    def __init__(
        self,
        num_classes: int = 1000,
        aux_logits: bool = True,
        transform_input: bool = False,
        init_weights: bool | None = None,
        blocks: Sequence[Any] | None = None,
        dropout: float = 0.2,
        dropout_aux: float = 0.7,
    ) -> None:
        super().__init__()
        unit, block, auxiliary = blocks or (BasicConv2d, Inception, InceptionAux)
        self.aux_logits, self.transform_input = aux_logits, transform_input
        self.conv1, self.maxpool1 = unit(3, 64, kernel_size=7, stride=2, padding=3), nn.MaxPool2d(3, 2, ceil_mode=True)
        self.conv2, self.conv3 = unit(64, 64, kernel_size=1), unit(64, 192, kernel_size=3, padding=1)
        self.maxpool2 = nn.MaxPool2d(3, 2, ceil_mode=True)
        for name, size in _STAGES.items():
            self.add_module(name, nn.MaxPool2d(size, 2, ceil_mode=True) if isinstance(size, int) else block(*size))
        self.aux1, self.aux2 = (
            auxiliary(width, num_classes, dropout=dropout_aux) if aux_logits else None for width in (512, 528)
        )
        self.avgpool, self.dropout = nn.AdaptiveAvgPool2d((1, 1)), nn.Dropout(dropout)
        self.fc = nn.Linear(1024, num_classes)
        for layer in self.modules() if init_weights or init_weights is None else ():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.trunc_normal_(layer.weight, std=0.01)

    def _transform_input(self, x: Tensor) -> Tensor:
        return renormalised(x) if self.transform_input else x

    def _forward(self, x: Tensor) -> tuple[Tensor, Tensor | None, Tensor | None]:
        heads, auxiliary = {"inception4a": self.aux1, "inception4d": self.aux2}, {}
        for name in ("conv1", "maxpool1", "conv2", "conv3", "maxpool2", *_STAGES):
            x = getattr(self, name)(x)
            if self.training and (head := heads.get(name)) is not None:
                auxiliary[name] = head(x)
        logits = self.fc(self.dropout(self.avgpool(x).flatten(1)))
        return logits, auxiliary.get("inception4d"), auxiliary.get("inception4a")

    def forward(self, x: Tensor) -> Any:
        outputs = GoogLeNetOutputs(*self._forward(self._transform_input(x)))
        return outputs if self.training and self.aux_logits else outputs.logits


def _load(state: Any, aux_logits: bool = False, **kwargs: Any) -> GoogLeNet:
    model: GoogLeNet = loaded(GoogLeNet(**{"transform_input": True, **kwargs, "init_weights": False}), state)
    if not aux_logits:
        model.aux_logits, model.aux1, model.aux2 = False, None, None
    return model


GoogLeNet_Weights = weights_of("GoogLeNet_Weights", published("googlenet-1378be20"))
googlenet = architecture("googlenet", GoogLeNet_Weights, GoogLeNet, _load)
# The function hides this module, so it leads to the module's classes in its place.
vars(googlenet).update(BasicConv2d=BasicConv2d, Inception=Inception, InceptionAux=InceptionAux)
