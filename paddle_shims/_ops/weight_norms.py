"""The arithmetic of weight normalisation."""

from __future__ import annotations

from paddle import Tensor

from .._core.dtypes import cast, widened
from .._core.tensors import axis_of
from .distances import length

__all__ = ["_weight_norm", "norm_except_dim"]


def norm_except_dim(v: Tensor, pow: int = 2, dim: int = 0) -> Tensor:
    """As on torch, a `dim` of -1 stands for no dimension, not for the last."""
    if dim == -1:
        return length(v, pow, None)
    others = [axis for axis in range(v.ndim) if axis != axis_of(dim, v.ndim)]
    return length(v, pow, others, keepdim=True) if others else length(v.unsqueeze(-1), pow, -1)


def _weight_norm(v: Tensor, g: Tensor, dim: int = 0) -> Tensor:
    wide = widened(v)
    return cast(wide * (widened(g) / norm_except_dim(wide, 2, dim)), v.dtype)
