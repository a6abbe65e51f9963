"""torch's names for the settings of Paddle's layers that converted code uses."""

from __future__ import annotations

from paddle import nn

from .. import _private as private
from .registry import add


def _alias(name: str) -> property:
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


def _in_torchs_words(setting: property) -> property:
    """Paddle keeps a flag for GELU's approximation."""
    words = {False: "none", True: "tanh"}
    return setting.getter(lambda self: words.get(value := setting.__get__(self), value))


for _layer, _names in private.LAYER_SETTINGS.items():
    for _torch_name, _paddle_name in _names.items():
        _setting = _alias(_paddle_name)
        add(_torch_name, _in_torchs_words(_setting) if _layer == "GELU" else _setting, [getattr(nn, _layer)])
add("inplace", False, [nn.ELU, nn.Hardsigmoid, nn.Hardswish, nn.LeakyReLU, nn.Mish, nn.ReLU, nn.ReLU6, nn.SELU])
add("min_val", 0.0, [nn.ReLU6])
add("max_val", 6.0, [nn.ReLU6])
