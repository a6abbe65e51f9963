"""Questions about tensors that hold in eager mode and in a static graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._private import is_grad_enabled as is_grad_enabled

# Under `paddle.jit.to_static` a tensor is a `Value`, which is no `paddle.Tensor`.
TENSOR_TYPES = (Tensor, private.Value)
# Eager tensors without methods of their own, as a subclass or a sparse stand-in may have.
PLAIN_TYPES = frozenset((Tensor, paddle.nn.Parameter))
SEQUENCES = frozenset((list, tuple, paddle.Size))
_INTS = frozenset((int,))


def is_tensor(value: object) -> bool:
    return isinstance(value, TENSOR_TYPES)


def is_eager(value: object) -> bool:
    """Whether a tensor's elements can be read now."""
    return isinstance(value, Tensor)


def is_sparse_stand_in(value: object) -> bool:
    """Whether a value is one of the shims' sparse tensors, which only `isinstance` takes for Paddle's."""
    return isinstance(value, Tensor) and not issubclass(type(value), Tensor)


def is_tracked(*values: object) -> bool:
    """Whether an operation on these values is recorded for the backward pass."""
    if is_grad_enabled():
        for value in values:
            if isinstance(value, TENSOR_TYPES) and not value.stop_gradient:
                return True
    return False


def axis_of(dim: int, rank: int) -> int:
    """A dimension counted from the front. As in torch, a 0-d tensor takes 0 and -1."""
    size = rank or 1
    if not -size <= dim < size:
        raise IndexError(f"dimension {dim} is out of range for a tensor with {rank} dimensions")
    return int(dim) % size


def unpacked(sizes: Sequence[Any]) -> list[Any]:
    """Sizes given one by one, or as one sequence: `f(2, 3)` and `f((2, 3))`."""
    is_sequence = len(sizes) == 1 and hasattr(sizes[0], "__len__") and not is_tensor(sizes[0])
    return list(sizes[0] if is_sequence else sizes)


def sizes_in(given: tuple[Any, ...]) -> list[int] | None:
    """The same for Python's integers alone. None for anything else, and for no size at all."""
    sizes = given[0] if len(given) == 1 and type(given[0]) in SEQUENCES else given
    return list(sizes) if sizes and _INTS.issuperset(map(type, sizes)) else None
