"""Running a stack of recurrent layers over [time, batch, features], by Paddle's fused kernel where that is right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import second_order
from .._core.random import follows_torch
from .._core.tensors import is_eager, is_tracked
from .._ops import cells
from .functional._dropout import dropout

# A state is one tensor of shape [layers * directions, batch, size], and for an LSTM two.
State = list[Tensor]
GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}
_CELLS = {"GRU": cells.gru_cell, "RNN_TANH": cells.rnn_tanh_cell, "RNN_RELU": cells.rnn_relu_cell}


class Weights(NamedTuple):
    """Those of one layer in one direction."""

    weight_ih: Tensor
    weight_hh: Tensor
    bias_ih: Tensor | None = None
    bias_hh: Tensor | None = None
    weight_hr: Tensor | None = None


def run_layers(
    mode: str,
    steps: Tensor,
    state: State,
    weights: Sequence[Weights],
    directions: int,
    dropout_p: float,
    lengths: Tensor | None,
    may_fuse: bool = True,
) -> tuple[Tensor, State]:
    """The outputs of the last layer, and the final state. With `lengths`, each sequence stops at its own end."""
    can_fuse = may_fuse and weights[0].weight_hr is None and 0 not in steps.shape
    # The kernel's gradient is wrong for two directions with lengths, and its dropout has a seed of its own.
    if can_fuse and (lengths is None or directions == 1) and (not dropout_p or len(weights) == directions):
        return _fused(mode, steps, state, weights, directions, lengths)
    finals = []
    for first in range(0, len(weights), directions):
        steps = _dropped(steps, dropout_p, lengths) if first else steps
        outputs = []
        for index in range(first, first + directions):
            source = steps if index == first else _reversed(steps, lengths)
            start = [part[index : index + 1] for part in state]
            if can_fuse:
                output, final = _fused(mode, source, start, [weights[index]], 1, lengths)
            else:
                output, final = _stepwise(mode, source, start, weights[index], lengths)
            outputs.append(output if index == first else _reversed(output, lengths))
            finals.append(final)
        steps = outputs[0] if directions == 1 else paddle.concat(outputs, -1)
    return steps, [paddle.concat([final[part] for final in finals]) for part in range(len(state))]


def _dropped(steps: Tensor, p: float, lengths: Tensor | None) -> Tensor:
    """torch draws for the packed steps alone."""
    if lengths is None or not p or not follows_torch(steps):
        return dropout(steps, p)
    rows = steps.reshape([-1, steps.shape[-1]])
    present = paddle.nonzero((paddle.arange(steps.shape[0]).unsqueeze(1) < lengths).reshape([-1])).reshape([-1])
    return paddle.scatter(rows, present, dropout(paddle.gather(rows, present), p)).reshape(steps.shape)


def _reversed(steps: Tensor, lengths: Tensor | None) -> Tensor:
    """Each sequence backwards, with its padding still behind it."""
    if lengths is None:
        return paddle.flip(steps, [0])
    count, batch, features = steps.shape
    times = paddle.arange(count).unsqueeze(1)
    sources = paddle.where(times < lengths, lengths - 1 - times, times) * batch + paddle.arange(batch)
    return paddle.gather(steps.reshape([-1, features]), sources.reshape([-1])).reshape(steps.shape)


def _fused(
    mode: str, steps: Tensor, state: State, weights: Sequence[Weights], directions: int, lengths: Tensor | None
) -> tuple[Tensor, State]:
    gates, size = weights[0].weight_hh.shape
    matrices = [matrix for own in weights for matrix in (own.weight_ih, own.weight_hh)]
    biases = [bias for own in weights for bias in (own.bias_ih, own.bias_hh)]
    operands = matrices + [paddle.zeros([gates], steps.dtype) if bias is None else bias for bias in biases]
    _check_shapes(mode, steps, state, weights, directions)
    # In its mode for tests the kernel keeps nothing for backward, which torch allows after `eval()` too.
    needs_backward = is_tracked(steps, *state, *operands)
    if needs_backward:
        operands = [_with_gradient(operand) for operand in operands]
    output, _, final = private.kernels.rnn(
        steps,
        state,
        operands,
        None if lengths is None else lengths.astype(paddle.int32),
        paddle.full([0], 0, paddle.uint8),
        0.0,
        directions == 2,
        steps.shape[-1],
        size,
        len(weights) // directions,
        mode,
        0,
        not needs_backward and is_eager(steps),
    )
    return output, list(final)


def unfused_kernel(steps: Tensor, state: State, operands: list[Tensor], lengths: Tensor | None, *options: Any) -> Any:
    """What the kernel returns for these arguments, computed step by step."""
    _, dropout_p, has_two_directions, _, _, _, mode, _, is_test = options
    if dropout_p and not is_test:
        second_order.refuse("Paddle's own recurrent layers have no higher derivatives with dropout.")
    half = len(operands) // 2
    weights = [Weights(*operands[i : i + 2], *operands[half + i : half + i + 2]) for i in range(0, half, 2)]
    lengths = None if lengths is None else lengths.astype(paddle.int64)
    output, final = run_layers(mode, steps, list(state), weights, 1 + has_two_directions, 0.0, lengths, may_fuse=False)
    return output, None, final


def _check_shapes(mode: str, steps: Tensor, state: State, weights: Sequence[Weights], directions: int) -> None:
    """The kernel would read past the end of a weight that was replaced by a smaller one."""
    size = state[0].shape[-1]
    gates = GATES[mode] * size
    for index, own in enumerate(weights):
        features = steps.shape[-1] if index < directions else directions * size
        for weight, shape in zip(own, ([gates, features], [gates, size], [gates], [gates]), strict=False):
            if weight is not None and list(weight.shape) != shape and min(shape) >= 0:
                raise RuntimeError(f"a recurrent weight has the shape {list(weight.shape)}, but needs {shape}")


def _with_gradient(weight: Tensor) -> Tensor:
    """The kernel's backward raises for a frozen weight, so a stand-in takes that gradient."""
    if not weight.stop_gradient:
        return weight
    stand_in = weight.detach()
    stand_in.stop_gradient = False
    return stand_in


def _stepwise(mode: str, steps: Tensor, state: State, weights: Weights, lengths: Tensor | None) -> tuple[Tensor, State]:
    current, outputs = [part.squeeze(0) for part in state], []
    for time in range(steps.shape[0]):
        if mode == "LSTM":
            following = list(cells.lstm_cell(steps[time], current, *weights[:4]))
        else:
            following = [_CELLS[mode](steps[time], current[0], *weights[:4])]
        if weights.weight_hr is not None:
            following[0] = paddle.matmul(following[0], weights.weight_hr, transpose_y=True)
        outputs.append(following[0])
        if lengths is not None:
            is_running = (lengths > time).unsqueeze(1)
            following = [paddle.where(is_running, new, old) for new, old in zip(following, current, strict=True)]
        current = following
    return paddle.stack(outputs), [part.unsqueeze(0) for part in current]
