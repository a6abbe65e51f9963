"""Feature pyramids."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import Any

from paddle import Tensor

from ... import nn
from ..._core.lazy import lazy_namespace
from ...nn import functional as F
from .misc import Conv2dNormActivation

__all__ = ["FeaturePyramidNetwork"]

Levels = tuple[list[Tensor], list[str]]
# Before torchvision 0.13 each block was a bare convolution.
_BARE_CONVOLUTION = re.compile(r"((?:inner|layer)_blocks\.\d+)\.(weight|bias)")


class ExtraFPNBlock(nn.Module):
    """Adds levels: called with the pyramid's maps, the maps that went into it, and their names."""


class LastLevelMaxPool(ExtraFPNBlock):
    def forward(self, x: list[Tensor], y: list[Tensor], names: list[str]) -> Levels:
        x.append(F.max_pool2d(x[-1], 1, 2))
        names.append("pool")
        return x, names


class LastLevelP6P7(ExtraFPNBlock):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.p6, self.p7 = (nn.Conv2d(width, out_channels, 3, 2, 1) for width in (in_channels, out_channels))
        self.use_P5 = in_channels == out_channels
        _initialise(self)

    def forward(self, p: list[Tensor], c: list[Tensor], names: list[str]) -> Levels:
        p.append(self.p6(p[-1] if self.use_P5 else c[-1]))
        p.append(self.p7(F.relu(p[-1])))
        names.extend(["p6", "p7"])
        return p, names


def _initialise(module: nn.Module) -> None:
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_uniform_(layer.weight, a=1)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)


class FeaturePyramidNetwork(nn.Module):
    _version = 2

    def __init__(
        self, in_channels_list: Sequence[int], out_channels: int, extra_blocks: Any = None, norm_layer: Any = None
    ) -> None:
        super().__init__()
        if 0 in in_channels_list:
            raise ValueError(f"each level needs channels, unlike in {in_channels_list}")
        self.inner_blocks, self.layer_blocks = nn.ModuleList(), nn.ModuleList()
        options: dict[str, Any] = {"norm_layer": norm_layer, "activation_layer": None}
        for width in in_channels_list:
            self.inner_blocks.append(Conv2dNormActivation(width, out_channels, 1, **options))
            self.layer_blocks.append(Conv2dNormActivation(out_channels, out_channels, 3, **options))
        _initialise(self)
        self.extra_blocks = extra_blocks

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        for key in list(state_dict):
            if key.startswith(prefix) and (old := _BARE_CONVOLUTION.fullmatch(key, len(prefix))):
                state_dict[f"{prefix}{old[1]}.0.{old[2]}"] = state_dict.pop(key)
        super()._load_from_state_dict(state_dict, prefix, *args)

    def forward(self, x: Mapping[str, Tensor]) -> dict[str, Tensor]:
        names, maps, levels = list(x), list(x.values()), []
        merged = self.inner_blocks[-1](maps[-1])
        levels.append(self.layer_blocks[-1](merged))
        for index in reversed(range(len(maps) - 1)):
            lateral = self.inner_blocks[index](maps[index])
            merged = lateral + F.interpolate(merged, list(lateral.shape[-2:]))
            levels.insert(0, self.layer_blocks[index](merged))
        if self.extra_blocks is not None:
            levels, names = self.extra_blocks(levels, maps, names)
        return OrderedDict(zip(names, levels, strict=False))


__getattr__ = lazy_namespace(__name__)
