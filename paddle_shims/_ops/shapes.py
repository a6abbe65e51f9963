"""The same elements in another shape or order."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.adapting import or_own_method, with_numpy_names
from .._core.dtypes import cast, widened
from .._core.factories import as_int, as_ints, sizes_of
from .._core.patching import original
from .._core.regions import strided_positions
from .._core.tensors import axis_of, is_eager, is_tensor, is_tracked
from .conversions import become
from .joining import expanded

__all__ = [
    "as_strided",
    "as_strided_",
    "flip",
    "narrow",
    "narrow_copy",
    "repeat_interleave",
    "rot90",
    "select",
    "squeeze",
    "squeeze_",
    "t_",
    "unsqueeze_",
    "tile",
    "transpose_",
    "unfold",
]


def moving(operator: Callable[..., Tensor], input: Tensor, *args: Any) -> Tensor:
    """Paddle's own operator for moving elements, in a dtype for which it has a kernel."""
    return cast(original(operator)(widened(input), *args), input.dtype)


def axes_of(dims: Any, rank: int) -> list[int]:
    axes = [axis_of(dim, rank) for dim in as_ints(dims)]
    if len(set(axes)) < len(axes):
        raise RuntimeError(f"a dimension appears twice in {dims}")
    return axes


def reshape(input: Tensor, *sizes: Any, shape: Any = None) -> Tensor:
    shape = sizes_of(sizes, shape)
    if is_eager(input) and 0 in input.shape:
        known = math.prod(length for length in shape if length != -1)
        if (known == 0) == (-1 in shape):
            raise RuntimeError(f"a tensor without elements cannot take the shape {shape}")
        shape = [max(length, 0) for length in shape]
        nothing = input.new_zeros(shape)
        return nothing + input.sum() if is_tracked(input) else nothing
    return original(paddle.reshape)(input, shape)


def view(self: Tensor, *sizes: Any, size: Any = None, dtype: Any = None) -> Tensor:
    """Unlike torch, it copies a tensor that cannot be viewed so: the two lay out some results differently."""
    if dtype is not None or (sizes and isinstance(sizes[0], paddle.dtype)):
        return paddle.view(self, dtype or sizes[0])
    return reshape(self, sizes_of(sizes, size))


def permute(input: Tensor, *order: Any, dims: Any = None) -> Tensor:
    axes = axes_of(sizes_of(order, dims), input.ndim)
    if len(axes) != input.ndim:
        raise RuntimeError(f"a permutation of {input.ndim} dimensions cannot be {axes}")
    return original(paddle.transpose)(input, axes) if axes else input


def transpose(input: Tensor, dim0: Any, dim1: Any) -> Tensor:
    first, second = (axis_of(as_int(dim), input.ndim) for dim in (dim0, dim1))
    swap = {first: second, second: first}
    return permute(input, [swap.get(axis, axis) for axis in range(input.ndim)])


@or_own_method
def transpose_(self: Tensor, dim0: int, dim1: int) -> Tensor:
    return become(self, transpose(self, dim0, dim1))


def movedim(input: Tensor, source: Any, destination: Any) -> Tensor:
    sources, destinations = axes_of(source, input.ndim), axes_of(destination, input.ndim)
    order = [axis for axis in range(input.ndim) if axis not in sources]
    for place, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(place, axis)
    return permute(input, order[: input.ndim])


@or_own_method
@with_numpy_names
def squeeze(input: Tensor, *dims: Any, dim: Any = None) -> Tensor:
    chosen = axes_of(sizes_of(dims, dim), input.ndim) if dims or dim is not None else range(input.ndim)
    axes = [axis for axis in chosen if input.ndim and input.shape[axis] == 1]
    return original(paddle.squeeze)(input, axes) if axes else input


@or_own_method
def squeeze_(self: Tensor, *dims: Any, **named: Any) -> Tensor:
    return become(self, squeeze(self, *dims, **named))


@or_own_method
def unsqueeze_(self: Tensor, *args: Any, **named: Any) -> Tensor:
    return become(self, unsqueeze(self, *args, **named))


@or_own_method
def t_(self: Tensor) -> Tensor:
    return become(self, self.t())


@with_numpy_names
def unsqueeze(input: Tensor, dim: Any) -> Tensor:
    return original(paddle.unsqueeze)(input, axis_of(as_int(dim), input.ndim + 1))


def flatten(input: Tensor, start_dim: Any = 0, end_dim: Any = -1) -> Tensor:
    return original(paddle.flatten)(input, as_int(start_dim), as_int(end_dim))


@with_numpy_names
def unflatten(input: Tensor, dim: Any, sizes: Any) -> Tensor:
    axis, shape, sizes = axis_of(as_int(dim), input.ndim), list(input.shape), as_ints(sizes)
    if -1 in sizes and is_eager(input):
        sizes[sizes.index(-1)] = shape[axis] // -math.prod(sizes)
    if not sizes or (is_eager(input) and math.prod(sizes) != shape[axis]):
        raise RuntimeError(f"the sizes {sizes} do not multiply to {shape[axis]}")
    return reshape(input, shape[:axis] + sizes + shape[axis + 1 :])


def expand(input: Tensor, *sizes: Any, size: Any = None) -> Tensor:
    shape = sizes_of(sizes, size)
    if len(shape) < input.ndim:
        raise RuntimeError(f"a tensor of shape {list(input.shape)} cannot be expanded to {shape}")
    return expanded(input, shape)


def repeat(self: Tensor, *counts: Any, repeats: Any = None) -> Tensor:
    repeats = sizes_of(counts, repeats)
    if len(repeats) < self.ndim:
        raise RuntimeError(f"repeat needs a count for each of the {self.ndim} dimensions, not {repeats}")
    return tile(self, repeats)


@or_own_method
def tile(input: Tensor, *counts: Any, dims: Any = None) -> Tensor:
    counts = tuple(sizes_of(counts, dims))
    return moving(paddle.tile, input, list(counts)) if counts else input.clone()


@or_own_method
def flip(input: Tensor, *axes: Any, dims: Any = None) -> Tensor:
    chosen = axes_of(sizes_of(axes, dims), input.ndim)
    return moving(paddle.flip, input, chosen) if chosen and input.ndim else input.clone()


def fliplr(input: Tensor) -> Tensor:
    return flip(input, 1)


def flipud(input: Tensor) -> Tensor:
    if input.ndim == 0:
        raise RuntimeError("flipud needs a tensor with a dimension")
    return flip(input, 0)


@or_own_method
def roll(input: Tensor, shifts: Any, dims: Any = ()) -> Tensor:
    shifts, dims = as_ints(shifts), as_ints(() if dims is None else dims)
    if len(shifts) != max(len(dims), 1):
        raise RuntimeError(f"the shifts {shifts} do not match the dimensions {dims}")
    return moving(paddle.roll, input, shifts, dims or None) if input.ndim and 0 not in input.shape else input.clone()


@or_own_method
def rot90(input: Tensor, k: int = 1, dims: Any = (0, 1)) -> Tensor:
    first, second = axes_of(dims, input.ndim)
    turned = flip(input, ([], [second], [first, second], [first])[as_int(k) % 4])
    return transpose(turned, first, second) if k % 2 else turned


def _along(input: Tensor, dim: Any, key: Any) -> Tensor:
    if input.ndim == 0:
        raise IndexError("a 0-d tensor has no dimension to index")
    return input[(*[slice(None)] * axis_of(as_int(dim), input.ndim), key)]


@with_numpy_names
def select(input: Tensor, dim: int, index: int) -> Tensor:
    return _along(input, dim, as_int(index))


@or_own_method
@with_numpy_names
def narrow(input: Tensor, dim: int, start: Any, length: Any) -> Tensor:
    size, start, length = input.shape[dim], as_int(start), as_int(length)
    if is_eager(input):
        start += size if start < 0 else 0
        if not 0 <= start <= start + length <= size:
            raise IndexError(f"{length} elements from position {start} do not lie in a dimension of length {size}")
    return _along(input, dim, slice(start, start + length))


def narrow_copy(input: Tensor, dim: int, start: Any, length: Any) -> Tensor:
    return narrow(input, dim, start, length).clone()


def sum_to_size(self: Tensor, *sizes: Any, size: Any = None) -> Tensor:
    shape = sizes_of(sizes, size)
    padded = [1] * (self.ndim - len(shape)) + shape
    if len(shape) > self.ndim or any(length not in (1, own) for length, own in zip(padded, self.shape, strict=True)):
        raise RuntimeError(f"a tensor of shape {list(self.shape)} cannot be summed to {shape}")
    if shape == list(self.shape) and self.ndim:
        return self
    axes = [axis for axis, length in enumerate(padded) if length == 1]
    total = paddle.sum(widened(self), axes, keepdim=True)
    return reshape(cast(total, self.dtype) if self.is_floating_point() else total, shape)


@or_own_method
def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    axis, size, step = axis_of(as_int(dimension), self.ndim), as_int(size), as_int(step)
    length = self.shape[axis] if self.ndim else 1
    if step <= 0 or not 0 <= size <= length:
        raise RuntimeError(f"a dimension of length {length} has no windows of size {size} and step {step}")
    if self.ndim == 0:
        return self.unsqueeze(0)[:size]
    if is_eager(self) and size and 0 not in self.shape and not (step < size and is_tracked(self)):
        return paddle.unfold(self, axis, size, step)
    # Paddle's view keeps only one of the gradients of an element that lies in several windows.
    positions = paddle.arange(0, length - size + 1, step).unsqueeze(1) + paddle.arange(size)
    windows = moving(paddle.index_select, self, positions.flatten(), axis)
    return movedim(unflatten(windows, axis, positions.shape), axis + 1, -1)


@or_own_method
def as_strided(input: Tensor, size: Any, stride: Any, storage_offset: int | None = None) -> Tensor:
    size, stride = as_ints(size), as_ints(stride)
    own_offset = input.offset // input.element_size() if is_eager(input) else 0
    offset = own_offset if storage_offset is None else as_int(storage_offset)
    last = offset + sum((length - 1) * step for length, step in zip(size, stride, strict=True))
    if 0 in size:
        return reshape(input.flatten()[:0], size)
    if min([offset, *stride]) < 0 or (
        is_eager(input) and (last + 1) * input.element_size() > private.memory_size(input)
    ):
        raise RuntimeError(f"size {size}, stride {stride} and offset {offset} reach outside the tensor's memory")
    if is_eager(input) and not is_tracked(input):
        return paddle.as_strided(input.detach(), size, stride, offset * input.element_size())
    # Paddle's view keeps only one of the gradients of an element that it shows twice.
    memory = input.flatten()
    if is_eager(input) and not (input.is_contiguous() and own_offset == 0 and last < len(memory)):
        whole = paddle.as_strided(input.detach(), [private.memory_size(input) // input.element_size()], [1], 0)
        own = strided_positions(input.shape, input.strides, own_offset).flatten()
        memory = paddle.index_put(whole, (own,), memory)
    positions = strided_positions(size, stride, offset)
    return moving(paddle.index_select, memory, positions.flatten()).reshape(size)


@or_own_method
def as_strided_(self: Tensor, size: Any, stride: Any, storage_offset: int | None = None) -> Tensor:
    return become(self, as_strided(self, size, stride, storage_offset))


@or_own_method
@with_numpy_names
def repeat_interleave(input: Any = None, repeats: Any = None, dim: Any = None, *, output_size: Any = None) -> Tensor:
    if input is None or repeats is None:
        repeats = repeats if input is None else input
        input = paddle.arange(len(repeats), dtype=repeats.dtype)
    if dim is None:
        input, dim = input.flatten(), 0
    axis = axis_of(as_int(dim), input.ndim)
    if is_tensor(repeats) and math.prod(repeats.shape) != 1:
        if is_eager(repeats) and (list(repeats.shape) != [input.shape[axis]] or bool((repeats < 0).any())):
            raise RuntimeError(f"repeat_interleave needs {input.shape[axis]} counts of at least 0")
        positions = original(paddle.repeat_interleave)(paddle.arange(len(repeats)), repeats)
        result = moving(paddle.index_select, input, positions, axis)
    else:
        counts = [as_int(repeats) if place == axis + 1 else 1 for place in range(input.ndim + 1)]
        result = tile(input.unsqueeze(axis + 1), counts).flatten(axis, axis + 1)
    if output_size is not None and result.shape[axis] not in (output_size, -1):
        raise RuntimeError(f"output_size is {output_size}, but the repeats add up to {result.shape[axis]}")
    return result
