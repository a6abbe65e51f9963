"""Comparisons, tests of single elements, and logical and bitwise operations."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.computing import Function, operands, operator, own, same
from .._core.dtypes import COMPLEX, cast, category, widened
from .._core.host_arrays import elements_of, host_tensor
from .._core.ordinary import is_unwatched
from .sorting import searchsorted

__all__ = [
    *("allclose", "bitwise_and", "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift"),
    *("bitwise_xor", "eq", "equal", "ge", "gt", "isclose", "isfinite", "isin", "isinf", "isnan", "isneginf"),
    *("isposinf", "isreal", "le", "logical_and", "logical_not", "logical_or", "logical_xor", "lt", "ne", "signbit"),
]

_FEW_MEMBERS = 16


def _comparison(name: str, compare: Function) -> Function:
    def function(input: Tensor, other: Any) -> Tensor:
        dtype, tensors = operands(input, other)
        # torch rounds a number to a narrow dtype before it compares.
        return compare(*(widened(cast(tensor, dtype)) for tensor in tensors))

    return operator(function, name)


eq = _comparison("eq", same)
ne = _comparison("ne", lambda a, b: ~same(a, b))
lt = _comparison("lt", own.less_than)
le = _comparison("le", own.less_equal)
gt = _comparison("gt", own.greater_than)
ge = _comparison("ge", own.greater_equal)


@operator
def equal(input: Tensor, other: Tensor) -> bool:
    return list(input.shape) == list(other.shape) and bool(own.all(eq(input, other)))


@operator
def isclose(input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Tensor:
    if input.dtype != other.dtype:
        raise RuntimeError(f"isclose() needs tensors of one dtype, not {input.dtype} and {other.dtype}")
    _, (a, b) = operands(input.detach(), other.detach(), floats=True)
    error = own.abs(a - b)
    result = eq(input, other) | (own.isfinite(error) & (error <= atol + rtol * own.abs(b)))
    return result | (own.isnan(a) & own.isnan(b)) if equal_nan else result


@operator
def allclose(input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> bool:
    return bool(own.all(isclose(input, other, rtol, atol, equal_nan)))


def _among_few_integers(elements: Any, pool: Any) -> Any:
    values, members = elements_of(elements), elements_of(pool)
    if values is None or members is None or values.dtype.kind != "i" or members.dtype != values.dtype:
        return None
    return np.asarray((values[..., None] == members.ravel()).any(-1)) if members.size <= _FEW_MEMBERS else None


@operator
def isin(
    elements: Any = None,
    test_elements: Any = None,
    *,
    element: Any = None,
    test_element: Any = None,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor:
    """torch names a number in the singular. `assume_unique` only allows a faster algorithm."""
    given = (elements if element is None else element, test_elements if test_element is None else test_element)
    if is_unwatched() and (found := _among_few_integers(*given)) is not None:
        return host_tensor(~found if invert else found)
    _, (x, pool) = operands(*given)
    flat, pool = x.detach().reshape([-1]), pool.detach().reshape([-1])
    if 0 not in pool.shape and category(pool.dtype) > 1:
        pool = own.masked_select(pool, pool == pool)  # a NaN equals nothing, and has no place in the order
    if 0 in x.shape or 0 in pool.shape:
        return paddle.full(x.shape, invert, paddle.bool)
    pool = own.sort(pool)
    found = (searchsorted(pool, flat, right=True) > searchsorted(pool, flat)) & (flat == flat)
    return (~found if invert else found).reshape(x.shape)


def _test(name: str, test: Callable[[Tensor], Tensor]) -> Function:
    def function(input: Tensor) -> Tensor:
        _, (x,) = operands(input.detach(), floats=True)
        return test(x)

    return operator(function, name)


isnan = _test("isnan", lambda x: own.isnan(x))
isinf = _test("isinf", lambda x: own.isinf(x))
isfinite = _test("isfinite", lambda x: own.isfinite(x))
isneginf = _test("isneginf", lambda x: x == -math.inf)
isposinf = _test("isposinf", lambda x: x == math.inf)
isreal = _test("isreal", lambda x: same(own.imag(x), 0) if x.dtype in COMPLEX else paddle.ones_like(x, paddle.bool))
signbit = _test("signbit", lambda x: own.copysign(paddle.ones_like(x), x) < 0)
logical_not = _test("logical_not", lambda x: same(x, 0))


def _logical(name: str) -> Function:
    def function(input: Tensor, other: Tensor) -> Tensor:
        return getattr(own, name)(cast(input, paddle.bool), cast(other, paddle.bool))

    return operator(function, name)


logical_and = _logical("logical_and")
logical_or = _logical("logical_or")
logical_xor = _logical("logical_xor")


def _bitwise(name: str) -> Function:
    def function(input: Any = None, other: Any = None, *, self: Any = None) -> Tensor:
        dtype, tensors = operands(input if self is None else self, other)
        if category(dtype) > 1:
            raise NotImplementedError(f"{name}() is not defined for {dtype}")
        return cast(getattr(own, name)(*tensors), dtype)

    return operator(function, name)


bitwise_and = _bitwise("bitwise_and")
bitwise_or = _bitwise("bitwise_or")
bitwise_xor = _bitwise("bitwise_xor")
bitwise_left_shift = _bitwise("bitwise_left_shift")
bitwise_right_shift = _bitwise("bitwise_right_shift")


@operator
def bitwise_not(input: Tensor) -> Tensor:
    return own.bitwise_not(input)
