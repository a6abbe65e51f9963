"""`flash_attn.layers.rotary`: turning pairs of features by an angle that depends on the position."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import paddle
from paddle import Tensor

from ..._core.dtypes import cast, widened
from ..._core.lazy import lazy_namespace
from ..._core.writing import update


def _positions(x: Tensor, offsets: Any, cu_seqlens: Tensor | None) -> Tensor:
    ends = None if cu_seqlens is None else cu_seqlens.tolist()
    lengths = [x.shape[1]] * x.shape[0] if ends is None else [end - start for start, end in pairwise(ends)]
    starts = offsets.tolist() if isinstance(offsets, Tensor) else [offsets] * len(lengths)
    return paddle.concat([paddle.arange(start, start + size) for start, size in zip(starts, lengths, strict=True)])


def _turned(x: Tensor, cos: Tensor, sin: Tensor, interleaved: bool) -> Tensor:
    wide, pairs = widened(x), cos.shape[-1]
    pair_axis, shape = (-1, [pairs, 2]) if interleaved else (-2, [2, pairs])
    first, second = paddle.unstack(wide[..., : 2 * pairs].unflatten(-1, shape), pair_axis)
    turned = paddle.stack([first * cos - second * sin, first * sin + second * cos], pair_axis).flatten(-2)
    return cast(turned if 2 * pairs == x.shape[-1] else paddle.concat([turned, wide[..., 2 * pairs :]], -1), x.dtype)


def apply_rotary_emb(
    x: Tensor,
    cos: Tensor,
    sin: Tensor,
    interleaved: bool = False,
    inplace: bool = False,
    seqlen_offsets: Any = 0,
    cu_seqlens: Tensor | None = None,
    max_seqlen: int | None = None,
) -> Tensor:
    """`max_seqlen` only sizes the grid of the GPU kernel."""
    positions = _positions(x, seqlen_offsets, cu_seqlens)
    if int(positions.max()) >= cos.shape[0]:
        raise RuntimeError(f"the position {int(positions.max())} lies beyond a table of {cos.shape[0]} angles")
    tables = (cast(table.detach(), widened(x).dtype) for table in (cos, sin))
    cos, sin = (paddle.gather(table, positions).reshape([*x.shape[:-2], 1, -1]) for table in tables)
    return update(x, _turned, cos, sin, interleaved) if inplace else _turned(x, cos, sin, interleaved)


__getattr__ = lazy_namespace(__name__)
