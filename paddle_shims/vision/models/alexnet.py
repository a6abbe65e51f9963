"""AlexNet."""

from __future__ import annotations

from paddle import Tensor

from ... import nn
from ._api import architecture, published, weights_of

__all__ = ["AlexNet", "AlexNet_Weights", "alexnet"]

# The arguments of each convolution, and whether a pooling follows it.
_CONVOLUTIONS = (
    ((3, 64, 11, 4, 2), True),
    ((64, 192, 5, 1, 2), True),
    ((192, 384, 3, 1, 1), False),
    ((384, 256, 3, 1, 1), False),
    ((256, 256, 3, 1, 1), True),
)


class AlexNet(nn.Module):
    def __init__(self, num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        self.features, self.avgpool, self.classifier = nn.Sequential(), nn.AdaptiveAvgPool2d((6, 6)), nn.Sequential()
        for arguments, is_pooled in _CONVOLUTIONS:
            self.features.extend([nn.Conv2d(*arguments), nn.ReLU(inplace=True), *[nn.MaxPool2d(3, 2)] * is_pooled])
        for width in (256 * 6 * 6, 4096):
            self.classifier.extend([nn.Dropout(dropout), nn.Linear(width, 4096), nn.ReLU(inplace=True)])
        self.classifier.append(nn.Linear(4096, num_classes))

    def forward(self, x: Tensor) -> Tensor:
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


AlexNet_Weights = weights_of("AlexNet_Weights", published("alexnet-owt-7be5be79"))
alexnet = architecture("alexnet", AlexNet_Weights, AlexNet)
