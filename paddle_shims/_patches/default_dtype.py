"""Floats that are computed from integers. torch gives them the default dtype, and Paddle always float32."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.dtypes import category, default_dtype
from .._core.patching import Function
from .._core.tensors import is_tensor
from .registry import wrap

_OPERATORS = "add sub mul truediv floordiv mod pow"
_FUNCTIONS = """
    acos acosh add asin asinh atan atanh clamp clip cos cosh deg2rad div divide erf erfinv exp expm1 floor_divide hypot
    i0 i0e i1 i1e ldexp log log10 log1p log2 logaddexp logcumsumexp logit logsumexp mul pow rad2deg reciprocal rsqrt
    sigmoid sin sinh sqrt sub tan tanh true_divide
"""
_NAMES = (*(f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r")), *_FUNCTIONS.split())


def _following_default(function: Function) -> Function:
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
        if callable(getattr(_owner, _name, None)):
            wrap(_name, _following_default, [_owner], "Gives floats that are computed from integers the default dtype.")
