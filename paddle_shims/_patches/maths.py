"""Paddle's mathematical functions and methods, where they refuse what torch's take.

That is a number for a tensor, two dtypes, a dtype without a kernel, or one of torch's keywords. The call then
goes to the shim of the same name, which promotes, computes in a wider dtype and casts back.
"""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core.computing import Function, elementwise, is_number
from .._core.dtypes import category
from .._core.lazy import deferred
from .._core.spatial import is_half_without_kernels
from .._core.tensors import TENSOR_TYPES, is_tensor
from .._ops.variants import OPERATORS
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    has_empty,
    has_keyword,
    has_number,
    has_numpy_number,
    is_no_bool,
    lacks_float_kernel,
    lacks_kernel,
    mixes_dtypes,
    mixes_kinds,
    tensors_among,
)
from .registry import add, divert

# Only names that mean the same in both frameworks. Calls of the others are rewritten.
_OF_ONE = """
    abs acos acosh all amax amin angle any argmax argmin asin asinh atan atanh bitwise_not ceil conj cos cosh cumprod
    cumsum erf exp expm1 floor frac i0 isfinite isinf isnan isneginf isposinf isreal lgamma log log10 log1p log2
    logical_not logit mean msort nan_to_num neg negative reciprocal round rsqrt sgn sigmoid sign signbit sin sinh
    sqrt square sum tan tanh trunc var
"""
_PROMOTING = """
    add div divide eq ge greater greater_equal gt le less less_equal lt maximum minimum mul multiply ne not_equal sub
    subtract
"""
_OF_ONE_DTYPE = """
    bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor fmax fmin gcd heaviside lcm logical_and
    logical_or logical_xor
"""
# The kernels behind a function, where they are not the one of its name.
_KERNELS = {
    **{"div": "divide", "mul": "multiply", "sub": "subtract", "neg": "scale", "negative": "scale", "msort": "argsort"},
    **{"eq": "equal", "ne": "not_equal", "ge": "greater_equal", "le": "less_equal"},
    **{"gt": "greater_than", "greater": "greater_than", "lt": "less_than", "less": "less_than"},
    **dict.fromkeys(("gcd", "lcm"), "abs multiply remainder where"),
    **dict.fromkeys(("isneginf", "isposinf", "signbit"), "isinf sign copysign"),
    **{"frac": "trunc subtract", "isreal": "full_like", "nan_to_num": "isnan where logit", "sgn": "sign logit"},
}
_SECOND_PARAMETERS = {"heaviside": "values", "lerp": "end", "pow": "exponent"}
_NOT_METHODS = (
    *("bucketize", "cumulative_trapezoid", "gradient", "histogramdd", "isin", "rsub", "searchsorted", "std_mean"),
    *("tensor_where", "trapezoid", "var_mean"),
)
# Converted code calls the functions of these names by others, or as shims.
_ONLY_METHODS = (
    "clamp",
    "div",
    "divide",
    "eq",
    "ge",
    "greater",
    "gt",
    "le",
    "less",
    "lt",
    "mul",
    "ne",
    "negative",
    "sub",
)
_EVERYWHERE = (*TENSOR_TYPES, paddle)


def _divert(name: str, *tests: Test, data: int | None = 1, shim: str | None = None, owners: Any = None) -> None:
    owners = owners or (_EVERYWHERE if hasattr(paddle, name) and name not in _ONLY_METHODS else TENSOR_TYPES)
    keywords = {"x": "input", "y": _SECOND_PARAMETERS.get(name, "other")}
    divert(name, OPERATORS[shim or name], *tests, owners=owners, data=data, keywords=keywords)


def _kernel_of(name: str) -> Test:
    if name == "var":
        return lambda data, args, kwargs: any(
            is_half_without_kernels(x) or category(x.dtype) == 3 for x in tensors_among(data)
        )
    return (lacks_float_kernel if name == "mean" else lacks_kernel)(_KERNELS.get(name, name))


def _has_no_rank_for_it(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return bool(data) and getattr(data[0], "ndim", 0) > 6


def _gives_unbiased_second(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return (len(args) > 1 and isinstance(args[1], bool)) or kwargs.get("correction", 1) is None


def _scales_integers(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return "alpha" in kwargs and any(category(x.dtype) < 2 for x in tensors_among(data))


def _has_refused_bounds(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    low, high = argument(args, kwargs, 1, "min"), argument(args, kwargs, 2, "max")
    if isinstance(low, int | float) and isinstance(high, int | float):
        return low > high
    if not (bounds := tensors_among((low, high))):
        return False
    if all(math.prod(bound.shape) == 1 for bound in bounds):
        return len(bounds) == 2 and _is_above(low, high)
    # For integers, Paddle takes the first element of a bound.
    return category(argument(args, kwargs, 0, "x", "input").dtype) > 1 or has_empty(tuple(bounds), args, kwargs)


def _is_above(low: Any, high: Any) -> bool:
    return isinstance(low, paddle.Tensor) and bool(low > high)


def _has_number_base(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return has_number((argument(args, kwargs, 0, "x", "input"),), args, kwargs)


def _has_number_end(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Of numbers, Paddle takes only a Python float as the weight."""
    return any(is_number(value) and not isinstance(value, float) for value in data) or has_number(
        args[:2], args, kwargs
    )


def _is_refused_choice(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    condition = argument(args, kwargs, 0, "condition")
    choices = (argument(args, kwargs, 1, "x", "input"), argument(args, kwargs, 2, "y", "other"))
    if not is_tensor(condition):
        return False
    if choices[0] is None:
        return condition.ndim == 0 or bool(_NO_NONZERO((condition,), args, kwargs))
    if condition.dtype is paddle.uint8 or mixes_kinds(choices, args, kwargs) or _NO_WHERE(choices, args, kwargs):
        return True
    tensors = tensors_among(choices)
    if len(tensors) == 2 or not has_number(choices, args, kwargs):
        return False
    # Paddle makes a tensor of a number, and promotes only between floats.
    floats = [isinstance(choice, float) or (is_tensor(choice) and category(choice.dtype) == 2) for choice in choices]
    return not all(floats)


def _overall(name: str) -> Function:
    """`max` and `min` without indices, as Paddle's are."""

    def extreme(x: Any, axis: Any = None, keepdim: bool = False) -> Any:
        return OPERATORS[f"a{name}"](x, axis, keepdim)

    return extreme


def _has_no_axis_to_reduce(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Along an axis of such a tensor, Paddle's norm reads and writes outside its memory."""
    is_degenerate = has_empty(data, args, kwargs) or any(x.ndim == 0 for x in tensors_among(data))
    return is_degenerate and (len(args) > 2 or "axis" in kwargs or "dim" in kwargs)


_NO_WHERE, _NO_NONZERO = lacks_kernel("where"), lacks_kernel("nonzero")
_FURTHER: dict[str, tuple[Test, ...]] = {
    **dict.fromkeys(("argmax", "argmin"), (_has_no_rank_for_it, is_no_bool(2, "keepdim"))),
    "sum": (lambda data, args, kwargs: type(kwargs.get("keepdim")) is int,),  # on which Paddle aborts
    "var": (_gives_unbiased_second,),
}
for _name in _OF_ONE.split():
    _divert(_name, _kernel_of(_name), *_FURTHER.get(_name, ()))
for _name in _PROMOTING.split():
    _divert(_name, has_number, mixes_kinds, _kernel_of(_name), _scales_integers, data=2)
for _name in _OF_ONE_DTYPE.split():
    _divert(_name, has_number, mixes_dtypes, _kernel_of(_name), has_keyword("other values"), data=2)
for _name, _shim in {"equal": "eq", "greater_than": "gt", "less_than": "lt"}.items():
    _numbers = has_numpy_number if _name == "equal" else has_number
    _divert(_name, _numbers, mixes_kinds, _kernel_of(_name), data=2, shim=_shim, owners=[paddle])
for _name in ("clamp", "clip"):
    _divert(_name, _has_refused_bounds, lacks_kernel("clip"), data=None)
_divert("pow", _has_number_base, has_numpy_number, mixes_kinds, lacks_kernel("pow elementwise_pow"), data=2)
_divert("lerp", _has_number_end, mixes_dtypes, lacks_kernel("lerp"), has_keyword("end"), data=3)
_divert("real", lambda data, args, kwargs: any(category(x.dtype) < 3 for x in tensors_among(data)), owners=[paddle])
_divert("where", _is_refused_choice, data=None, owners=[paddle])
for _name in ("i0e", "i1", "i1e"):
    divert(
        _name, lambda x, name=None, _name=_name: elementwise(_name, x, floats=True), _kernel_of(_name), owners=[paddle]
    )
for _name in ("max", "min"):
    divert(_name, _overall(_name), _kernel_of(_name), owners=_EVERYWHERE)
divert(
    "norm",
    deferred("_derived.matrices", "norm"),
    _has_no_axis_to_reduce,
    lacks_float_kernel("p_norm"),
    owners=(*_EVERYWHERE, paddle.linalg),
    keywords={"x": "input"},
)
for _name in sorted(OPERATORS.keys() - _NOT_METHODS):
    add(_name, OPERATORS[_name])
for _name in ("det", "geqrf", "logdet", "lu_solve", "matrix_exp", "orgqr", "pinverse", "triangular_solve"):
    add(_name, deferred("_derived.matrices", _name))
