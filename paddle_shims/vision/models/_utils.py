"""`torchvision.models._utils`."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

from paddle.nn import Layer

from ... import nn
from ..._core.lazy import lazy_namespace


class IntermediateLayerGetter(nn.ModuleDict):
    """Runs a model's children in order, as far as needed, and gives the outputs of those in `return_layers`."""

    def __init__(self, model: Layer, return_layers: Mapping[str, str]) -> None:
        children = list(model.named_children())
        names = [name for name, _ in children]
        if absent := [name for name in return_layers if name not in names]:
            raise ValueError(f"return_layers names {absent}, which are not children of the model")
        super().__init__(OrderedDict(children[: max(map(names.index, return_layers), default=0) + 1]))
        self.return_layers = return_layers

    def forward(self, x: Any) -> dict[str, Any]:
        outputs = OrderedDict()
        for name, child in self.items():
            x = child(x)
            if name in self.return_layers:
                outputs[self.return_layers[name]] = x
        return outputs


def _make_divisible(v: float, divisor: int, min_value: int | None = None) -> int:
    """The nearest multiple of `divisor` that is not more than a tenth below `v`."""
    nearest = max(divisor if min_value is None else min_value, int(v + divisor / 2) // divisor * divisor)
    return nearest + divisor * (nearest < 0.9 * v)


__getattr__ = lazy_namespace(__name__)
