"""VGG."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paddle import Tensor

from ... import nn
from ._api import architecture, loaded, published, weights_of
from ._initialising import he_normal, initialise, small_normal

__all__ = [
    *("VGG", "vgg11", "vgg11_bn", "vgg13", "vgg13_bn", "vgg16", "vgg16_bn", "vgg19", "vgg19_bn"),
    *("VGG11_Weights", "VGG11_BN_Weights", "VGG13_Weights", "VGG13_BN_Weights"),
    *("VGG16_Weights", "VGG16_BN_Weights", "VGG19_Weights", "VGG19_BN_Weights"),
]


def _stages(*depths: int) -> list[int | str]:
    widths = (64, 128, 256, 512, 512)
    return [item for width, depth in zip(widths, depths, strict=True) for item in (*[width] * depth, "M")]  # type: ignore[misc]


cfgs = {
    "A": _stages(1, 1, 2, 2, 2),
    "B": _stages(2, 2, 2, 2, 2),
    "D": _stages(2, 2, 3, 3, 3),
    "E": _stages(2, 2, 4, 4, 4),
}


class VGG(nn.Module):
    def __init__(self, features: Any, num_classes: int = 1000, init_weights: bool = True, dropout: float = 0.5) -> None:
        super().__init__()
        self.features, self.avgpool = features, nn.AdaptiveAvgPool2d((7, 7))
        self.classifier = nn.Sequential()
        for width in (512 * 7 * 7, 4096):
            self.classifier.extend([nn.Linear(width, 4096), nn.ReLU(True), nn.Dropout(dropout)])
        self.classifier.append(nn.Linear(4096, num_classes))
        if init_weights:
            initialise(self, nn.Conv2d, he_normal)
            initialise(self, nn.BatchNorm2d, nn.init.ones_)
            initialise(self, nn.Linear, small_normal)

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


def make_layers(cfg: Sequence[Any], batch_norm: bool = False) -> nn.Sequential:
    """Each entry of `cfg` is the width of a convolution, or "M" for a pooling."""
    layers, channels = nn.Sequential(), 3
    for entry in cfg:
        if entry == "M":
            layers.append(nn.MaxPool2d(2, 2))
            continue
        layers.append(nn.Conv2d(channels, entry, 3, padding=1))
        if batch_norm:
            layers.append(nn.BatchNorm2d(entry))
        layers.append(nn.ReLU(inplace=True))
        channels = entry
    return layers


def _vgg(name: str, weights: Any, cfg: str) -> Any:
    def make(**kwargs: Any) -> VGG:
        return VGG(make_layers(cfgs[cfg], name.endswith("_bn")), **kwargs)

    return architecture(
        name, weights, make, lambda state, **kwargs: loaded(make(**kwargs | {"init_weights": False}), state)
    )


VGG11_Weights = weights_of("VGG11_Weights", published("vgg11-8a719046"))
VGG13_Weights = weights_of("VGG13_Weights", published("vgg13-19584684"))
VGG16_Weights = weights_of(
    "VGG16_Weights",
    published("vgg16-397923af"),
    IMAGENET1K_FEATURES=published(
        "vgg16_features-amdegroot-88682ab5", mean=(0.48235, 0.45882, 0.40784), std=(1 / 255,) * 3
    ),
)
VGG19_Weights = weights_of("VGG19_Weights", published("vgg19-dcbb9e9d"))
VGG11_BN_Weights = weights_of("VGG11_BN_Weights", published("vgg11_bn-6002323d"))
VGG13_BN_Weights = weights_of("VGG13_BN_Weights", published("vgg13_bn-abd245e5"))
VGG16_BN_Weights = weights_of("VGG16_BN_Weights", published("vgg16_bn-6c64b313"))
VGG19_BN_Weights = weights_of("VGG19_BN_Weights", published("vgg19_bn-c79401a0"))

vgg11, vgg11_bn = _vgg("vgg11", VGG11_Weights, "A"), _vgg("vgg11_bn", VGG11_BN_Weights, "A")
vgg13, vgg13_bn = _vgg("vgg13", VGG13_Weights, "B"), _vgg("vgg13_bn", VGG13_BN_Weights, "B")
vgg16, vgg16_bn = _vgg("vgg16", VGG16_Weights, "D"), _vgg("vgg16_bn", VGG16_BN_Weights, "D")
vgg19, vgg19_bn = _vgg("vgg19", VGG19_Weights, "E"), _vgg("vgg19_bn", VGG19_BN_Weights, "E")
