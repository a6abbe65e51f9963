"""The loss of connectionist temporal classification."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.autocasting import wide
from ..._core.dtypes import cast
from ..._core.tensors import is_eager, is_tensor
from .._reduction import get_enum
from ._reducing import reduced, require_classes

__all__ = ["ctc_loss"]


def _lengths(lengths: Any, name: str, batch: int, longest: int) -> Tensor:
    result = cast(lengths if is_tensor(lengths) else paddle.to_tensor(lengths), paddle.int64).reshape([-1])
    if is_eager(result) and (result.shape[0] != batch or not all(0 <= size <= longest for size in result.tolist())):
        raise RuntimeError(f"{name} must be {batch} numbers from 0 to {longest}, but is {result.tolist()}")
    return result


def _padded_labels(targets: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """A row of labels for each sample, at least two wide, and which of its places are in use."""
    width = targets.shape[1] if targets.ndim == 2 else int(paddle.max(lengths))
    if targets.ndim == 1 and int(paddle.sum(lengths)) != targets.shape[0]:
        raise RuntimeError(f"target_lengths add up to {int(paddle.sum(lengths))}, not {targets.shape[0]} targets")
    places = paddle.arange(max(width, 2))
    starts = paddle.arange(lengths.shape[0]) * width if targets.ndim == 2 else paddle.cumsum(lengths) - lengths
    is_used = places < lengths.unsqueeze(1)
    used = is_used.astype(paddle.int64)
    # Unused places read a zero that is put in front.
    labels = paddle.concat([paddle.zeros([1], paddle.int64), cast(targets, paddle.int64).reshape([-1])])
    sources = (starts.unsqueeze(1) + places + 1) * used
    return paddle.index_select(labels, sources.reshape([-1])).reshape(sources.shape), is_used


@wide
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Any,
    target_lengths: Any,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    is_batched = log_probs.ndim == 3
    # Paddle's kernel multiplies probabilities, which would vanish in float32.
    logs = cast(log_probs if is_batched else log_probs.unsqueeze(1), paddle.float64)
    steps, batch, classes = logs.shape
    if not 0 <= blank < classes:
        raise RuntimeError(f"the blank label {blank} is not among the {classes} classes")
    durations = _lengths(input_lengths, "input_lengths", batch, steps)
    sizes = _lengths(target_lengths, "target_lengths", batch, targets.shape[-1])
    labels, is_used = _padded_labels(targets, sizes)
    require_classes(labels, classes)
    repeats = paddle.sum(((labels[:, 1:] == labels[:, :-1]) & is_used[:, 1:]).astype(paddle.int64), 1)
    is_possible = sizes + repeats <= durations
    is_run = is_possible & (durations > 0)
    losses = F.ctc_loss(
        logs, labels.astype(paddle.int32), paddle.clip(durations, 1), sizes * is_run.astype(paddle.int64), blank, "none"
    )
    # The kernel normalises its input again. Undo that in the value, and give the gradient of torch, in which
    # the probabilities as given stand where Paddle has their softmax.
    is_within = paddle.arange(steps).unsqueeze(1) < durations
    totals = paddle.logsumexp(logs, 2)
    masses = paddle.exp(totals)
    corrections = paddle.where(is_within, masses - masses.detach() - totals, paddle.zeros_like(totals))
    losses = losses + paddle.sum(corrections, 0)
    losses = paddle.where(is_run, losses, paddle.where(is_possible, cast(0, logs.dtype), cast(math.inf, logs.dtype)))
    if zero_infinity:
        losses = paddle.where(paddle.isinf(losses), paddle.zeros_like(losses), losses)
    if get_enum(reduction) == 1:
        losses = losses / paddle.clip(sizes, 1).astype(losses.dtype)
    return cast(reduced(losses if is_batched else losses.squeeze(0), reduction), log_probs.dtype)
