"""ResNet, ResNeXt and Wide ResNet."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from ... import nn
from ._api import architecture, published, weights_of
from ._initialising import he_normal, initialise

__all__ = [
    *("ResNet", "resnet18", "resnet34", "resnet50", "resnet101", "resnet152", "wide_resnet50_2", "wide_resnet101_2"),
    *("resnext50_32x4d", "resnext101_32x8d", "resnext101_64x4d", "ResNet18_Weights", "ResNet34_Weights"),
    *("ResNet50_Weights", "ResNet101_Weights", "ResNet152_Weights", "ResNeXt50_32X4D_Weights"),
    *("ResNeXt101_32X8D_Weights", "ResNeXt101_64X4D_Weights", "Wide_ResNet50_2_Weights", "Wide_ResNet101_2_Weights"),
]


def conv3x3(in_planes: int, out_planes: int, stride: int = 1, groups: int = 1, dilation: int = 1) -> nn.Conv2d:
    return nn.Conv2d(in_planes, out_planes, 3, stride, dilation, dilation, groups, bias=False)


def conv1x1(in_planes: int, out_planes: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(in_planes, out_planes, 1, stride, bias=False)


def _with_shortcut(block: Any, x: Tensor, residual: Tensor) -> Tensor:
    return block.relu(residual + (x if block.downsample is None else block.downsample(x)))


class BasicBlock(nn.Module):
    expansion = 1

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        if (groups, base_width) != (1, 64):
            raise ValueError("a BasicBlock has one group and a base width of 64")
        if dilation > 1:
            raise NotImplementedError("a BasicBlock cannot be dilated")
        norm = norm_layer or nn.BatchNorm2d
        self.conv1, self.bn1 = conv3x3(inplanes, planes, stride), norm(planes)
        self.relu = nn.ReLU(inplace=True)
        self.conv2, self.bn2 = conv3x3(planes, planes), norm(planes)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Tensor) -> Tensor:
        hidden = self.relu(self.bn1(self.conv1(x)))
        return _with_shortcut(self, x, self.bn2(self.conv2(hidden)))


class Bottleneck(nn.Module):
    expansion = 4

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        norm = norm_layer or nn.BatchNorm2d
        inner, outer = int(planes * base_width / 64) * groups, planes * self.expansion
        self.conv1, self.bn1 = conv1x1(inplanes, inner), norm(inner)
        self.conv2, self.bn2 = conv3x3(inner, inner, stride, groups, dilation), norm(inner)
        self.conv3, self.bn3 = conv1x1(inner, outer), norm(outer)
        self.relu = nn.ReLU(inplace=True)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Tensor) -> Tensor:
        hidden = self.relu(self.bn1(self.conv1(x)))
        hidden = self.relu(self.bn2(self.conv2(hidden)))
        return _with_shortcut(self, x, self.bn3(self.conv3(hidden)))


class ResNet(nn.Module):
    """Subclasses call and override `_make_layer` and `_forward_impl`, and set `inplanes` and `dilation`."""

    def __init__(
        self,
        block: Any,
        layers: list[int],
        num_classes: int = 1000,
        zero_init_residual: bool = False,
        groups: int = 1,
        width_per_group: int = 64,
        replace_stride_with_dilation: list[bool] | None = None,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        dilated = [False] * 3 if replace_stride_with_dilation is None else replace_stride_with_dilation
        if len(dilated) != 3:
            raise ValueError(f"replace_stride_with_dilation needs three flags, not {dilated}")
        self._norm_layer = norm_layer or nn.BatchNorm2d
        self.inplanes, self.dilation, self.groups, self.base_width = 64, 1, groups, width_per_group
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), self._norm_layer(64)
        self.relu, self.maxpool = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
        self.layer1 = self._make_layer(block, 64, layers[0])
        for stage, dilate in enumerate(dilated, 1):
            blocks = self._make_layer(block, 64 << stage, layers[stage], stride=2, dilate=dilate)
            setattr(self, f"layer{stage + 1}", blocks)
        self.avgpool, self.fc = nn.AdaptiveAvgPool2d((1, 1)), nn.Linear(512 * block.expansion, num_classes)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                he_normal(layer.weight)
        initialise(self, (nn.BatchNorm2d, nn.GroupNorm), nn.init.ones_)
        for layer in self.modules() if zero_init_residual else ():
            if isinstance(layer, BasicBlock | Bottleneck):
                last_norm = layer.bn3 if isinstance(layer, Bottleneck) else layer.bn2
                if last_norm.weight is not None:
                    nn.init.zeros_(last_norm.weight)

    def _make_layer(self, block: Any, planes: int, blocks: int, stride: int = 1, dilate: bool = False) -> nn.Sequential:
        norm, entry_dilation = self._norm_layer, self.dilation
        entering, leaving = self.inplanes, planes * block.expansion
        if dilate:
            self.dilation, stride = self.dilation * stride, 1
        keeps_shape = stride == 1 and entering == leaving
        shortcut = None if keeps_shape else nn.Sequential(conv1x1(entering, leaving, stride), norm(leaving))
        first = block(entering, planes, stride, shortcut, self.groups, self.base_width, entry_dilation, norm)
        self.inplanes = leaving
        options = {"groups": self.groups, "base_width": self.base_width, "dilation": self.dilation, "norm_layer": norm}
        return nn.Sequential(first, *(block(leaving, planes, **options) for _ in range(blocks - 1)))

    def _forward_impl(self, x: Tensor) -> Tensor:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(self.avgpool(x).flatten(1))

    def forward(self, x: Tensor) -> Tensor:
        return self._forward_impl(x)


def _weights(name: str, first: str, second: str) -> Any:
    return weights_of(name, published(first), published(second, resize_size=232))


def _resnet(name: str, weights: Any, block: type, layers: list[int], **fixed: int) -> Any:
    return architecture(name, weights, lambda **kwargs: ResNet(block, layers, **fixed, **kwargs))  # type: ignore[arg-type]


ResNet18_Weights = weights_of("ResNet18_Weights", published("resnet18-f37072fd"))
ResNet34_Weights = weights_of("ResNet34_Weights", published("resnet34-b627a593"))
ResNet50_Weights = _weights("ResNet50_Weights", "resnet50-0676ba61", "resnet50-11ad3fa6")
ResNet101_Weights = _weights("ResNet101_Weights", "resnet101-63fe2227", "resnet101-cd907fc2")
ResNet152_Weights = _weights("ResNet152_Weights", "resnet152-394f9c45", "resnet152-f82ba261")
ResNeXt50_32X4D_Weights = _weights("ResNeXt50_32X4D_Weights", "resnext50_32x4d-7cdf4587", "resnext50_32x4d-1a0047aa")
ResNeXt101_32X8D_Weights = _weights(
    "ResNeXt101_32X8D_Weights", "resnext101_32x8d-8ba56ff5", "resnext101_32x8d-110c445d"
)
ResNeXt101_64X4D_Weights = weights_of(
    "ResNeXt101_64X4D_Weights", published("resnext101_64x4d-173b62eb", resize_size=232)
)
Wide_ResNet50_2_Weights = _weights("Wide_ResNet50_2_Weights", "wide_resnet50_2-95faca4d", "wide_resnet50_2-9ba9bcbe")
Wide_ResNet101_2_Weights = _weights(
    "Wide_ResNet101_2_Weights", "wide_resnet101_2-32ee1156", "wide_resnet101_2-d733dc28"
)

_STAGES_50, _STAGES_101 = [3, 4, 6, 3], [3, 4, 23, 3]
resnet18 = _resnet("resnet18", ResNet18_Weights, BasicBlock, [2, 2, 2, 2])
resnet34 = _resnet("resnet34", ResNet34_Weights, BasicBlock, [3, 4, 6, 3])
resnet50 = _resnet("resnet50", ResNet50_Weights, Bottleneck, _STAGES_50)
resnet101 = _resnet("resnet101", ResNet101_Weights, Bottleneck, _STAGES_101)
resnet152 = _resnet("resnet152", ResNet152_Weights, Bottleneck, [3, 8, 36, 3])
resnext50_32x4d = _resnet(
    "resnext50_32x4d", ResNeXt50_32X4D_Weights, Bottleneck, _STAGES_50, groups=32, width_per_group=4
)
resnext101_32x8d = _resnet(
    "resnext101_32x8d", ResNeXt101_32X8D_Weights, Bottleneck, _STAGES_101, groups=32, width_per_group=8
)
resnext101_64x4d = _resnet(
    "resnext101_64x4d", ResNeXt101_64X4D_Weights, Bottleneck, _STAGES_101, groups=64, width_per_group=4
)
wide_resnet50_2 = _resnet("wide_resnet50_2", Wide_ResNet50_2_Weights, Bottleneck, _STAGES_50, width_per_group=128)
wide_resnet101_2 = _resnet("wide_resnet101_2", Wide_ResNet101_2_Weights, Bottleneck, _STAGES_101, width_per_group=128)
