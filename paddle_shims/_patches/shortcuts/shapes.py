"""Views, joining and picking."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from ..._core.tensors import PLAIN_TYPES, SEQUENCES, sizes_in
from ..._private import kernels
from .declaring import COMMON, NUMERIC, shortcut

_INT64 = paddle.int64


@shortcut("reshape")
def _reshape(x: Tensor, /, *sizes: Any) -> Tensor | None:
    if (shape := sizes_in(sizes)) is None or 0 in (own := x.shape):
        return None
    return x if shape == list(own) else kernels.reshape(x, shape)


@shortcut("view", [Tensor])
def _view(x: Tensor, /, *sizes: Any) -> Tensor | None:
    if (shape := sizes_in(sizes)) is None or not x.is_contiguous() or not (own := x.shape) or 0 in own:
        return None
    return kernels.view_shape(x, shape)


@shortcut("transpose")
def _transpose(x: Tensor, first: Any, second: Any = None, /) -> Tensor | None:
    if type(first) is not int or type(second) is not int:
        return _permute(x, first) if second is None and type(first) is list else None
    order = list(range(len(x.shape)))
    order[first], order[second] = order[second], order[first]
    return kernels.transpose(x, order)


@shortcut("permute")
def _permute(x: Tensor, /, *axes: Any) -> Tensor | None:
    return kernels.transpose(x, order) if (order := sizes_in(axes)) and len(order) == len(x.shape) else None


def _one_axis(axis: Any, dim: Any) -> int | None:
    given = dim if axis is None else axis if dim is None else None
    return given if type(given) is int else None


@shortcut("unsqueeze")
def _unsqueeze(x: Tensor, /, axis: Any = None, *, dim: Any = None) -> Tensor | None:
    return None if (axis := _one_axis(axis, dim)) is None else kernels.unsqueeze(x, [axis])


@shortcut("squeeze")
def _squeeze(x: Tensor, /, axis: Any = None, *, dim: Any = None) -> Tensor | None:
    axes = [] if axis is dim is None else sizes_in((dim if axis is None else axis if dim is None else None,))
    return None if axes is None or not x.shape else kernels.squeeze(x, axes)


@shortcut("flatten")
def _flatten(x: Tensor, start: Any = 0, stop: Any = -1, /) -> Tensor | None:
    rank = len(x.shape)
    if type(start) is not int or type(stop) is not int or not -rank <= start < rank or not -rank <= stop < rank:
        return None
    return kernels.flatten(x, start % rank, stop % rank) if start % rank <= stop % rank else None


@shortcut("expand", [Tensor])
def _expand(x: Tensor, /, *sizes: Any) -> Tensor | None:
    return kernels.expand(x, shape) if id(x.dtype) in COMMON and (shape := sizes_in(sizes)) else None


@shortcut("flip")
def _flip(x: Tensor, axis: Any, /) -> Tensor | None:
    return kernels.flip(x, axes) if id(x.dtype) in COMMON and x.shape and (axes := sizes_in((axis,))) else None


@shortcut("chunk")
def _chunk(x: Tensor, chunks: Any, /, axis: Any = None, *, dim: Any = None) -> list[Tensor] | None:
    axis, shape = 0 if axis is dim is None else _one_axis(axis, dim), x.shape
    if axis is None or type(chunks) is not int or id(x.dtype) not in NUMERIC or 0 in shape or chunks < 1:
        return None
    return None if shape[axis] % chunks else kernels.split_with_num(x, chunks, axis % len(shape))


def _joining(name: str) -> None:
    @shortcut(name, [paddle], SEQUENCES)
    def join(parts: Any, /, axis: Any = 0) -> Tensor | None:
        if type(axis) is not int or id(dtype := parts[0].dtype) not in COMMON:
            return None
        for part in parts:
            if type(part) not in PLAIN_TYPES or part.dtype is not dtype or 0 in part.shape:
                return None
        return getattr(kernels, name)(parts, axis)


_joining("concat")
_joining("stack")


def _is_index(x: Tensor, dim: Any, index: Any) -> bool:
    is_plain = type(dim) is int and type(index) in PLAIN_TYPES and index.dtype is _INT64 and id(x.dtype) in NUMERIC
    return is_plain and 0 not in index.shape and 0 not in (shape := x.shape) and -len(shape) <= dim < len(shape)


@shortcut("gather")
def _gather(x: Tensor, /, dim: Any, index: Any) -> Tensor | None:
    if not _is_index(x, dim, index):
        return None
    shape, axis = x.shape, dim % len(x.shape)
    is_inside = [at == axis or length <= own for at, (length, own) in enumerate(zip(index.shape, shape, strict=True))]
    return kernels.take_along_axis(x, index, axis) if all(is_inside) else None


@shortcut("take_along_axis")
def _take_along_axis(x: Tensor, index: Any, axis: Any, /, broadcast: Any = True) -> Tensor | None:
    if broadcast is True and type(axis) is int:
        shape, own = list(index.shape), list(x.shape)
        shape[axis] = own[axis]
        return _gather(x, axis, index) if shape == own else None
    return _gather(x, axis, index) if broadcast is False else None


@shortcut("index_select")
def _index_select(x: Tensor, dim: Any, index: Any, /) -> Tensor | None:
    return kernels.index_select(x, index, dim) if _is_index(x, dim, index) and index.shape else None
