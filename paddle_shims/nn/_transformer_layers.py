"""The blocks that a Transformer repeats."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.dtypes import DType
from .._core.layers import compilable
from ._dropout import Dropout
from ._linear import Linear
from ._module import Module
from ._multi_head import MultiheadAttention
from ._normalization import LayerNorm
from .functional._activations import relu
from .functional._multi_head import additive

__all__ = ["TransformerDecoderLayer", "TransformerEncoderLayer", "_get_activation_fn"]

Activation = str | Callable[[Tensor], Tensor]
Mask: TypeAlias = Tensor | None


def gelu(input: Tensor) -> Tensor:
    """Looks Paddle's up at each call, since second derivatives replace it."""
    return F.gelu(input)


def _get_activation_fn(activation: str) -> Callable[[Tensor], Tensor]:
    if activation not in ("relu", "gelu"):
        raise RuntimeError(f"the activation must be 'relu' or 'gelu', not {activation!r}")
    return relu if activation == "relu" else gelu


def _activation_code(activation: object) -> int:
    """1 for ReLU, 2 for GELU, else 0."""
    name = getattr(activation, "__name__", None)
    is_ours = getattr(activation, "__module__", "").startswith(("paddle.", __name__.partition(".nn.")[0]))
    if isinstance(activation, paddle.nn.ReLU) or (is_ours and name == "relu"):
        return 1
    return 2 if isinstance(activation, paddle.nn.GELU) or (is_ours and name == "gelu") else 0


class _Block(Module):
    """Attentions and a feed-forward network, each with a residual connection, a norm and a dropout."""

    _attentions: tuple[str, ...]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Activation = "relu",
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        shared = {"bias": bias, "device": device, "dtype": dtype}
        for name in self._attentions:
            setattr(self, name, MultiheadAttention(d_model, nhead, dropout, batch_first=batch_first, **shared))
        self.linear1 = Linear(d_model, dim_feedforward, **shared)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, **shared)
        self.norm_first = norm_first
        numbers = range(1, len(self._attentions) + 2)
        for number in numbers:
            setattr(self, f"norm{number}", LayerNorm(d_model, layer_norm_eps, **shared))
        for number in numbers:
            setattr(self, f"dropout{number}", Dropout(dropout))
        self.activation = _get_activation_fn(activation) if isinstance(activation, str) else activation
        self.activation_relu_or_gelu = _activation_code(self.activation)

    def _sa_block(self, x: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False) -> Tensor:
        masks = {"attn_mask": attn_mask, "key_padding_mask": key_padding_mask, "is_causal": is_causal}
        return self.dropout1(self.self_attn(x, x, x, need_weights=False, **masks)[0])

    def _fed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(compilable(self.activation)(self.linear1(x))))

    def _residual(self, x: Tensor, norm: Module, block: Callable[..., Tensor], *args: Any, **kwargs: Any) -> Tensor:
        norm, block = compilable(norm), compilable(block)
        if self.norm_first:
            return x + block(norm(x), *args, **kwargs)
        return norm(x + block(x, *args, **kwargs))


class TransformerEncoderLayer(_Block):
    _attentions = ("self_attn",)

    def forward(
        self, src: Tensor, src_mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool = False
    ) -> Tensor:
        mask = additive(src_mask, "src_mask", src.dtype)
        padding = additive(src_key_padding_mask, "src_key_padding_mask", src.dtype)
        attended = self._residual(src, self.norm1, self._sa_block, mask, padding, is_causal=is_causal)
        return self._residual(attended, self.norm2, self._ff_block)

    def _ff_block(self, x: Tensor) -> Tensor:
        return self.dropout2(self._fed_forward(x))


class TransformerDecoderLayer(_Block):
    _attentions = ("self_attn", "multihead_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        tgt_is_causal: bool = False,
        memory_is_causal: bool = False,
    ) -> Tensor:
        x = self._residual(tgt, self.norm1, self._sa_block, tgt_mask, tgt_key_padding_mask, tgt_is_causal)
        x = self._residual(
            x, self.norm2, self._mha_block, memory, memory_mask, memory_key_padding_mask, memory_is_causal
        )
        return self._residual(x, self.norm3, self._ff_block)

    def _mha_block(
        self, x: Tensor, mem: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False
    ) -> Tensor:
        masks = {"attn_mask": attn_mask, "key_padding_mask": key_padding_mask, "is_causal": is_causal}
        return self.dropout2(self.multihead_attn(x, mem, mem, need_weights=False, **masks)[0])

    def _ff_block(self, x: Tensor) -> Tensor:
        return self.dropout3(self._fed_forward(x))
