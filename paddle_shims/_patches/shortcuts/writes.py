"""Filling, and scattering with or without a graph."""

from __future__ import annotations

import functools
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


def _by_element(how: str, x: Tensor, /, dim: Any, index: Any, src: Any) -> Tensor | None:
    if not _is_scattering(x, dim, index, src) or (shape := src.shape) != index.shape:
        return None
    axis = dim % len(shape)
    is_inside = all(at == axis or length <= own for at, (length, own) in enumerate(zip(shape, x.shape, strict=True)))
    return kernels.put_along_axis(x, index, src, axis, how, True) if is_inside else None


def _fits_slices(x: Tensor, dim: Any, index: Any, source: Any) -> bool:
    if not _is_scattering(x, dim, index, source) or len(count := index.shape) != 1:
        return False
    shape = list(x.shape)
    shape[dim] = count[0]
    return shape == list(source.shape)


def _by_slice(x: Tensor, /, dim: Any, index: Any, source: Any) -> Tensor | None:
    return kernels.index_add(x, index, source, dim % len(x.shape)) if _fits_slices(x, dim, index, source) else None


def _in_a_graph(compute: Function, present: Function) -> Function:
    def call(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        is_usual = len(args) == 3 and not kwargs and is_tracked(self, args[2]) and can_take_over(self)
        if is_usual and (result := compute(self, *args)) is not None:
            return write(self, result, is_new=True)
        return present(self, *args, **kwargs)

    return call


def _adding_slices(present: Function) -> Function:
    def index_add_(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        is_usual = len(args) == 3 and not kwargs and can_overwrite(self) and not self.offset and not is_tracked(args[2])
        if not is_usual or not _fits_slices(self, *args) or private.shares_memory(args[2], self):
            return present(self, *args, **kwargs)
        kernels.index_add_(private.detached(self), args[1], private.detached(args[2]), args[0] % len(self.shape))
        return self

    return index_add_


def _filling(fixed: tuple[float, ...], present: Function) -> Function:
    def fill(self: Tensor, *args: Any, **kwargs: Any) -> Any:
        is_usual = len(values := (*fixed, *args)) == 1 and type(values[0]) in (int, float) and not kwargs
        if not is_usual or not can_overwrite(self) or id(self.dtype) not in NUMERIC:
            return present(self, *args, **kwargs)
        kernels.fill_(self, values[0])
        return self

    return fill


_SCATTERING: dict[str, Function] = {
    "scatter": functools.partial(_by_element, "assign"),
    "scatter_add": functools.partial(_by_element, "add"),
    "index_add": _by_slice,
}
for _name, _compute in _SCATTERING.items():
    shortcut(_name)(_compute)
    wrap(f"{_name}_", functools.partial(_in_a_graph, _compute), [Tensor], WHY)
wrap("index_add_", _adding_slices, [Tensor], WHY)
wrap("zero_", functools.partial(_filling, (0.0,)), [Tensor], WHY)
wrap("fill_", functools.partial(_filling, ()), [Tensor], WHY)
