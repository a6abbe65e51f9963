"""Python's operators, between tensors of one dtype and with numbers."""

from __future__ import annotations

import functools
import inspect
from typing import Any

import paddle
from paddle import Tensor

from ..._core.broadcasting import broadcast_call
from ..._core.origins import is_rectified
from ..._core.patching import Function
from ..._core.tensors import PLAIN_TYPES
from ..._private import eager_kernels, kernels
from ..registry import wrap
from .declaring import COMMON, NUMBERS, NUMERIC, REALS, WHY

_BITS = frozenset(map(id, (paddle.bool, paddle.int64)))
_SINGLE = paddle.float32
COMPARISONS = {"lt": "less_than", "le": "less_equal", "gt": "greater_than", "ge": "greater_equal"}
COMPARISONS.update(eq="equal", ne="not_equal")


def _operator(kernel: Function | None, dtypes: frozenset[int], present: Function) -> Function:
    """Between tensors the kernel is faster than Paddle's operator. With a number, that operator is the fastest."""
    own = inspect.unwrap(present)

    def operate(self: Tensor, other: Any) -> Any:
        dtype, kind = self.dtype, type(other)
        if kind is float and dtype is _SINGLE and self.stop_gradient:
            return own(self, other)
        if kind is Tensor or kind in PLAIN_TYPES:
            if kernel and dtype is other.dtype and (dtype is _SINGLE or id(dtype) in dtypes):
                return kernel(self, other) if self.is_same_shape(other) else broadcast_call(kernel, self, other)
            # A later patch must see the cast operands, and so these go by the patched kernel.
            if kernel and dtype is _SINGLE and _is_mask_or_count(other):
                return getattr(kernels, kernel.__name__)(self, eager_kernels.cast(other, _SINGLE))
            if kernel and other.dtype is _SINGLE and _is_mask_or_count(self):
                return getattr(kernels, kernel.__name__)(eager_kernels.cast(self, _SINGLE), other)
        elif kind in NUMBERS and id(dtype) in NUMERIC and (self.stop_gradient or not is_rectified(self)):
            return own(self, other)
        return present(self, other)

    return operate


def _is_mask_or_count(x: Tensor) -> bool:
    return id(x.dtype) in _BITS and x.stop_gradient and x.is_dense()


def _of_tensors(kernel: Function, dtypes: frozenset[int], present: Function) -> Function:
    def operate(self: Tensor, other: Any) -> Any:
        if type(other) in PLAIN_TYPES and (dtype := self.dtype) is other.dtype and id(dtype) in dtypes:
            return kernel(self, other)
        return present(self, other)

    return operate


def _dividing(present: Function) -> Function:
    """The quotient by a tensor with a gradient is noted in `origins`."""
    by_constant = _operator(eager_kernels.divide, REALS, present)
    return lambda self, other: (by_constant if getattr(other, "stop_gradient", True) else present)(self, other)


def _by_positive_integer(present: Function) -> Function:
    own = inspect.unwrap(present)

    def divide(self: Tensor, other: Any) -> Any:
        return (own if type(other) is int and other > 0 and self.dtype is paddle.int64 else present)(self, other)

    return divide


def _raising(present: Function) -> Function:
    def power(self: Tensor, other: Any) -> Any:
        is_square = type(other) in NUMBERS and other == 2 and id(self.dtype) in REALS
        return eager_kernels.square(self) if is_square else present(self, other)

    return power


def _negating(present: Function) -> Function:
    def negate(self: Tensor) -> Any:
        if id(self.dtype) in REALS and self.stop_gradient and self.is_dense():
            return eager_kernels.scale(self, -1.0, 0.0, True)
        return present(self)

    return negate


def _multiplying_matrices(present: Function) -> Function:
    def multiply(self: Tensor, other: Any) -> Any:
        return eager_kernels.matmul(self, other) if is_plain_product(self, other) else present(self, other)

    return multiply


def is_plain_product(x: Tensor, y: Any) -> bool:
    if type(y) not in PLAIN_TYPES or (dtype := x.dtype) is not y.dtype or id(dtype) not in REALS:
        return False
    first, second = x.shape, y.shape
    has_batches_of_two_ranks = 2 < len(first) != len(second) > 2
    return not has_batches_of_two_ranks and 0 not in first and 0 not in second and x.is_dense() and y.is_dense()


def _declare(symbol: str, wrapper: Any) -> None:
    wrap(f"__{symbol}__", wrapper, [Tensor], WHY)


for _symbol, _kernel in {"add": "add", "sub": "subtract", "mul": "multiply"}.items():
    _declare(_symbol, functools.partial(_operator, getattr(eager_kernels, _kernel), NUMERIC))
    _declare(f"r{_symbol}", functools.partial(_operator, None, NUMERIC))
for _symbol, _kernel in COMPARISONS.items():
    _declare(_symbol, functools.partial(_operator, getattr(eager_kernels, _kernel), COMMON))
for _symbol in ("and", "or", "xor"):
    _declare(_symbol, functools.partial(_of_tensors, getattr(eager_kernels, f"bitwise_{_symbol}"), _BITS))
for _symbol in ("mod", "floordiv"):
    _declare(_symbol, _by_positive_integer)
_declare("truediv", _dividing)
_declare("pow", _raising)
_declare("neg", _negating)
_declare("matmul", _multiplying_matrices)
