"""Pointwise functions, reductions and products."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.broadcasting import broadcast_call
from ..._core.devices import is_on_card
from ..._core.origins import is_rectified
from ..._core.tensors import PLAIN_TYPES, SEQUENCES, sizes_in
from ..._private import eager_kernels, kernels
from .declaring import BOTH, COMMON, NUMBERS, NUMERIC, REALS, shortcut
from .operators import COMPARISONS, is_plain_product

# An operation with a number, as a factor and a shift. Adding -0.0 keeps the sign of a zero.
_AS_SCALING = {"add": lambda y: (1.0, y), "subtract": lambda y: (1.0, -y), "multiply": lambda y: (y, -0.0)}
_BOOL, _SINGLE = paddle.bool, paddle.float32
_LARGEST_SINGLE = float(np.finfo(np.float32).max)


def _pointwise(name: str, owners: Any, is_steep: bool = False) -> None:
    @shortcut(name, owners)
    def apply(x: Tensor, /) -> Tensor | None:
        is_plain = id(x.dtype) in REALS and not (is_steep and is_rectified(x))
        return getattr(kernels, name)(x) if is_plain else None


for _name in ("abs", "cos", "exp", "sin", "square", "tanh", "sigmoid", "isnan"):
    _pointwise(_name, BOTH)
for _name in ("log", "rsqrt", "sqrt"):
    _pointwise(_name, BOTH, is_steep=True)
for _name in ("relu", "sigmoid", "silu", "tanh"):
    _pointwise(_name, [F])


@shortcut("pow")
def _pow(x: Tensor, y: Any, /) -> Tensor | None:
    return kernels.square(x) if type(y) in NUMBERS and y == 2 and id(x.dtype) in REALS else None


def _between_tensors(names: str, kernel: str, owners: Any) -> None:
    @shortcut(names, owners)
    def apply(x: Tensor, y: Any, /) -> Tensor | None:
        if type(y) in NUMBERS:
            is_scaled = kernel in _AS_SCALING and id(x.dtype) in REALS and x.is_dense()
            return kernels.scale(x, *_AS_SCALING[kernel](float(y)), True) if is_scaled else None
        is_plain = type(y) in PLAIN_TYPES and (dtype := x.dtype) is y.dtype and id(dtype) in NUMERIC
        is_noted = kernel in ("maximum", "minimum") and is_plain and x.stop_gradient != y.stop_gradient  # in `origins`
        if not is_plain or is_noted:
            return None
        own = getattr(kernels, kernel)
        return own(x, y) if x.is_same_shape(y) else broadcast_call(own, x, y)


for _name in ("add", "subtract", "multiply", "maximum", "minimum"):
    _between_tensors(_name, _name, BOTH)
_between_tensors("sub", "subtract", [Tensor])
_between_tensors("mul", "multiply", [Tensor])
for _name, _kernel in COMPARISONS.items():
    _between_tensors(_name, _kernel, [Tensor])


@shortcut("div", [Tensor])
def _div(x: Tensor, y: Any, /) -> Tensor | None:
    if id(dtype := x.dtype) not in REALS or not x.is_dense():
        return None
    divisor = eager_kernels.full([], float(y), dtype, x.place) if type(y) in NUMBERS else y
    return kernels.divide(x, divisor) if type(divisor) in PLAIN_TYPES and divisor.dtype is dtype else None


def _axes(axis: Any, dim: Any) -> list[int] | None:
    """Paddle's name for them, or torch's. None if they are not plain numbers."""
    if axis is None and dim is None:
        return []
    given = dim if axis is None else axis if dim is None else None
    return [given] if type(given) is int else sizes_in((given,)) if type(given) in SEQUENCES else None


def _reduction(name: str, dtypes: frozenset[int]) -> None:
    @shortcut(name)
    def reduce(x: Tensor, /, axis: Any = None, keepdim: Any = False, *, dim: Any = None) -> Tensor | None:
        if id(x.dtype) not in dtypes or type(keepdim) is not bool or (axes := _axes(axis, dim)) is None:
            return None
        return getattr(kernels, name)(x, axes, keepdim)


_reduction("mean", REALS)
_reduction("all", frozenset((id(_BOOL),)))
_reduction("any", frozenset((id(_BOOL),)))


@shortcut("sum")
def _sum(x: Tensor, /, axis: Any = None, *, keepdim: Any = False, dim: Any = None) -> Tensor | None:
    if id(x.dtype) not in COMMON or type(keepdim) is not bool or (axes := _axes(axis, dim)) is None:
        return None
    return kernels.sum(x, axes, None, keepdim)


def _extreme(name: str) -> None:
    @shortcut(name)
    def reduce(x: Tensor, /, axis: Any = None, keepdim: Any = False) -> Tensor | None:
        if id(x.dtype) not in NUMERIC or type(keepdim) is not bool or (axes := _axes(axis, None)) is None:
            return None
        return getattr(kernels, name)(x, axes, keepdim)

    @shortcut(f"arg{name}")
    def find(x: Tensor, /, axis: Any = None, keepdim: Any = False, *, dim: Any = None) -> Tensor | None:
        axis = dim if axis is None else axis if dim is None else None
        is_plain = id(x.dtype) in NUMERIC and type(axis) is int and type(keepdim) is bool and len(x.shape) <= 6
        return getattr(kernels, f"arg{name}")(x, axis, keepdim) if is_plain else None


_extreme("max")
_extreme("min")


@shortcut("softmax", [F])
def _softmax(x: Tensor, /, axis: Any = -1) -> Tensor | None:
    return kernels.softmax(x, axis) if type(axis) is int and id(x.dtype) in REALS else None


@shortcut("softmax", [Tensor])
def _softmax_method(x: Tensor, /, dim: Any) -> Tensor | None:
    return _softmax(x, dim)


@shortcut("clip")
@shortcut("clamp", [Tensor])
def _clip(x: Tensor, /, min: Any = None, max: Any = None) -> Tensor | None:
    low, high = -_LARGEST_SINGLE if min is None else min, _LARGEST_SINGLE if max is None else max
    is_plain = x.dtype is _SINGLE and type(low) in NUMBERS and type(high) in NUMBERS and low <= high
    return kernels.clip(x, low, high) if is_plain else None


@shortcut("where", [paddle])
def _where(condition: Tensor, x: Any, y: Any, /) -> Tensor | None:
    if type(x) not in PLAIN_TYPES or type(y) not in PLAIN_TYPES or condition.dtype is not _BOOL:
        return None
    if (dtype := x.dtype) is not y.dtype or id(dtype) not in NUMERIC:
        return None
    shapes = condition.shape, x.shape, y.shape
    if shapes[0] == shapes[1] == shapes[2]:
        return None if 0 in shapes[0] else kernels.where(condition, x, y)
    if 0 in (whole := paddle.broadcast_shape(paddle.broadcast_shape(shapes[1], shapes[2]), shapes[0])):
        return None
    parts = zip((condition, x, y), shapes, strict=True)
    return kernels.where(*[part if shape == whole else kernels.expand(part, whole) for part, shape in parts])


@shortcut("masked_fill")
def _masked_fill(x: Tensor, mask: Any, value: Any, /) -> Tensor | None:
    if type(mask) not in PLAIN_TYPES or mask.dtype is not _BOOL or type(value) not in NUMBERS or is_on_card(x):
        return None
    if id(dtype := x.dtype) not in REALS or _LARGEST_SINGLE < abs(value) != math.inf:
        return None
    return kernels.masked_fill(x, mask, eager_kernels.full([], float(value), dtype, x.place))


@shortcut("leaky_relu", [F])
def _leaky_relu(x: Tensor, /, negative_slope: Any = 0.01) -> Tensor | None:
    return kernels.leaky_relu(x, negative_slope) if type(negative_slope) is float and id(x.dtype) in REALS else None


@shortcut("layer_norm", [F])
def _layer_norm(x: Tensor, shape: Any, weight: Any, bias: Any, epsilon: Any, /) -> Tensor | None:
    if x.dtype is not _SINGLE or type(shape) is not list or list(x.shape[-1:]) != shape or type(epsilon) is not float:
        return None
    return kernels.layer_norm(x, weight, bias, epsilon, len(x.shape) - 1)


@shortcut("max_pool2d", [F])
def _max_pool2d(x: Tensor, kernel: Any, stride: Any, padding: Any, /, *, ceil_mode: Any) -> Tensor | None:
    sizes = [sizes_in((pair,)) for pair in (kernel, stride, padding)]
    if x.dtype is not _SINGLE or len(x.shape) != 4 or any(len(pair or ()) != 2 for pair in sizes):
        return None
    return kernels.pool2d(x, *sizes, ceil_mode, True, "NCHW", "max", False, False, "EXPLICIT")


@shortcut("matmul")
def _matmul(x: Tensor, y: Any, /, transpose_x: Any = False, transpose_y: Any = False) -> Tensor | None:
    is_plain = type(transpose_x) is bool and type(transpose_y) is bool and is_plain_product(x, y)
    return kernels.matmul(x, y, transpose_x, transpose_y) if is_plain else None


@shortcut("mm")
def _mm(x: Tensor, y: Any, /) -> Tensor | None:
    return _matmul(x, y)


@shortcut("bmm")
def _bmm(x: Tensor, y: Any, /) -> Tensor | None:
    return kernels.bmm(x, y) if is_plain_product(x, y) else None
