"""torch's names for the settings of Paddle's layers that only rearrange elements."""

from __future__ import annotations

from paddle import nn

from .._core.patching import add

_ATTRIBUTES = {
    nn.Flatten: {"start_dim": "start_axis", "end_dim": "stop_axis"},
    nn.Unflatten: {"dim": "axis", "unflattened_size": "shape"},
    nn.PixelShuffle: {"upscale_factor": "_upscale_factor"},
    nn.PixelUnshuffle: {"downscale_factor": "_downscale_factor"},
    nn.ChannelShuffle: {"groups": "_groups"},
}


def _alias(name: str) -> property:
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


for _layer, _names in _ATTRIBUTES.items():
    for _torch_name, _paddle_name in _names.items():
        add(_torch_name, _alias(_paddle_name), [_layer])
