"""What the converter wraps around a value where Paddle's counterpart would answer Python's operators otherwise."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.tensors import is_tensor
from .arithmetic import floor_divide, true_divide

__all__ = ["comparable", "floordiv", "hashing_shapes", "rdiv"]


def comparable(value: Any) -> Any:
    """A shape as the tuple that it is in torch, and a device as something that equals no string."""
    if isinstance(value, paddle.Size):
        return tuple(value)
    return (value.type, value.index) if isinstance(value, private.Device) else value


class _HashableShape(tuple[int, ...]):
    def numel(self) -> int:
        return math.prod(self)


def _hashable(value: Any) -> Any:
    return _HashableShape(value) if isinstance(value, paddle.Size) else value


def hashing_shapes(cache: Callable[..., Any]) -> Callable[..., Any]:
    """`functools.cache` or `lru_cache`, for a function that may be given a shape."""

    def decorate(*options: Any, **keywords: Any) -> Any:
        cached = cache(*options, **keywords)
        if not hasattr(cached, "cache_info"):
            return hashing_shapes(cached)

        @functools.wraps(cached)
        def call(*args: Any, **kwargs: Any) -> Any:
            return cached(*map(_hashable, args), **{name: _hashable(value) for name, value in kwargs.items()})

        vars(call).update(cache_info=cached.cache_info, cache_clear=cached.cache_clear, __wrapped__=cached.__wrapped__)
        return call

    return decorate


def floordiv(dividend: Any, divisor: Any) -> Any:
    """`//`. Paddle's gives a 0-d tensor one dimension."""
    if type(dividend) is Tensor and type(divisor) is int and dividend.dtype is paddle.int64 and dividend.shape:
        return dividend // divisor
    return floor_divide(dividend, divisor) if is_tensor(dividend) else dividend // divisor


def rdiv(self: Any, other: Any) -> Any:
    """`__rdiv__` called by name. Paddle's keeps an integer dtype."""
    return true_divide(other, self) if is_tensor(self) else self.__rdiv__(other)
