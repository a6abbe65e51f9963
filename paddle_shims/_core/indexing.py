"""Reading and writing `tensor[key]` for keys that hold tensors, arrays or lists.

Paddle's kernels check no bounds, and take the wrong strides or dimension for a transposed tensor and after a slice
or a `None`: they then touch other memory. They are right for indices on the first dimensions of a contiguous
tensor, so every other key is brought into that form.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._private import has_memory, shares_memory
from .aliases import add_view
from .bounds import stray_index
from .devices import has_host_kernels, is_on_card
from .dtypes import FLOATS, cast, category, widened
from .host_arrays import host_tensor, movable_array
from .moving import beside
from .tensors import is_eager, is_tensor, is_tracked
from .writing import write

Key = tuple[Any, ...]
BASIC = frozenset((int, slice, type(None), type(...)))
HIGHEST_RANK = 6  # that all of Paddle's kernels for slices take
_WHOLE = slice(None)
_GATHERED_ON_CARDS = (*FLOATS, paddle.int64, paddle.int32, paddle.bool)
_LONGEST_LIST_OF_INDICES = 31


def as_key(key: Any) -> Key:
    """torch reads a short list as a tuple if it holds anything but numbers."""
    if isinstance(key, tuple):
        return tuple(key)
    is_short_list = isinstance(key, list) and len(key) <= _LONGEST_LIST_OF_INDICES
    if is_short_list and not all(isinstance(item, int | np.integer | np.bool_) for item in key):
        return tuple(key)
    return (key,)


def normalized(key: Key) -> Key:
    """Every index as a Python value, an int64 tensor with dimensions, or a mask."""
    return tuple(item if type(item) in BASIC else _normalized(item) for item in key)


def _normalized(item: Any) -> Any:
    if isinstance(item, list | tuple | range | np.ndarray | bool | np.bool_):
        array = np.array(item)
        is_position = array.size == 0 or (array.dtype.kind in "iu" and array.dtype != np.uint8)
        item = paddle.to_tensor(array.astype("int64") if is_position and array.dtype != bool else array)
    if not is_tensor(item):
        return item.item() if isinstance(item, np.generic) else item
    if category(item.dtype) > 1:
        raise IndexError(f"a tensor of type {item.dtype} cannot be an index")
    if item.dtype in (paddle.uint8, paddle.bool):
        return cast(item, paddle.bool)
    if item.ndim == 0 and is_eager(item):
        return item.item()
    return item if item.dtype == paddle.int64 else cast(item, paddle.int64)


def is_view(key: Key) -> bool:
    """Whether a normalized key gives a view, not a copy."""
    return not any(map(is_tensor, key))


def _is_mask(item: Any) -> bool:
    return is_tensor(item) and item.dtype is paddle.bool


def _width(item: Any) -> int:
    """How many dimensions an index takes up."""
    return 0 if item is None or item is ... else item.ndim if _is_mask(item) else 1


def _spelled_out(key: Key, rank: int) -> list[Any]:
    """The key with whole slices for its ellipsis."""
    spare = rank - sum(map(_width, key))
    if spare < 0:
        raise IndexError(f"too many indices for a tensor with {rank} dimensions")
    items: list[Any] = []
    for item in key:
        items += [_WHOLE] * spare if item is ... else [item]
        spare = 0 if item is ... else spare
    return items


def _checked(index: Tensor, length: int, axis: int) -> Tensor:
    if (stray := stray_index(index, -length, length)) is not None:
        raise IndexError(f"index {stray} is out of bounds for dimension {axis} with size {length}")
    return index


def _require_fit(mask: Tensor, shape: list[int], axis: int) -> None:
    if mask.shape != shape[axis : axis + mask.ndim]:
        raise IndexError(f"a mask of shape {list(mask.shape)} does not fit {list(shape)} at dimension {axis}")


class _Selection:
    """A key in two steps: `basic` gives a view, in which `indices` pick along the dimensions `axes`."""

    def __init__(self, shape: list[int], key: Key) -> None:
        self.basic: list[Any] = []
        self.indices: list[Tensor] = []
        self.axes: list[int] = []
        axis = 0
        for item in _spelled_out(key, len(shape)):
            if not is_tensor(item):
                self.basic.append(item)
            elif not _is_mask(item):
                self._pick(_checked(item, shape[axis], axis), _WHOLE)
            elif item.ndim == 0:
                self._pick(paddle.zeros([int(item.item())], "int64"), None)
            else:
                _require_fit(item, shape, axis)
                found = paddle.nonzero(item)
                for column in range(item.ndim):
                    self._pick(found[:, column].contiguous(), _WHOLE)
            axis += _width(item)
        if any(index.shape != self.indices[0].shape for index in self.indices):
            self.indices = _broadcast(self.indices)
        self.count = len(self.axes)
        self.index_shape = list(self.indices[0].shape)
        # Adjacent indices put their dimensions in their own place, and others in front.
        self.place = self.axes[0] if self.axes[-1] - self.axes[0] == self.count - 1 else 0

    def _pick(self, index: Tensor, keeping: slice | None) -> None:
        self.axes.append(sum(not isinstance(item, int) for item in self.basic))
        self.basic.append(keeping)
        self.indices.append(index)

    def view(self, tensor: Tensor) -> Tensor:
        """The view, with the indexed dimensions first."""
        if any(item != _WHOLE for item in self.basic):
            tensor = private.read_items(tensor, tuple(self.basic))
        return _permuted(tensor, self.order(tensor.ndim))

    def order(self, rank: int) -> list[int]:
        return [*self.axes, *(axis for axis in range(rank) if axis not in self.axes)]

    def result_order(self, rank: int) -> list[int]:
        """From the dimensions of the indices first, to those of torch's result."""
        own = len(self.index_shape)
        return [*range(own, own + self.place), *range(own), *range(own + self.place, rank)]


def _broadcast(indices: list[Tensor]) -> list[Tensor]:
    try:
        shape = list(np.broadcast_shapes(*(tuple(index.shape) for index in indices)))
    except ValueError:
        raise IndexError(f"indices of the shapes {[list(i.shape) for i in indices]} do not broadcast") from None
    if 0 in shape:
        return [paddle.zeros(shape, "int64")] * len(indices)
    return [index if index.shape == shape else paddle.expand(index, shape) for index in indices]


def _permuted(tensor: Tensor, order: list[int]) -> Tensor:
    return tensor if order == sorted(order) else paddle.transpose(tensor, order)


def _inverse(order: list[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


def _dense(tensor: Tensor) -> Tensor:
    return tensor if tensor.is_contiguous() else tensor.clone()


def _is_whole_mask(tensor: Tensor, key: Key) -> bool:
    return len(key) == 1 and _is_mask(key[0]) and key[0].shape == tensor.shape and 0 not in tensor.shape


def _nothing(shape: list[int], source: Tensor) -> Tensor:
    """A result without elements, which stays in the graph."""
    return paddle.zeros(shape, source.dtype) + source.sum() if is_tracked(source) else source.new_zeros(shape)


def _read_axis_by_axis(tensor: Tensor, key: Key) -> Tensor:
    """For more dimensions than Paddle's kernel takes. It gives a copy where a step cannot be a view."""
    axis = 0
    for item in _spelled_out(key, tensor.ndim):
        before, after = tensor.shape[:axis], tensor.shape[axis + 1 :]
        if item is None:
            tensor = tensor.unsqueeze(axis)
        elif item != _WHOLE:
            part = tensor.reshape([math.prod(before), tensor.shape[axis], math.prod(after)])[:, item]
            tensor = part.reshape([*before, *part.shape[1:-1], *after])
        axis += item is None or isinstance(item, slice)
    return tensor


def view(tensor: Tensor, key: Key) -> Tensor:
    """`tensor[key]` for a key without tensors."""
    if len(tensor.shape) > HIGHEST_RANK and any(item not in (None, ..., _WHOLE) for item in key):
        return _read_axis_by_axis(tensor, key)
    result = private.read_items(tensor, key)
    return add_view(result, tensor) if has_memory(result) and shares_memory(result, tensor) else result


def read(tensor: Tensor, key: Key) -> Tensor:
    """`tensor[key]` for an eager tensor and a normalized key."""
    if is_view(key):
        return view(tensor, key)
    if _is_whole_mask(tensor, key):
        return private.read_items(_dense(tensor), (_dense(key[0]),))
    selection = _Selection(tensor.shape, key)
    part = selection.view(tensor)
    shape = [*selection.index_shape, *part.shape[selection.count :]]
    order = selection.result_order(len(shape))
    if 0 in shape:
        return _nothing([shape[axis] for axis in order], part)
    if not is_tracked(part) and (arrays := _host_arrays(part, *selection.indices)):
        return host_tensor(arrays[0][tuple(arrays[1:])].transpose(order), part.dtype)
    return _dense(_permuted(_gathered(_dense(part), [beside(index, part) for index in selection.indices]), order))


def _host_arrays(*tensors: Tensor) -> list[Any]:
    """Of all, or of none."""
    arrays = [movable_array(tensor) for tensor in tensors]
    return [] if any(array is None for array in arrays) else arrays


def _gathered(tensor: Tensor, indices: list[Tensor]) -> Tensor:
    """On a card, Paddle's subscript would upload tensors of its own, forwards and backwards."""
    if not is_on_card(tensor) or tensor.dtype not in _GATHERED_ON_CARDS:
        return private.read_items(tensor, tuple(map(_dense, indices)))
    source = widened(tensor) if has_host_kernels(tensor) else tensor
    return cast(private.kernels.gather_nd(source, paddle.stack(indices, -1)), tensor.dtype)


def fitted(value: Tensor, shape: list[int]) -> Tensor:
    """A value broadcast to the place that it is assigned to. It may have extra leading dimensions of length 1."""
    while value.ndim > len(shape) and value.shape[0] == 1:
        value = value.squeeze(0)
    if list(value.shape) == list(shape):
        return value
    if value.ndim > len(shape) or any(n not in (1, m) for n, m in zip(value.shape[::-1], shape[::-1], strict=False)):
        raise RuntimeError(f"a value of shape {list(value.shape)} does not fit a place of shape {list(shape)}")
    return _nothing(shape, value) if 0 in shape else paddle.expand(value, shape)


def is_exact(number: Any) -> bool:
    """Paddle stores a number by way of a double."""
    return type(number) is not int or abs(number) <= 2**53


def _storable(value: Any, dtype: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        value = paddle.to_tensor(np.array(value))
    value = value.item() if isinstance(value, np.generic) else value
    return value if not is_tensor(value) and is_exact(value) else cast(value, dtype)


def _assign_to_view(tensor: Tensor, key: Key, value: Any) -> None:
    if tensor.ndim == 0:  # which Paddle's kernel refuses
        write(tensor, fitted(cast(value, tensor.dtype), view(tensor, key).shape).reshape([]))
        return
    if tensor.ndim > HIGHEST_RANK:
        places = _read_axis_by_axis(positions_of(tensor), key)
        elements = fitted(cast(value, tensor.dtype), places.shape).flatten()
        write(tensor, paddle.index_put(tensor.clone().flatten(), (places.flatten(),), elements).reshape(tensor.shape))
        return
    if is_tensor(value) and any(item is None for item in key):  # Paddle's backward misplaces a new axis
        shape = private.read_items(tensor.detach(), key).shape
        key = tuple(item for item in key if item is not None)
        value = fitted(value, shape).reshape(private.read_items(tensor.detach(), key).shape)
    private.write_items(tensor, key, value)


def assign(tensor: Tensor, key: Key, value: Any) -> None:
    """`tensor[key] = value` for an eager tensor and a normalized key."""
    value = beside(_storable(value, tensor.dtype), tensor)
    if is_on_card(tensor) and not is_tensor(value):  # Paddle would upload the number
        value = cast(value, tensor.dtype)
        if _is_whole_mask(tensor, key):
            write(tensor, paddle.where(beside(key[0], tensor), value, tensor))
            return
    if is_tensor(value) and is_tracked(tensor, value):
        value = value.clone()  # Paddle's backward raises if the value has changed since, or is a part of the tensor
    if is_view(key):
        _assign_to_view(tensor, key, value)
    elif _is_whole_mask(tensor, key) and tensor.is_contiguous() and not is_tensor(value):
        private.write_items(tensor, (_dense(key[0]),), value)
    else:
        _assign_by_indices(tensor, _Selection(tensor.shape, _leading(key, tensor.ndim)), cast(value, tensor.dtype))


def _leading(key: Key, rank: int) -> Key:
    """Numbers among indices as indices too, so that the tensor itself can be written, and no copy of a view."""
    items = _spelled_out(key, rank)
    while isinstance(items[-1], slice) and items[-1] == _WHOLE:
        items.pop()
    if not all(isinstance(item, int) or (is_tensor(item) and item.ndim) for item in items):
        return key
    return tuple(paddle.full([1], item, "int64") if isinstance(item, int) else item for item in items)


def _assign_by_indices(tensor: Tensor, selection: _Selection, value: Tensor) -> None:
    part = selection.view(tensor)
    shape = [*selection.index_shape, *part.shape[selection.count :]]
    order = selection.result_order(len(shape))
    if value.ndim or is_tracked(value):
        value = _permuted(fitted(value, [shape[axis] for axis in order]), _inverse(order))
    if 0 in shape:
        if is_tracked(value):
            private.write_items(tensor, (...,), tensor + value.sum())
        return
    if not is_tracked(part, value) and (arrays := _host_arrays(part, value, *selection.indices)):
        memory, source, *places = arrays
        memory[tuple(place.copy() for place in places)] = source.copy()
        private.count_write(tensor)
        return
    target = part if part is tensor and part.is_contiguous() else part.clone()
    value = value.clone() if private.shares_memory(value, target) else value
    paddle.index_put_(
        target,
        tuple(_dense(beside(index, target)) for index in selection.indices),
        _dense(value) if value.ndim else value.reshape([1]),
    )
    if target is not tensor:
        _assign_to_view(tensor, tuple(selection.basic), _permuted(target, _inverse(selection.order(part.ndim))))


def positions_of(tensor: Tensor) -> Tensor:
    """The number of each element, in the tensor's shape."""
    if -1 in tensor.shape:
        return paddle.arange(paddle.numel(tensor)).reshape(paddle.shape(tensor))
    count = math.prod(tensor.shape)
    return paddle.arange(count).reshape(tensor.shape) if count else paddle.zeros(tensor.shape, "int64")


def new_axes_first(key: Key, rank: int) -> tuple[list[int], Key]:
    """The axes that the `None`s of a key insert, and the key for a tensor that already has them."""
    if not any(item is None for item in key):
        return [], key
    items = _spelled_out(normalized(key), rank)
    widths = [1 if item is None else _width(item) for item in items]
    axes = [sum(widths[:place]) for place, item in enumerate(items) if item is None]
    return axes, tuple(_WHOLE if item is None else item for item in items)


def is_misread_safely(tensor: Tensor, key: Key) -> bool:
    """Whether Paddle, which does not count a `None` before an index, picks existing elements of another axis."""
    if not any(item is None for item in key) or is_view(key) or any(map(_is_mask, key)):
        return False
    items = _spelled_out(key, tensor.ndim)
    last = max(place for place, item in enumerate(items) if is_tensor(item))
    if not any(item is None for item in items[:last]):
        return False
    shape = private.read_items(tensor.detach(), tuple(_WHOLE if is_tensor(item) else item for item in items)).shape
    counted = [item for item in items if isinstance(item, slice) or is_tensor(item)]
    indices = ((item.numpy(), length) for item, length in zip(counted, shape, strict=False) if is_tensor(item))
    return all(index.size and -length <= index.min() and index.max() < length for index, length in indices)
