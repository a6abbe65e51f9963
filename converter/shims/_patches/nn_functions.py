"""Inputs that Paddle's convolutions, poolings and their kin refuse and torch's take.

These are: no batch axis, sizes as numpy numbers or tuples of one, and dtypes without a kernel.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.patching import original, rescue
from .._core.spatial import as_batch, per_axis, with_wide_floats
from .._core.tensors import is_eager

Function = Callable[..., Any]


def _plain_size(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray) or is_eager(value):
        value = value.tolist()
    if not isinstance(value, tuple | list):
        return value
    sizes = [_plain_size(size) for size in value]
    return None if not sizes else sizes[0] if len(sizes) == 1 else sizes


def _with_plain_sizes(own: Function, tensors: int = 1) -> Function:
    """The first `tensors` arguments are data, as is `bias`; the others are sizes and flags."""

    def call(*args: Any, **kwargs: Any) -> Any:
        options = {name: value if name in ("weight", "bias") else _plain_size(value) for name, value in kwargs.items()}
        return own(*args[:tensors], *map(_plain_size, args[tensors:]), **options)

    return call


def _rescue(name: str, adapt: Callable[[Function], Function]) -> None:
    """`adapt` wraps Paddle's function into one that takes more. It gets the input by position."""
    adapted = adapt(original(getattr(F, name)))

    def fallback(*args: Any, **kwargs: Any) -> Any:
        inputs = [kwargs.pop(keyword) for keyword in ("x", "input") if keyword in kwargs]
        return adapted(*inputs, *args, **kwargs)

    rescue(name, fallback, [F])


def _windowed(rank: int, own: Function) -> Function:
    return functools.partial(as_batch, with_wide_floats(_with_plain_sizes(own), integers=True), rank)


def _convolving(rank: int, own: Function) -> Function:
    real = with_wide_floats(_with_plain_sizes(own, tensors=3), integers=True)

    def convolve(x: Tensor, weight: Tensor, bias: Tensor | None = None, *args: Any, **kwargs: Any) -> Tensor:
        if x.dtype != weight.dtype:
            raise RuntimeError(f"the input is {x.dtype}, but the weight {weight.dtype}")
        if not x.is_complex():
            return real(x, weight, bias, *args, **kwargs)
        (rr, ri), (ir, ii) = (
            [real(part, factor, None, *args, **kwargs) for factor in (paddle.real(weight), paddle.imag(weight))]
            for part in (paddle.real(x), paddle.imag(x))
        )
        result = paddle.complex(rr - ii, ri + ir)
        return result if bias is None else result + bias.reshape([-1] + [1] * rank)

    return functools.partial(as_batch, convolve, rank)


def _shuffling_pixels(own: Function) -> Function:
    def shuffle(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if x.ndim < 3:
            raise RuntimeError(f"expected an input of at least 3 dimensions, not {list(x.shape)}")
        images = _with_plain_sizes(own)(x.reshape([math.prod(x.shape[:-3]), *x.shape[-3:]]), *args, **kwargs)
        return images.reshape([*x.shape[:-3], *images.shape[1:]])

    return with_wide_floats(shuffle, integers=True)


def _shuffling_channels(own: Function) -> Function:
    def shuffle(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if x.ndim < 3:
            raise RuntimeError(f"expected an input of at least 3 dimensions, not {list(x.shape)}")
        images = x if x.ndim == 4 else x.flatten(2).unsqueeze(-1)
        return _with_plain_sizes(own)(images, *args, **kwargs).reshape(x.shape)

    return with_wide_floats(shuffle, integers=True)


def _normalizing_responses(own: Function) -> Function:
    wide = with_wide_floats(own)
    return lambda x, *args, **kwargs: x if x.ndim > 2 and 0 in x.shape else wide(x, *args, **kwargs)


def _interpolating(own: Function) -> Function:
    def interpolate(
        x: Tensor, size: Any = None, scale_factor: Any = None, mode: str = "nearest", *args: Any, **kwargs: Any
    ) -> Tensor:
        size = size if size is None else per_axis(size, x.ndim - 2)
        if x.ndim != 3 or mode != "nearest":
            return own(x, size, scale_factor, mode, *args, **kwargs)
        factors = scale_factor if scale_factor is None else [1, _plain_size(scale_factor)]
        return own(x.unsqueeze(2), size and [1, *size], factors, mode, *args, **kwargs).squeeze(2)

    return with_wide_floats(interpolate, integers=True)


for _rank in (1, 2, 3):
    for _name in (f"conv{_rank}d", f"conv{_rank}d_transpose"):
        _rescue(_name, functools.partial(_convolving, _rank))
    for _name in ("max_pool", "avg_pool", "adaptive_max_pool", "adaptive_avg_pool"):
        _rescue(f"{_name}{_rank}d", functools.partial(_windowed, _rank))
_rescue("unfold", functools.partial(_windowed, 2))
_rescue("fold", functools.partial(_windowed, 1))
_rescue("pixel_shuffle", _shuffling_pixels)
_rescue("pixel_unshuffle", _shuffling_pixels)
_rescue("channel_shuffle", _shuffling_channels)
_rescue("group_norm", with_wide_floats)
_rescue("local_response_norm", _normalizing_responses)
_rescue("interpolate", _interpolating)
