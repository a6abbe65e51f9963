"""Roots and logarithms of a rectified tensor, as in `relu(x).sqrt()`.

Their slope at zero is infinite. torch's rectifiers drop that gradient; Paddle's multiply it by zero, which gives NaN.
"""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.origins import is_rectified
from .._core.patching import Function
from .registry import wrap

_where = paddle.where


def _shielded(own: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        if args and is_rectified(x := args[0]) and not (len(args) > 1 and _is_gentle(args[1])):
            return own(_where((x <= 0) & (x >= 0), x.detach(), x), *args[1:], **kwargs)
        return own(*args, **kwargs)

    return call


def _is_gentle(exponent: Any) -> bool:
    return isinstance(exponent, int | float) and exponent >= 1


for _name in ("sqrt", "rsqrt", "log", "log2", "log10", "pow"):
    wrap(_name, _shielded, [paddle, Tensor])
wrap("__pow__", _shielded, [Tensor], "Drops the infinite gradient at the zeros of a rectifier.")
