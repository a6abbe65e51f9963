"""Vectors of length one. The distances themselves are functions of the top level."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from ..._core.adapting import with_out
from ..._core.autocasting import wide_on_cards
from ..._core.dtypes import cast, widened
from ..._core.ordinary import range_of
from ..._ops.distances import cosine_similarity, length, pairwise_distance, pdist

__all__ = ["cosine_similarity", "normalize", "pairwise_distance", "pdist"]


@with_out
def _normalize(input: Tensor, p: float, dim: Any, eps: float) -> Tensor:
    if not (input.is_floating_point() or input.is_complex()):
        raise TypeError(f"normalize needs a floating-point tensor, not one of {input.dtype}")
    wide = widened(input)
    lengths = length(wide, p, dim, keepdim=True)
    if not range_of(lengths)[0] > 2 * eps:
        lengths = paddle.where(lengths < eps, cast(eps, lengths.dtype), lengths)
    return cast(wide / lengths, input.dtype)


@wide_on_cards
def normalize(input: Tensor, p: float = 2.0, dim: Any = 1, eps: float = 1e-12, out: Tensor | None = None) -> Tensor:
    return _normalize(input, p, dim, eps, out=out)  # type: ignore[call-arg]
