"""The four operations, remainders and powers."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import choose, elementwise, is_number, operands, operator, own, same, with_gradient_of
from .._core.derivatives import differentiated
from .._core.dtypes import COMPLEX, cast, category, python_scalar, result_type
from .._core.ordinary import is_single

__all__ = [
    *("add", "addcdiv", "addcmul", "div", "float_power", "floor_divide", "fmod", "mul", "pow", "remainder", "rsub"),
    *("sub", "true_divide"),
]


def _combined(name: str, input: Any, other: Any, last: Any, alpha: Any) -> Tensor:
    """`last` serves the deprecated order `(input, alpha, other)`."""
    if last is not None:
        alpha, other = other, last
    if type(alpha) is int and alpha == 1 and is_single(input) and is_single(other):
        return getattr(private.kernels, name)(input, other)
    dtype, (a, b) = operands(input, other)
    if type(alpha) is not int and category(result_type(alpha)) > max(category(dtype), 1):
        raise RuntimeError(f"alpha={alpha} does not fit a result of type {dtype}")
    if not is_number(alpha) or alpha != 1:
        b = own.multiply(b, cast(alpha, b.dtype))
    return cast(getattr(own, name)(a, b), dtype)


@operator
def add(input: Any, other: Any, _last: Any = None, *, alpha: Any = 1) -> Tensor:
    return _combined("add", input, other, _last, alpha)


@operator
def sub(input: Any, other: Any, _last: Any = None, *, alpha: Any = 1) -> Tensor:
    if result_type(input, other) == paddle.bool:
        raise RuntimeError("bool tensors cannot be subtracted; use `^` or `~`")
    return _combined("subtract", input, other, _last, alpha)


@operator
def rsub(input: Tensor, other: Any, alpha: Any = 1) -> Tensor:
    return sub(other, input, alpha=alpha)


@operator
def mul(input: Any, other: Any) -> Tensor:
    return elementwise("multiply", input, other)


@operator
def true_divide(input: Any, other: Any) -> Tensor:
    return elementwise("divide", input, other, floats=True)


@operator
def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is None:
        return true_divide(input, other)
    if rounding_mode == "floor":
        return floor_divide(input, other)
    if rounding_mode != "trunc":
        raise RuntimeError(f"rounding_mode is None, 'trunc' or 'floor', not {rounding_mode!r}")
    dtype, (a, b) = operands(input, other)
    if category(dtype) > 1:
        return cast(with_gradient_of((a + b) * 0, own.trunc(own.divide(a, b))), dtype)
    floor = floor_divide(a, b)
    return cast(choose((floor < 0) & (floor * b != a), floor + 1, floor), dtype)


@operator
def floor_divide(input: Any, other: Any) -> Tensor:
    dtype, (a, b) = operands(input, other)
    if category(dtype) > 1:
        return cast(with_gradient_of((a + b) * 0, own.floor_divide(a, b)), dtype)
    if type(other) is int and other > 0:
        return cast(own.floor_divide(a, b), dtype)
    # The processor traps on the smallest integer divided by -1.
    return cast(choose(b == -1, -a, own.floor_divide(a, choose(b == -1, 1, b))), dtype)


@operator
def remainder(input: Any, other: Any) -> Tensor:
    dtype, (a, b) = operands(input, other)
    return cast(own.remainder(a, b if category(dtype) > 1 else choose(b == -1, 1, b)), dtype)


@operator
def fmod(input: Tensor, other: Any) -> Tensor:
    dtype, (a, b) = operands(input, other)
    size = own.abs(b)
    return cast(choose(a < 0, own.remainder(a, -size), own.remainder(a, size)), dtype)


def _complex_power(base: Tensor, power: Tensor) -> Tensor:
    """Paddle's gradient is not conjugated."""

    def pull_back(base: Tensor, power: Tensor, result: Tensor, gradient: Tensor) -> tuple[Tensor, Tensor]:
        slopes = power * _complex_power(base, power - 1), result * own.log(base)
        by_base, by_power = (gradient * own.conj(slope) for slope in slopes)
        return choose(same(power, 0), 0, by_base), choose(same(base, 0), 0, by_power)

    return differentiated(own.pow, pull_back, base, power)


@operator
def pow(input: Any = None, exponent: Any = None, *, self: Any = None) -> Tensor:
    """torch calls a base that is a number `self`."""
    dtype, (base, power) = operands(input if self is None else self, exponent)
    if dtype in COMPLEX:
        return _complex_power(*(operand + paddle.zeros_like(base * power) for operand in (base, power)))
    if category(dtype) > 1:
        if is_number(exponent) and exponent == 2:
            return cast(own.square(base), dtype)
        is_plain_number = is_number(exponent) and base.dtype == paddle.float32
        return cast(own.pow(base, python_scalar(exponent) if is_plain_number else power), dtype)
    if is_number(exponent) and exponent < 0:
        raise RuntimeError("integers cannot be raised to a negative integer power")
    # Paddle does not return from a negative power. The result is 0, unless the base is 1 or -1.
    result = own.pow(base, choose(power < 0, power % 2, power))
    return cast(choose((power < 0) & (own.abs(base) != 1), 0, result), dtype)


@operator
def float_power(input: Any = None, exponent: Any = None, *, self: Any = None) -> Tensor:
    input = input if self is None else self
    dtype = paddle.complex128 if result_type(input, exponent) in COMPLEX else paddle.float64
    return pow(cast(input, dtype), cast(exponent, dtype))


def _three(input: Tensor, tensor1: Any, tensor2: Any, last: Any, value: Any) -> tuple[Any, list[Tensor]]:
    """`last` serves the deprecated order `(input, value, tensor1, tensor2)`."""
    if last is not None:
        value, tensor1, tensor2 = tensor1, tensor2, last
    dtype, tensors = operands(input, tensor1, tensor2)
    return dtype, [*tensors, cast(value, tensors[0].dtype)]


@operator
def addcmul(input: Tensor, tensor1: Any, tensor2: Any, _last: Any = None, *, value: Any = 1) -> Tensor:
    dtype, (x, a, b, factor) = _three(input, tensor1, tensor2, _last, value)
    return cast(x + factor * a * b, dtype)


@operator
def addcdiv(input: Tensor, tensor1: Any, tensor2: Any, _last: Any = None, *, value: Any = 1) -> Tensor:
    dtype, (x, a, b, factor) = _three(input, tensor1, tensor2, _last, value)
    if category(dtype) < 2:
        raise RuntimeError("addcdiv() does not divide integers")
    return cast(x + factor * a / b, dtype)
