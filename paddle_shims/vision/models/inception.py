"""Inception v3. Subclasses of its blocks call the branches by name, so those names are part of the interface."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import nn
from ._api import architecture, loaded, published, weights_of

__all__ = ["Inception3", "InceptionOutputs", "Inception_V3_Weights", "inception_v3"]


class InceptionOutputs(NamedTuple):
    logits: Tensor
    aux_logits: Tensor | None


class BasicConv2d(nn.Module):
    def __init__(self, in_channels: int, out_channels: int, **kwargs: Any) -> None:
        super().__init__()
        self.conv = nn.Conv2d(in_channels, out_channels, bias=False, **kwargs)
        self.bn = nn.BatchNorm2d(out_channels, eps=0.001)

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.relu_(self.bn(self.conv(x)))


def renormalised(x: Tensor) -> Tensor:
    """From ImageNet's mean and deviation to the range -1 to 1, on which the published weights were trained."""
    mean, std = (
        paddle.to_tensor(v, x.dtype).reshape([3, 1, 1]) for v in ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    )
    return 2 * (x[:, :3] * std + mean) - 1


def _unit(conv_block: Any, entering: int, leaving: int, kernel: Any, stride: int = 1) -> Any:
    """A convolution that keeps the size, unless it has a stride."""
    options = {"stride": stride} if stride > 1 else {}
    if kernel != 1 and stride == 1:
        options["padding"] = kernel // 2 if isinstance(kernel, int) else (kernel[0] // 2, kernel[1] // 2)  # type: ignore[assignment]
    return (conv_block or BasicConv2d)(entering, leaving, kernel_size=kernel, **options)


class _Mixed(nn.Module):
    """Parallel chains of convolutions, whose results are joined."""

    def _add_chain(self, name: str, conv_block: Any, width: int, *units: tuple[Any, ...]) -> None:
        """`units` are the width, the kernel and perhaps the stride of each convolution."""
        for number, unit in enumerate(units, 1):
            self.add_module(name if len(units) == 1 else f"{name}_{number}", _unit(conv_block, width, *unit))
            width = unit[0]

    def _run_chain(self, name: str, length: int, x: Tensor) -> Tensor:
        for number in range(1, length + 1):
            x = getattr(self, f"{name}_{number}")(x)
        return x

    def _pooled(self, x: Tensor) -> Tensor:
        return self.branch_pool(F.avg_pool2d(x, 3, 1, 1, exclusive=False))

    def forward(self, x: Tensor) -> Tensor:
        return paddle.concat(self._forward(x), axis=1)


class InceptionA(_Mixed):
    def __init__(self, in_channels: int, pool_features: int, conv_block: Any = None) -> None:
        super().__init__()
        self._add_chain("branch1x1", conv_block, in_channels, (64, 1))
        self._add_chain("branch5x5", conv_block, in_channels, (48, 1), (64, 5))
        self._add_chain("branch3x3dbl", conv_block, in_channels, (64, 1), (96, 3), (96, 3))
        self._add_chain("branch_pool", conv_block, in_channels, (pool_features, 1))

    def _forward(self, x: Tensor) -> list[Tensor]:
        wide, deep = self._run_chain("branch5x5", 2, x), self._run_chain("branch3x3dbl", 3, x)
        return [self.branch1x1(x), wide, deep, self._pooled(x)]


class InceptionB(_Mixed):
    def __init__(self, in_channels: int, conv_block: Any = None) -> None:
        super().__init__()
        self._add_chain("branch3x3", conv_block, in_channels, (384, 3, 2))
        self._add_chain("branch3x3dbl", conv_block, in_channels, (64, 1), (96, 3), (96, 3, 2))

    def _forward(self, x: Tensor) -> list[Tensor]:
        return [self.branch3x3(x), self._run_chain("branch3x3dbl", 3, x), F.max_pool2d(x, 3, 2)]


class InceptionC(_Mixed):
    def __init__(self, in_channels: int, channels_7x7: int, conv_block: Any = None) -> None:
        super().__init__()
        entry, row, column = ((channels_7x7, kernel) for kernel in (1, (1, 7), (7, 1)))
        self._add_chain("branch1x1", conv_block, in_channels, (192, 1))
        self._add_chain("branch7x7", conv_block, in_channels, entry, row, (192, (7, 1)))
        self._add_chain("branch7x7dbl", conv_block, in_channels, entry, column, row, column, (192, (1, 7)))
        self._add_chain("branch_pool", conv_block, in_channels, (192, 1))

    def _forward(self, x: Tensor) -> list[Tensor]:
        wide, deep = self._run_chain("branch7x7", 3, x), self._run_chain("branch7x7dbl", 5, x)
        return [self.branch1x1(x), wide, deep, self._pooled(x)]


class InceptionD(_Mixed):
    def __init__(self, in_channels: int, conv_block: Any = None) -> None:
        super().__init__()
        self._add_chain("branch3x3", conv_block, in_channels, (192, 1), (320, 3, 2))
        self._add_chain("branch7x7x3", conv_block, in_channels, (192, 1), (192, (1, 7)), (192, (7, 1)), (192, 3, 2))

    def _forward(self, x: Tensor) -> list[Tensor]:
        return [self._run_chain("branch3x3", 2, x), self._run_chain("branch7x7x3", 4, x), F.max_pool2d(x, 3, 2)]


class InceptionE(_Mixed):
    def __init__(self, in_channels: int, conv_block: Any = None) -> None:
        super().__init__()
        self._add_chain("branch1x1", conv_block, in_channels, (320, 1))
        self._add_chain("branch3x3_1", conv_block, in_channels, (384, 1))
        self.branch3x3_2a, self.branch3x3_2b = (_unit(conv_block, 384, 384, kernel) for kernel in ((1, 3), (3, 1)))
        self._add_chain("branch3x3dbl", conv_block, in_channels, (448, 1), (384, 3))
        self.branch3x3dbl_3a, self.branch3x3dbl_3b = (
            _unit(conv_block, 384, 384, kernel) for kernel in ((1, 3), (3, 1))
        )
        self._add_chain("branch_pool", conv_block, in_channels, (192, 1))

    def _forward(self, x: Tensor) -> list[Tensor]:
        wide, deep = self.branch3x3_1(x), self._run_chain("branch3x3dbl", 2, x)
        wide = paddle.concat([self.branch3x3_2a(wide), self.branch3x3_2b(wide)], axis=1)
        deep = paddle.concat([self.branch3x3dbl_3a(deep), self.branch3x3dbl_3b(deep)], axis=1)
        return [self.branch1x1(x), wide, deep, self._pooled(x)]


class InceptionAux(nn.Module):
    def __init__(self, in_channels: int, num_classes: int, conv_block: Any = None) -> None:
        super().__init__()
        unit = conv_block or BasicConv2d
        self.conv0, self.conv1 = unit(in_channels, 128, kernel_size=1), unit(128, 768, kernel_size=5)
        self.fc = nn.Linear(768, num_classes)
        self.conv1.stddev, self.fc.stddev = 0.01, 0.001

    def forward(self, x: Tensor) -> Tensor:
        return self.fc(self.conv1(self.conv0(F.avg_pool2d(x, 5, 3))).mean(axis=[2, 3]))


class Inception3(nn.Module):
    _BEFORE_AUX = (
        *("Conv2d_1a_3x3", "Conv2d_2a_3x3", "Conv2d_2b_3x3", "maxpool1", "Conv2d_3b_1x1", "Conv2d_4a_3x3", "maxpool2"),
        *("Mixed_5b", "Mixed_5c", "Mixed_5d", "Mixed_6a", "Mixed_6b", "Mixed_6c", "Mixed_6d", "Mixed_6e"),
    )

    def __init__(
        self,
        num_classes: int = 1000,
        aux_logits: bool = True,
        transform_input: bool = False,
        inception_blocks: Sequence[Any] | None = None,
        init_weights: bool | None = None,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        usual = (BasicConv2d, InceptionA, InceptionB, InceptionC, InceptionD, InceptionE, InceptionAux)
        unit, block_a, block_b, block_c, block_d, block_e, auxiliary = inception_blocks or usual
        self.aux_logits, self.transform_input = aux_logits, transform_input
        stages = [
            *(
                unit(3, 32, kernel_size=3, stride=2),
                unit(32, 32, kernel_size=3),
                unit(32, 64, kernel_size=3, padding=1),
            ),
            *(nn.MaxPool2d(3, 2), unit(64, 80, kernel_size=1), unit(80, 192, kernel_size=3), nn.MaxPool2d(3, 2)),
            *(block_a(width, pool_features=pooled) for width, pooled in ((192, 32), (256, 64), (288, 64))),
            block_b(288),
            *(block_c(768, channels_7x7=width) for width in (128, 160, 160, 192)),
        ]
        for name, stage in zip(self._BEFORE_AUX, stages, strict=True):
            self.add_module(name, stage)
        self.AuxLogits = auxiliary(768, num_classes) if aux_logits else None
        self.Mixed_7a, self.Mixed_7b, self.Mixed_7c = block_d(768), block_e(1280), block_e(2048)
        self.avgpool, self.dropout = nn.AdaptiveAvgPool2d((1, 1)), nn.Dropout(dropout)
        self.fc = nn.Linear(2048, num_classes)
        for layer in self.modules() if init_weights or init_weights is None else ():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.trunc_normal_(layer.weight, std=getattr(layer, "stddev", 0.1))

    def _transform_input(self, x: Tensor) -> Tensor:
        return renormalised(x) if self.transform_input else x

    def _forward(self, x: Tensor) -> tuple[Tensor, Tensor | None]:
        for name in self._BEFORE_AUX:
            x = getattr(self, name)(x)
        auxiliary = self.AuxLogits(x) if self.training and self.AuxLogits is not None else None
        x = self.Mixed_7c(self.Mixed_7b(self.Mixed_7a(x)))
        return self.fc(self.dropout(self.avgpool(x)).flatten(1)), auxiliary

    def forward(self, x: Tensor) -> Any:
        logits, auxiliary = self._forward(self._transform_input(x))
        return InceptionOutputs(logits, auxiliary) if self.training and self.aux_logits else logits


def _load(state: Any, aux_logits: bool = True, **kwargs: Any) -> Inception3:
    model: Inception3 = loaded(Inception3(**{"transform_input": True, **kwargs, "init_weights": False}), state)
    if not aux_logits:
        model.aux_logits, model.AuxLogits = False, None
    return model


Inception_V3_Weights = weights_of(
    "Inception_V3_Weights", published("inception_v3_google-0cc3c7bd", 299, resize_size=342)
)
inception_v3 = architecture("inception_v3", Inception_V3_Weights, Inception3, _load)
