"""Activation functions, in place or not."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import _private as private
from ..._core import draws
from ..._core.autocasting import wide_on_cards
from ..._core.draws import Layout
from ..._core.dtypes import DType, cast, category, widened
from ..._core.ordinary import is_ordinary, kernels, range_of
from ..._core.random import drawing
from ..._core.tensors import axis_of, is_eager, is_tracked
from ..._core.writing import in_place_variant, update, write
from ..._ops.probabilities import log_softmax as log_softmax_along
from ..._ops.probabilities import ordinary_log_softmax
from ..._ops.probabilities import softmax as softmax_along

__all__ = [
    *(
        "celu",
        "celu_",
        "elu",
        "elu_",
        "gumbel_softmax",
        "hardshrink",
        "hardsigmoid",
        "hardswish",
        "hardtanh",
        "hardtanh_",
    ),
    *("leaky_relu", "leaky_relu_", "log_softmax", "mish", "relu", "relu6", "relu_", "rrelu", "rrelu_"),
    *("selu", "selu_", "silu", "softmax", "softmin", "softplus", "threshold", "threshold_"),
]


def _apply(function: Callable[..., Tensor], input: Tensor, inplace: bool, *args: Any) -> Tensor:
    return update(input, function, *args) if inplace else function(input, *args)


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return relu_(input) if inplace else F.relu(input)


def relu_(input: Tensor) -> Tensor:
    if is_eager(input) and not is_tracked(input) and input.dtype is paddle.float32 and input.is_contiguous():
        private.kernels.relu_(private.detached(input))
        return input
    # The backward reads only the result, so the input need not be copied for it as `update` would.
    return write(input, F.relu(input), is_new=True)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return write(input, F.relu6(input)) if inplace else F.relu6(input)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    if inplace and negative_slope > 0:  # the backward reads only the signs, which stay
        return write(input, F.leaky_relu(input, negative_slope))
    return _apply(F.leaky_relu, input, inplace, negative_slope)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return _apply(F.elu, input, inplace, alpha)


@wide_on_cards
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    if beta == 1 and range_of(input)[1] < min(threshold, 80):
        return kernels.log1p(kernels.exp(input))
    wide = widened(input)
    scaled = wide * beta
    is_linear = scaled > threshold
    curve = paddle.log1p(paddle.exp(paddle.where(is_linear, paddle.zeros_like(scaled), scaled))) / beta
    return cast(paddle.where(is_linear, wide, curve), input.dtype)


def _celu(input: Tensor, alpha: float) -> Tensor:
    wide, alpha = widened(input), float(alpha)
    return cast(F.relu(wide) + alpha * paddle.expm1((wide - F.relu(wide)) / alpha), input.dtype)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return _apply(_celu, input, inplace, alpha)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    return _apply(F.selu, input, inplace)


def _silu(input: Tensor) -> Tensor:
    """On a CPU, the gradient of Paddle's own kernel is NaN below -88."""
    if is_tracked(input) and not (is_eager(input) and input.place.is_gpu_place()):
        return input * F.sigmoid(input)
    return F.silu(input)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return _apply(_silu, input, inplace)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    return _apply(F.mish, input, inplace)


def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    return _apply(F.hardsigmoid, input, inplace)


def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    return _apply(F.hardswish, input, inplace)


def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Tensor:
    if min_val > max_val:
        raise ValueError(f"min_val ({min_val}) cannot be above max_val ({max_val})")
    return _apply(F.hardtanh, input, inplace, min_val, max_val)


def _threshold(input: Tensor, threshold: float, value: float) -> Tensor:
    wide = widened(input)
    return cast(paddle.where(wide <= cast(threshold, wide.dtype), cast(value, wide.dtype), wide), input.dtype)


def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    return _apply(_threshold, input, inplace, threshold, value)


def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    wide = widened(input)
    return cast(paddle.where(paddle.abs(wide) <= lambd, paddle.zeros_like(wide), wide), input.dtype)


def _sloped(input: Tensor, slopes: Tensor) -> Tensor:
    return paddle.where(input > 0, input, input * slopes)


def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False, inplace: bool = False
) -> Tensor:
    if lower > upper:
        raise RuntimeError(f"the lower slope of rrelu ({lower}) cannot be above the upper one ({upper})")
    if not training:
        return leaky_relu(input, (lower + upper) / 2, inplace)
    with drawing(None, input) as stream:
        if stream is None:
            slopes = draws.uniform(None, Layout.of(input), widened(input).dtype, lower, upper)
        else:  # only the elements that need a slope draw one
            is_low = widened(input.detach()).numpy() <= 0
            values = np.ones(is_low.shape)
            values[is_low] = stream.uniform(int(is_low.sum()), True, lower, upper)
            slopes = draws.as_tensor(values)
    return _apply(_sloped, input, inplace, cast(slopes, input.dtype))


leaky_relu_, elu_, celu_, selu_, hardtanh_, threshold_, rrelu_ = map(
    in_place_variant,  # type: ignore[arg-type]
    (leaky_relu, elu, celu, selu, hardtanh, threshold, rrelu),
)


def _dim_or_implicit(input: Tensor, dim: int | None) -> int:
    return int(input.ndim not in (0, 1, 3)) if dim is None else dim


@wide_on_cards
def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None) -> Tensor:
    if dtype is None and type(dim) is int and is_ordinary(input):
        return kernels.softmax(input, axis_of(dim, len(input.shape)))
    return softmax_along(input, _dim_or_implicit(input, dim), dtype)


def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None) -> Tensor:
    return softmax(-input, dim, dtype=dtype)


def log_softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None) -> Tensor:
    if dtype is None and dim is not None and (result := ordinary_log_softmax(input, dim)) is not None:
        return result
    return log_softmax_along(input, _dim_or_implicit(input, dim), dtype)


def gumbel_softmax(logits: Tensor, tau: Any = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1) -> Tensor:
    """`eps` has no effect on torch either."""
    if category(logits.dtype) != 2:
        raise TypeError(f"gumbel_softmax needs a floating-point tensor, not one of {logits.dtype}")
    with drawing(None, logits) as stream:
        times = -paddle.log1p(-draws.doubles(stream, Layout(Layout.of(logits).shape)))
    gumbels = -paddle.log(paddle.clip(cast(times, widened(logits).dtype), 1e-30))
    soft = F.softmax((widened(logits) + gumbels) / tau, dim)
    if hard:
        winners = paddle.argmax(soft.detach(), dim, keepdim=True)
        chosen = paddle.put_along_axis(paddle.zeros_like(soft), winners, 1.0, dim, broadcast=False)
        soft = chosen + (soft - soft.detach())
    return cast(soft, logits.dtype)
