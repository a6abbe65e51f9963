"""Attention with several heads, from the inputs' projections to the output's."""

from __future__ import annotations

from typing import Any, TypeAlias

import paddle
from paddle import Tensor

from ..._core.dtypes import WIDER, DType, cast, widened
from ..._core.random import follows_torch
from ..._core.tensors import is_eager
from ._attention import attention_weights, penalties, scaled_dot_product_attention, size_of
from ._dropout import dropout
from ._linear import linear

__all__ = [
    "_canonical_mask",
    "_in_projection",
    "_in_projection_packed",
    "_none_or_dtype",
    "multi_head_attention_forward",
]

Maybe: TypeAlias = Tensor | None


def _none_or_dtype(input: Maybe) -> DType:
    return None if input is None else input.dtype


def _canonical_mask(
    mask: Maybe, mask_name: str, other_type: DType, other_name: str, target_type: DType, check_other: bool = True
) -> Maybe:
    """On torch, the other mask's name and type serve only a warning."""
    return additive(mask, mask_name, target_type)


def additive(mask: Maybe, name: str, dtype: DType) -> Maybe:
    """A mask to add to the scores."""
    if mask is None or mask.is_floating_point():
        return mask
    if mask.dtype != paddle.bool:
        raise AssertionError(f"{name} must hold bools or floats, not {mask.dtype}")
    return cast(penalties(mask, WIDER.get(dtype, dtype)), dtype)


def _thirds(tensor: Maybe) -> list[Any]:
    return [None] * 3 if tensor is None else list(paddle.split(tensor, 3, axis=0))


def _in_projection(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    w_q: Tensor,
    w_k: Tensor,
    w_v: Tensor,
    b_q: Maybe = None,
    b_k: Maybe = None,
    b_v: Maybe = None,
) -> tuple[Tensor, Tensor, Tensor]:
    return linear(q, w_q, b_q), linear(k, w_k, b_k), linear(v, w_v, b_v)


def _in_projection_packed(q: Tensor, k: Tensor, v: Tensor, w: Tensor, b: Maybe = None) -> tuple[Tensor, ...]:
    if q is k and k is v:
        return tuple(paddle.split(linear(q, w, b), 3, axis=-1))
    return _in_projection(q, k, v, *_thirds(w), *_thirds(b))


def _into_heads(projected: Tensor, heads: int, batch_first: bool) -> Tensor:
    """[batch, heads, length, features]."""
    split = paddle.reshape(projected, [0, 0, heads, projected.shape[-1] // heads])
    return paddle.transpose(split, [0, 2, 1, 3] if batch_first else [1, 2, 0, 3])


def _with_step(heads: Tensor, step: Maybe) -> Tensor:
    """Keys or values with one more step, of zeros unless it is given."""
    extra = paddle.zeros_like(heads[:, :, :1])
    return paddle.concat([heads, extra if step is None else extra + step.reshape([1, heads.shape[1], 1, -1])], 2)


def _joint_mask(attn_mask: Maybe, key_padding_mask: Maybe, queries: Tensor, keys: Tensor) -> Maybe:
    """One mask that broadcasts over [batch, heads, queries, keys]."""
    batch, heads, length = queries.shape[:3]
    dtype, sources = widened(queries).dtype, keys.shape[2]
    mask = additive(attn_mask, "attn_mask", dtype)
    if mask is not None:
        if is_eager(mask) and list(mask.shape) not in ([length, sources], [batch * heads, length, sources]):
            wanted = f"{[length, sources]} or {[batch * heads, length, sources]}"
            raise RuntimeError(f"attn_mask needs the shape {wanted}, not {list(mask.shape)}")
        mask = cast(mask if mask.ndim == 2 else mask.reshape([-1, heads, size_of(mask, 1), size_of(mask, 2)]), dtype)
    padding = additive(key_padding_mask, "key_padding_mask", dtype)
    if padding is None:
        return mask
    if is_eager(padding) and list(padding.shape) != [batch, sources]:
        raise AssertionError(f"key_padding_mask needs the shape {[batch, sources]}, not {list(padding.shape)}")
    padding = cast(padding, dtype).unsqueeze([1, 2])
    return padding if mask is None else mask + padding


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Maybe,
    in_proj_bias: Maybe,
    bias_k: Maybe,
    bias_v: Maybe,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Maybe,
    training: bool = True,
    key_padding_mask: Maybe = None,
    need_weights: bool = True,
    attn_mask: Maybe = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Maybe = None,
    k_proj_weight: Maybe = None,
    v_proj_weight: Maybe = None,
    static_k: Maybe = None,
    static_v: Maybe = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
    *,
    _batch_first: bool = False,
) -> tuple[Tensor, Maybe]:
    """`_batch_first` spares the layer four transposed copies."""
    if query.ndim not in (2, 3) or not query.ndim == key.ndim == value.ndim:
        raise AssertionError(f"the inputs need 2 or 3 dimensions each, not {query.ndim}, {key.ndim} and {value.ndim}")
    if query.shape[-1] != embed_dim_to_check or embed_dim_to_check % num_heads:
        raise AssertionError(f"{query.shape[-1]} features are not {embed_dim_to_check} in {num_heads} equal heads")
    if is_causal and attn_mask is None:
        raise RuntimeError("is_causal only describes attn_mask, which is missing")
    if use_separate_proj_weight:
        projected = _in_projection(
            query, key, value, q_proj_weight, k_proj_weight, v_proj_weight, *_thirds(in_proj_bias)
        )
    else:
        projected = _in_projection_packed(query, key, value, in_proj_weight, in_proj_bias)
    is_batched = query.ndim == 3
    batch_first = _batch_first or not is_batched
    queries, keys, values = [
        _into_heads(part if is_batched else part.unsqueeze(0), num_heads, batch_first) for part in projected
    ]
    if is_eager(queries) and (queries.shape[0] != keys.shape[0] or keys.shape != values.shape):
        raise RuntimeError(f"the shapes {query.shape}, {key.shape} and {value.shape} are not those of one batch")
    keys = keys if static_k is None else static_k.reshape([-1, num_heads, *static_k.shape[1:]])
    values = values if static_v is None else static_v.reshape([-1, num_heads, *static_v.shape[1:]])
    if key_padding_mask is not None and not is_batched:
        key_padding_mask = key_padding_mask.unsqueeze(0)
    trusts_hint = bool(is_causal) and key_padding_mask is None and not need_weights
    mask = None if trusts_hint else _joint_mask(attn_mask, key_padding_mask, queries, keys)
    extra_steps = [(bias_k, bias_v)] * (bias_k is not None) + [(None, None)] * bool(add_zero_attn)
    for extra_key, extra_value in extra_steps:
        keys, values = _with_step(keys, extra_key), _with_step(values, extra_value)
        mask = None if mask is None else paddle.concat([mask, paddle.zeros_like(mask[..., :1])], -1)
    dropout_p, weights = dropout_p if training else 0.0, None
    if need_weights:
        weights = dropout(attention_weights(widened(queries), widened(keys), mask), dropout_p)
        attended = cast(paddle.matmul(weights, widened(values)), queries.dtype)
        weights = cast(paddle.mean(weights, 1) if average_attn_weights else weights, queries.dtype)
    else:
        attended = scaled_dot_product_attention(queries, keys, values, mask, dropout_p, trusts_hint)
    # torch's output lies time first in memory, and a dropout behind it draws in that order.
    is_turned = batch_first and is_batched and training and follows_torch(attended)
    joined = paddle.transpose(attended, [0, 2, 1, 3] if batch_first and not is_turned else [2, 0, 1, 3]).flatten(2)
    output = linear(joined, out_proj_weight, out_proj_bias)
    output = paddle.transpose(output, [1, 0, 2]) if is_turned else output
    return (output, weights) if is_batched else (output.squeeze(0), None if weights is None else weights.squeeze(0))
