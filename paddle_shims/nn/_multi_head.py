"""The layer of attention with several heads."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import DType
from . import init
from ._linear import NonDynamicallyQuantizableLinear
from ._module import Module
from ._parameter import empty_parameter
from .functional._multi_head import multi_head_attention_forward

__all__ = ["MultiheadAttention"]

_SEPARATE = ("q_proj_weight", "k_proj_weight", "v_proj_weight")


class MultiheadAttention(Module):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(f"embed_dim ({embed_dim}) and num_heads ({num_heads}) must be positive")
        if embed_dim % num_heads:
            raise AssertionError(f"{embed_dim} features cannot form {num_heads} equal heads")
        super().__init__()
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = (embed_dim if size is None else size for size in (kdim, vdim))
        self.dropout, self.batch_first, self.add_zero_attn = dropout, batch_first, add_zero_attn
        self._qkv_same_embed_dim = is_packed = self.kdim == self.vdim == embed_dim

        def add(name: str, exists: bool, *shape: int) -> None:
            self.register_parameter(name, empty_parameter(*shape, device=device, dtype=dtype) if exists else None)

        add("in_proj_weight", is_packed, 3 * embed_dim, embed_dim)
        for name, features in zip(_SEPARATE, (embed_dim, self.kdim, self.vdim), strict=True):
            add(name, not is_packed, embed_dim, features)
        add("in_proj_bias", bias, 3 * embed_dim)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        for name in ("bias_k", "bias_v"):
            setattr(self, name, empty_parameter(1, 1, embed_dim, device=device, dtype=dtype) if add_bias_kv else None)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name in ("in_proj_weight",) if self._qkv_same_embed_dim else _SEPARATE:
            init.xavier_uniform_(getattr(self, name))
        for bias in () if self.in_proj_bias is None else (self.in_proj_bias, self.out_proj.bias):
            init.zeros_(bias)
        for step in (self.bias_k, self.bias_v):
            if step is not None:
                init.xavier_normal_(step)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        separate = {} if self._qkv_same_embed_dim else {name: getattr(self, name) for name in _SEPARATE}
        return multi_head_attention_forward(
            query,
            key,
            value,
            self.embed_dim,
            self.num_heads,
            self.in_proj_weight,
            self.in_proj_bias,
            self.bias_k,
            self.bias_v,
            self.add_zero_attn,
            self.dropout,
            self.out_proj.weight,
            self.out_proj.bias,
            self.training,
            key_padding_mask,
            need_weights,
            attn_mask,
            not self._qkv_same_embed_dim,
            **separate,
            average_attn_weights=average_attn_weights,
            is_causal=is_causal,
            _batch_first=self.batch_first,
        )

    def merge_masks(
        self, attn_mask: Tensor | None, key_padding_mask: Tensor | None, query: Tensor
    ) -> tuple[Tensor | None, int | None]:
        """One mask, and its kind: 1 for padding alone, 2 for the shape [batch, heads, length, length]."""
        if attn_mask is None:
            return key_padding_mask, None if key_padding_mask is None else 1
        batch, length = query.shape[:2]
        shape = [batch, self.num_heads, length, length]
        merged = attn_mask.reshape([batch, -1, length, length]) if attn_mask.ndim == 3 else attn_mask.expand(shape)
        if key_padding_mask is not None:
            merged = merged + paddle.expand(key_padding_mask.unsqueeze([1, 2]), shape)
        return merged, 2
