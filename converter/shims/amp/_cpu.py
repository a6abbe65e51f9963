"""Autocast on a CPU, where Paddle has few 16-bit kernels.

Products round their operands and their result to the 16-bit type and accumulate in float32, as torch's do.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.autocasting import CPU_DTYPES
from .._core.dtypes import HALVES, DType, cast
from .._core.patching import rescue
from .._core.tensors import is_tensor

Function = Callable[..., Any]
_PRODUCTS = "matmul __matmul__ mm bmm addmm baddbmm einsum"
_PRODUCTS += "".join(f" conv{rank}d conv{rank}d_transpose" for rank in (1, 2, 3))


@contextmanager
def lowered_to(dtype: DType | None) -> Iterator[None]:
    if dtype is not None:
        _install()
    CPU_DTYPES.append(dtype)
    try:
        yield
    finally:
        CPU_DTYPES.pop()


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
        if (dtype := CPU_DTYPES[-1]) is None:
            return own(*args, **kwargs)
        args, kwargs = _each(lambda tensor: cast(cast(tensor, dtype), paddle.float32), (args, kwargs))
        with lowered_to(None):
            return _each(lambda tensor: cast(tensor, dtype), own(*args, **kwargs))

    return call


def loss(own: Function) -> Function:
    """An operator that autocast runs in float32."""

    @functools.wraps(own)
    def call(*args: Any, **kwargs: Any) -> Any:
        if CPU_DTYPES[-1] is not None:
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


@functools.cache
def _install() -> None:
    for name in F.__all__:
        rescue(name, functools.partial(_in_float32, getattr(F, name)), [F])
    for owner in (paddle, Tensor, F):
        for name in filter(functools.partial(hasattr, owner), _PRODUCTS.split()):
            setattr(owner, name, product(getattr(owner, name)))
    for name in F.__all__:
        if name.endswith("_loss") or "entropy" in name or name == "kl_div":
            setattr(F, name, loss(getattr(F, name)))
