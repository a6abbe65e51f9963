"""Attention over tensors of shape [..., heads, length, features]."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import _private as private
from ..._core.autocasting import lowered_dtype, lowered_to
from ..._core.devices import accelerator_kind, has_host_kernels, is_on_card
from ..._core.dtypes import HALVES, DType, cast, widened
from ..._core.random import follows_torch
from ..._core.tensors import is_eager, is_tracked
from ._dropout import dropout

__all__ = ["scaled_dot_product_attention"]


def size_of(tensor: Tensor, axis: int) -> Any:
    """A number, or a tensor where a static graph leaves the size open."""
    size = tensor.shape[axis]
    return paddle.shape(tensor)[axis % tensor.ndim] if isinstance(size, int) and size < 0 else size


def penalties(is_hidden: Tensor, dtype: DType) -> Tensor:
    """A mask of bools as one that is added to the scores."""
    return paddle.where(is_hidden, cast(-math.inf, dtype), cast(0.0, dtype))


def future_mask(queries: Any, keys: Any, dtype: DType) -> Tensor:
    return paddle.triu(paddle.full([queries, keys], -math.inf, dtype), 1)


def attention_weights(query: Tensor, key: Tensor, mask: Tensor | None, scale: float | None = None) -> Tensor:
    scale = max(query.shape[-1], 1) ** -0.5 if scale is None else scale
    scores = paddle.matmul(query * scale, key, transpose_y=True)
    return F.softmax(scores if mask is None else scores + cast(mask, scores.dtype), -1)


def _sparing_blind_queries(attend: Callable[[Tensor], Tensor], mask: Tensor) -> Tensor:
    """A query from which the mask hides every key gets zeros, where a softmax would give NaN."""
    is_blind = paddle.all(mask == -math.inf, -1, keepdim=True)
    if is_eager(is_blind) and not is_on_card(is_blind) and not paddle.any(is_blind):
        return attend(mask)
    result = attend(paddle.where(is_blind, paddle.zeros_like(mask), mask))
    return result * (~is_blind).astype(result.dtype)


def masked_attention(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor, dropout_p: float, scale: float | None
) -> Tensor:
    def attend(mask: Tensor) -> Tensor:
        return paddle.matmul(dropout(attention_weights(query, key, mask, scale), dropout_p), value)

    return _sparing_blind_queries(attend, mask)


def shared_heads(tensor: Tensor, heads: int) -> Tensor:
    """Each head of keys or values, once for every head of queries that uses it."""
    if heads % tensor.shape[-3]:
        raise RuntimeError(f"{heads} heads of queries cannot share {tensor.shape[-3]} heads of keys or values")
    return tensor if heads == tensor.shape[-3] else paddle.repeat_interleave(tensor, heads // tensor.shape[-3], -3)


def _suits_fused_kernel(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, enable_gqa: bool) -> bool:
    """Paddle's kernels never hold all scores in memory. They broadcast nothing, and give a mask no gradient."""
    if not is_on_card(query) or query.dtype not in HALVES or query.ndim != 4 or key.ndim != 4 or is_tracked(mask):
        return False
    if accelerator_kind() != "gpu" and not private.has_half_kernel_on_cards("flash_attn"):
        return False
    (batch, heads, _, features), sizes = query.shape, key.shape
    if 0 in (*query.shape, *sizes) or sizes != value.shape or (sizes[0], sizes[3]) != (batch, features):
        return False
    return bool(heads % sizes[1] == 0 if enable_gqa else heads == sizes[1])


def _fused(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    dropout_p: float,
    is_causal: bool,
    scale: float | None,
) -> Tensor:
    batch, _, queries, features = query.shape
    keys = key.shape[2]
    if scale is not None and not math.isclose(scale, features**-0.5):
        query = query * (scale * features**0.5)  # the flash kernel takes no scale
    # The kernels align their causal mask with the last key, and torch with the first.
    if is_causal and (mask is not None or queries != keys or has_host_kernels(query)):
        future, is_causal = future_mask(queries, keys, query.dtype), False
        mask = future if mask is None else mask + future

    def attend(mask: Tensor | None) -> Tensor:
        if mask is not None:
            mask = paddle.expand(mask, [batch, mask.shape[-3] if mask.ndim > 2 else 1, queries, keys])
        fused = paddle.compat.nn.functional.scaled_dot_product_attention
        return fused(query, key, value, mask, dropout_p, is_causal, None, True)

    with lowered_to(None):
        return attend(None) if mask is None else _sparing_blind_queries(attend, mask)


def _additive(mask: Tensor | None, dtype: DType) -> Tensor | None:
    if mask is not None and mask.dtype != paddle.bool and not mask.is_floating_point():
        raise RuntimeError(f"attn_mask must hold bools or floats, not {mask.dtype}")
    return None if mask is None else penalties(~mask, dtype) if mask.dtype == paddle.bool else cast(mask, dtype)


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    if (lowered := lowered_dtype(query)) is not None and query.dtype != paddle.float64:
        query, key, value = (cast(tensor, lowered) for tensor in (query, key, value))
        with lowered_to(None):  # the scores and their softmax keep all their bits
            return scaled_dot_product_attention(
                query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
            )
    if _suits_fused_kernel(query, key, value, attn_mask, enable_gqa) and not (dropout_p and follows_torch(query)):
        return _fused(query, key, value, _additive(attn_mask, query.dtype), dropout_p, is_causal, scale)
    dtype, (query, key, value) = query.dtype, map(widened, (query, key, value))
    if enable_gqa:
        key, value = shared_heads(key, query.shape[-3]), shared_heads(value, query.shape[-3])
    future = future_mask(size_of(query, -2), size_of(key, -2), query.dtype) if is_causal else None
    if (mask := _additive(attn_mask, query.dtype)) is None:
        result = paddle.matmul(dropout(attention_weights(query, key, future, scale), dropout_p), value)
    else:
        result = masked_attention(query, key, value, mask if future is None else mask + future, dropout_p, scale)
    return cast(result, dtype)
