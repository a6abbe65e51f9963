"""Diagonals and triangles of matrices."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method
from .._core.dtypes import cast, widened
from .._core.factories import as_int
from .._core.patching import original
from .._core.writing import update
from .joining import cat
from .scattering import masked_fill
from .shapes import axes_of, movedim, moving, reshape

__all__ = ["diag_embed", "fill_diagonal_"]


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    return moving(paddle.diagonal, input, as_int(offset), *axes_of((dim1, dim2), input.ndim))


@or_own_method
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    offset, wide = as_int(offset), widened(input)
    side = input.shape[-1] + abs(offset)
    padded = cat([wide, paddle.zeros_like(wide.sum(-1, keepdim=True), wide.dtype).tile([abs(offset)])], -1)
    on_diagonal = paddle.arange(side) - paddle.arange(side).unsqueeze(1) == offset
    matrices = masked_fill(padded.unsqueeze(-1 if offset >= 0 else -2), ~on_diagonal, 0)
    return movedim(cast(matrices, input.dtype), (-2, -1), (dim1, dim2))


def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    if input.ndim not in (1, 2):
        raise RuntimeError(f"diag needs a vector or a matrix, not a tensor with {input.ndim} dimensions")
    return diag_embed(input, diagonal) if input.ndim == 1 else _diagonal(input, diagonal).clone()


_diagonal = diagonal


def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    return diag_embed(reshape(input, [math.prod(input.shape)]), offset)


def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    return cast(original(paddle.tril)(widened(input), as_int(diagonal)), input.dtype)


def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    return cast(original(paddle.triu)(widened(input), as_int(diagonal)), input.dtype)


@or_own_method
def fill_diagonal_(self: Tensor, fill_value: Any, wrap: bool = False) -> Tensor:
    if self.ndim < 2 or (self.ndim > 2 and len(set(self.shape)) > 1):
        raise RuntimeError(f"a tensor of shape {list(self.shape)} has no main diagonal")
    first, *others = (
        paddle.arange(length).reshape([length] + [1] * (self.ndim - axis - 1)) for axis, length in enumerate(self.shape)
    )
    first = first % (self.shape[1] + 1) if wrap else first
    chosen = first == others[0]
    for other in others[1:]:
        chosen = chosen & (first == other)
    return update(self, masked_fill, chosen, fill_value)
