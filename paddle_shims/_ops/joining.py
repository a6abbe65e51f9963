"""Joining tensors, and splitting one."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method, with_numpy_names, with_out
from .._core.dtypes import cast, promote_types, widened
from .._core.factories import as_int, as_ints
from .._core.patching import original
from .._core.tensors import axis_of, is_eager, is_tensor, is_tracked, unpacked

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "block_diag",
    "broadcast_shapes",
    "broadcast_tensors",
    "cartesian_prod",
    "chunk",
    "column_stack",
    "combinations",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "meshgrid",
    "split",
    "split_with_sizes",
    "tensor_split",
    "unbind",
    "vsplit",
    "vstack",
]


def _joined(join: Callable[..., Tensor], tensors: Sequence[Tensor], dim: Any, kept: Sequence[Tensor]) -> Tensor:
    dtype = reduce(promote_types, (tensor.dtype for tensor in tensors))
    result = cast(original(join)([widened(cast(tensor, dtype)) for tensor in kept], as_int(dim)), dtype)
    if len(kept) < len(tensors) and is_tracked(*tensors) and result.stop_gradient:
        result = result + sum(tensor.sum() for tensor in tensors if not tensor.stop_gradient)
    return result


def _require_sequence(tensors: Any) -> None:
    if is_tensor(tensors) or not len(tensors):
        raise TypeError("expected a list or tuple of one or more tensors")


def cat(tensors: Sequence[Tensor], dim: Any = 0) -> Tensor:
    """Dtypes are promoted, and a tensor of shape [0] is skipped."""
    _require_sequence(tensors)
    kept = [tensor for tensor in tensors if list(tensor.shape) != [0]]
    return _joined(paddle.concat, tensors, dim if kept else 0, kept or tensors)


def stack(tensors: Sequence[Tensor], dim: Any = 0) -> Tensor:
    _require_sequence(tensors)
    return _joined(paddle.stack, tensors, dim, tensors)


def _with_rank(tensor: Tensor, rank: int) -> Tensor:
    if tensor.ndim >= rank:
        return tensor
    return tensor.unsqueeze(list(range(min(rank, 2) - tensor.ndim)) + [2] * (rank == 3))


def _at_least(rank: int) -> Callable[..., Any]:
    def at_least(*tensors: Any) -> Any:
        if len(tensors) == 1 and is_tensor(tensors[0]):
            return _with_rank(tensors[0], rank)
        return tuple(_with_rank(tensor, rank) for tensor in unpacked(tensors))

    return at_least


atleast_1d, atleast_2d, atleast_3d = map(_at_least, (1, 2, 3))


@with_out
def hstack(tensors: Sequence[Tensor]) -> Tensor:
    parts = atleast_1d(tensors)
    return cat(parts, int(parts[0].ndim > 1))


@with_out
def vstack(tensors: Sequence[Tensor]) -> Tensor:
    return cat(atleast_2d(tensors))


@with_out
def dstack(tensors: Sequence[Tensor]) -> Tensor:
    return cat(atleast_3d(tensors), 2)


@with_out
def column_stack(tensors: Sequence[Tensor]) -> Tensor:
    return cat([part.unsqueeze(1) if part.ndim == 1 else part for part in atleast_1d(tensors)], 1)


def block_diag(*tensors: Tensor) -> Tensor:
    blocks = atleast_2d(tensors)
    if not blocks:
        return paddle.empty([1, 0])
    edges = [0, *itertools.accumulate(block.shape[1] for block in blocks)]
    rows = []
    for block, start, end in zip(blocks, edges, edges[1:], strict=False):
        before, after = (block.new_zeros([block.shape[0], width]) for width in (start, edges[-1] - end))
        rows.append(cat([before, block, after], 1))
    return cat(rows)


def expanded(tensor: Tensor, shape: Sequence[Any]) -> Tensor:
    if list(tensor.shape) == list(shape):
        return tensor
    return cast(original(paddle.expand)(widened(tensor), list(shape)), tensor.dtype)


def broadcast_shapes(*shapes: Any) -> Any:
    sizes = [as_ints(shape) for shape in shapes]
    result = []
    for lengths in itertools.zip_longest(*map(reversed, sizes), fillvalue=1):
        if len(others := set(lengths) - {1}) > 1 or min(lengths) < 0:
            raise RuntimeError(f"the shapes {sizes} cannot be broadcast together")
        result.append(others.pop() if others else 1)
    return paddle.Size(result[::-1])


def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    if not all(map(is_eager, tensors)):
        zero = sum(paddle.zeros_like(tensor, "float32") for tensor in tensors)
        return tuple(paddle.expand_as(tensor, zero) for tensor in tensors)
    shape = broadcast_shapes(*(tensor.shape for tensor in tensors))
    return tuple(expanded(tensor, shape) for tensor in tensors)


def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f'indexing must be "ij" or "xy", not {indexing!r}')
    lines = unpacked(tensors)
    if any(line.ndim > 1 or line.dtype != lines[0].dtype for line in lines):
        raise RuntimeError("meshgrid needs 0-d or 1-d tensors of one dtype")
    axes = list(range(len(lines)))
    if indexing == "xy" and len(lines) > 1:
        axes[:2] = 1, 0
    shapes = [[-1 if other == axis else 1 for other in range(len(lines))] for axis in axes]
    return broadcast_tensors(*(line.reshape(shape) for line, shape in zip(lines, shapes, strict=True)))


def cartesian_prod(*tensors: Tensor) -> Tensor:
    return tensors[0] if len(tensors) == 1 else stack([grid.flatten() for grid in meshgrid(*tensors)], 1)


def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    positions = list(choose(range(len(input)), r))
    if r == 0:
        return input.new_empty([0])
    return input[paddle.to_tensor(positions, "int64").reshape([len(positions), r])]


def _slices(tensor: Tensor, bounds: Sequence[tuple[int, int]], axis: int) -> tuple[Tensor, ...]:
    return tuple(tensor[(*[slice(None)] * axis, slice(start, end))] for start, end in bounds)


def _pieces(tensor: Tensor, sizes: list[int], axis: int) -> tuple[Tensor, ...]:
    """Views, so that writes reach the whole. Inside a graph they are copies, whose backward is one operator."""
    if not is_eager(tensor) or (is_tracked(tensor) and not tensor.is_leaf and 0 not in (*sizes, *tensor.shape)):
        return tuple(paddle.split(tensor, sizes, axis))
    return _slices(tensor, list(itertools.pairwise([0, *itertools.accumulate(sizes)])), axis)


def _axis_to_split(tensor: Tensor, dim: Any) -> int:
    if tensor.ndim == 0:
        raise RuntimeError("a 0-d tensor cannot be split")
    return axis_of(as_int(dim), tensor.ndim)


@or_own_method
@with_numpy_names
def split_with_sizes(input: Tensor, split_sizes: Sequence[int], dim: int = 0) -> tuple[Tensor, ...]:
    axis, sizes = _axis_to_split(input, dim), as_ints(split_sizes)
    if is_eager(input) and (sum(sizes) != input.shape[axis] or min(sizes, default=0) < 0):
        raise RuntimeError(f"the sizes {sizes} do not add up to {input.shape[axis]}")
    return _pieces(input, sizes, axis)


def _split(tensor: Tensor, split_size_or_sections: Any = None, dim: int = 0, *, split_size: Any = None) -> Any:
    size = split_size if split_size_or_sections is None else split_size_or_sections
    if hasattr(size, "__len__") and getattr(size, "ndim", 1) > 0:
        return split_with_sizes(tensor, size, dim)
    axis, size = _axis_to_split(tensor, dim), as_int(size)
    length = tensor.shape[axis]
    if length < 0:
        raise RuntimeError("split by size needs a dimension whose length is known in the static graph")
    if size < 0 or (size == 0 and length):
        raise RuntimeError(f"a dimension of length {length} cannot be split into pieces of size {size}")
    return _pieces(tensor, [min(size, length - start) for start in range(0, length, size or 1)] or [0], axis)


_split.__name__ = _split.__qualname__ = "split"
split = or_own_method(_split)


@or_own_method
@with_numpy_names
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    axis, chunks = _axis_to_split(input, dim), as_int(chunks)
    if chunks <= 0:
        raise RuntimeError(f"the number of chunks must be positive, not {chunks}")
    length = input.shape[axis]
    if length < 0:
        return tuple(paddle.split(input, chunks, axis))
    return split(input, -(-length // chunks), axis) if length else _pieces(input, [0] * chunks, axis)


@or_own_method
@with_numpy_names
def tensor_split(input: Tensor, *args: Any, dim: int = 0, **named: Any) -> tuple[Tensor, ...]:
    if named.keys() - {"sections", "indices", "tensor_indices_or_sections"}:
        raise TypeError(f"tensor_split takes none of {sorted(named)}")
    cuts, dim = (*args, *named.values(), dim)[:2]
    axis = _axis_to_split(input, dim)
    length = input.shape[axis]
    if hasattr(cuts, "__len__") and getattr(cuts, "ndim", 1) > 0:
        return _slices(input, list(itertools.pairwise([0, *as_ints(cuts), length])), axis)
    if (count := as_int(cuts)) <= 0:
        raise RuntimeError(f"the number of sections must be positive, not {count}")
    return _pieces(input, [length // count + (index < length % count) for index in range(count)], axis)


def _even_split(name: str, least_rank: int, dim: int) -> Callable[..., Any]:
    def split_evenly(input: Tensor, sections: Any = None, *, indices: Any = None) -> tuple[Tensor, ...]:
        if input.ndim < least_rank:
            raise RuntimeError(f"{name} needs a tensor with at least {least_rank} dimensions")
        cuts, axis = sections if indices is None else indices, min(dim, input.ndim - 1)
        if not hasattr(cuts, "__len__") and (cuts == 0 or input.shape[axis] % cuts):
            raise RuntimeError(f"a dimension of length {input.shape[axis]} cannot be split into {cuts} equal parts")
        return tensor_split(input, cuts, axis)

    split_evenly.__name__ = split_evenly.__qualname__ = name
    return or_own_method(split_evenly)


vsplit, hsplit, dsplit = _even_split("vsplit", 2, 0), _even_split("hsplit", 1, 1), _even_split("dsplit", 3, 2)


@or_own_method
@with_numpy_names
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    axis = _axis_to_split(input, dim)
    if 0 in input.shape:
        return tuple(input[(*[slice(None)] * axis, index)] for index in range(input.shape[axis]))
    return tuple(original(paddle.unbind)(input, axis))
