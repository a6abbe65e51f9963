"""Python's operators on tensors, where Paddle's raise, hang or abort, and torch's give a result."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.computing import Function, is_number, own
from .._core.dtypes import COMPLEX, INTEGERS, category, result_type
from .._core.patching import ORIGINAL, original
from .._core.tensors import TENSOR_TYPES, is_eager, is_tensor, is_tracked
from .._ops.variants import OPERATORS
from .deciding import dtypes_without, is_on_cpu, lacks_kernel, of_call
from .registry import add, divert, wrap

_WHY = "Promotes numbers and mixed dtypes, and computes in a wider dtype where Paddle has no kernel."
# The shim, Paddle's kernel for two tensors, and that for a tensor and a Python number.
_ARITHMETIC = {
    "add": ("add", "add", "scale"),
    "sub": ("sub", "subtract", "scale"),
    "mul": ("mul", "multiply", "scale multiply"),
    "truediv": ("true_divide", "divide", "divide"),
    "floordiv": ("floor_divide", "floor_divide", "floor_divide"),
    "mod": ("remainder", "remainder", "remainder"),
    "pow": ("pow", "elementwise_pow", "elementwise_pow pow"),
    "and": ("bitwise_and", "bitwise_and", None),
    "or": ("bitwise_or", "bitwise_or", None),
    "xor": ("bitwise_xor", "bitwise_xor", None),
    "lshift": ("bitwise_left_shift", "bitwise_left_shift", None),
    "rshift": ("bitwise_right_shift", "bitwise_right_shift", None),
}
_COMPARISONS = {"eq": "equal", "ne": "not_equal", "lt": "less_than", "le": "less_equal", "gt": "greater_than"}
_COMPARISONS["ge"] = "greater_equal"
_FLOAT32 = paddle.float32
_PYTHON_NUMBERS = (int, float, bool, complex)


def _refusal(kernel: str, number_kernel: str | None) -> Callable[[Tensor, Any], bool]:
    lacks, lacks_for_numbers = dtypes_without(kernel), dtypes_without(number_kernel or kernel)

    def refuses(self: Tensor, other: Any) -> bool:
        dtype = self.dtype
        if isinstance(other, TENSOR_TYPES):
            if other.dtype is not dtype:
                if number_kernel is None or min(category(dtype), category(other.dtype)) < 2:
                    return True
                dtype = result_type(self, other)
            return dtype is not _FLOAT32 and lacks(dtype, lambda: is_on_cpu(self))
        if isinstance(other, np.ndarray):
            return number_kernel is None or other.dtype.name != str(dtype).rpartition(".")[2]
        if type(other) not in _PYTHON_NUMBERS and not is_number(other):
            return False
        if number_kernel is None:
            return True
        return dtype is not _FLOAT32 and lacks_for_numbers(dtype, lambda: is_on_cpu(self))

    return refuses


def _operator(name: str, refuses: Callable[[Tensor, Any], bool], reflected: bool = False) -> Callable[[Any], Function]:
    """These are the commonest calls of all, so they do without the general `divert`."""
    shim = OPERATORS[name]

    def wrapper(present: Function | None) -> Function:
        def operate(self: Tensor, other: Any) -> Any:
            if present and not refuses(self, other):
                return present(self, other)
            if isinstance(other, np.ndarray):
                # torch leaves the operation to numpy, which promotes in its own way.
                other = other.astype(np.promote_types(other.dtype, str(self.dtype).rpartition(".")[2]))
                other = paddle.to_tensor(other, other.dtype)
            if not is_tensor(other) and not is_number(other):
                return NotImplemented
            return shim(other, self) if reflected else shim(self, other)

        setattr(operate, ORIGINAL, present and original(present))
        return operate

    return wrapper


def _is_integer(value: Any) -> bool:
    if is_eager(value):
        return value.dtype is not _FLOAT32 and value.dtype in INTEGERS
    return isinstance(value, int | np.integer)


def _holds(condition: Any) -> bool:
    return bool(own.any(condition) if is_tensor(condition) else condition)


def _hangs(x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> bool:
    """Paddle does not return from an integer to a negative power."""
    return _is_integer(x) and _is_integer(y) and _holds(y < 0)


def _is_complex(value: Any) -> bool:
    return value.dtype in COMPLEX if is_tensor(value) else isinstance(value, complex)


def _is_bad_power(x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> bool:
    """Paddle's gradient of a complex power with a tensor for its exponent is wrong, and can damage the heap."""
    is_complex = (is_tensor(y) or type(y) is complex) and is_tracked(x, y) and any(map(_is_complex, (x, y)))
    return is_complex or _hangs(x, y)


def _aborts(dividend: Any, divisor: Any) -> bool:
    """A processor traps on the smallest integer divided by -1."""
    return _is_integer(dividend) and _is_integer(divisor) and _holds(divisor == -1) and _holds(dividend < -(2**31 - 1))


def _or_fatal(refuses: Function, is_fatal: Function | None, reflected: bool) -> Function:
    if is_fatal is None:
        return refuses
    return lambda self, other: refuses(self, other) or (is_fatal(other, self) if reflected else is_fatal(self, other))


def _always(self: Tensor, other: Any) -> bool:
    return True


def _contains(self: Tensor, element: Any) -> bool:
    return bool(own.any(OPERATORS["eq"](self, element)))


_FATAL: dict[str, Function] = {"pow": _is_bad_power, "floordiv": _aborts, "mod": _aborts}
for _symbol, (_name, _kernel, _number_kernel) in _ARITHMETIC.items():
    for _side in ("", "r"):
        _refuses = _or_fatal(_refusal(_kernel, _number_kernel), _FATAL.get(_symbol), bool(_side))
        if _side and _number_kernel is None:  # Paddle's take only some numbers, and no tensor
            _refuses = _always
        wrap(f"__{_side}{_symbol}__", _operator(_name, _refuses, bool(_side)), why=_WHY)
for _name, _kernel in _COMPARISONS.items():
    wrap(f"__{_name}__", _operator(_name, _refusal(_kernel, _kernel)), why=_WHY)
divert("__abs__", OPERATORS["abs"], lacks_kernel("abs"), why=_WHY)
add("__contains__", _contains, [Tensor], "Answers `number in tensor`.")
divert("pow", OPERATORS["pow"], of_call(_is_bad_power), owners=[Tensor, paddle], data=None)
