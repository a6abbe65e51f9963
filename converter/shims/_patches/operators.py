"""Operators on tensors of different dtypes, which Paddle refuses and torch promotes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.dtypes import cast, floating, promoted, widened
from .._core.patching import original, rescue
from .._core.tensors import is_tensor

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def _promoting(name: str, reflected: bool = False) -> Callable[[Tensor, Any], Any]:
    def operate(self: Tensor, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            other = paddle.to_tensor(other)
        if not (is_tensor(other) or isinstance(other, int | float | complex | np.number | np.bool_)):
            return NotImplemented
        left, right = promoted(other, self) if reflected else promoted(self, other)
        if name == "truediv":
            left, right = floating(left), floating(right)
        if name == "sub" and left.dtype == paddle.bool:
            raise RuntimeError("bool tensors cannot be subtracted; use `^` or `~`")
        result = original(getattr(type(left), f"__{name}__"))(widened(left), widened(right))
        return result if name in _COMPARISONS else cast(result, left.dtype)

    return operate


for _name in (*_ARITHMETIC, *_COMPARISONS):
    rescue(f"__{_name}__", _promoting(_name))
for _name in _ARITHMETIC:
    rescue(f"__r{_name}__", _promoting(_name, reflected=True))
