"""What Paddle's layers, losses and their functions lack."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .arithmetic import _copy_
from .initial import _fan_in_init
from .tensors import _norm


class _Weighted:
    def reset_parameters(self) -> None:
        _fan_in_init(self)


class _Convolution(_Weighted):
    def _conv_forward(self: Any, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding, convolve = self.padding, getattr(paddle.nn.functional, f"conv{weight.ndim - 2}d")
        if self.padding_mode != "zeros":
            amounts = [amount for amount in reversed(padding) for _ in range(2)]
            input, padding = paddle.compat.nn.functional.pad(input, amounts, self.padding_mode), 0
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)


class _Affine:
    def reset_parameters(self: Any) -> None:
        for parameter, value in ((self.weight, 1), (self.bias, 0)):
            if parameter is not None:
                parameter.data.fill_(value)


class _Tracking(_Affine):
    @property
    def running_mean(self: Any) -> Tensor:
        return self._mean

    @property
    def running_var(self: Any) -> Tensor:
        return self._variance

    def reset_running_stats(self: Any) -> None:
        self._mean.data.fill_(0)
        self._variance.data.fill_(1)

    def reset_parameters(self: Any) -> None:
        self.reset_running_stats()
        super().reset_parameters()


class _Loss(paddle.nn.Layer):
    def __init__(self, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean") -> None:
        super().__init__()
        is_old = size_average is not None or reduce is not None
        self.reduction = ("none" if reduce is False else "sum" if size_average is False else "mean") if is_old else reduction


def _per_axis(value: Any, count: int = 2) -> Any:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,) * count


def _in_place(layer: Any, inplace: bool = True) -> Any:
    """Let an activation overwrite its input."""
    if inplace:
        layer.register_forward_post_hook(_overwrite_input)
    return layer


def _overwrite_input(layer: Any, inputs: tuple[Tensor, ...], output: Tensor) -> Tensor:
    return _copy_(inputs[0], layer.forward(inputs[0].clone()))


def _tracking_input(layer: Any) -> Any:
    """The backward pass of Paddle's PReLU aborts if its input needs no gradient."""
    layer.register_forward_pre_hook(_track_input)
    return layer


def _track_input(layer: Any, inputs: tuple[Tensor, ...]) -> Tensor:
    return _tracked(inputs[0])


def _tracked(x: Tensor) -> Tensor:
    """The tensor, or an alias of it that needs a gradient."""
    return x.detach().requires_grad_() if x.stop_gradient else x


def _state_only(cell: Any) -> Any:
    """Let a recurrent cell return its new state alone."""
    cell.register_forward_post_hook(_new_state)
    return cell


def _new_state(cell: Any, inputs: Any, outputs: Any) -> Any:
    if inputs and inputs[0].ndim != 2:
        raise ValueError("Paddle's cells take only a batch")
    return outputs[1]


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


def _bce_with_logits(
    input: Tensor, target: Tensor, weight: Any = None, reduction: str = "mean", pos_weight: Any = None
) -> Tensor:
    """The gradient of Paddle's own has the wrong sign at a logit of 0."""
    log_sigmoid = paddle.nn.functional.log_sigmoid
    positive = target * log_sigmoid(input) * (1 if pos_weight is None else pos_weight)
    losses = -(positive + (1 - target) * log_sigmoid(-input)) * (1 if weight is None else weight)
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction]


class _BCEWithLogitsLoss(paddle.nn.Layer):
    def __init__(self, weight: Any = None, reduction: str = "mean", pos_weight: Any = None) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("pos_weight", pos_weight)
        self.reduction = reduction

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return _bce_with_logits(input, target, self.weight, self.reduction, self.pos_weight)


def _layer_norm(input: Tensor, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Tensor:
    """The gradient of Paddle's own is wrong beside a frozen weight."""
    result = paddle.nn.functional.layer_norm(input, normalized_shape, epsilon=eps)
    result = result if weight is None else result * weight
    return result if bias is None else result + bias


class _Normalizing(_Affine):
    def forward(self: Any, input: Tensor) -> Tensor:
        return _layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


def _group_norm(input: Tensor, num_groups: int, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Tensor:
    """The gradient of Paddle's own is wrong without a weight."""
    weight = input.new_ones(input.shape[1:2]) if weight is None else weight
    return paddle.nn.functional.group_norm(input, num_groups, eps, weight, bias)


class _Grouping(_Affine):
    def forward(self: Any, input: Tensor) -> Tensor:
        return _group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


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


def _cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """Classes lie on axis 1, and the mean is over the targets that are not ignored."""
    scores = _log_softmax(input.moveaxis(min(1, input.ndim - 1), -1), -1)
    weighted = scores if weight is None else scores * weight
    if target.is_floating_point():
        losses = -(weighted * target.moveaxis(min(1, input.ndim - 1), -1)).sum(-1)
        kept = shares = paddle.ones_like(losses)
    else:
        index = target.masked_fill(target == ignore_index, 0).unsqueeze(-1)
        kept = (target != ignore_index).astype(scores.dtype)
        losses = -paddle.take_along_axis(weighted, index, -1, broadcast=False).squeeze(-1)
        shares = kept if weight is None else kept * weight[index].squeeze(-1)
    if label_smoothing:
        losses = (1 - label_smoothing) * losses - label_smoothing * weighted.mean(-1)
    losses = losses.masked_fill(kept == 0, 0)
    return {"none": losses, "sum": losses.sum(), "mean": losses.sum() / shares.sum()}[reduction]


class _CrossEntropyLoss(paddle.nn.Layer):
    def __init__(
        self, weight: Any = None, ignore_index: int = -100, reduction: str = "mean", label_smoothing: float = 0.0
    ) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.ignore_index, self.reduction, self.label_smoothing = ignore_index, reduction, label_smoothing

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return _cross_entropy(input, target, self.weight, self.ignore_index, self.reduction, self.label_smoothing)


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
        options = ([1, *given], None) if size is not None else (None, [1, *given])
        return _interpolate(input.unsqueeze(2), *options, mode, None, recompute_scale_factor).squeeze(2)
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
