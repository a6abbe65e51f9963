"""A tensor in another dtype or place, and new contents for a tensor."""

from __future__ import annotations

import builtins
import functools
import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method
from .._core.aliases import adopt_memory
from .._core.devices import device
from .._core.dtypes import DType, cast, category
from .._core.factories import as_dtype, as_int, as_ints, sizes_of
from .._core.moving import moved
from .._core.patching import Function
from .._core.static_links import succeed
from .._core.tensors import is_eager, is_tensor, is_tracked
from .._core.writing import is_copied, rebind, write
from .construction import as_tensor
from .tensor_types import tensor_class, typename

__all__ = [
    "copy_",
    "detached",
    "is_contiguous",
    "is_nonzero",
    "is_same_size",
    "numel",
    "resize_",
    "resize_as_",
    "set_",
    "stride",
    "to",
    "type",
]


def detached(value: Any) -> Any:
    """What goes into a cast to integers: Paddle would let a tensor's gradient through. Other objects pass."""
    return value.detach() if is_tensor(value) and not value.stop_gradient else value


def _is_dtype(value: Any) -> bool:
    return isinstance(value, paddle.dtype | builtins.type)


@or_own_method
def to(self: Tensor, *args: Any, **options: Any) -> Tensor:
    """`memory_format` has no effect on values."""
    given = _targets(args, options)
    result = as_tensor(moved(self, given.get("device"), bool(given.get("non_blocking"))), given.get("dtype"))
    return self.clone() if given.get("copy") and result is self else result


def parse_to(*args: Any, **options: Any) -> tuple[Any, DType, bool, Any]:
    """The device, dtype, `non_blocking` and memory format that a call of `to` names."""
    given = _targets(args, options)
    named = None if given.get("device") is None else device(given["device"])
    return named, as_dtype(given.get("dtype")), bool(given.get("non_blocking")), given.get("memory_format")


def _targets(args: tuple[Any, ...], options: dict[str, Any]) -> dict[str, Any]:
    first = "tensor" if args and is_tensor(args[0]) else "dtype"
    names = [first, "non_blocking", "copy"]
    if args and not is_tensor(args[0]) and not _is_dtype(args[0]):
        names.insert(0, "device")
    given = dict(zip(names[: len(args)], args, strict=True), **options)
    if unknown := given.keys() - {"device", "dtype", "tensor", "non_blocking", "copy", "memory_format"}:
        raise TypeError(f"to() takes no argument {unknown.pop()!r}")
    if (model := given.get("tensor")) is not None:
        given.update(dtype=model.dtype, device=model.place if is_eager(model) else None)
    return given


@or_own_method
def type(self: Tensor, dtype: DType = None, non_blocking: bool = False, *, memory_format: Any = None) -> Any:
    if dtype is None:
        return typename(self)
    if isinstance(as_dtype(dtype) if not isinstance(dtype, str) else None, paddle.dtype):
        return cast(self, as_dtype(dtype))
    chosen = tensor_class(dtype)
    return moved(cast(self, chosen.dtype), chosen.device())


def _without_detour(general: Function) -> Function:
    @functools.wraps(general)
    def call(*args: Any, **kwargs: Any) -> Any:
        if len(args) == 2 and not kwargs and is_copied(args[1], args[0]):
            return args[0]
        return general(*args, **kwargs)

    return call


@_without_detour
@or_own_method
def copy_(self: Tensor, other: Any, non_blocking: bool = False) -> Tensor:
    return write(self, other if is_tensor(other) else cast(other, self.dtype), casting=True)


@or_own_method
def numel(input: Tensor) -> int:
    return math.prod(shape) if -1 not in (shape := input.shape) else paddle.numel(input)


@or_own_method
def stride(self: Tensor, dim: int | None = None) -> Any:
    return tuple(self.strides) if dim is None else self.strides[dim]


@or_own_method
def is_contiguous(self: Tensor, *, memory_format: Any = None) -> bool:
    rank = {"torch.channels_last": 4, "torch.channels_last_3d": 5}.get(str(memory_format))
    if not is_eager(self):
        return rank is None
    if rank is not None and self.ndim != rank:
        return False
    expected = 1
    for axis in reversed(range(self.ndim) if rank is None else (0, *range(2, rank), 1)):
        if self.shape[axis] != 1 and self.strides[axis] != expected:
            return 0 in self.shape
        expected *= self.shape[axis]
    return True


def is_nonzero(input: Tensor) -> bool:
    if math.prod(input.shape) != 1:
        raise RuntimeError("only a tensor of one element has a truth value")
    return bool(input.item())


def is_same_size(input: Tensor, other: Tensor) -> bool:
    return list(input.shape) == list(other.shape)


def is_signed(input: Tensor) -> bool:
    return category(input.dtype) > 0 and input.dtype != paddle.uint8


def become(self: Tensor, value: Tensor) -> Tensor:
    """Give a tensor object the shape, memory and history of another, as `transpose_` and `resize_` do."""
    if not is_eager(self):
        return succeed(self, value, changes_elements=False)
    if not is_tracked(self):
        self.data = value.detach()
    elif self.is_leaf:
        raise RuntimeError("a leaf tensor that requires grad cannot be changed in place")
    elif value is not self:
        adopt_memory(rebind(self, value), value)
    return self


@or_own_method
def resize_(self: Tensor, *sizes: Any, size: Any = None, memory_format: Any = None) -> Tensor:
    shape = sizes_of(sizes, size)
    if shape == list(self.shape):
        return self
    if not self.stop_gradient:
        raise RuntimeError("a tensor that requires grad cannot be resized")
    held, wanted = math.prod(self.shape), math.prod(shape)
    if held == 0 or wanted == 0:
        return become(self, moved(paddle.empty(shape, self.dtype), self.place))
    # The elements are read in their order in memory.
    flat = self.transpose(sorted(range(self.ndim), key=lambda axis: -self.strides[axis])).reshape([held])
    flat = flat[:wanted] if wanted <= held else paddle.concat([flat, flat.new_zeros([wanted - held])])
    return become(self, flat.reshape(shape))


@or_own_method
def resize_as_(input: Tensor, the_template: Tensor, *, memory_format: Any = None) -> Tensor:
    return resize_(input, the_template.shape)


@or_own_method
def set_(self: Tensor, source: Any = None, storage_offset: int = 0, size: Any = None, stride: Any = None) -> Tensor:
    if source is None:
        return become(self, self.new_empty([0]))
    if source.dtype != self.dtype:
        raise RuntimeError(f"a tensor of type {self.dtype} cannot share the memory of one of type {source.dtype}")
    if size is not None:
        size = as_ints(size)
        stride = as_ints(stride) if stride else [math.prod(size[axis + 1 :]) for axis in range(len(size))]
        offset = source.offset + as_int(storage_offset) * source.element_size()
        source = paddle.as_strided(source, size, stride, offset)
    return become(self, source)
