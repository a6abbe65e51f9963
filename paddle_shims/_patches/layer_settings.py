"""torch's names for the settings and the input of Paddle's layers that converted code uses."""

from __future__ import annotations

from typing import Any

from paddle import nn

from .. import _private as private
from .._core.patching import Function
from .registry import add, wrap

_CALLING_IT_X = """
    ChannelShuffle ELU GELU GLU Hardsigmoid Hardswish LeakyReLU LogSigmoid Mish PixelShuffle PixelUnshuffle ReLU ReLU6
    SELU Sigmoid Softmax Softshrink Softsign Tanh Tanhshrink
"""


def _alias(name: str) -> property:
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


def _in_torchs_words(setting: property) -> property:
    """Paddle keeps a flag for GELU's approximation."""
    words = {False: "none", True: "tanh"}
    return setting.getter(lambda self: words.get(value := setting.__get__(self), value))


def _taking_input(forward: Function) -> Function:
    def call(self: nn.Layer, x: Any = None, *, input: Any = None) -> Any:
        return forward(self, x if input is None else input)

    return call


for _layer, _names in private.LAYER_SETTINGS.items():
    for _torch_name, _paddle_name in _names.items():
        _setting = _alias(_paddle_name)
        add(_torch_name, _in_torchs_words(_setting) if _layer == "GELU" else _setting, [getattr(nn, _layer)])
add("inplace", False, [nn.ELU, nn.Hardsigmoid, nn.Hardswish, nn.LeakyReLU, nn.Mish, nn.ReLU, nn.ReLU6, nn.SELU])
add("min_val", 0.0, [nn.ReLU6])
add("max_val", 6.0, [nn.ReLU6])
wrap("forward", _taking_input, [getattr(nn, name) for name in _CALLING_IT_X.split()], why="Takes the keyword `input`.")
