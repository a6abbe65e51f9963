"""Python's operators on tensors, where Paddle's raise, hang or abort, and torch's give a result."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.computing import Function, is_number, own
from .._core.dtypes import INTEGERS
from .._core.patching import add, intercept, rescue
from .._core.tensors import is_eager, is_tensor
from .._ops.variants import OPERATORS

_REFLECTABLE = {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "truediv": "true_divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def _fallback(name: str, reflected: bool = False) -> Function:
    shim = OPERATORS[name]

    def operate(self: Tensor, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            # torch leaves the operation to numpy, which promotes in its own way.
            other = other.astype(np.promote_types(other.dtype, str(self.dtype).rpartition(".")[2]))
            other = paddle.to_tensor(other, other.dtype)
        if not is_tensor(other) and not is_number(other):
            return NotImplemented
        return shim(other, self) if reflected else shim(self, other)

    return operate


def _is_integer(value: Any) -> bool:
    return value.dtype in INTEGERS if is_eager(value) else isinstance(value, int | np.integer)


def _holds(condition: Any) -> bool:
    return bool(own.any(condition) if is_tensor(condition) else condition)


def _hangs(x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> bool:
    """Paddle does not return from an integer to a negative power."""
    return _is_integer(x) and _is_integer(y) and _holds(y < 0)


def _aborts(dividend: Any, divisor: Any) -> bool:
    """A processor traps on the smallest integer divided by -1."""
    return _is_integer(dividend) and _is_integer(divisor) and _holds(divisor == -1) and _holds(dividend < -(2**31 - 1))


def _swapped(test: Function) -> Function:
    return lambda self, other: test(other, self)


def _contains(self: Tensor, element: Any) -> bool:
    return bool(own.any(OPERATORS["eq"](self, element)))


for _symbol, _name in _REFLECTABLE.items():
    rescue(f"__{_symbol}__", _fallback(_name))
    rescue(f"__r{_symbol}__", _fallback(_name, reflected=True))
for _name in _COMPARISONS:
    rescue(f"__{_name}__", _fallback(_name))
rescue("__abs__", OPERATORS["abs"])
add("__contains__", _contains, [Tensor])

for _symbol, _test in (("pow", _hangs), ("floordiv", _aborts), ("mod", _aborts)):
    intercept(f"__{_symbol}__", _test, _fallback(_REFLECTABLE[_symbol]), [Tensor])
    intercept(f"__r{_symbol}__", _swapped(_test), _fallback(_REFLECTABLE[_symbol], reflected=True), [Tensor])
intercept("pow", _hangs, OPERATORS["pow"], [Tensor, paddle])
