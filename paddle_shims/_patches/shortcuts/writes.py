"""Filling, and scattering with or without a graph."""

from __future__ import annotations

import functools
import math
import operator
from typing import Any

import paddle
from paddle import Tensor

from ... import _private as private
from ..._core.host_arrays import elements_of, extremes, is_on_host
from ..._core.patching import Function
from ..._core.tensors import PLAIN_TYPES, is_tracked
from ..._core.writing import can_overwrite, can_take_over, write
from ..._private import kernels
from ..registry import wrap
from .declaring import NUMERIC, REALS, WHY, shortcut

_INT64 = paddle.int64


def _is_scattering(x: Tensor, dim: Any, index: Any, source: Any) -> bool:
    """Whether a call has torch's order and floats of one dtype, and its indices are inside the tensor."""
    if type(dim) is not int or not is_on_host(x) or not is_on_host(source) or type(index) not in PLAIN_TYPES:
        return False
    if id(dtype := x.dtype) not in REALS or source.dtype is not dtype or index.dtype is not _INT64:
        return False
    if not -len(shape := x.shape) <= dim < len(shape) == len(source.shape) or 0 in shape:
        return False
    if (places := elements_of(index)) is None or not places.size:
        return False
    lowest, highest = extremes(places)
    return bool(lowest >= 0 and highest < shape[dim])


def _fits_elements(x: Tensor, dim: Any, index: Any, src: Any) -> bool:
    if not _is_scattering(x, dim, index, src) or (shape := list(src.shape)) != list(index.shape):
        return False
    whole = x.shape
    shape[dim] = whole[dim]
    return all(map(operator.le, shape, whole))


def _fits_slices(x: Tensor, dim: Any, index: Any, source: Any) -> bool:
    if not _is_scattering(x, dim, index, source) or len(count := index.shape) != 1:
        return False
    shape = list(x.shape)
    shape[dim] = count[0]
    return shape == list(source.shape)


def _put(how: str, suffix: str, x: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return getattr(kernels, f"put_along_axis{suffix}")(x, index, src, dim % len(x.shape), how, True)


def _add_slices(suffix: str, x: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    return getattr(kernels, f"index_add{suffix}")(x, index, source, dim % len(x.shape))


def _scattering(name: str, fits: Function, kernel: Function, passes_over_all: bool = False) -> None:
    """A kernel that passes over the whole tensor writes in place only if that is not much larger than the source."""

    @shortcut(name)
    def scatter(x: Tensor, dim: Any, index: Any, source: Any, /) -> Tensor | None:
        return kernel("", x, dim, index, source) if fits(x, dim, index, source) else None

    def is_written(x: Tensor, dim: Any, index: Any, source: Any) -> bool:
        if is_tracked(x, source):
            if is_usual := can_take_over(x) and fits(x, dim, index, source):
                write(x, kernel("", x, dim, index, source), is_new=True)
            return is_usual
        if not can_overwrite(x) or x.offset or not fits(x, dim, index, source) or private.shares_memory(source, x):
            return False
        if passes_over_all and math.prod(x.shape) > 4 * math.prod(source.shape) + 4096:
            return False
        kernel("_", private.detached(x), dim, index, private.detached(source))
        return True

    def in_place(present: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            return args[0] if len(args) == 4 and not kwargs and is_written(*args) else present(*args, **kwargs)

        return call

    wrap(f"{name}_", in_place, [Tensor], WHY)


def _filling(fixed: tuple[float, ...], present: Function) -> Function:
    def fill(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        is_usual = len(values := (*fixed, *args)) == 1 and type(values[0]) in (int, float) and not kwargs
        if not is_usual or not can_overwrite(self) or id(self.dtype) not in NUMERIC:
            return present(self, *args, **kwargs)
        kernels.fill_(self, values[0])
        return self

    return fill


_scattering("scatter", _fits_elements, functools.partial(_put, "assign"))
_scattering("scatter_add", _fits_elements, functools.partial(_put, "add"), passes_over_all=True)
_scattering("index_add", _fits_slices, _add_slices)
wrap("zero_", functools.partial(_filling, (0.0,)), [Tensor], WHY)
wrap("fill_", functools.partial(_filling, ()), [Tensor], WHY)
