"""Attention over [batch, length, heads, features], in which the last query lines up with the last key."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
from paddle import Tensor

from .._core.dtypes import cast, widened
from ..nn.functional._attention import penalties, scaled_dot_product_attention, shared_heads
from ..nn.functional._dropout import dropout


def scores_of(
    q: Tensor,
    k: Tensor,
    scale: float | None,
    causal: bool,
    window_size: Sequence[int],
    softcap: float,
    alibi_slopes: Tensor | None,
) -> Tensor:
    """[batch, heads, queries, keys], with minus infinity where a key is hidden."""
    queries, keys = (paddle.swapaxes(widened(part), 1, 2) for part in (q, k))
    scale = q.shape[-1] ** -0.5 if scale is None else scale
    scores = paddle.matmul(queries * scale, shared_heads(keys, q.shape[2]), transpose_y=True)
    scores = softcap * paddle.tanh(scores / softcap) if softcap > 0 else scores
    ahead = paddle.arange(k.shape[1]) - paddle.arange(q.shape[1]).unsqueeze(1) - (k.shape[1] - q.shape[1])
    if alibi_slopes is not None:
        scores = scores - cast(alibi_slopes.detach(), scores.dtype)[..., None, None] * cast(ahead.abs(), scores.dtype)
    left, right = window_size[0], 0 if causal else window_size[1]
    left, right = (size if size >= 0 else q.shape[1] + k.shape[1] for size in (left, right))
    return scores + penalties((ahead < -left) | (ahead > right), scores.dtype)


def weighted(scores: Tensor, v: Tensor, dropout_p: float) -> tuple[Tensor, Tensor]:
    """The result, and the logarithm of each softmax's denominator. A query that sees no key gets 0 and infinity."""
    is_blind = paddle.all(scores == -math.inf, -1, keepdim=True)
    scores = paddle.where(is_blind, paddle.zeros_like(scores), scores)
    totals = paddle.logsumexp(scores, -1, keepdim=True)
    weights = dropout(paddle.exp(scores - totals) * (~is_blind).astype(scores.dtype), dropout_p)
    result = paddle.matmul(weights, shared_heads(paddle.swapaxes(widened(v), 1, 2), scores.shape[1]))
    totals = paddle.where(is_blind, paddle.full_like(totals, math.inf), totals.detach()).squeeze(-1)
    return cast(paddle.swapaxes(result, 1, 2), v.dtype).contiguous(), cast(totals, paddle.float32)


def attend(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    dropout_p: float,
    scale: float | None,
    causal: bool,
    window_size: Sequence[int],
    softcap: float,
    alibi_slopes: Tensor | None,
) -> Tensor:
    if not q.ndim == k.ndim == v.ndim == 4 or q.shape[0] != k.shape[0] or k.shape[:3] != v.shape[:3]:
        raise RuntimeError(f"the shapes {q.shape}, {k.shape} and {v.shape} are not [batch, length, heads, features]")
    if q.shape[1] == 0 or k.shape[1] == 0:
        return paddle.zeros([*q.shape[:3], v.shape[3]], q.dtype)
    is_plain = max(window_size) < 0 and softcap <= 0 and alibi_slopes is None
    if not is_plain or (causal and q.shape[1] != k.shape[1]):
        return weighted(scores_of(q, k, scale, causal, window_size, softcap, alibi_slopes), v, dropout_p)[0]
    # On a GPU this is Paddle's own flash attention.
    heads = [shared_heads(paddle.swapaxes(part, 1, 2), q.shape[2]) for part in (q, k, v)]
    result = scaled_dot_product_attention(*heads, dropout_p=dropout_p, is_causal=causal, scale=scale)  # type: ignore[misc]
    return paddle.swapaxes(result, 1, 2).contiguous()
