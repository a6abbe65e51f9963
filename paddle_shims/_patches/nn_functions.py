"""Inputs that Paddle's convolutions, poolings and their kin refuse and torch's take.

These are: no batch axis, sizes as numpy numbers or tuples of one, and dtypes without a kernel.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.patching import Function, original
from .._core.spatial import as_batch, is_half_without_kernels, per_axis, with_wide_floats
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    has_empty,
    lacks_kernel,
    mixes_dtypes,
    sums_in_16_bits,
    tensors_among,
)
from .registry import divert


def _plain_size(value: Any) -> Any:
    return value if not isinstance(value, tuple | list) or len(value) > 1 else value[0] if value else None


def _with_plain_sizes(own: Function, tensors: int = 1) -> Function:
    """The first `tensors` arguments are data, as is `bias`; the others are sizes and flags."""

    def call(*args: Any, **kwargs: Any) -> Any:
        options = {name: value if name in ("weight", "bias") else _plain_size(value) for name, value in kwargs.items()}
        return own(*args[:tensors], *map(_plain_size, args[tensors:]), **options)

    return call


def _divert(name: str, adapt: Callable[[Function], Function], *tests: Test, data: int = 1) -> None:
    """`adapt` wraps Paddle's function into one that takes more. It gets the input by position."""
    adapted = adapt(original(getattr(F, name)))

    def shim(*args: Any, **kwargs: Any) -> Any:
        inputs = [kwargs.pop(keyword) for keyword in ("x", "input") if keyword in kwargs]
        return adapted(*inputs, *args, **kwargs)

    divert(name, shim, *tests, owners=[F], data=data)


def _input(args: Arguments, kwargs: Keywords) -> Any:
    return argument(args, kwargs, 0, "x", "input")


def _has_rank(*ranks: int) -> Test:
    return lambda data, args, kwargs: getattr(_input(args, kwargs), "ndim", None) in ranks


def _has_short_sizes(rank: int) -> Test:
    """torch reads a sequence of one size as that size, and an empty one as none."""

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        return any(
            type(value) in (tuple, list, paddle.Size) and len(value) < min(rank, 2)
            for value in (*args, *kwargs.values())
        )

    return test


def _of_one_dtype(test: Test) -> Test:
    return lambda data, args, kwargs: test(data, args, kwargs) and not mixes_dtypes(data[:2], args, kwargs)


def _has_half_on_cpu(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return any(map(is_half_without_kernels, tensors_among(data[:1])))


def _is_refused_resize(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    mode = str(argument(args, kwargs, 3, "mode", default="nearest")).lower()
    if mode in _NO_RESIZE and _NO_RESIZE[mode](data, args, kwargs):
        return True
    rank = getattr(_input(args, kwargs), "ndim", 0)
    return (rank == 3 and mode == "nearest") or (rank > 2 and type(argument(args, kwargs, 1, "size")) is int)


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


_NO_RESIZE = {
    mode: lacks_kernel(f"{mode}_interp") for mode in ("nearest", "linear", "bilinear", "bicubic", "trilinear")
}
_NO_RESIZE["area"] = lacks_kernel("pool2d")
for _rank in (1, 2, 3):
    _irregular, _planes = (_has_rank(_rank + 1), _has_short_sizes(_rank)), max(_rank, 2)
    for _suffix in ("", "_transpose"):
        _lacks = _of_one_dtype(lacks_kernel(f"conv{_planes}d{_suffix}"))
        _divert(f"conv{_rank}d{_suffix}", functools.partial(_convolving, _rank), *_irregular, _lacks, data=3)
    for _name in ("max_pool", "avg_pool", "adaptive_max_pool", "adaptive_avg_pool"):
        _kernels = f"pool{_planes}d" + f" max_pool{_planes}d_with_index" * ("max" in _name)
        _divert(f"{_name}{_rank}d", functools.partial(_windowed, _rank), *_irregular, lacks_kernel(_kernels))
_divert("unfold", functools.partial(_windowed, 2), _has_rank(3), _has_short_sizes(2), lacks_kernel("unfold"))
_divert("fold", functools.partial(_windowed, 1), _has_rank(2), _has_short_sizes(2), lacks_kernel("fold"))
_NO_IMAGES = _has_rank(3, *range(5, 10))
for _name in ("pixel_shuffle", "pixel_unshuffle"):
    _divert(_name, _shuffling_pixels, _NO_IMAGES, lacks_kernel(_name))
_divert("channel_shuffle", _shuffling_channels, _NO_IMAGES, lacks_kernel("channel_shuffle"))
_divert("group_norm", with_wide_floats, _has_half_on_cpu)
_divert("local_response_norm", _normalizing_responses, has_empty, _has_half_on_cpu)
_divert("interpolate", _interpolating, _is_refused_resize, sums_in_16_bits)
_divert("prelu", with_wide_floats, _has_half_on_cpu, data=2)
