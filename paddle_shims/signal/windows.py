"""`torch.signal.windows`. Each is computed in float64, over positions that run from -1 to 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

import paddle
from paddle import Tensor

from .._core.computing import own
from .._core.dtypes import FLOATS, DType, cast, default_dtype
from .._core.factories import as_int, factory

__all__ = [
    *("bartlett", "blackman", "cosine", "exponential", "gaussian", "general_cosine", "general_hamming", "hamming"),
    *("hann", "kaiser", "nuttall"),
]


def _window(length: int, sym: bool, dtype: DType, shape: Callable[[Tensor, float], Tensor]) -> Tensor:
    """`shape` gets each sample's distance from the centre, and half the width. A periodic window lacks its end."""
    length, dtype = as_int(length), default_dtype() if dtype is None else dtype
    if length < 0 or dtype not in FLOATS:
        raise ValueError(f"a window needs a length of at least 0 and a floating dtype, not {length} and {dtype}")
    if length == 0:
        return paddle.zeros([0], dtype)
    half = (length - 1 if sym or length == 1 else length) / 2
    return cast(shape(paddle.arange(length, dtype=paddle.float64) - half, half), dtype)


def _tapered(length: int, sym: bool, dtype: DType, shape: Callable[[Tensor], Tensor]) -> Tensor:
    """`shape` gets positions from -1 to 1. A single sample is 1."""
    return _window(length, sym, dtype, lambda offsets, half: shape(offsets / half) if half else offsets + 1)


@factory
def general_cosine(M: int, *, a: Iterable[float], sym: bool = True, dtype: DType) -> Tensor:
    if not (weights := [float(weight) for weight in a]):
        raise ValueError("a cosine window needs at least one coefficient")
    return _tapered(M, sym, dtype, lambda x: sum(own.cos(x * (math.pi * k)) * w for k, w in enumerate(weights)))


@factory
def general_hamming(M: int, *, alpha: float = 0.54, sym: bool = True, dtype: DType) -> Tensor:
    return general_cosine(M, a=[alpha, 1 - alpha], sym=sym, dtype=dtype)


@factory
def hamming(M: int, *, sym: bool = True, dtype: DType) -> Tensor:
    return general_hamming(M, sym=sym, dtype=dtype)


@factory
def hann(M: int, *, sym: bool = True, dtype: DType) -> Tensor:
    return general_hamming(M, alpha=0.5, sym=sym, dtype=dtype)


@factory
def blackman(M: int, *, sym: bool = True, dtype: DType) -> Tensor:
    return general_cosine(M, a=[0.42, 0.5, 0.08], sym=sym, dtype=dtype)


@factory
def nuttall(M: int, *, sym: bool = True, dtype: DType) -> Tensor:
    return general_cosine(M, a=[0.3635819, 0.4891775, 0.1365995, 0.0106411], sym=sym, dtype=dtype)


@factory
def bartlett(M: int, *, sym: bool = True, dtype: DType) -> Tensor:
    return _tapered(M, sym, dtype, lambda x: 1 - own.abs(x))


@factory
def kaiser(M: int, *, beta: float = 12.0, sym: bool = True, dtype: DType) -> Tensor:
    if beta < 0:
        raise ValueError(f"beta must not be negative, but is {beta}")
    return _tapered(M, sym, dtype, lambda x: own.i0(own.sqrt(own.abs(1 - x * x)) * beta) / own.i0(cast(beta, x.dtype)))


@factory
def cosine(M: int, *, sym: bool = True, dtype: DType) -> Tensor:
    return _window(M, sym, dtype, lambda offsets, half: own.cos(offsets * (math.pi / (2 * half + 1))))


@factory
def gaussian(M: int, *, std: float = 1.0, sym: bool = True, dtype: DType) -> Tensor:
    if std <= 0:
        raise ValueError(f"std must be positive, but is {std}")
    return _window(M, sym, dtype, lambda offsets, half: own.exp(offsets * offsets / (-2 * std * std)))


@factory
def exponential(M: int, *, center: float | None = None, tau: float = 1.0, sym: bool = True, dtype: DType) -> Tensor:
    if tau <= 0 or (sym and center is not None):
        raise ValueError("tau must be positive, and only a window that is not symmetric takes a center")

    def shape(offsets: Tensor, half: float) -> Tensor:
        return own.exp(own.abs(offsets if center is None else offsets + (half - center)) / -tau)

    return _window(M, sym, dtype, shape)
