"""Autocast on a CPU, where Paddle has few 16-bit kernels.

Products round their operands and their result to the 16-bit type and accumulate in float32, as torch's do.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.autocasting import lowered_to, state
from .._core.dtypes import HALVES, DType, cast
from .._core.patching import Function
from .._core.spatial import is_half_on_cpu
from .._core.tensors import is_tensor
from .deciding import (
    Arguments,
    Keywords,
    Test,
    lacks_kernel,
    tensors_among,
)
from .registry import divert, wrap

_PRODUCTS = "matmul __matmul__ mm bmm addmm baddbmm einsum"
_PRODUCTS += "".join(f" conv{rank}d conv{rank}d_transpose" for rank in (1, 2, 3))


def _each(function: Function, value: Any) -> Any:
    """Apply a function to the tensors of at most 32-bit floats in nested arguments."""
    if type(value) in (list, tuple):
        return type(value)(_each(function, item) for item in value)
    if type(value) is dict:
        return {key: _each(function, item) for key, item in value.items()}
    return function(value) if is_tensor(value) and value.dtype in (*HALVES, paddle.float32) else value


def product(own: Function) -> Function:
    """An operator that autocast runs in the 16-bit type."""

    @functools.wraps(own)
    def call(*args: Any, **kwargs: Any) -> Any:
        if (dtype := state.cpu_dtype) is None:
            return own(*args, **kwargs)
        args, kwargs = _each(lambda tensor: cast(cast(tensor, dtype), paddle.float32), (args, kwargs))
        with lowered_to(None):
            return _each(lambda tensor: cast(tensor, dtype), own(*args, **kwargs))

    return call


def loss(own: Function) -> Function:
    """An operator that autocast runs in float32."""

    @functools.wraps(own)
    def call(*args: Any, **kwargs: Any) -> Any:
        if state.cpu_dtype is not None:
            args, kwargs = _each(lambda tensor: cast(tensor, paddle.float32), (args, kwargs))
        return own(*args, **kwargs)

    return call


def _in_float32(own: Function, *args: Any, **kwargs: Any) -> Any:
    """For what receives a 16-bit result: compute in float32, and keep the type of the first input."""
    dtypes: list[DType] = []

    def widened(tensor: Tensor) -> Tensor:
        dtypes.append(tensor.dtype)
        return cast(tensor, paddle.float32)

    wide_args, wide_kwargs = _each(widened, (args, kwargs))
    result = own(*wide_args, **wide_kwargs)
    return _each(lambda tensor: cast(tensor, dtypes[0]), result) if dtypes else result


def _has_halves(name: str) -> Test:
    is_kept = name in ("embedding", "pad")  # they only move elements, and widening a table would be slow
    lacks = lacks_kernel("embedding" if name == "embedding" else "pad3d")

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        halves = tuple(filter(is_half_on_cpu, tensors_among((*args, *kwargs.values()))))
        return bool(halves) and bool(not is_kept or lacks(halves, args, kwargs))

    return test


_WHY = "Follows autocast on a CPU."
for _name in F.__all__:
    if not _name.endswith("_"):
        _shim = functools.partial(_in_float32, getattr(F, _name))
        divert(_name, _shim, _has_halves(_name), owners=[F], data=None, why=_WHY)
    if _name.endswith("_loss") or "entropy" in _name or _name == "kl_div":
        wrap(_name, loss, [F], _WHY)
for _name in _PRODUCTS.split():
    wrap(_name, product, [owner for owner in (paddle, Tensor, F) if hasattr(owner, _name)], _WHY)
