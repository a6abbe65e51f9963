"""Attention while decoding, over keys and values that are kept between steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import require_default
from ._kernel import scores_of, weighted
from .layers.rotary import apply_rotary_emb

__all__ = ["flash_attn_with_kvcache"]


def _each(value: Any, default: Sequence[int]) -> list[int]:
    """One number for each sequence of the batch."""
    if value is None:
        return list(default)
    return list(value.tolist()) if isinstance(value, Tensor) else [value] * len(default)


def flash_attn_with_kvcache(
    q: Tensor,
    k_cache: Tensor,
    v_cache: Tensor,
    k: Tensor | None = None,
    v: Tensor | None = None,
    rotary_cos: Tensor | None = None,
    rotary_sin: Tensor | None = None,
    cache_seqlens: Any = None,
    cache_batch_idx: Tensor | None = None,
    cache_leftpad: Tensor | None = None,
    block_table: Tensor | None = None,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: Sequence[int] = (-1, -1),
    softcap: float = 0.0,
    rotary_interleaved: bool = True,
    alibi_slopes: Tensor | None = None,
    num_splits: int = 0,
    return_softmax_lse: bool = False,
) -> Any:
    """`num_splits` only divides the work of the CUDA kernel."""
    require_default("flash_attn_with_kvcache", "block_table", block_table)
    batch, capacity, added = q.shape[0], k_cache.shape[1], 0 if k is None else k.shape[1]
    rows, starts = _each(cache_batch_idx, range(batch)), _each(cache_leftpad, [0] * batch)
    lengths, results = _each(cache_seqlens, [capacity] * batch), []
    if max(lengths) + added > capacity:
        raise RuntimeError(f"a cache of {capacity} steps cannot hold {max(lengths)} and {added} more")
    with paddle.no_grad():
        for index, (row, start, length) in enumerate(zip(rows, starts, lengths, strict=True)):
            own, end = slice(index, index + 1), length + added
            queries = q[own]
            if k is not None and v is not None:
                keys = k[own]
                if rotary_cos is not None:
                    turn = {
                        "cos": rotary_cos,
                        "sin": rotary_sin,
                        "interleaved": rotary_interleaved,
                        "seqlen_offsets": length,
                    }
                    keys = apply_rotary_emb(keys, **turn)
                    # Unless their order matters, all queries stand at the first new position.
                    is_ordered = causal or max(window_size) >= 0
                    steps = queries if is_ordered else queries.flatten(1, 2).unsqueeze(1)
                    queries = apply_rotary_emb(steps, **turn).reshape(queries.shape)
                k_cache[row, length:end], v_cache[row, length:end] = keys[0], v[index]
            slopes = alibi_slopes[index] if alibi_slopes is not None and alibi_slopes.ndim == 2 else alibi_slopes
            keys, values = (cache[row : row + 1, start:end] for cache in (k_cache, v_cache))
            scores = scores_of(queries, keys, softmax_scale, causal, window_size, softcap, slopes)
            results.append(weighted(scores, values, 0.0))
        output, totals = (paddle.concat(parts) for parts in zip(*results, strict=True))
    return (output, totals) if return_softmax_lse else output
