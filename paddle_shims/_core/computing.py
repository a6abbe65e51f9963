"""What the mathematical operators share: their calling conventions, and the dtype in which they compute."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .adapting import renamed, with_out
from .dtypes import COMPLEX, WIDER, DType, cast, category, default_dtype, result_type, widened
from .patching import original
from .tensors import TENSOR_TYPES, axis_of, is_tensor, is_tracked

Function = Callable[..., Any]
_NUMBERS = (int, float, complex, np.number, np.bool_)
_ALWAYS_CHOSEN = frozenset(map(id, (paddle.float32, paddle.float64, paddle.int64)))  # so `where` cannot come back here
_SINGLE = paddle.float32
_OPERANDS = (*TENSOR_TYPES, *_NUMBERS)
_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input", "x1": "input", "x2": "other"}
_SPECIAL_NAMES = frozenset((*_NUMPY_NAMES, "out"))


class _Own:
    """Paddle's functions without their patches. A patch falls back on a shim, which must not return to it."""

    def __getattr__(self, name: str) -> Function:
        function = original(getattr(paddle, name))
        setattr(self, name, function)
        return function


own = _Own()


def operator(function: Function, name: str | None = None) -> Function:
    """A function as torch's operators are: it takes `out=` and numpy's keywords, and can stand for a method.

    Unlike `or_own_method` it lets a number come first, as in `pow(2, x)`.
    """
    method = name or function.__name__
    storing = with_out(function)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if args and not issubclass(type(args[0]), TENSOR_TYPES) and hasattr(args[0], method):
            return getattr(args[0], method)(*args[1:], **kwargs)
        if not kwargs or _SPECIAL_NAMES.isdisjoint(kwargs):
            return function(*args, **kwargs)
        if not _NUMPY_NAMES.keys().isdisjoint(kwargs):
            kwargs = renamed(kwargs, _numpy_names(function))
        return storing(*args, **kwargs)

    call.__name__ = call.__qualname__ = method
    return call


@functools.cache
def _numpy_names(function: Function) -> dict[str, str]:
    parameters = inspect.signature(function).parameters
    return {theirs: ours for theirs, ours in _NUMPY_NAMES.items() if theirs not in parameters}


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS)


def _are_single(values: tuple[Any, ...]) -> bool:
    for value in values:  # noqa: SIM110 - a generator costs twice as much
        if type(value) is not Tensor or value.dtype is not _SINGLE:
            return False
    return True


def operands(*values: Any, floats: bool = False) -> tuple[DType, list[Tensor]]:
    """The dtype of torch's result, and the operands in one that holds it and has CPU kernels.

    With `floats`, integers and bools count as the default dtype.
    """
    if _are_single(values):
        return _SINGLE, [*values]
    for value in values:
        if not isinstance(value, _OPERANDS):
            raise TypeError(f"expected a tensor or a number, not {type(value).__name__}")
    dtype = result_type(*values)
    if floats and category(dtype) < 2:
        dtype = default_dtype()
    wide = WIDER.get(dtype, dtype)
    return dtype, [cast(value, wide) for value in values]


def elementwise(name: str, *values: Any, floats: bool = False) -> Tensor:
    """Paddle's function of this name, with torch's promotion."""
    if _are_single(values):
        return getattr(own, name)(*values)
    dtype, tensors = operands(*values, floats=floats)
    return cast(getattr(own, name)(*tensors), dtype)


def choose(condition: Tensor, if_true: Any, if_false: Any) -> Tensor:
    """`where` for a tensor and a number, or two tensors of one dtype."""
    dtype = (if_true if is_tensor(if_true) else if_false).dtype
    sides = cast(if_true, dtype), cast(if_false, dtype)
    return (paddle if id(dtype) in _ALWAYS_CHOSEN else own).where(condition, *sides)


def same(first: Tensor, second: Any) -> Tensor:
    """Exact equality. Paddle's `==` holds for floats that differ by less than 1e-15."""
    if first.dtype in COMPLEX:
        second = cast(second, first.dtype)
        return same(own.real(first), own.real(second)) & same(own.imag(first), own.imag(second))
    return (first <= second) & (first >= second) if category(first.dtype) > 1 else first == second


def with_gradient_of(surrogate: Tensor, value: Tensor) -> Tensor:
    """The elements of `value`, which is differentiated as if it were `surrogate`."""
    if not is_tracked(surrogate):
        return value.detach()
    zero = surrogate - surrogate.detach()
    return value.detach() + choose(own.isnan(zero), 0, zero)


def reduced_axes(dim: Any, rank: int) -> list[int]:
    """The axes that `dim` names, in order. As in torch, None and an empty sequence name all."""
    if type(dim) is int and rank:
        return [axis_of(dim, rank)]
    dims = [] if dim is None else list(dim) if isinstance(dim, Sequence) else [dim]
    axes = sorted(axis_of(int(one), rank) for one in dims)
    if len(set(axes)) < len(axes):
        raise RuntimeError(f"a dimension appears twice in {dims}")
    return axes if axes and rank else list(range(rank))


def gathered(input: Tensor, indices: Tensor, axis: int) -> Tensor:
    """The elements at `indices` along an axis, for every dtype."""
    if 0 in indices.shape:
        return input.reshape([-1])[:0].reshape(indices.shape)
    return cast(private.kernels.take_along_axis(widened(input), indices, axis % input.ndim), input.dtype)


def require_elements(name: str, input: Tensor, axes: Sequence[int]) -> None:
    if any(input.shape[axis] == 0 for axis in axes):
        raise IndexError(f"{name}() cannot reduce a dimension of size 0")


def require_floats(name: str, input: Tensor) -> None:
    if category(input.dtype) < 2:
        raise RuntimeError(f"{name}() needs a floating point or complex tensor, not {input.dtype}")
