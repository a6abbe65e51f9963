"""The fused kernels, written in simpler operators. A function takes the arguments of its kernel."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.computing import choose, reduced_axes, same
from .._core.dtypes import widened
from .._core.patching import Function
from .._ops.binary import logaddexp
from ..nn._recurrence import unfused_kernel
from ..nn.functional._grids import sampled_by_taps
from .calls import Rule
from .rules import Choice, connected, equivalent, formula


def _axes(axis: Any, x: Tensor) -> list[int]:
    return reduced_axes(axis, x.ndim)


def per_channel(values: Tensor, x: Tensor, layout: str) -> Tensor:
    return values.reshape([-1] + [1] * (x.ndim - 2 if layout.startswith("NC") else 0))


def affine(x: Tensor, weight: Tensor | None, bias: Tensor | None, layout: str) -> Tensor:
    x = x if weight is None else x * per_channel(widened(weight), x, layout)
    return x if bias is None else x + per_channel(widened(bias), x, layout)


def _standardised(x: Tensor, axes: list[int], epsilon: float) -> Tensor:
    x = widened(x)
    centred = x - x.mean(axes, keepdim=True)
    return centred * paddle.rsqrt((centred * centred).mean(axes, keepdim=True) + epsilon)


def _rms_norm(x: Tensor, weight: Tensor | None, shape: list[int], epsilon: float) -> Tensor:
    wide = widened(x)
    result = wide * paddle.rsqrt((wide * wide).mean(list(range(-len(shape), 0)), keepdim=True) + epsilon)
    return (result if weight is None else result * weight).astype(x.dtype)


def _group_norm(x: Tensor, weight: Any, bias: Any, epsilon: float, groups: int, layout: str) -> Tensor:
    if not layout.startswith("NC"):
        return paddle.moveaxis(_group_norm(paddle.moveaxis(x, -1, 1), weight, bias, epsilon, groups, "NC"), 1, -1)
    rows = x.reshape([x.shape[0] * groups, math.prod(x.shape[1:]) // groups])
    return affine(_standardised(rows, [1], epsilon).reshape(x.shape), weight, bias, layout).astype(x.dtype)


def _log_softmax_gradient(gradient: Tensor, x: Tensor, axis: int) -> Tensor:
    return gradient - F.softmax(x, axis) * gradient.sum(axis, keepdim=True) if x.ndim else gradient * 0


def _logsumexp(x: Tensor, axis: Any = None, keepdim: bool = False, everything: bool = False) -> Tensor:
    axes = _axes(None if everything else axis, x)
    top = paddle.amax(x.detach(), axes, keepdim=True)
    top = choose(paddle.isinf(top), 0, top)
    result = paddle.log(paddle.exp(x - top).sum(axes, keepdim=True)) + top
    return result if keepdim or not axes else result.squeeze(axes)


def _cross_entropy(scores: Tensor, label: Tensor, is_soft: bool, normalises: bool, *options: Any) -> Any:
    _, ignored, axis = options
    logs = F.log_softmax(scores, axis) if normalises else paddle.log(scores)
    if is_soft:
        return paddle.exp(logs), -(label * logs).sum(axis, keepdim=True)
    label = label.astype("int64") if label.ndim == scores.ndim else label.astype("int64").unsqueeze(axis)
    picked = paddle.take_along_axis(logs, choose(label == ignored, 0, label), axis, broadcast=False)
    return paddle.exp(logs), choose(label == ignored, 0, -picked)


def _logistic_loss(x: Tensor, label: Tensor, positive: Tensor | None, *options: Any) -> Tensor:
    return (1 - label) * x - (1 if positive is None else 1 + (positive - 1) * label) * F.log_sigmoid(x)


def _divergence(x: Tensor, label: Tensor, reduction: str, is_logarithm: bool) -> Tensor:
    if is_logarithm:
        return paddle.exp(label) * (label - x)
    return label * (paddle.log(choose(label > 0, label, 1)) - x)


def _norm(x: Tensor, order: float, axes: list[int], keepdim: bool) -> Tensor:
    if order in (math.inf, -math.inf):
        return (paddle.amax if order > 0 else paddle.amin)(paddle.abs(x), axes, keepdim=keepdim)
    if order in (0, 1):
        return paddle.abs(x).sum(axes, keepdim=keepdim) * order
    if order == 2:
        powers = paddle.real(x * paddle.conj(x)) if x.is_complex() else x * x
    else:
        is_zero = same(x, 0)
        powers = choose(is_zero, 0 if order > 0 else math.inf, paddle.abs(choose(is_zero, 1, x)) ** order)
    total = powers.sum(axes, keepdim=keepdim)
    is_flat = same(total, 0) | paddle.isinf(total)  # as in torch, a norm of zero has a gradient of zero
    total = choose(is_flat, 1, total)
    return choose(is_flat, 0, paddle.sqrt(total) if order == 2 else total ** (1 / order))


def _p_norm(x: Tensor, order: float, axis: int, epsilon: float, keepdim: bool, everything: bool) -> Tensor:
    return _norm(x, order, _axes(None if everything else axis, x), keepdim)


def _variance(x: Tensor, axis: Any, keepdim: bool, is_unbiased: bool, correction: float, **named: Any) -> Tensor:
    axes = _axes(axis, x)
    centred = x - x.mean(axes, keepdim=True)
    return (centred * centred).sum(axes, keepdim=keepdim) / (math.prod(x.shape[axis] for axis in axes) - correction)


def _deviation(*args: Any) -> Tensor:
    variance = _variance(*args)
    return choose(same(variance, 0), 0, paddle.sqrt(choose(same(variance, 0), 1, variance)))


def _scanned(combine: Function, x: Tensor, axis: int) -> Tensor:
    """A running combination, in steps that double in length."""
    if not x.ndim:
        return x
    x, step = paddle.moveaxis(x, axis, 0), 1
    while step < x.shape[0]:
        x, step = paddle.concat([x[:step], combine(x[step:], x[:-step])]), 2 * step
    return paddle.moveaxis(x, 0, axis)


def _prelu(x: Tensor, weight: Tensor, layout: str, mode: str) -> Tensor:
    slopes = per_channel(weight, x, layout) if mode == "channel" else weight.reshape([] if mode == "all" else [-1])
    return paddle.where(x > 0, x, slopes * x)


def _bilinear(x: Tensor, y: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    result = (paddle.matmul(x, weight) * y).sum(-1).T
    return result if bias is None else result + bias


def _product_added(x: Tensor, left: Tensor, right: Tensor, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return beta * x + alpha * paddle.matmul(left, right)


def _sampled(
    x: Tensor, grid: Tensor, mode: Any = "bilinear", padding_mode: Any = "zeros", align_corners: Any = True
) -> Tensor:
    return sampled_by_taps(x, grid, mode, padding_mode, align_corners)


_EQUIVALENTS: dict[str, Any] = {
    "addmm": _product_added,
    "baddbmm": _product_added,
    "bilinear": _bilinear,
    "cross_entropy_with_softmax": _cross_entropy,
    "cumprod": lambda x, axis, *options: _scanned(paddle.multiply, x, axis),
    "dist": lambda x, y, order: _p_norm(x - y, order, 0, 0, False, True),
    "frobenius_norm": lambda x, axis, keepdim, everything: _p_norm(x, 2, axis, 0, keepdim, everything),
    "grid_sample": _sampled,
    "group_norm": _group_norm,
    "kldiv_loss": _divergence,
    "lerp": lambda x, y, weight: x + weight * (y - x),
    "linear_v2": lambda x, weight, bias, transposes=False: paddle.matmul(x, weight, False, transposes) + bias,
    "logcumsumexp": lambda x, axis, flattens, *options: _scanned(logaddexp, x.flatten() if flattens else x, axis or 0),
    "logsumexp": _logsumexp,
    "p_norm": _p_norm,
    "prelu": _prelu,
    "rms_norm": _rms_norm,
    "rnn": unfused_kernel,
    "sigmoid_cross_entropy_with_logits": _logistic_loss,
    "std": _deviation,
    "var": _variance,
}
RULES: dict[str, Rule | Choice] = {
    **{name: equivalent(function) for name, function in _EQUIVALENTS.items()},
    "log_softmax": formula(_log_softmax_gradient),
    "softmax": formula(lambda gradient, x, axis: connected(gradient * 0, x)),  # of a 0-d tensor; others need no rule
}
