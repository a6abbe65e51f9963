"""Tensors as the flat memory that a library reads and writes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.aliases import unversioned
from .._core.writing import write

# Paddle's gloo ends the process on any other.
CARRIED = (paddle.float32, paddle.float64, paddle.int32, paddle.int64, paddle.int8, paddle.uint8)


def size_of(tensor: Tensor) -> int:
    """Paddle's `numel` is a tensor, and reading it waits for the card."""
    return math.prod(tensor.shape)


def flat_view(tensor: Tensor) -> Tensor:
    """A copy only where the layout needs one."""
    return unversioned(tensor).contiguous().reshape([-1]) if 0 not in tensor.shape else tensor.new_empty([0])


def flat_copy(tensor: Tensor) -> Tensor:
    return tensor.detach().clone().contiguous().reshape([-1]) if 0 not in tensor.shape else tensor.new_empty([0])


def joined_flat(tensors: Sequence[Tensor]) -> Tensor:
    """In new memory."""
    parts = [tensor.detach().reshape([-1]) for tensor in tensors if 0 not in tensor.shape]
    return paddle.concat(parts) if len(parts) > 1 else flat_copy((parts or tensors)[0])


def pieces(flat: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    return [flat[start:stop] for start, stop in itertools.pairwise([0, *itertools.accumulate(sizes)])]


def padded(tensor: Tensor, size: int) -> Tensor:
    missing = size - size_of(tensor)
    return joined_flat([tensor, tensor.new_zeros([missing])]) if missing else tensor


def on(place: Any, tensor: Tensor) -> Tensor:
    return tensor if private.is_same_place(tensor.place, place) else private.copied_to(tensor, place)


def on_host(values: Any, dtype: str | None = None) -> Tensor:
    return paddle.to_tensor(values, dtype, place=paddle.CPUPlace())


def as_carried(data: Tensor) -> Tensor:
    return data if data.dtype in CARRIED else data.view(paddle.uint8)


def restored(data: Tensor, like: Tensor) -> Tensor:
    return on(like.place, data if data.dtype == like.dtype else data.view(like.dtype))


def store(target: Tensor, values: Tensor) -> None:
    """As torch's collectives write: into the memory, unseen by autograd. Only the number of elements must fit."""
    if size_of(values) != size_of(target) or values.dtype != target.dtype:
        raise RuntimeError(
            f"cannot receive {size_of(values)} elements of {values.dtype} "
            f"into a tensor of {target.dtype} with the shape {list(target.shape)}"
        )
    if 0 not in target.shape:
        write(unversioned(target), on(target.place, values.detach()).reshape(target.shape))
