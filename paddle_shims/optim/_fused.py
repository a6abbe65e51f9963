"""Paddle's fused Adam kernels, as one update that several optimizers are cases of."""

from __future__ import annotations

import functools

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._core.dtypes import DType
from ._stepping import constant


@functools.lru_cache(maxsize=64)
def as_held(first: float, second: float, dtype: DType) -> tuple[float, float]:
    """The betas as the kernel holds them. A bias correction from other values would not cancel the bias."""
    return (float(np.float32(first)), float(np.float32(second))) if dtype == paddle.float32 else (first, second)


def adam_update(
    parameter: Tensor,
    gradient: Tensor,
    moments: tuple[Tensor, Tensor, Tensor | None],
    betas: tuple[float, float],
    rate: float,
    eps: float,
    shrinkage: float = 0.0,
) -> None:
    """Move the moments m, v and, if given, the maximum of v; then p = p (1 - shrinkage) - rate m / (sqrt(v) + eps).

    The kernels would correct the bias from powers of the betas that they keep in float32, apart from the state.
    Those are passed as zero, and callers fold the correction into `rate` and `eps`.
    """
    dtype, zero = parameter.dtype, constant(0.0, parameter)
    tensors = (parameter, gradient, constant(rate, parameter), *moments, zero, zero, None, None)
    options = (False, 1000, False, True, moments[2] is not None)  # not lazy, no master copy, powers left alone
    first, second, eps = float(betas[0]), float(betas[1]), float(eps)
    if shrinkage and dtype is paddle.float32:  # the kernel takes the decay as float32
        private.kernels.adamw_(*tensors, first, second, eps, 1.0, shrinkage / rate, True, *options)
        return
    if shrinkage:
        parameter.scale_(1 - shrinkage)
    private.kernels.adam_(*tensors, first, second, eps, *options)
