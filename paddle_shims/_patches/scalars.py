"""Python numbers from tensors: `float(t)` and its kin for one element that is not 0-d, and `tolist` for bfloat16."""

from __future__ import annotations

import math
import operator
from typing import Any

import paddle
from paddle import Tensor

from .deciding import has_dtype
from .registry import divert


def _is_one_element_with_axes(data: Any, args: Any, kwargs: Any) -> bool:
    return bool(shape := args[0].shape) and math.prod(shape) == 1


for _convert in (float, int, complex, operator.index):
    divert(
        f"__{_convert.__name__}__",
        lambda self, _convert=_convert: _convert(self.item()),
        _is_one_element_with_axes,
        owners=[Tensor],
        why="Takes a tensor of one element that is not 0-d.",
    )
divert("tolist", lambda self: self.astype("float32").tolist(), has_dtype(paddle.bfloat16), owners=[Tensor])
