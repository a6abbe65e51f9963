"""Paddle's Fourier transforms, where they raise on what torch's take.

That is `norm=None`, a size of -1, a single dimension for several, sizes that are no Python ints, and bool tensors.
"""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import own
from .._core.dtypes import HALVES, INTEGERS, cast, floating, widened
from .._core.factories import as_ints
from .._core.patching import Function, original
from .._core.tensors import axis_of
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    has_dtype,
    tensors_among,
)
from .registry import divert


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


def _has_refused_options(name: str) -> Test:
    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        sizes, axes = argument(args, kwargs, 1, "n", "s"), argument(args, kwargs, 2, "axis", "axes", "dim")
        if argument(args, kwargs, 3, "norm", default="backward") is None:
            return True
        if name[-1] not in "2n":
            return bool(sizes == -1)
        lists = [value for value in (sizes, axes) if value is not None]
        if not all(isinstance(value, list | tuple) for value in lists):
            return all(isinstance(value, list | tuple | int) for value in lists)
        return -1 in (sizes or ()) or (name[-1] == "2" and any(len(value) != 2 for value in lists))

    return test


def _is_any(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle's shifts refuse vectors, and most choices of axes."""
    return bool(tensors_among(data))


# Paddle casts integers only for a transform of real numbers.
_NARROW = (has_dtype(paddle.bool, *HALVES), has_dtype(paddle.bool, *HALVES, *INTEGERS))
_KEYWORDS = {"input": "x", "dim": "axes"}
for _kind in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    for _name, _fallback in _fallbacks(_kind).items():
        _keywords = {**_KEYWORDS, "dim": "axis"} if _name == _kind else _KEYWORDS
        divert(
            _name,
            _fallback,
            _has_refused_options(_name),
            _NARROW[_kind in ("irfft", "hfft")],
            owners=[paddle.fft],
            keywords=_keywords,
        )
for _name, _direction in (("fftshift", 1), ("ifftshift", -1)):
    divert(_name, _shift(_direction), _is_any, owners=[paddle.fft], keywords=_KEYWORDS)
