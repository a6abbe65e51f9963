"""In-place arithmetic outside a graph, by Paddle's in-place kernels. They round as the operators of `arithmetic` do.

Each function gets a float tensor that may be overwritten. It returns None, and leaves the tensor as it is, for
arguments that it does not cover.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.computing import Function
from .._core.devices import gpu_count, is_on_card
from .._core.tensors import PLAIN_TYPES, is_grad_enabled
from .._core.writing import can_overwrite
from .._private import eager_kernels as kernels

_NUMBERS = frozenset((int, float))
_REALS = frozenset(map(id, (paddle.float32, paddle.float64)))
_HAS_CARDS = gpu_count() > 0
_NO_SHIFT = -0.0  # adding it keeps the sign of a zero


def _fits(target: Tensor, other: Any) -> bool:
    """Whether a tensor can be read element by element while the target is written."""
    if type(other) not in PLAIN_TYPES or other.dtype is not target.dtype or not private.holds_dense_memory(other):
        return False
    if (not other.stop_gradient and is_grad_enabled()) or private.shares_memory(other, target):
        return False
    if _HAS_CARDS and not private.is_same_place(other.place, target.place):
        return False
    if other.is_same_shape(target):
        return True
    shape, whole = other.shape, target.shape
    return len(shape) < len(whole) and shape == whole[len(whole) - len(shape) :]


def _scaled(tensor: Tensor, factor: float) -> Tensor:
    return tensor if factor == 1 else kernels.scale(tensor, float(factor), _NO_SHIFT, True)


def _add(target: Tensor, other: Any, *, alpha: Any = 1) -> Tensor | None:
    if type(alpha) not in _NUMBERS:
        return None
    if type(other) in _NUMBERS:
        return kernels.scale_(target, 1.0, float(other), True) if alpha == 1 else None
    return kernels.add_(target, _scaled(other, alpha)) if _fits(target, other) else None


def _sub(target: Tensor, other: Any, *, alpha: Any = 1) -> Tensor | None:
    if type(alpha) not in _NUMBERS:
        return None
    if type(other) in _NUMBERS:
        return _add(target, -float(other), alpha=alpha)
    return kernels.subtract_(target, _scaled(other, alpha)) if _fits(target, other) else None


def _mul(target: Tensor, other: Any) -> Tensor | None:
    if type(other) in _NUMBERS:
        return kernels.scale_(target, float(other), _NO_SHIFT, True)
    return kernels.multiply_(target, other) if _fits(target, other) else None


def _div(target: Tensor, other: Any) -> Tensor | None:
    if type(other) in _NUMBERS:
        return kernels.divide_(target, kernels.full([], float(other), target.dtype, target.place))
    return kernels.divide_(target, other) if _fits(target, other) else None


def _adding(combine: Function) -> Function:
    def add(target: Tensor, tensor1: Any, tensor2: Any, *, value: Any = 1) -> Tensor | None:
        if type(value) not in _NUMBERS or not _fits(target, tensor1) or not _fits(target, tensor2):
            return None
        return kernels.add_(target, combine(_scaled(tensor1, value), tensor2))

    return add


def _lerp(target: Tensor, end: Any, weight: Any) -> Tensor | None:
    if type(weight) not in _NUMBERS or not abs(weight) < 0.499 or not _fits(target, end):
        return None
    return kernels.add_(target, _scaled(kernels.subtract(end, target), weight))


def _clamp(target: Tensor, min: Any = None, max: Any = None) -> Tensor | None:
    low, high = -math.inf if min is None else min, math.inf if max is None else max
    if type(low) not in _NUMBERS or type(high) not in _NUMBERS or not low <= high or min is max is None:
        return None
    return None if is_on_card(target) else kernels.clip_(target, float(low), float(high))  # a card may drop a NaN


_KERNELS: dict[str, Function] = {
    "add": _add,
    "addcdiv": _adding(kernels.divide),
    "addcmul": _adding(kernels.multiply),
    "clamp": _clamp,
    "lerp": _lerp,
    **dict.fromkeys(("sub", "subtract"), _sub),
    **dict.fromkeys(("mul", "multiply"), _mul),
    **dict.fromkeys(("div", "divide", "true_divide", "truediv"), _div),
}


def overwriting(name: str, general: Callable[..., Any]) -> Callable[..., Any]:
    """`general`, the in-place form of the operator of this name, behind its kernel if there is one."""
    if (kernel := _KERNELS.get(name)) is None:
        return general

    def by_a_copy(target: Tensor, *args: Any, **kwargs: Any) -> Tensor | None:
        if _HAS_CARDS or 0 in target.shape or min(target.strides) < 1:
            return None
        memory = private.detached(target)
        if (changed := kernel(kernels.assign(memory), *args, **kwargs)) is not None:
            kernels.assign_out_(changed, memory)
        return changed

    @functools.wraps(general)
    def call(*args: Any, **kwargs: Any) -> Any:
        if args and can_overwrite(target := args[0], True) and id(target.dtype) in _REALS:
            try:
                if (kernel if target.is_contiguous() else by_a_copy)(*args, **kwargs) is not None:
                    return target
            except TypeError:  # another form of the call
                pass
        return general(*args, **kwargs)

    return paddle.jit.not_to_static(call)  # which would take the source of `general` for its own
