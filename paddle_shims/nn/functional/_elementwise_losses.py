"""Losses that compare an input with its target element by element."""

from __future__ import annotations

import math

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.dtypes import cast, floating, promoted
from ..._core.ordinary import is_single
from ..._core.tensors import is_eager, is_tensor, is_tracked
from ..._ops.distances import at_least
from .._reduction import chosen
from ._reducing import Flag, in_single_precision, reduced, require_same_shape

__all__ = [
    *("binary_cross_entropy", "binary_cross_entropy_with_logits", "gaussian_nll_loss", "huber_loss", "kl_div"),
    *("l1_loss", "mse_loss", "poisson_nll_loss", "smooth_l1_loss", "soft_margin_loss"),
]


def _difference(input: Tensor, target: Tensor) -> Tensor:
    if not (is_single(input) and is_single(target)):
        input, target = promoted(input, target)
    return input - target


def _weighted(losses: Tensor, weight: Tensor | None, reduction: str) -> Tensor:
    """The mean is taken over the weights."""
    if weight is None:
        return reduced(losses, reduction)
    require_same_shape(losses, weight, "weight")
    losses = losses * weight
    return paddle.sum(losses) / paddle.sum(weight) if reduction == "mean" else reduced(losses, reduction)


@in_single_precision
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    return _weighted(paddle.abs(_difference(input, target)), weight, chosen(size_average, reduce, reduction))


@in_single_precision
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    return _weighted(paddle.square(_difference(input, target)), weight, chosen(size_average, reduce, reduction))


def _huber(input: Tensor, target: Tensor, delta: float) -> Tensor:
    errors = paddle.abs(_difference(input, target))
    near = paddle.clip(errors, max=delta)
    return near * (errors - 0.5 * near)


@in_single_precision
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    if beta < 0:
        raise RuntimeError(f"beta of smooth_l1_loss cannot be negative, but is {beta}")
    if beta == 0:
        return l1_loss(input, target, size_average, reduce, reduction)
    return reduced(_huber(input, target, float(beta)) / float(beta), reduction, size_average, reduce)


@in_single_precision
def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0, weight: Tensor | None = None
) -> Tensor:
    if delta <= 0:
        raise RuntimeError(f"delta of huber_loss must be positive, but is {delta}")
    losses = _huber(input, target, float(delta))
    if weight is not None:
        require_same_shape(input, weight, "weight")
    return reduced(losses if weight is None else losses * weight, reduction)


@in_single_precision
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    require_same_shape(input, target)
    if input.dtype != target.dtype:
        raise RuntimeError(f"the target has the dtype {target.dtype}, but the input {input.dtype}")
    losses = F.binary_cross_entropy(input, target.detach(), reduction="none")
    if is_tracked(target):  # Paddle's kernel sends the target no gradient
        chances = paddle.where((input > 0) & (input < 1), input, input.detach())
        slopes = paddle.clip(paddle.log1p(-chances), -100) - paddle.clip(paddle.log(chances), -100)
        losses = losses + (target - target.detach()) * slopes
    return reduced(losses if weight is None else losses * cast(weight, losses.dtype), reduction, size_average, reduce)


@in_single_precision
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    require_same_shape(input, target)
    if not target.is_floating_point():
        raise RuntimeError(f"the target must be a floating-point tensor, not one of {target.dtype}")
    input, labels = promoted(input, target)
    log_chances = F.log_sigmoid(input)
    if pos_weight is not None:
        log_chances = log_chances * ((cast(pos_weight, input.dtype) - 1) * labels + 1)
    losses = (1 - labels) * input - log_chances
    losses = losses if weight is None else losses * cast(weight, losses.dtype)
    return reduced(cast(losses, target.dtype), reduction, size_average, reduce)


@in_single_precision
def soft_margin_loss(
    input: Tensor, target: Tensor, size_average: Flag = None, reduce: Flag = None, reduction: str = "mean"
) -> Tensor:
    return reduced(-F.log_sigmoid(input * cast(target, input.dtype)), reduction, size_average, reduce)


@in_single_precision
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    input, target = promoted(input, target)
    if log_target:
        losses = paddle.exp(target) * (target - input)
    else:
        # An impossible outcome adds nothing, although its logarithm is infinite.
        losses = target * paddle.log(target + (target == 0).astype(target.dtype).detach()) - target * input
    reduction = chosen(size_average, reduce, reduction)
    if reduction != "batchmean":
        return reduced(losses, reduction)
    if input.ndim == 0:
        return paddle.sum(losses)
    return paddle.sum(losses) / (input.shape[0] if is_eager(input) else paddle.shape(input)[0].astype(input.dtype))


@in_single_precision
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: Flag = None,
    eps: float = 1e-8,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    input, target = promoted(floating(input), target)
    losses = paddle.exp(input) - target * input if log_input else input - target * paddle.log(input + eps)
    if full:
        counts = paddle.clip(target, 1)
        stirling = counts * paddle.log(counts) - counts + 0.5 * paddle.log(2 * math.pi * counts)
        losses = losses + paddle.where(target > 1, stirling, paddle.zeros_like(stirling))
    return reduced(losses, reduction, size_average, reduce)


@in_single_precision
def gaussian_nll_loss(
    input: Tensor, target: Tensor, var: Tensor | float, full: bool = False, eps: float = 1e-6, reduction: str = "mean"
) -> Tensor:
    variance: Tensor = var if is_tensor(var) else paddle.full_like(input, var)
    if is_eager(variance) and paddle.any(variance < 0):
        raise ValueError("a variance cannot be negative")
    if variance.ndim == input.ndim - 1 and list(variance.shape) == list(input.shape)[:-1]:
        variance = variance.unsqueeze(-1)
    stretched = [own for own, size in zip(variance.shape, input.shape, strict=False) if own != size]
    if variance.ndim != input.ndim or stretched not in ([], [1]):
        raise ValueError(f"variances of shape {list(variance.shape)} do not fit an input of {list(input.shape)}")
    variance = at_least(variance, eps)
    losses = 0.5 * (paddle.log(variance) + paddle.square(_difference(input, target)) / variance)
    return reduced(losses + 0.5 * math.log(2 * math.pi) if full else losses, reduction)
