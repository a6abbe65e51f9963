"""Shape operations with what Paddle refuses: numpy and tensor sizes, torch's keywords, narrow dtypes, 0-d tensors."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.patching import Function
from .._core.tensors import TENSOR_TYPES, is_eager, is_tensor
from .._ops import joining, shapes
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    has_0d,
    has_empty,
    has_keyword,
    lacks_kernel,
    mixes_dtypes,
    sums_in_16_bits,
    tensors_among,
)
from .registry import add, divert

_TORCH_KEYWORDS = {"x": "input", "axis": "dim", "start_axis": "start_dim", "stop_axis": "end_dim"}
_EVERYWHERE = (*TENSOR_TYPES, paddle)


def _divert(name: str, shim: Function, *tests: Test, data: int | None = 1, **keywords: str) -> None:
    """The method, and Paddle's function of that name."""
    divert(name, shim, *tests, owners=_EVERYWHERE, data=data, keywords={**_TORCH_KEYWORDS, **keywords})


def _has_one_size(*names: str) -> Test:
    """A number stands for the whole sequence."""
    return lambda data, args, kwargs: len(args) < 3 and type(argument(args, kwargs, 1, *names)) is int


def _is_uneven(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    count, axis = argument(args, kwargs, 1, "chunks"), argument(args, kwargs, 2, "axis", "dim", default=0)
    shape = data[0].shape if tensors_among(data) else ()
    is_valid = type(count) is int and count > 0 and type(axis) is int and -len(shape) <= axis < len(shape)
    return is_valid and shape[axis] >= 0 and (shape[axis] % count != 0 or 0 in shape)


def _has_refused_repeats(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    repeats = argument(args, kwargs, 1, "repeats")
    is_single = isinstance(repeats, bool) or (is_eager(repeats) and math.prod(repeats.shape) == 1)
    return is_single or "output_size" in kwargs


def _is_refused_list(kernel: str) -> Test:
    lacks = lacks_kernel(kernel)

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        parts = argument(args, kwargs, 0, "x", "tensors")
        if not isinstance(parts, list | tuple):
            return False
        if mixes_dtypes(tuple(parts), args, kwargs) or lacks(tuple(parts), args, kwargs):
            return True
        return kernel == "concat" and any(is_tensor(part) and part.shape == [0] for part in parts)

    return test


def _cannot_be_viewed(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle refuses some views that torch gives, and the two lay out some results differently."""
    self = args[0]
    is_of_dtype = isinstance(argument(args, kwargs, 1, "dtype", "shape_or_dtype"), paddle.dtype | str | type)
    return not is_of_dtype and (not is_eager(self) or not self.is_contiguous() or not self.ndim or 0 in self.shape)


def _is_no_permutation(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Of two dimensions of a 0-d tensor."""
    return type(argument(args, kwargs, 1, "dim0", "axis0")) is int and has_0d(data, args, kwargs)


def _shape_of(other: Tensor) -> Any:
    return other.shape if -1 not in other.shape else list(paddle.shape(other).unbind())


def _reshape_as(self: Tensor, other: Tensor) -> Tensor:
    return shapes.reshape(self, _shape_of(other))


def _swapaxes(self: Tensor, axis0: int, axis1: int) -> Tensor:
    return shapes.transpose(self, axis0, axis1)


_divert("reshape", shapes.reshape, has_empty, _has_one_size("shape"))
_divert("permute", shapes.permute, has_0d, _has_one_size("dims"))
_divert("squeeze", shapes.squeeze, has_0d)
_divert("unsqueeze", shapes.unsqueeze)
_divert("flatten", shapes.flatten)
_NO_REPEATING = lacks_kernel("repeat_interleave")
_divert("repeat_interleave", shapes.repeat_interleave, _has_refused_repeats, _NO_REPEATING, sums_in_16_bits, data=2)
_divert("unflatten", shapes.unflatten, has_empty, shape="sizes")
_divert("broadcast_to", shapes.expand, lacks_kernel("expand"), _has_one_size("shape", "size"), shape="size")
_divert("moveaxis", shapes.movedim, has_0d)
_divert("flip", shapes.flip, lacks_kernel("flip"), has_0d, has_keyword("dims"), axis="dims")
_divert("roll", shapes.roll, lacks_kernel("roll"), has_0d, has_empty, axis="dims")
_divert("tile", shapes.tile, lacks_kernel("tile"), _has_one_size("repeat_times", "dims"), repeat_times="dims")
_divert("chunk", joining.chunk, _is_uneven, lacks_kernel("split_with_num"))
_divert("unbind", joining.unbind, has_empty)
divert("concat", joining.cat, _is_refused_list("concat"), owners=[paddle], keywords={"x": "tensors", "axis": "dim"})
divert("stack", joining.stack, _is_refused_list("stack"), owners=[paddle], keywords={"x": "tensors", "axis": "dim"})
divert("view", shapes.view, _cannot_be_viewed, has_keyword("size"))
divert("view_as", _reshape_as, _cannot_be_viewed, data=2)
divert("expand", shapes.expand, lacks_kernel("expand"))
divert("transpose", shapes.transpose, _is_no_permutation, owners=_EVERYWHERE, keywords={"x": "input"})
divert("expand_as", lambda self, other: shapes.expand(self, _shape_of(other)), lacks_kernel("expand_as"), data=2)
divert("repeat", shapes.repeat, lacks_kernel("tile"), _has_one_size("repeats"))
divert("swapaxes", _swapaxes, _is_no_permutation, has_keyword("axis0 axis1"), owners=[Tensor])
divert("swapdims", shapes.transpose, _is_no_permutation, owners=[Tensor])
add("reshape_as", _reshape_as)
add("swapaxes_", lambda self, axis0, axis1: shapes.transpose_(self, axis0, axis1))
add("swapdims_", shapes.transpose_)
for _name in ("movedim", "select", "narrow_copy", "fliplr", "flipud", "sum_to_size"):
    add(_name, getattr(shapes, _name))
