"""What the loss functions share."""

from __future__ import annotations

import functools
from typing import Any, cast

import paddle
from paddle import Tensor

from ..._core import dtypes
from ..._core.adapting import FunctionT
from ..._core.autocasting import is_autocasting
from ..._core.bounds import stray_index
from ..._core.dtypes import HALVES
from ..._core.tensors import TENSOR_TYPES, is_eager, is_tensor
from .._reduction import chosen, get_enum

Flag = bool | None  # `size_average` and `reduce`
_HALVES = frozenset(map(id, HALVES))


def reduced(losses: Tensor, reduction: str, size_average: Flag = None, reduce: Flag = None) -> Tensor:
    way = get_enum(chosen(size_average, reduce, reduction))
    return losses if way == 0 else paddle.mean(losses) if way == 1 else paddle.sum(losses)


def in_single_precision(loss: FunctionT) -> FunctionT:
    """Compute a loss of half-precision tensors in float32: Paddle lacks most CPU kernels for them."""

    def widen(value: Any) -> Any:
        return dtypes.widened(value) if is_tensor(value) and value.dtype in HALVES else value

    @functools.wraps(loss)
    def call(*args: Any, **kwargs: Any) -> Tensor:
        tensors = [value for value in (*args, *kwargs.values()) if isinstance(value, TENSOR_TYPES)]
        if _HALVES.isdisjoint([id(tensor.dtype) for tensor in tensors]):
            return loss(*args, **kwargs)
        result = loss(*map(widen, args), **{name: widen(value) for name, value in kwargs.items()})
        # Under autocast, torch's losses stay in float32.
        return result if is_autocasting() else dtypes.cast(result, dtypes.result_type(*tensors))

    return cast(FunctionT, call)


def require_same_shape(input: Tensor, target: Tensor, name: str = "target") -> None:
    if is_eager(input) and list(input.shape) != list(target.shape):
        raise ValueError(f"the {name} has the shape {list(target.shape)}, but the input {list(input.shape)}")


def require_classes(classes: Tensor, count: int) -> None:
    """Paddle would read a negative class from the end."""
    if is_eager(classes) and (stray := stray_index(classes, 0, count)) is not None:
        raise IndexError(f"the target {stray} is out of bounds for {count} classes")


def positive_part(values: Tensor) -> Tensor:
    """torch's `clamp_min(0)`: unlike relu it keeps a NaN, and passes the gradient at zero."""
    return paddle.where(values < 0, paddle.zeros([], values.dtype), values)
