"""`torch.nn.attention.flex_attention`: masks as functions of batch, head, query position and key position."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable

import paddle
from paddle import Tensor

from ..._core.lazy import lazy_namespace

MaskFunction = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]


def noop_mask(batch: Tensor, head: Tensor, token_q: Tensor, token_kv: Tensor) -> Tensor:
    return paddle.full([], True, paddle.bool)


def _combined(masks: tuple[MaskFunction, ...], join: Callable[[Tensor, Tensor], Tensor], start: bool) -> MaskFunction:
    if not all(map(callable, masks)):
        raise RuntimeError(f"masks must be functions, not {masks}")

    def mask(b: Tensor, h: Tensor, q_idx: Tensor, kv_idx: Tensor) -> Tensor:
        parts = (part(b, h, q_idx, kv_idx) for part in masks)
        return functools.reduce(join, parts, paddle.full([], start, paddle.bool))

    return mask


def and_masks(*mask_mods: MaskFunction) -> MaskFunction:
    return _combined(mask_mods, operator.and_, True)


def or_masks(*mask_mods: MaskFunction) -> MaskFunction:
    return _combined(mask_mods, operator.or_, False)


__getattr__ = lazy_namespace(__name__)
