"""Attention over tensors of shape [..., heads, length, features]."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.dtypes import DType, cast, widened
from ..._core.tensors import is_eager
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


def masked_attention(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor, dropout_p: float, scale: float | None
) -> Tensor:
    """A query from which the mask hides every key gets zeros, where a softmax would give NaN."""
    is_blind = paddle.all(mask == -math.inf, -1, keepdim=True)
    if is_eager(is_blind) and not paddle.any(is_blind):
        return paddle.matmul(dropout(attention_weights(query, key, mask, scale), dropout_p), value)
    weights = attention_weights(query, key, paddle.where(is_blind, paddle.zeros_like(mask), mask), scale)
    result = paddle.matmul(dropout(weights, dropout_p), value)
    return result * (~is_blind).astype(result.dtype)


def shared_heads(tensor: Tensor, heads: int) -> Tensor:
    """Each head of keys or values, once for every head of queries that uses it."""
    if heads % tensor.shape[-3]:
        raise RuntimeError(f"{heads} heads of queries cannot share {tensor.shape[-3]} heads of keys or values")
    return tensor if heads == tensor.shape[-3] else paddle.repeat_interleave(tensor, heads // tensor.shape[-3], -3)


def _suits_fused_kernel(query: Tensor, key: Tensor, value: Tensor) -> bool:
    """Paddle's GPU kernels never hold all scores in memory. With equal shapes, their causal mask is torch's."""
    is_on_gpu = is_eager(query) and query.place.is_gpu_place()
    is_half = query.dtype in (paddle.float16, paddle.bfloat16)
    return is_on_gpu and is_half and query.ndim == 4 and query.shape == key.shape == value.shape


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
    if attn_mask is None and scale != 0 and _suits_fused_kernel(query, key, value):
        return paddle.compat.nn.functional.scaled_dot_product_attention(
            query, key, value, None, dropout_p, is_causal, scale
        )
    dtype, (query, key, value) = query.dtype, map(widened, (query, key, value))
    if enable_gqa:
        key, value = shared_heads(key, query.shape[-3]), shared_heads(value, query.shape[-3])
    future = future_mask(size_of(query, -2), size_of(key, -2), query.dtype) if is_causal else None
    if attn_mask is None:
        result = paddle.matmul(dropout(attention_weights(query, key, future, scale), dropout_p), value)
    elif attn_mask.dtype != paddle.bool and not attn_mask.is_floating_point():
        raise RuntimeError(f"attn_mask must hold bools or floats, not {attn_mask.dtype}")
    else:
        mask = penalties(~attn_mask, query.dtype) if attn_mask.dtype == paddle.bool else cast(attn_mask, query.dtype)
        result = masked_attention(query, key, value, mask if future is None else mask + future, dropout_p, scale)
    return cast(result, dtype) if result.dtype == query.dtype else result  # else autocast has chosen the dtype
