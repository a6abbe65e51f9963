"""Paddle's mathematical functions and methods, where they raise on what torch's take.

That is a number for a tensor, two dtypes, a dtype without a CPU kernel, or one of torch's keywords. The call then
goes to the shim of the same name, which promotes, computes in a wider dtype and casts back.
"""

from __future__ import annotations

from typing import Any

import paddle

from .._core.adapting import renamed
from .._core.computing import Function, elementwise
from .._core.patching import add, intercept, rescue
from .._core.tensors import is_tensor
from .._ops.variants import OPERATORS

# Only names that mean the same in both frameworks. Calls of the others are rewritten.
_SHARED = """
    abs acos acosh add all amax amin angle any argmax argmin asin asinh atan atanh bitwise_and bitwise_left_shift
    bitwise_not bitwise_or bitwise_right_shift bitwise_xor ceil clamp clip conj cos cosh cumprod cumsum div
    divide eq erf exp expm1 floor fmax fmin frac gcd ge greater greater_equal gt heaviside i0 isfinite isinf isnan
    isneginf isposinf isreal lcm le lerp less less_equal lgamma log log10 log1p log2 logical_and logical_not
    logical_or logical_xor logit lt maximum mean minimum msort mul multiply nan_to_num ne neg negative norm not_equal
    pow real reciprocal round rsqrt sgn sigmoid sign signbit sin sinh sqrt square sub subtract sum tan tanh trunc var
"""
_RENAMED = {"equal": "eq", "greater_than": "gt", "less_than": "lt", "where": "where"}
_SECOND_PARAMETERS = {"heaviside": "values", "lerp": "end", "pow": "exponent"}
_NOT_METHODS = (
    *("bucketize", "cumulative_trapezoid", "gradient", "histogramdd", "isin", "rsub", "searchsorted", "std_mean"),
    *("tensor_where", "trapezoid", "var_mean"),
)


def _fallback(name: str) -> Function:
    """The shim, taking Paddle's keywords too."""
    shim, keywords = OPERATORS[name], {"x": "input", "y": _SECOND_PARAMETERS.get(name, "other")}

    def fallback(*args: Any, **kwargs: Any) -> Any:
        if args and not any(map(is_tensor, (*args, *kwargs.values()))) and hasattr(args[0], name):
            raise TypeError(f"{name}() needs a tensor, not {type(args[0]).__name__}")
        return shim(*args, **renamed(kwargs, keywords))

    return fallback


def _overall(name: str) -> Function:
    """`max` and `min` without indices, as Paddle's are."""

    def fallback(x: Any, axis: Any = None, keepdim: bool = False) -> Any:
        return OPERATORS[f"a{name}"](x, axis, keepdim)

    return fallback


def _has_no_axis_to_reduce(x: Any = None, *args: Any, **kwargs: Any) -> bool:
    return is_tensor(x) and (x.ndim == 0 or 0 in x.shape) and bool(args[1:] or {"axis", "dim"} & kwargs.keys())


for _name in _SHARED.split():
    rescue(_name, _fallback(_name))
    if hasattr(paddle, _name):
        rescue(_name, _fallback(_name), [paddle])
for _name, _shim in _RENAMED.items():
    rescue(_name, _fallback(_shim), [paddle])
for _name in ("i0e", "i1", "i1e"):
    rescue(_name, lambda x, name=None, _name=_name: elementwise(_name, x, floats=True), [paddle])
for _name in ("max", "min"):
    rescue(_name, _overall(_name))
    rescue(_name, _overall(_name), [paddle])
for _name in OPERATORS.keys() - _NOT_METHODS:
    add(_name, OPERATORS[_name])

# Along an axis of such a tensor, Paddle's norm reads and writes outside its memory.
intercept("norm", _has_no_axis_to_reduce, _fallback("norm"))
intercept("norm", _has_no_axis_to_reduce, _fallback("norm"), [paddle])
rescue("norm", _fallback("norm"), [paddle.linalg])
intercept("norm", _has_no_axis_to_reduce, _fallback("norm"), [paddle.linalg])
