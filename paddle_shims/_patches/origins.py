"""The operators that state a fact of `_core/origins.py` on their result, and those that pass one on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .. import _private as private
from .._core.origins import is_rectified, read_by_its_producer, rectified
from .._core.patching import Function
from .._core.tensors import is_tracked
from .deciding import argument
from .registry import wrap

_READ = "Notes that Paddle's backward reads the result, which a write through `.data` must not change."
_RECTIFIED = "Notes that torch drops the gradient at the zeros of the result."


def _stating(
    fact: Function, holds: Callable[..., object] = lambda *args, **kwargs: True
) -> Callable[[Function], Function]:
    def wrapper(own: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            result = own(*args, **kwargs)
            if type(result) is Tensor and not result.stop_gradient and holds(*args, **kwargs):
                fact(result)
            return result

        return call

    return wrapper


def _has_a_bound_of_zero(*args: Any, **kwargs: Any) -> bool:
    return 0 in (argument(args, kwargs, 1, "min", default=-1), argument(args, kwargs, 2, "max", default=1))


def _has_a_constant(*args: Any, **kwargs: Any) -> bool:
    return sum(map(is_tracked, (*args, *kwargs.values()))) == 1


def _keeps_zeros(x: Any = None, *args: Any, **kwargs: Any) -> bool:
    return is_rectified(x) and not any(isinstance(value, Tensor) for value in args)


def _has_tracked_divisor(x: Any, y: Any = None, *args: Any, **kwargs: Any) -> bool:
    return is_tracked(y)


wrap("relu", _stating(rectified), [private.kernels], _RECTIFIED)
wrap("relu6", _stating(rectified), [private.kernels], _RECTIFIED)
wrap("hardtanh", _stating(rectified, _has_a_bound_of_zero), [F])
for _name in ("maximum", "minimum"):
    wrap(_name, _stating(rectified, _has_a_constant), [paddle, Tensor])
for _name in ("astype", "clone", "__neg__", "__mul__", "__rmul__", "__truediv__"):
    wrap(_name, _stating(rectified, _keeps_zeros), [Tensor], _RECTIFIED)

for _name in ("elu", "group_norm", "pool2d", "pool3d", "relu6", "silu", "divide"):
    wrap(_name, _stating(read_by_its_producer), [private.kernels], _READ)
wrap("__truediv__", _stating(read_by_its_producer, _has_tracked_divisor), [Tensor], _READ)
wrap("__rtruediv__", _stating(read_by_its_producer), [Tensor], _READ)
