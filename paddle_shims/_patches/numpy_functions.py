"""`np.exp(tensor)` and numpy's other elementwise functions, which Paddle's tensors refuse."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .registry import add

# numpy turns `array * tensor` into a function call too, and that stays the tensor's operator.
_COMPARISONS = {
    "equal": "eq",
    "not_equal": "ne",
    "less": "gt",
    "less_equal": "ge",
    "greater": "lt",
    "greater_equal": "le",
}
_REFLECTED = {
    **{"add": "radd", "subtract": "rsub", "multiply": "rmul", "divide": "rtruediv", "floor_divide": "rfloordiv"},
    **{"remainder": "rmod", "power": "rpow", "matmul": "rmatmul", "left_shift": "rlshift", "right_shift": "rrshift"},
    **{"bitwise_and": "rand", "bitwise_or": "ror", "bitwise_xor": "rxor"},
    **_COMPARISONS,
}


def _apply(self: Tensor, function: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    is_operator = method == "__call__" and not options and isinstance(inputs[0], np.ndarray | np.generic)
    if is_operator and function.__name__ in _REFLECTED:
        # A comparison hands over a numpy scalar as a 0-d array.
        is_scalar = function.__name__ in _COMPARISONS and inputs[0].ndim == 0
        return getattr(self, f"__{_REFLECTED[function.__name__]}__")(inputs[0][()] if is_scalar else inputs[0])
    if any(isinstance(target, Tensor) for target in options.get("out", ())):
        return NotImplemented
    arrays = (value.numpy() if isinstance(value, Tensor) else value for value in inputs)
    result = getattr(function, method)(*arrays, **options)
    if "out" in options or result is None:
        return result
    return tuple(map(_wrapped, result)) if isinstance(result, tuple) else _wrapped(result)


def _wrapped(result: Any) -> Tensor:
    """As in torch, the result is a tensor, and holds bools as uint8."""
    array = np.asarray(result)
    array = array.astype("uint8") if array.dtype == bool else array
    return paddle.to_tensor(array, array.dtype)


add("__array_ufunc__", _apply, [Tensor], "Lets numpy's elementwise functions take a tensor.")
