"""One step of a recurrent network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.autocasting import lowered_on_cards

__all__ = ["gru_cell", "lstm_cell", "rnn_relu_cell", "rnn_tanh_cell"]

Bias: TypeAlias = Tensor | None


def _projected(rows: Tensor, weight: Tensor, bias: Bias) -> Tensor:
    product = paddle.matmul(rows, weight, transpose_y=True)
    return product if bias is None else product + bias


@lowered_on_cards
def rnn_tanh_cell(
    input: Tensor, hx: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias = None, b_hh: Bias = None
) -> Tensor:
    return paddle.tanh(_projected(input, w_ih, b_ih) + _projected(hx, w_hh, b_hh))


@lowered_on_cards
def rnn_relu_cell(
    input: Tensor, hx: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias = None, b_hh: Bias = None
) -> Tensor:
    return F.relu(_projected(input, w_ih, b_ih) + _projected(hx, w_hh, b_hh))


@lowered_on_cards
def lstm_cell(
    input: Tensor, hx: Sequence[Tensor], w_ih: Tensor, w_hh: Tensor, b_ih: Bias = None, b_hh: Bias = None
) -> tuple[Tensor, Tensor]:
    hidden, memory = hx
    gates = _projected(input, w_ih, b_ih) + _projected(hidden, w_hh, b_hh)
    admit, keep, candidate, emit = paddle.split(gates, 4, axis=-1)
    memory = F.sigmoid(keep) * memory + F.sigmoid(admit) * paddle.tanh(candidate)
    return F.sigmoid(emit) * paddle.tanh(memory), memory


@lowered_on_cards
def gru_cell(input: Tensor, hx: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias = None, b_hh: Bias = None) -> Tensor:
    new_reset, new_keep, new_candidate = paddle.split(_projected(input, w_ih, b_ih), 3, axis=-1)
    old_reset, old_keep, old_candidate = paddle.split(_projected(hx, w_hh, b_hh), 3, axis=-1)
    candidate = paddle.tanh(new_candidate + F.sigmoid(new_reset + old_reset) * old_candidate)
    return candidate + F.sigmoid(new_keep + old_keep) * (hx - candidate)
