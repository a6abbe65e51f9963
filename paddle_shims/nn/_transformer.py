"""Stacks of Transformer blocks, and the whole model."""

from __future__ import annotations

import copy
from typing import Any

import paddle
from paddle import Tensor

from .._core.devices import is_on_card
from .._core.dtypes import DType, cast, default_dtype
from .._core.layers import compilable
from .._core.tensors import is_eager, is_tracked
from ..backends.mha import get_fastpath_enabled
from . import init
from ._containers import ModuleList
from ._module import Module
from ._normalization import LayerNorm
from ._transformer_layers import Activation, Mask, TransformerDecoderLayer, TransformerEncoderLayer
from .functional._attention import future_mask
from .functional._multi_head import additive

__all__ = [
    "Transformer",
    "TransformerDecoder",
    "TransformerEncoder",
    "_detect_is_causal_mask",
    "_generate_square_subsequent_mask",
    "_get_clones",
    "_get_seq_len",
]


def _get_clones(module: Module, N: int) -> ModuleList:
    return ModuleList([copy.deepcopy(module) for _ in range(N)])


def _generate_square_subsequent_mask(sz: int, device: Any = None, dtype: DType = None) -> Tensor:
    mask = cast(future_mask(sz, sz, paddle.float32), dtype or default_dtype())
    return mask if device is None or not is_eager(mask) else mask.to(device)


def _get_seq_len(src: Tensor, batch_first: bool) -> int:
    return int(src.shape[1 if batch_first and src.ndim == 3 else 0])


def _detect_is_causal_mask(mask: Mask, is_causal: bool | None = None, size: int | None = None) -> bool:
    """The hint that layers get. A static graph cannot read the mask, and then applies it as it is."""
    if is_causal is not None or mask is None or not is_eager(mask) or is_on_card(mask):  # which would wait
        return is_causal is True
    size = mask.shape[-2] if size is None else size
    if list(mask.shape) != [size, size]:
        return False
    return bool(paddle.all(additive(mask, "mask", paddle.float32) == future_mask(size, size, paddle.float32)))


def _suits_nesting(layer: Module) -> bool:
    if not isinstance(layer, TransformerEncoderLayer):
        return False
    attention = layer.self_attn
    return bool(
        not layer.norm_first
        and attention.batch_first
        and attention._qkv_same_embed_dim
        and attention.in_proj_bias is not None
        and layer.activation_relu_or_gelu
        and layer.norm1.eps == layer.norm2.eps
        and attention.num_heads % 2 == 0
    )


class TransformerEncoder(Module):
    def __init__(
        self,
        encoder_layer: Module,
        num_layers: int,
        norm: Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__()
        self.layers = _get_clones(encoder_layer, num_layers)
        self.num_layers, self.norm = num_layers, norm
        self.enable_nested_tensor, self.mask_check = enable_nested_tensor, mask_check
        self.use_nested_tensor = enable_nested_tensor and _suits_nesting(encoder_layer)

    def _skipped_steps(self, src: Tensor, mask: Mask, padding: Mask) -> Mask:
        """In inference, torch leaves out padding that ends the sequences, and gives zeros in its place."""
        first = self.layers[0]
        if padding is None or mask is not None or src.ndim != 3 or first.training:
            return None
        is_fast = getattr(self, "use_nested_tensor", False) and get_fastpath_enabled()
        if not is_fast or is_tracked(src, *first.parameters()):
            return None
        is_padding = padding != 0
        is_trailing = paddle.cumsum(is_padding.astype(paddle.int32), 1) > 0
        if not self.mask_check:
            return is_trailing
        return paddle.logical_and(is_padding, paddle.all(is_padding == is_trailing))

    def forward(
        self, src: Tensor, mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool | None = None
    ) -> Tensor:
        mask = additive(mask, "mask", src.dtype)
        padding = additive(src_key_padding_mask, "src_key_padding_mask", src.dtype)
        is_skipped = self._skipped_steps(src, mask, padding)
        is_causal = _detect_is_causal_mask(mask, is_causal, _get_seq_len(src, self.layers[0].self_attn.batch_first))
        output = src
        for layer in self.layers:
            output = compilable(layer)(output, src_mask=mask, is_causal=is_causal, src_key_padding_mask=padding)
        if is_skipped is not None:
            output = paddle.where(is_skipped.unsqueeze(-1), paddle.zeros_like(output), output)
        return output if self.norm is None else compilable(self.norm)(output)


class TransformerDecoder(Module):
    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__()
        self.layers = _get_clones(decoder_layer, num_layers)
        self.num_layers, self.norm = num_layers, norm

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        length = _get_seq_len(tgt, self.layers[0].self_attn.batch_first)
        masks = {
            "tgt_mask": tgt_mask,
            "memory_mask": memory_mask,
            "tgt_key_padding_mask": tgt_key_padding_mask,
            "memory_key_padding_mask": memory_key_padding_mask,
            "tgt_is_causal": _detect_is_causal_mask(tgt_mask, tgt_is_causal, length),
            "memory_is_causal": memory_is_causal,
        }
        output = tgt
        for layer in self.layers:
            output = compilable(layer)(output, memory, **masks)
        return output if self.norm is None else compilable(self.norm)(output)


class Transformer(Module):
    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Activation = "relu",
        custom_encoder: Any = None,
        custom_decoder: Any = None,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        shared = {"bias": bias, "device": device, "dtype": dtype}
        block = (d_model, nhead, dim_feedforward, dropout, activation, layer_norm_eps, batch_first, norm_first)

        def stack(stack_class: type, block_class: type, count: int) -> Any:
            return stack_class(block_class(*block, **shared), count, LayerNorm(d_model, layer_norm_eps, **shared))

        if custom_encoder is None:
            custom_encoder = stack(TransformerEncoder, TransformerEncoderLayer, num_encoder_layers)
        if custom_decoder is None:
            custom_decoder = stack(TransformerDecoder, TransformerDecoderLayer, num_decoder_layers)
        self.encoder, self.decoder = custom_encoder, custom_decoder
        self._reset_parameters()
        self.d_model, self.nhead, self.batch_first = d_model, nhead, batch_first

    def _reset_parameters(self) -> None:
        for parameter in self.parameters():
            if parameter.ndim > 1:
                init.xavier_uniform_(parameter)

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Mask = None,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        src_key_padding_mask: Mask = None,
        tgt_key_padding_mask: Mask = None,
        memory_key_padding_mask: Mask = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        batch_axis = 0 if self.batch_first else 1
        if src.ndim == 3 and is_eager(src) and src.shape[batch_axis] != tgt.shape[batch_axis]:
            raise RuntimeError(f"src {list(src.shape)} and tgt {list(tgt.shape)} differ in the size of the batch")
        if src.shape[-1] != self.d_model or tgt.shape[-1] != self.d_model:
            raise RuntimeError(f"src {list(src.shape)} and tgt {list(tgt.shape)} need {self.d_model} features")
        memory = compilable(self.encoder)(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        return compilable(self.decoder)(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )

    generate_square_subsequent_mask = staticmethod(_generate_square_subsequent_mask)
