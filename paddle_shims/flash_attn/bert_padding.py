"""`flash_attn.bert_padding`: from a padded batch to sequences that lie end to end, and back."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._core.dtypes import cast, widened
from .._core.lazy import lazy_namespace


def index_first_axis(input: Tensor, indices: Tensor, /) -> Tensor:
    return cast(paddle.gather(widened(input), indices), input.dtype)


def index_put_first_axis(values: Tensor, indices: Tensor, first_axis_dim: int, /) -> Tensor:
    wide = widened(values)
    return cast(
        paddle.scatter(paddle.zeros([first_axis_dim, *wide.shape[1:]], wide.dtype), indices, wide), values.dtype
    )


def unpad_input(
    hidden_states: Tensor, attention_mask: Tensor, unused_mask: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor, int, Tensor]:
    used = cast(attention_mask, paddle.int32)
    kept = used if unused_mask is None else used + cast(unused_mask, paddle.int32)
    lengths, indices = kept.sum(-1), paddle.nonzero(kept.flatten()).flatten()
    ends = cast(paddle.concat([paddle.zeros([1], lengths.dtype), lengths.cumsum(0)]), paddle.int32)
    steps = index_first_axis(hidden_states.flatten(0, 1), indices)
    return steps, indices, ends, int(lengths.max()), cast(used.sum(-1), paddle.int32)


def pad_input(hidden_states: Tensor, indices: Tensor, batch: int, seqlen: int) -> Tensor:
    return index_put_first_axis(hidden_states, indices, batch * seqlen).unflatten(0, [batch, seqlen])


__getattr__ = lazy_namespace(__name__)
