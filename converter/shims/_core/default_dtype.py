"""Floats that are computed from integers. torch gives them the default dtype, and Paddle always float32.

Loading this module makes Paddle follow the default too, so it is loaded only when a program changes that.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle

from .dtypes import category, default_dtype
from .patching import Function
from .tensors import is_tensor

_OPERATORS = "add sub mul truediv floordiv mod pow"
_FUNCTIONS = """
    acos acosh add asin asinh atan atanh clamp clip cos cosh deg2rad div divide erf erfinv exp expm1 floor_divide hypot
    i0 i0e i1 i1e ldexp log log10 log1p log2 logaddexp logcumsumexp logit logsumexp mul pow rad2deg reciprocal rsqrt
    sigmoid sin sinh sqrt sub tan tanh true_divide
"""
_NAMES = (*(f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r")), *_FUNCTIONS.split())


def _following_default(function: Function) -> Function:
    @functools.wraps(function)
    def compute(*args: Any, **kwargs: Any) -> Any:
        result, dtype = function(*args, **kwargs), default_dtype()
        if dtype == paddle.float32 or not is_tensor(result) or result.dtype != paddle.float32:
            return result
        if any(is_tensor(value) and category(value.dtype) > 1 for value in (*args, *kwargs.values())):
            return result
        if dtype != paddle.float64:
            return result.astype(dtype)

        def widened(value: Any) -> Any:
            return value.astype(dtype) if is_tensor(value) else value

        return function(*map(widened, args), **{name: widened(value) for name, value in kwargs.items()})

    return compute


for _owner in (paddle.Tensor, paddle, paddle.nn.functional):
    for _name in _NAMES:
        if callable(_function := getattr(_owner, _name, None)):
            setattr(_owner, _name, _following_default(_function))
