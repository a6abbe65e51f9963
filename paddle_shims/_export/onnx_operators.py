"""Operators that paddle2onnx lacks or gets wrong, written with those that it has.

Each function takes the attributes of an operator and its operands. It gives the first results, or None to keep it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .. import _private as private
from ..nn._recurrence import unfused_kernel

Attributes = dict[str, Any]
Results = list[Any] | None


def _masked_fill(options: Attributes, x: Tensor, mask: Tensor, value: Tensor) -> Results:
    return [paddle.where(mask, value.astype(x.dtype), x)]


def _broadcast_tensors(options: Attributes, parts: list[Tensor]) -> Results:
    zeros = sum(paddle.zeros_like(part, "int32") for part in parts)
    return [[paddle.expand(part, paddle.shape(zeros)) for part in parts]]


def _channel_shuffle(options: Attributes, x: Tensor) -> Results:
    channels, groups = x.shape[1], options["groups"]
    order = [index % groups * (channels // groups) + index // groups for index in range(channels)]
    return [paddle.index_select(x, paddle.to_tensor(order), 1)] if order else None


def _group_norm(options: Attributes, x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Results:
    if x.ndim == 4 and weight is not None and bias is not None:
        return None
    planes = x if x.ndim == 4 else (x.flatten(2) if x.ndim > 2 else x.unsqueeze(2)).unsqueeze(3)
    weight = paddle.ones([x.shape[1]], x.dtype) if weight is None else weight
    bias = paddle.zeros([x.shape[1]], x.dtype) if bias is None else bias
    result = F.group_norm(planes, options["groups"], weight=weight, bias=bias, epsilon=options["epsilon"])
    return [result.reshape(private.static_shape(x))]


def _softplus(options: Attributes, x: Tensor) -> Results:
    """paddle2onnx leaves out `beta`."""
    beta = options["beta"]
    return None if beta == 1 else [paddle.where(x * beta > options["threshold"], x, F.softplus(x * beta) / beta)]


def _split_with_num(options: Attributes, x: Tensor, along: Tensor) -> Results:
    if (axis := private.constant_of(along)) is None or x.shape[axis] >= 0:
        return None
    length = paddle.shape(x)[axis] // options["num"]
    return [[paddle.slice(x, [axis], [length * part], [length * (part + 1)]) for part in range(options["num"])]]


def _rnn(
    options: Attributes, steps: Tensor, state: list[Tensor], weights: list[Tensor], lengths: Any, scratch: Tensor
) -> Results:
    """paddle2onnx gives only the last layer's final state, and knows only LSTM and GRU."""
    mode, layers, directions = options["mode"], options["num_layers"], 1 + options["is_bidirec"]
    if mode.startswith("RNN"):
        if steps.shape[0] < 0:
            raise NotImplementedError("nn.RNN is exported step by step, so its length cannot vary; nn.GRU's can")
        return list(unfused_kernel(steps, state, weights, lengths, None, 0.0, directions == 2, 0, 0, 0, mode, 0, True))
    if layers == 1:
        return None
    count, finals = 2 * directions, []
    for layer in range(layers):
        own = [weights[start + layer * count + index] for start in (0, layers * count) for index in range(count)]
        start = [paddle.slice(part, [0], [layer * directions], [(layer + 1) * directions]) for part in state]
        sizes = (directions == 2, steps.shape[-1], options["hidden_size"], 1)
        steps, _, final = private.kernels.rnn(steps, start, own, lengths, scratch, 0.0, *sizes, mode, 0, True)
        finals.append(final)
    return [steps, None, [paddle.concat(list(parts)) for parts in zip(*finals, strict=True)]]


REPLACEMENTS: dict[str, Callable[..., Results]] = {
    "addmm": lambda options, x, first, second: [options["beta"] * x + options["alpha"] * paddle.matmul(first, second)],
    "amax": lambda options, x: [paddle.max(x, options["axis"] or None, options["keepdim"])],
    "amin": lambda options, x: [paddle.min(x, options["axis"] or None, options["keepdim"])],
    "broadcast_tensors": _broadcast_tensors,
    "channel_shuffle": _channel_shuffle,
    "group_norm": _group_norm,
    "hardtanh": lambda options, x: [paddle.clip(x, options["t_min"], options["t_max"])],
    "masked_fill": _masked_fill,
    "masked_fill_": _masked_fill,
    "rnn": _rnn,
    "softplus": _softplus,
    "split_with_num": _split_with_num,
}
