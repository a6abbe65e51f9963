"""Vectors of length one. The distances themselves are functions of the top level."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ..._core.adapting import with_out
from ..._core.autocasting import wide_on_cards
from ..._core.dtypes import cast, widened
from ..._core.ordinary import is_ordinary, kernels, range_of
from ..._core.tensors import axis_of
from ..._ops.distances import cosine_similarity, length, pairwise_distance, pdist

__all__ = ["cosine_similarity", "normalize", "pairwise_distance", "pdist"]


@with_out
def _normalize(input: Tensor, p: float, dim: Any, eps: float) -> Tensor:
    if not (input.is_floating_point() or input.is_complex()):
        raise TypeError(f"normalize needs a floating-point tensor, not one of {input.dtype}")
    wide = widened(input)
    lengths = length(wide, p, dim, keepdim=True)
    return cast(wide / paddle.where(lengths < eps, cast(eps, lengths.dtype), lengths), input.dtype)


@wide_on_cards
def normalize(input: Tensor, p: float = 2.0, dim: Any = 1, eps: float = 1e-12, out: Tensor | None = None) -> Tensor:
    if p == 2 and type(dim) is int and out is None and is_ordinary(input) and input.shape:
        squares = kernels.sum(kernels.multiply(input, input), [axis_of(dim, input.ndim)], None, True)
        lowest, highest = range_of(squares)
        if lowest > max(4 * eps * eps, 1e-37) and highest < math.inf:
            return input / kernels.sqrt(squares)
    return _normalize(input, p, dim, eps, out=out)  # type: ignore[call-arg]
