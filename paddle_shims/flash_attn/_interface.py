"""Attention for batches of equal lengths, and for sequences that lie end to end.

`deterministic` concerns the order of a sum in the CUDA kernel, and `max_seqlen` the size of its grid.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import require_default
from ._kernel import attend

__all__ = [
    "flash_attn_func",
    "flash_attn_kvpacked_func",
    "flash_attn_qkvpacked_func",
    "flash_attn_unpadded_func",
    "flash_attn_unpadded_kvpacked_func",
    "flash_attn_unpadded_qkvpacked_func",
    "flash_attn_varlen_func",
    "flash_attn_varlen_kvpacked_func",
    "flash_attn_varlen_qkvpacked_func",
]


def flash_attn_func(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    dropout_p: float = 0.0,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: Sequence[int] = (-1, -1),
    softcap: float = 0.0,
    alibi_slopes: Tensor | None = None,
    deterministic: bool = False,
    return_attn_probs: bool = False,
) -> Tensor:
    require_default("flash_attn_func", "return_attn_probs", return_attn_probs, False)
    return attend(q, k, v, dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes)


def flash_attn_kvpacked_func(q: Tensor, kv: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return flash_attn_func(q, kv[:, :, 0], kv[:, :, 1], *args, **kwargs)


def flash_attn_qkvpacked_func(qkv: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return flash_attn_func(qkv[:, :, 0], qkv[:, :, 1], qkv[:, :, 2], *args, **kwargs)


def flash_attn_varlen_func(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    max_seqlen_q: int,
    max_seqlen_k: int,
    dropout_p: float = 0.0,
    softmax_scale: float | None = None,
    causal: bool = False,
    window_size: Sequence[int] = (-1, -1),
    softcap: float = 0.0,
    alibi_slopes: Tensor | None = None,
    deterministic: bool = False,
    return_attn_probs: bool = False,
    block_table: Tensor | None = None,
) -> Tensor:
    require_default("flash_attn_varlen_func", "return_attn_probs", return_attn_probs, False)
    require_default("flash_attn_varlen_func", "block_table", block_table)
    query_ends, key_ends, parts = cu_seqlens_q.tolist(), cu_seqlens_k.tolist(), []
    if len(query_ends) != len(key_ends) or query_ends[-1] > q.shape[0] or key_ends[-1] > k.shape[0]:
        raise RuntimeError(
            f"the ends {query_ends} and {key_ends} do not fit {q.shape[0]} queries and {k.shape[0]} keys"
        )
    for index, (asked, offered) in enumerate(zip(pairwise(query_ends), pairwise(key_ends), strict=True)):
        own = [part[slice(*span)].unsqueeze(0) for part, span in ((q, asked), (k, offered), (v, offered))]
        slopes = alibi_slopes[index] if alibi_slopes is not None and alibi_slopes.ndim == 2 else alibi_slopes
        parts.append(attend(own[0], own[1], own[2], dropout_p, softmax_scale, causal, window_size, softcap, slopes)[0])
    return paddle.concat([*parts, paddle.zeros([q.shape[0] - query_ends[-1], q.shape[1], v.shape[2]], q.dtype)])


def flash_attn_varlen_kvpacked_func(q: Tensor, kv: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return flash_attn_varlen_func(q, kv[:, 0], kv[:, 1], *args, **kwargs)


def flash_attn_varlen_qkvpacked_func(
    qkv: Tensor, cu_seqlens: Tensor, max_seqlen: int, *args: Any, **kwargs: Any
) -> Tensor:
    q, k, v = qkv[:, 0], qkv[:, 1], qkv[:, 2]
    return flash_attn_varlen_func(q, k, v, cu_seqlens, cu_seqlens, max_seqlen, max_seqlen, *args, **kwargs)


# The names in release 1, whose arguments agree up to `causal`.
flash_attn_unpadded_func = flash_attn_varlen_func
flash_attn_unpadded_kvpacked_func = flash_attn_varlen_kvpacked_func
flash_attn_unpadded_qkvpacked_func = flash_attn_varlen_qkvpacked_func
