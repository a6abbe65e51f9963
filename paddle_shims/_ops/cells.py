"""One step of a recurrent network."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.autocasting import lowered_on_cards
from .._core.ordinary import fused_linear, is_ordinary, is_single, kernels

__all__ = ["gru_cell", "lstm_cell", "rnn_relu_cell", "rnn_tanh_cell"]

Bias: TypeAlias = Tensor | None


def _projected(rows: Tensor, weight: Tensor, bias: Bias) -> Tensor:
    if (fused := fused_linear(rows, weight, bias)) is not None:
        return fused
    product = paddle.matmul(rows, weight, transpose_y=True)
    return product if bias is None else product + bias


class _Patched:
    """The kernels that the gated cells need, by way of Paddle's functions and their patches."""

    add, subtract, multiply = map(staticmethod, (operator.add, operator.sub, operator.mul))
    sigmoid = staticmethod(lambda x: F.sigmoid(x))
    tanh = staticmethod(lambda x: paddle.tanh(x))
    split_with_num = staticmethod(lambda x, count, axis: paddle.split(x, count, axis))


def _kernels_for(first: Tensor, second: Tensor) -> Any:
    return kernels if is_ordinary(first) and is_single(second) else _Patched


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
    run = _kernels_for(gates, memory)
    admit, keep, candidate, emit = run.split_with_num(gates, 4, len(gates.shape) - 1)
    kept, admitted = run.multiply(run.sigmoid(keep), memory), run.multiply(run.sigmoid(admit), run.tanh(candidate))
    memory = run.add(kept, admitted)
    return run.multiply(run.sigmoid(emit), run.tanh(memory)), memory


@lowered_on_cards
def gru_cell(input: Tensor, hx: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Bias = None, b_hh: Bias = None) -> Tensor:
    new, old = _projected(input, w_ih, b_ih), _projected(hx, w_hh, b_hh)
    run = _kernels_for(new, old)
    new_reset, new_keep, new_candidate = run.split_with_num(new, 3, len(new.shape) - 1)
    old_reset, old_keep, old_candidate = run.split_with_num(old, 3, len(old.shape) - 1)
    reset, keep = run.sigmoid(run.add(new_reset, old_reset)), run.sigmoid(run.add(new_keep, old_keep))
    candidate = run.tanh(run.add(new_candidate, run.multiply(reset, old_candidate)))
    return run.add(candidate, run.multiply(keep, run.subtract(hx, candidate)))
