"""What the operators over batches of signals, images and volumes share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .devices import has_host_kernels
from .dtypes import HALVES, cast, category
from .tensors import is_eager, is_tensor


def per_axis(value: Any, rank: int) -> list[int]:
    """A size for each spatial axis, from one number or a sequence."""
    if isinstance(value, int):
        return [value] * rank
    is_sequence = hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0
    sizes = [int(size) for size in value] if is_sequence else [int(value)]
    if len(sizes) not in (1, rank):
        raise RuntimeError(f"expected one size or {rank}, but got {len(sizes)}")
    return sizes * rank if len(sizes) == 1 else sizes


def as_batch(function: Callable[..., Any], rank: int, input: Tensor, *args: Any, **kwargs: Any) -> Any:
    """Call a function of `[batch, channels, *spatial]` on an input that may lack the batch axis."""
    if input.ndim == rank + 2:
        return function(input, *args, **kwargs)
    if input.ndim != rank + 1:
        raise RuntimeError(f"expected an input of {rank + 1} or {rank + 2} dimensions, not {list(input.shape)}")
    result = function(input.unsqueeze(0), *args, **kwargs)
    return tuple(part.squeeze(0) for part in result) if isinstance(result, tuple | list) else result.squeeze(0)


def is_half_without_kernels(tensor: Tensor) -> bool:
    return tensor.dtype in HALVES and is_eager(tensor) and has_host_kernels(tensor)


def with_wide_floats(function: Callable[..., Any], *, integers: bool = False) -> Callable[..., Any]:
    """Compute in a float type that has kernels, and cast back: for 16-bit floats, and optionally integers."""

    @functools.wraps(function)
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Any:
        narrow = input.dtype
        if narrow == paddle.float32 or not (is_half_without_kernels(input) or (integers and category(narrow) < 2)):
            return function(input, *args, **kwargs)
        wide = paddle.float32 if narrow in HALVES else paddle.float64

        def widen(value: Any) -> Any:
            return cast(value, wide) if is_tensor(value) and value.dtype == narrow else value

        result = function(widen(input), *map(widen, args), **{name: widen(value) for name, value in kwargs.items()})
        return (cast(result[0], narrow), *result[1:]) if isinstance(result, tuple | list) else cast(result, narrow)

    return call


def along(axis: int, rank: int, values: Tensor) -> Tensor:
    """A vector, shaped to broadcast along one axis of a tensor of this rank."""
    return values.reshape([-1] + [1] * (rank - axis - 1))
