"""What the architectures' initialisations share."""

from __future__ import annotations

from collections.abc import Callable

from paddle import Tensor

from ... import nn


def initialise(model: nn.Module, kind: type | tuple[type, ...], fill: Callable[[Tensor], object]) -> None:
    """Fill the weight of each layer of a kind, and zero its bias."""
    for layer in model.modules():
        if isinstance(layer, kind):
            fill(layer.weight)  # type: ignore[attr-defined]
            if layer.bias is not None:  # type: ignore[attr-defined]
                nn.init.zeros_(layer.bias)  # type: ignore[attr-defined]


def he_normal(weight: Tensor) -> None:
    nn.init.kaiming_normal_(weight, mode="fan_out")


def small_normal(weight: Tensor) -> None:
    nn.init.normal_(weight, 0, 0.01)
