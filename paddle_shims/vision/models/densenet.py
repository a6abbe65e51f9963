"""DenseNet. `memory_efficient` is accepted, but activations are kept, not computed again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import nn
from ..._core.tensors import is_tensor
from ._api import architecture, loaded, published, weights_of

__all__ = [
    *("DenseNet", "densenet121", "densenet161", "densenet169", "densenet201"),
    *("DenseNet121_Weights", "DenseNet161_Weights", "DenseNet169_Weights", "DenseNet201_Weights"),
]

# The published files date from when a module's name could hold a dot, as in `norm.1`.
_DOTTED_NAME = re.compile(r"(denselayer\d+\.(?:norm|conv))\.([12])\.")


class _DenseLayer(nn.Module):
    def __init__(
        self, num_input_features: int, growth_rate: int, bn_size: int, drop_rate: float, memory_efficient: bool = False
    ) -> None:
        super().__init__()
        inner = bn_size * growth_rate
        self.norm1, self.relu1 = nn.BatchNorm2d(num_input_features), nn.ReLU(inplace=True)
        self.conv1 = nn.Conv2d(num_input_features, inner, 1, bias=False)
        self.norm2, self.relu2 = nn.BatchNorm2d(inner), nn.ReLU(inplace=True)
        self.conv2 = nn.Conv2d(inner, growth_rate, 3, padding=1, bias=False)
        self.drop_rate, self.memory_efficient = float(drop_rate), memory_efficient

    def forward(self, input: Any) -> Tensor:
        hidden = self.conv1(self.relu1(self.norm1(input if is_tensor(input) else paddle.concat(input, axis=1))))
        hidden = self.conv2(self.relu2(self.norm2(hidden)))
        return F.dropout(hidden, self.drop_rate, training=self.training) if self.drop_rate else hidden


class _DenseBlock(nn.ModuleDict):
    def __init__(
        self,
        num_layers: int,
        num_input_features: int,
        bn_size: int,
        growth_rate: int,
        drop_rate: float,
        memory_efficient: bool = False,
    ) -> None:
        super().__init__()
        for index in range(num_layers):
            width = num_input_features + index * growth_rate
            self[f"denselayer{index + 1}"] = _DenseLayer(width, growth_rate, bn_size, drop_rate, memory_efficient)

    def forward(self, init_features: Tensor) -> Tensor:
        features = [init_features]
        for layer in self.values():
            features.append(layer(features))
        return paddle.concat(features, axis=1)


class _Transition(nn.Sequential):
    def __init__(self, num_input_features: int, num_output_features: int) -> None:
        super().__init__()
        self.norm, self.relu = nn.BatchNorm2d(num_input_features), nn.ReLU(inplace=True)
        self.conv, self.pool = nn.Conv2d(num_input_features, num_output_features, 1, bias=False), nn.AvgPool2d(2, 2)


class DenseNet(nn.Module):
    def __init__(
        self,
        growth_rate: int = 32,
        block_config: Sequence[int] = (6, 12, 24, 16),
        num_init_features: int = 64,
        bn_size: int = 4,
        drop_rate: float = 0,
        num_classes: int = 1000,
        memory_efficient: bool = False,
    ) -> None:
        super().__init__()
        width, features = num_init_features, nn.Sequential()
        features.conv0, features.norm0 = nn.Conv2d(3, width, 7, 2, 3, bias=False), nn.BatchNorm2d(width)
        features.relu0, features.pool0 = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
        for number, depth in enumerate(block_config, 1):
            block = _DenseBlock(depth, width, bn_size, growth_rate, drop_rate, memory_efficient)
            features.add_module(f"denseblock{number}", block)
            width += depth * growth_rate
            if number < len(block_config):
                features.add_module(f"transition{number}", _Transition(width, width // 2))
                width //= 2
        features.norm5 = nn.BatchNorm2d(width)
        self.features, self.classifier = features, nn.Linear(width, num_classes)
        nn.init.zeros_(self.classifier.bias)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.kaiming_normal_(layer.weight)

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(nn.functional.relu_(self.features(x)).mean(axis=[2, 3]))


def _densenet(name: str, weights: Any, *shape: Any) -> Any:
    def load(state: dict[str, Tensor], **kwargs: Any) -> Any:
        renamed = {_DOTTED_NAME.sub(r"\1\2.", key): tensor for key, tensor in state.items()}
        return loaded(DenseNet(*shape, **kwargs), renamed)

    return architecture(name, weights, lambda **kwargs: DenseNet(*shape, **kwargs), load)


DenseNet121_Weights = weights_of("DenseNet121_Weights", published("densenet121-a639ec97"))
DenseNet161_Weights = weights_of("DenseNet161_Weights", published("densenet161-8d451a50"))
DenseNet169_Weights = weights_of("DenseNet169_Weights", published("densenet169-b2777c0a"))
DenseNet201_Weights = weights_of("DenseNet201_Weights", published("densenet201-c1103571"))

densenet121 = _densenet("densenet121", DenseNet121_Weights, 32, (6, 12, 24, 16), 64)
densenet161 = _densenet("densenet161", DenseNet161_Weights, 48, (6, 12, 36, 24), 96)
densenet169 = _densenet("densenet169", DenseNet169_Weights, 32, (6, 12, 32, 32), 64)
densenet201 = _densenet("densenet201", DenseNet201_Weights, 32, (6, 12, 48, 32), 64)
