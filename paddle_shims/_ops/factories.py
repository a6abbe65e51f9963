"""Tensors of a given size: constants, ranges and index patterns."""

from __future__ import annotations

import builtins
import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import WIDER, DType, cast, category, default_dtype, python_scalar, scalar_dtype
from .._core.factories import as_int, as_ints, factory, like, sizes_of
from .._core.patching import original
from .._core.tensors import is_eager, is_tensor

__all__ = [
    "arange",
    "empty",
    "empty_like",
    "empty_permuted",
    "empty_strided",
    "eye",
    "full",
    "full_like",
    "linspace",
    "logspace",
    "ones",
    "ones_like",
    "range",
    "tril_indices",
    "triu_indices",
    "zeros",
    "zeros_like",
]


def _number(value: Any) -> Any:
    return value.item() if is_eager(value) else python_scalar(value)


@factory
def full(size: Any, fill_value: Any, *, dtype: DType) -> Tensor:
    value, size = _number(fill_value), as_ints(size)
    if is_tensor(value):
        return paddle.expand(cast(value.detach(), dtype or value.dtype), size)
    return original(paddle.full)(size, value, dtype or scalar_dtype(value))


@factory
def zeros(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    return full(sizes_of(sizes, size), 0, dtype=dtype or default_dtype())


@factory
def ones(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    return full(sizes_of(sizes, size), 1, dtype=dtype or default_dtype())


@factory
def empty(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    return original(paddle.empty)(sizes_of(sizes, size), dtype or default_dtype())


zeros_like, ones_like, empty_like, full_like = map(like, (zeros, ones, empty, full))


@factory
def empty_strided(size: Any, stride: Any, *, dtype: DType) -> Tensor:
    size, stride = as_ints(size), as_ints(stride)
    if 0 in size or not size:
        return empty(size, dtype=dtype)
    span = 1 + sum((length - 1) * step for length, step in zip(size, stride, strict=True))
    return paddle.as_strided(empty(span, dtype=dtype), size, stride)


@factory
def empty_permuted(size: Any, physical_layout: Any, *, dtype: DType) -> Tensor:
    size, order = as_ints(size), as_ints(physical_layout)
    stored = empty([size[axis] for axis in order], dtype=dtype)
    return stored.transpose([order.index(axis) for axis in builtins.range(len(size))]) if size else stored


def _steps(count: int) -> Tensor:
    return original(paddle.arange)(count, dtype="float64")


def _sequence(start: Any, step: Any, count: int, dtype: DType) -> Tensor:
    """Each element is computed from its position; Paddle adds up the steps, and with them their rounding errors."""
    if category(dtype) < 2:
        start, step = int(start), int(step)
        return cast(original(paddle.arange)(start, start + step * count, step, dtype="int64"), dtype)
    return cast(_steps(count) * cast(step, paddle.float64) + cast(start, paddle.float64), dtype)


def _require_direction(start: Any, end: Any, step: Any) -> None:
    if step == 0 or (end - start) * step < 0 or not math.isfinite(end - start):
        raise RuntimeError(f"a range cannot go from {start} to {end} in steps of {step}")


@factory
def arange(start: Any = 0, end: Any = None, step: Any = 1, *, dtype: DType) -> Tensor:
    bounds = [_number(value) for value in ((0, start, step) if end is None else (start, end, step))]
    if any(map(is_tensor, bounds)):
        return original(paddle.arange)(*bounds, dtype=dtype)
    if dtype == paddle.int64:  # torch cuts the bounds first
        bounds = [int(value) for value in bounds]
    start, end, step = bounds
    _require_direction(start, end, step)
    is_whole = all(isinstance(value, int) for value in bounds)
    count = len(builtins.range(start, end, step)) if is_whole else math.ceil((end - start) / step)
    return _sequence(start, step, count, dtype or (paddle.int64 if is_whole else default_dtype()))


@factory
def range(start: Any = 0, end: Any = None, step: Any = 1, *, dtype: DType) -> Tensor:
    start, end, step = map(_number, (start, end, step))
    _require_direction(start, end, step)
    return _sequence(start, step, int((end - start) / step) + 1, dtype or default_dtype())


def _spaced(start: Any, end: Any, steps: Any, dtype: DType) -> tuple[Tensor, DType]:
    """Evenly spaced values in double precision, and the dtype of the result."""
    start, end, steps = _number(start), _number(end), as_int(steps)
    if isinstance(start, complex) or isinstance(end, complex):
        real, imaginary = (_spaced(*part, steps, None)[0] for part in ((start.real, end.real), (start.imag, end.imag)))
        return paddle.complex(real, imaginary), dtype or scalar_dtype(1j)
    ends = [cast(value, paddle.float64) for value in (start, end)]
    return original(paddle.linspace)(*ends, steps, dtype="float64"), dtype or default_dtype()


@factory
def linspace(start: Any, end: Any, steps: Any, *, dtype: DType) -> Tensor:
    if dtype is not None and category(dtype) < 2:
        start, end = int(_number(start)), int(_number(end))
    return cast(*_spaced(start, end, steps, dtype))


@factory
def logspace(start: Any, end: Any, steps: Any, base: float = 10.0, *, dtype: DType) -> Tensor:
    if dtype is not None and category(dtype) < 2:
        start, end = int(_number(start)), int(_number(end))
    exponents, dtype = _spaced(start, end, steps, dtype)
    return cast(paddle.pow(cast(base, exponents.dtype), exponents) if 0 not in exponents.shape else exponents, dtype)


@factory
def eye(n: Any, m: Any = None, *, dtype: DType) -> Tensor:
    dtype = dtype or default_dtype()
    return cast(original(paddle.eye)(as_int(n), as_int(n if m is None else m), WIDER.get(dtype, dtype)), dtype)


def _positions(kept: Tensor, dtype: DType) -> Tensor:
    return cast(paddle.nonzero(kept).T if 0 not in kept.shape else paddle.zeros([2, 0]), dtype or paddle.int64)


@factory
def tril_indices(row: int, col: int, offset: int = 0, *, dtype: DType) -> Tensor:
    return _positions(arange(col) - arange(row)[:, None] <= as_int(offset), dtype)


@factory
def triu_indices(row: int, col: int, offset: int = 0, *, dtype: DType) -> Tensor:
    return _positions(arange(col) - arange(row)[:, None] >= as_int(offset), dtype)
