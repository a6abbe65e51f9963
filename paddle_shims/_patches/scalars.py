"""Python numbers from tensors: `float(t)` and its kin for one element that is not 0-d, `bool(t)`, and `tolist`."""

from __future__ import annotations

import math
import operator
from typing import Any

import paddle
from paddle import Tensor

from .._core.patching import Function
from .._private import has_memory
from .deciding import has_dtype
from .registry import divert, wrap


def _is_one_element_with_axes(data: Any, args: Any, kwargs: Any) -> bool:
    return bool(shape := args[0].shape) and math.prod(shape) == 1


def _true_unless_zero(own: Function) -> Function:
    return lambda self: own(self) or (has_memory(self) and bool(self.item()))


for _convert in (float, int, complex, operator.index):
    divert(
        f"__{_convert.__name__}__",
        lambda self, _convert=_convert: _convert(self.item()),
        _is_one_element_with_axes,
        owners=[Tensor],
        why="Takes a tensor of one element that is not 0-d.",
    )
wrap("__bool__", _true_unless_zero, [Tensor], "Is true for a negative number and for NaN, where Paddle asks `x > 0`.")
divert("tolist", lambda self: self.astype("float32").tolist(), has_dtype(paddle.bfloat16), owners=[Tensor])
