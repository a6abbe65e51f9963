"""The functions of `torch.masked`, on dense tensors. An element that is masked out becomes one without effect."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ._core.computing import Function, own
from ._core.dtypes import DType, cast, category
from ._ops import binary, comparisons, complex_parts, extremes, probabilities, reductions, scans, statistics, unary

__all__ = [
    *("amax", "amin", "argmax", "argmin", "cumprod", "cumsum", "log_softmax", "logaddexp", "logsumexp", "mean"),
    *("median", "norm", "normalize", "prod", "softmax", "softmin", "std", "sum", "var"),
]


def _filled(input: Tensor, mask: Tensor | None, neutral: float, dtype: DType = None) -> Tensor:
    """An infinite `neutral` stands for the end of the dtype's range."""
    if mask is not None:
        if input.dtype == paddle.bool:
            neutral = neutral > 0
        elif math.isinf(neutral) and category(input.dtype) == 1:
            neutral = paddle.iinfo(input.dtype).max if neutral > 0 else paddle.iinfo(input.dtype).min
        input = binary.where(cast(mask, paddle.bool), input, cast(neutral, input.dtype))
    return input if dtype is None else cast(input, dtype)


def _count(input: Tensor, mask: Tensor | None, dim: Any, keepdim: bool) -> Tensor:
    return reductions.sum(_filled(paddle.ones_like(input, paddle.int64), mask, 0), dim, keepdim)


def _reduction(name: str, function: Function, neutral: float) -> Function:
    def reduce(
        input: Tensor, dim: Any = None, *, keepdim: bool = False, dtype: DType = None, mask: Tensor | None = None
    ) -> Tensor:
        result = function(_filled(input, mask, neutral), dim, bool(keepdim))
        return cast(result, dtype or input.dtype)

    reduce.__name__ = reduce.__qualname__ = name
    return reduce


amax = _reduction("amax", extremes.amax, -math.inf)
amin = _reduction("amin", extremes.amin, math.inf)
argmax = _reduction("argmax", extremes.argmax, -math.inf)
argmin = _reduction("argmin", extremes.argmin, math.inf)
logsumexp = _reduction("logsumexp", reductions.logsumexp, -math.inf)


def sum(input: Tensor, dim: Any = None, *, keepdim: bool = False, dtype: DType = None, mask: Any = None) -> Tensor:
    return reductions.sum(_filled(input, mask, 0), dim, bool(keepdim), dtype=dtype)


def prod(input: Tensor, dim: Any = None, *, keepdim: bool = False, dtype: DType = None, mask: Any = None) -> Tensor:
    return reductions.prod(_filled(input, mask, 1), dim, bool(keepdim), dtype=dtype)


def mean(input: Tensor, dim: Any = None, *, keepdim: bool = False, dtype: DType = None, mask: Any = None) -> Tensor:
    return sum(input, dim, keepdim=keepdim, dtype=dtype, mask=mask) / _count(input, mask, dim, bool(keepdim))


def median(input: Tensor, dim: int = -1, *, keepdim: bool = False, dtype: DType = None, mask: Any = None) -> Tensor:
    is_float = category(input.dtype) > 1
    values = _filled(input if is_float else cast(input, paddle.float32), mask, math.nan)
    result = statistics.nanmedian(values, dim, keepdim).values
    if not is_float and own.any(own.isnan(result)):
        raise ValueError("the median of integers needs an element that is not masked out in every row")
    return result if is_float else cast(result, dtype or input.dtype)


def var(
    input: Tensor,
    dim: Any = None,
    unbiased: bool | None = None,
    *,
    correction: float | None = None,
    keepdim: bool = False,
    dtype: DType = None,
    mask: Any = None,
) -> Tensor:
    correction = int(unbiased) if unbiased is not None else 1 if correction is None else correction
    dtype = dtype or (input.dtype if category(input.dtype) > 1 else paddle.float32)
    deviations = input - mean(input, dim, keepdim=True, dtype=dtype, mask=mask)
    total = sum(deviations * complex_parts.conj(deviations), dim, keepdim=keepdim, mask=mask)
    return cast(total / binary.clamp_min(_count(input, mask, dim, bool(keepdim)) - correction, 0), dtype)


def std(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return unary.sqrt(var(input, *args, **kwargs))


def norm(
    input: Tensor, ord: float = 2.0, dim: Any = None, *, keepdim: bool = False, dtype: DType = None, mask: Any = None
) -> Tensor:
    return reductions.p_norm(
        _filled(input, mask, math.inf if ord == -math.inf else 0), float(ord), dim, keepdim, dtype=dtype
    )


def normalize(
    input: Tensor, ord: float, dim: int, *, eps: float = 1e-12, dtype: DType = None, mask: Any = None
) -> Tensor:
    length = norm(input, ord, dim, keepdim=True, dtype=dtype, mask=mask)
    return _filled(input, mask, 0) / binary.maximum(length, cast(eps, length.dtype))


def cumsum(input: Tensor, dim: int, *, dtype: DType = None, mask: Any = None) -> Tensor:
    return scans.cumsum(_filled(input, mask, 0), dim, dtype=dtype or input.dtype)


def cumprod(input: Tensor, dim: int, *, dtype: DType = None, mask: Any = None) -> Tensor:
    return scans.cumprod(_filled(input, mask, 1), dim, dtype=dtype or input.dtype)


def log_softmax(input: Tensor, dim: int, *, dtype: DType = None, mask: Any = None) -> Tensor:
    return probabilities.log_softmax(_filled(input, mask, -math.inf), dim, dtype)


def softmax(input: Tensor, dim: int, *, dtype: DType = None, mask: Any = None) -> Tensor:
    logarithms = log_softmax(input, dim, dtype=dtype, mask=mask)
    return binary.where(
        comparisons.isneginf(logarithms), 0, unary.exp(logarithms)
    )  # Paddle's exp(-inf) can be subnormal


def softmin(input: Tensor, dim: int, *, dtype: DType = None, mask: Any = None) -> Tensor:
    return softmax(-input, dim, dtype=dtype, mask=mask)


def logaddexp(
    input: Tensor, other: Tensor, *, dtype: DType = None, input_mask: Any = None, other_mask: Any = None
) -> Tensor:
    result = binary.logaddexp(_filled(input, input_mask, -math.inf), _filled(other, other_mask, -math.inf))
    return cast(result, dtype or input.dtype)
