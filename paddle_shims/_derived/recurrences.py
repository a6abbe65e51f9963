"""The functions behind the recurrent layers, which subclasses of those call with weights of their own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.tensors import is_tensor
from ..nn._recurrence import Weights, run_layers
from ..nn.utils.rnn import packed_rows, padded_rows

__all__ = ["gru", "lstm", "rnn_relu", "rnn_tanh"]


def _run(
    mode: str,
    steps: Tensor,
    lengths: Tensor | None,
    hx: Any,
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout_p: float,
    bidirectional: bool,
) -> tuple[Tensor, list[Tensor]]:
    directions, state = 2 if bidirectional else 1, list(hx) if mode == "LSTM" else [hx]
    count = num_layers * directions
    if len(params) % count or any(list(part.shape[:2]) != [count, steps.shape[1]] for part in state):
        raise RuntimeError(f"the weights and the state must be those of {count} layers and a batch of {steps.shape[1]}")
    roles, size = [role for role in Weights._fields if has_biases or "bias" not in role], len(params) // count
    weights = [
        Weights(**dict(zip(roles, params[start : start + size], strict=False))) for start in range(0, len(params), size)
    ]
    return run_layers(mode, steps, state, weights, directions, dropout_p, lengths)


def _recurrence(mode: str) -> Callable[..., tuple[Tensor, ...]]:
    def padded(
        input: Tensor,
        hx: Any,
        params: Sequence[Tensor],
        has_biases: bool,
        num_layers: int,
        dropout: float,
        train: bool,
        bidirectional: bool,
        batch_first: bool,
    ) -> tuple[Tensor, ...]:
        steps = paddle.transpose(input, [1, 0, 2]) if batch_first else input
        output, state = _run(mode, steps, None, hx, params, has_biases, num_layers, dropout * train, bidirectional)
        return paddle.transpose(output, [1, 0, 2]) if batch_first else output, *state

    def packed(
        data: Tensor,
        batch_sizes: Tensor,
        hx: Any,
        params: Sequence[Tensor],
        has_biases: bool,
        num_layers: int,
        dropout: float,
        train: bool,
        bidirectional: bool,
    ) -> tuple[Tensor, ...]:
        steps, lengths = padded_rows(data, batch_sizes)
        output, state = _run(mode, steps, lengths, hx, params, has_biases, num_layers, dropout * train, bidirectional)
        return packed_rows(output, batch_sizes), *state

    def either(*args: Any, **kwargs: Any) -> tuple[Tensor, ...]:
        is_packed = "batch_sizes" in kwargs or (len(args) > 1 and is_tensor(args[1]) and args[1].ndim == 1)
        return packed(*args, **kwargs) if is_packed else padded(*args, **kwargs)

    return either


gru, lstm, rnn_relu, rnn_tanh = map(_recurrence, ("GRU", "LSTM", "RNN_RELU", "RNN_TANH"))
