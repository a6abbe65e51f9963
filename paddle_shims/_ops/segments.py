"""Runs of consecutive elements, given by their lengths or by where they start."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import require_default
from .._core.dtypes import cast
from .scattering import index_add, index_reduce

__all__ = ["_convert_indices_from_coo_to_csr", "_convert_indices_from_csr_to_coo", "segment_reduce"]

_NEUTRAL = {"sum": 0, "mean": 0, "prod": 1, "amax": -math.inf, "amin": math.inf}


def _owners(offsets: Tensor) -> Tensor:
    """The number of its run, for each element from the first offset to the last."""
    return (
        paddle.searchsorted(offsets, paddle.arange(int(offsets[0]), int(offsets[-1]), dtype=offsets.dtype), right=True)
        - 1
    )


def segment_reduce(
    data: Tensor,
    reduce: str,
    *,
    lengths: Tensor | None = None,
    indices: Tensor | None = None,
    offsets: Tensor | None = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: Any = None,
) -> Tensor:
    require_default("torch.segment_reduce", "axis", axis, 0)
    reduce = {"max": "amax", "min": "amin"}.get(reduce, reduce)
    if reduce not in _NEUTRAL or indices is not None or (lengths is None and offsets is None):
        raise RuntimeError(f"segment_reduce needs lengths or offsets, and one of {', '.join(_NEUTRAL)}")
    if offsets is None:
        offsets = paddle.concat([paddle.zeros([1], "int64"), paddle.cumsum(cast(lengths, paddle.int64))])
        if not unsafe and int(offsets[-1]) != data.shape[0]:
            raise RuntimeError(f"the lengths add up to {int(offsets[-1])}, not to {data.shape[0]}")
    owners, rows = _owners(offsets), data[int(offsets[0]) : int(offsets[-1])]
    start = paddle.full(
        [offsets.shape[0] - 1, *data.shape[1:]], _NEUTRAL[reduce] if initial is None else initial, data.dtype
    )
    if reduce not in ("sum", "mean"):
        return index_reduce(start, 0, owners, rows, reduce)
    total = index_add(start, 0, owners, rows)
    counts = cast(offsets[1:] - offsets[:-1], data.dtype).reshape([-1] + [1] * (data.ndim - 1))
    return total if reduce == "sum" else total / (counts if initial is None else paddle.clip(counts, min=1))


def _convert_indices_from_coo_to_csr(input: Tensor, size: int, *, out_int32: bool = False) -> Tensor:
    return paddle.searchsorted(cast(input, paddle.int64), paddle.arange(size + 1), out_int32)


def _convert_indices_from_csr_to_coo(
    crow_indices: Tensor, col_indices: Tensor, *, out_int32: bool = False, transpose: bool = False
) -> Tensor:
    parts = [cast(part, paddle.int32 if out_int32 else paddle.int64) for part in (_owners(crow_indices), col_indices)]
    return paddle.stack(parts[::-1] if transpose else parts)
