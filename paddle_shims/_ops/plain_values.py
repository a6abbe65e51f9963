"""What the converter wraps around a value where Paddle's counterpart would answer Python's operators otherwise."""

from __future__ import annotations

from typing import Any

import paddle

from .. import _private as private
from .._core.tensors import is_tensor
from .arithmetic import floor_divide, true_divide

__all__ = ["comparable", "floordiv", "rdiv"]


def comparable(value: Any) -> Any:
    """A shape as the tuple that it is in torch, and a device as something that equals no string."""
    if isinstance(value, paddle.Size):
        return tuple(value)
    return (value.type, value.index) if isinstance(value, private.Device) else value


def floordiv(dividend: Any, divisor: Any) -> Any:
    """`//`. Paddle's gives a 0-d tensor one dimension."""
    return floor_divide(dividend, divisor) if is_tensor(dividend) else dividend // divisor


def rdiv(self: Any, other: Any) -> Any:
    """`__rdiv__` called by name. Paddle's keeps an integer dtype."""
    return true_divide(other, self) if is_tensor(self) else self.__rdiv__(other)
