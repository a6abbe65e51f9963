"""Functions of layers that Paddle has under another meaning."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .tensors import _norm


def _softmax(input: Tensor, dim: int | None = None) -> Tensor:
    return input.softmax(int(input.ndim not in (0, 1, 3)) if dim is None else dim)


class _Softmax(paddle.nn.Layer):
    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return _softmax(input, self.dim)


def _softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """Paddle's own is 0 below -17, where a logarithm or a quotient of it is still finite."""
    scaled = input * beta
    return paddle.where(scaled > threshold, input, scaled.clip(max=threshold).exp().log1p() / beta)


class _Softplus(paddle.nn.Layer):
    def __init__(self, beta: float = 1.0, threshold: float = 20.0) -> None:
        super().__init__()
        self.beta, self.threshold = beta, threshold

    def forward(self, input: Tensor) -> Tensor:
        return _softplus(input, self.beta, self.threshold)


def _layer_norm(
    input: Tensor, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5
) -> Tensor:
    """The gradient of Paddle's own is wrong beside a frozen weight."""
    result = paddle.nn.functional.layer_norm(input, normalized_shape, epsilon=eps)
    result = result if weight is None else result * weight
    return result if bias is None else result + bias


def _group_norm(input: Tensor, num_groups: int, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Tensor:
    """The gradient of Paddle's own is wrong without a weight."""
    weight = input.new_ones(input.shape[1:2]) if weight is None else weight
    return paddle.nn.functional.group_norm(input, num_groups, eps, weight, bias)


def _tracked(x: Tensor) -> Tensor:
    """The tensor, or an alias of it that needs a gradient."""
    return x.detach().requires_grad_() if x.stop_gradient else x


def _embedding(input: Tensor, weight: Tensor, padding_idx: int | None = None) -> Tensor:
    """The padding row is read as it is stored, and gets no gradient."""
    rows = paddle.nn.functional.embedding(input, weight)
    if padding_idx is None:
        return rows
    return paddle.where((input == padding_idx % len(weight)).unsqueeze(-1), rows.detach(), rows)


class _CosineSimilarity(paddle.nn.Layer):
    def __init__(self, dim: int = 1, eps: float = 1e-8) -> None:
        super().__init__()
        self.dim, self.eps = dim, eps

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return _cosine_similarity(x1, x2, self.dim, self.eps)


def _grid_sample(
    input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: Any = None
) -> Tensor:
    """Paddle's backward pass aborts if only the grid needs a gradient."""
    input = input if grid.stop_gradient else _tracked(input)
    return paddle.nn.functional.grid_sample(input, grid, mode, padding_mode, bool(align_corners))


def _log_softmax(input: Tensor, dim: int | None = None) -> Tensor:
    """Paddle's own stops at -64 on a CPU."""
    dim = int(input.ndim not in (0, 1, 3)) if dim is None else dim
    shifted = input - input.detach().max(dim, keepdim=True)
    return shifted - shifted.exp().sum(dim, keepdim=True).log()


class _LogSoftmax(paddle.nn.Layer):
    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return _log_softmax(input, self.dim)


def _pad(input: Tensor, pad: Any, mode: str = "constant", value: float | None = None) -> Tensor:
    """A negative amount cuts."""
    pad = [int(amount) for amount in pad]
    kept = (..., *(slice(max(-pad[at], 0), min(pad[at + 1], 0) or None) for at in range(len(pad) - 2, -1, -2)))
    input = input[kept] if min(pad) < 0 and mode == "circular" else input
    padded = paddle.compat.nn.functional.pad(input, [max(amount, 0) for amount in pad], mode, value or 0.0)
    return padded[kept] if min(pad) < 0 and mode != "circular" else padded


def _interpolate(
    input: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
) -> Tensor:
    """Takes one number for all axes, a nearest sequence, and a result of length 1."""
    given = scale_factor if size is None else size
    given = list(given) if isinstance(given, (list, tuple)) else [given] * (input.ndim - 2)
    if input.ndim == 3 and mode == "nearest":
        size, scale_factor = ([1, *given], None) if size is not None else (None, [1, *given])
        return _interpolate(input.unsqueeze(2), size, scale_factor, mode, None, recompute_scale_factor).squeeze(2)
    new = [int(n if size is not None else n * old) for n, old in zip(given, input.shape[2:], strict=True)]
    resize, corners = paddle.nn.functional.interpolate, bool(align_corners)
    if size is None and mode == "nearest" and not recompute_scale_factor and any(factor % 1 for factor in given):
        for axis, (length, factor) in enumerate(zip(new, given, strict=True), 2):
            input = paddle.index_select(input, (paddle.arange(length) * (1 / factor)).astype("int64"), axis)
        return input
    if size is None and not (recompute_scale_factor or corners or mode == "area" or 1 in new):
        return resize(input, scale_factor=[float(factor) for factor in given], mode=mode)
    if 1 not in new or corners or mode in ("nearest", "area"):
        return resize(input, new, mode=mode, align_corners=corners)
    # The middle one of three samples is the centre, where Paddle would take the first element.
    resized = resize(input, [3 if n == 1 else n for n in new], mode=mode)
    return resized[(..., *(slice(1, 2) if n == 1 else slice(None) for n in new))].contiguous()


class _Upsample(paddle.nn.Layer):
    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        mode: str = "nearest",
        align_corners: bool | None = None,
        recompute_scale_factor: bool | None = None,
    ) -> None:
        super().__init__()
        self.size, self.scale_factor, self.mode, self.align_corners = size, scale_factor, mode, align_corners
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input: Tensor) -> Tensor:
        options = self.mode, self.align_corners, self.recompute_scale_factor
        return _interpolate(input, self.size, self.scale_factor, *options)


def _normalize(input: Tensor, p: float = 2.0, dim: Any = 1, eps: float = 1e-12) -> Tensor:
    return input / _norm(input, p, dim, keepdim=True).clip(min=eps)


def _cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """`eps` bounds each norm, not their product."""
    x1, x2 = paddle.broadcast_tensors([x1, x2])
    return (_normalize(x1, 2, dim, eps) * _normalize(x2, 2, dim, eps)).sum(dim)


def _batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """`momentum` is the share of the new value, and the statistics can be None."""
    mean = input.new_zeros(input.shape[1:2]) if running_mean is None else running_mean
    variance = input.new_ones(input.shape[1:2]) if running_var is None else running_var
    weight = paddle.ones_like(mean) if weight is None else weight
    bias = paddle.zeros_like(mean) if bias is None else bias
    if weight.stop_gradient != bias.stop_gradient:
        weight, bias = _tracked(weight), _tracked(bias)
    return paddle.nn.functional.batch_norm(input, mean, variance, weight, bias, training, 1 - momentum, eps)


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
) -> Tensor:
    """Scaled dot-product attention over [..., length, width]. A row that is wholly masked gives zeros."""
    scores = paddle.matmul(query, key, transpose_y=True) * (query.shape[-1] ** -0.5 if scale is None else scale)
    if is_causal:
        attn_mask = scores.new_ones(scores.shape[-2:]).tril() > 0
    if attn_mask is None:
        return paddle.nn.functional.dropout(scores.softmax(-1), dropout_p) @ value
    scores = scores.masked_fill(~attn_mask, -float("inf")) if attn_mask.dtype == paddle.bool else scores + attn_mask
    is_empty = (scores == -float("inf")).all(-1, keepdim=True)
    shares = scores.masked_fill(is_empty, 0).softmax(-1).masked_fill(is_empty, 0)
    return paddle.nn.functional.dropout(shares, dropout_p) @ value
