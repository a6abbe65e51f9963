"""Paddle's Fourier transforms, where they raise on what torch's take.

That is `norm=None`, a size of -1, a single dimension for several, sizes that are no Python ints, and bool tensors.
"""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import Function, own
from .._core.dtypes import cast, floating, widened
from .._core.factories import as_ints
from .._core.patching import original, rescue
from .._core.tensors import axis_of


def _transform(kind: str, x: Tensor, s: Any, axes: Any, norm: str | None) -> Tensor:
    sizes = None if s is None else as_ints(s)
    axes = range(-len(sizes) if sizes else -x.ndim, 0) if axes is None else axes
    axes = [axis_of(axis, x.ndim) for axis in as_ints(axes)]
    if sizes is not None:
        is_halved = kind in ("irfft", "hfft")
        defaults = [
            *(x.shape[axis] for axis in axes[:-1]),
            2 * (x.shape[axes[-1]] - 1) if is_halved else x.shape[axes[-1]],
        ]
        sizes = [default if size == -1 else size for size, default in zip(sizes, defaults, strict=True)]
    return original(getattr(paddle.fft, f"{kind}n"))(widened(floating(x)), sizes, axes, norm or "backward")


def _fallbacks(kind: str) -> dict[str, Function]:
    def one(x: Tensor, n: Any = None, axis: Any = -1, norm: Any = None, name: Any = None) -> Tensor:
        return _transform(kind, x, n, axis, norm)

    def two(x: Tensor, s: Any = None, axes: Any = (-2, -1), norm: Any = None, name: Any = None) -> Tensor:
        return _transform(kind, x, s, axes, norm)

    def several(x: Tensor, s: Any = None, axes: Any = None, norm: Any = None, name: Any = None) -> Tensor:
        return _transform(kind, x, s, axes, norm)

    return {kind: one, f"{kind}2": two, f"{kind}n": several}


def _shift(direction: int) -> Function:
    def shift(x: Tensor, axes: Any = None, name: Any = None) -> Tensor:
        axes = list(range(x.ndim)) if axes is None else as_ints(axes)
        shifts = [direction * (x.shape[axis] // 2) for axis in axes]
        return cast(own.roll(widened(x), shifts, axes), x.dtype) if axes and 0 not in x.shape else x.clone()

    return shift


for _kind in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    for _name, _fallback in _fallbacks(_kind).items():
        rescue(_name, _fallback, [paddle.fft])
rescue("fftshift", _shift(1), [paddle.fft])
rescue("ifftshift", _shift(-1), [paddle.fft])
