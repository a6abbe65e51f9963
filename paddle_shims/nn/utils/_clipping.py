"""Limiting gradients before a step."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import paddle
from paddle import Tensor

from ... import _private as private
from ..._core.devices import gpu_count, is_on_card
from ..._core.dtypes import cast, promoted, widened
from ..._core.gradients import gradient_of
from ..._core.host_arrays import host_array
from ..._core.moving import moved
from ..._core.ordinary import is_single, is_unwatched
from ..._core.writing import write
from ..._ops.distances import length

__all__ = ["clip_grad_norm", "clip_grad_norm_", "clip_grad_value_", "clip_grads_with_norm_", "get_total_norm"]

Tensors: TypeAlias = Tensor | Iterable[Tensor]
# `foreach` chooses between two implementations of torch's that compute the same.
_HOST = paddle.CPUPlace()
_SUMS = 8
_NOTICEABLE = 4096  # elements, below which that error is one of the last digit


def _listed(tensors: Tensors) -> list[Tensor]:
    return [tensors] if isinstance(tensors, Tensor) else list(tensors)


def _gradients(parameters: Tensors) -> list[Tensor]:
    return [gradient for parameter in _listed(parameters) if (gradient := gradient_of(parameter)) is not None]


def _norm(tensor: Tensor, norm_type: float) -> Tensor:
    if math.isinf(norm_type):  # Paddle's maximum passes over a NaN, which its sum keeps
        sizes = paddle.abs(tensor)
        return length(sizes, norm_type, None) + paddle.sum(paddle.where(paddle.isnan(sizes), sizes, 0 * sizes.sign()))
    return length(tensor, norm_type, None)


def _sum_of_squares(tensor: Tensor) -> Tensor:
    """On the host torch adds in a few running sums, and its rounding error scales every clipped step alike."""
    is_noticed = math.prod(tensor.shape) >= _NOTICEABLE and tensor.dtype is paddle.float32
    if not is_noticed or (array := host_array(tensor)) is None:
        return private.kernels.squared_l2_norm(tensor)
    values = array.reshape(-1)
    rows, rest = values[: values.size // _SUMS * _SUMS].reshape(-1, _SUMS), values[values.size // _SUMS * _SUMS :]
    total = np.einsum("ij,ij->j", rows, rows).sum() + rest @ rest
    return private.eager_kernels.full([1], float(total), paddle.float32, _HOST)


def get_total_norm(
    tensors: Tensors, norm_type: float = 2.0, error_if_nonfinite: bool = False, foreach: bool | None = None
) -> Tensor:
    parts, norm_type = _listed(tensors), float(norm_type)
    if not parts:
        return paddle.zeros([])
    with paddle.no_grad():
        if norm_type == 2 and not any(part.is_complex() for part in parts):
            squares = [_sum_of_squares(widened(part)) for part in parts]
            total = paddle.sqrt(paddle.sum(_stacked(squares)))
        else:
            total = _norm(_stacked([_norm(widened(part), norm_type) for part in parts]), norm_type)
    if error_if_nonfinite and not paddle.isfinite(total):
        raise RuntimeError(
            f"the norm of order {norm_type} of the gradients is {total.item()}, so nothing can be clipped"
        )
    is_narrow = parts[0].is_floating_point() and all(part.dtype == parts[0].dtype for part in parts)
    return cast(total, parts[0].dtype) if is_narrow else total


def _stacked(tensors: list[Tensor]) -> Tensor:
    """In one dtype, and in the place of the first."""
    if gpu_count():
        tensors = [moved(tensor, tensors[0].place) for tensor in tensors]
    return paddle.stack(tensors if all(tensor.dtype == tensors[0].dtype for tensor in tensors) else promoted(*tensors))


def _scale(gradients: list[Tensor], max_norm: float, total_norm: Tensor) -> None:
    if is_on_card(total_norm):  # reading the norm would wait for the card
        with paddle.no_grad():
            ratio = float(max_norm) / (widened(total_norm) + 1e-6)
            ratio = paddle.where(ratio > 1, paddle.ones_like(ratio), ratio)
            for gradient in gradients:
                write(gradient, widened(gradient) * moved(ratio, gradient.place))
        return
    factor = float(max_norm) / (total_norm.item() + 1e-6)
    if factor >= 1:
        return
    with paddle.no_grad():
        for gradient in gradients:
            gradient.scale_(factor) if gradient.dtype == paddle.float32 else write(gradient, widened(gradient) * factor)


def _clipped_on_host(parameters: list[Tensor], max_norm: float) -> Tensor | None:
    """The usual case, with the norm as a number. None if it is another, or the norm is not finite."""
    gradients = [gradient for gradient in map(private.stored_gradient, parameters) if gradient is not None]
    if not gradients or not is_unwatched() or not all(is_single(one) and one.is_leaf for one in gradients):
        return None
    gradients = list(map(private.detached, gradients))
    squares = [private.first_element(_sum_of_squares(gradient)) for gradient in gradients]
    if not math.isfinite(norm := float(np.sqrt(np.add.reduce(squares)))):
        return None
    for gradient in gradients if (factor := max_norm / (norm + 1e-6)) < 1 else ():
        private.eager_kernels.scale_(gradient, factor, 0.0, True)
    return private.eager_kernels.full([], norm, paddle.float32, _HOST)


def clip_grads_with_norm_(
    parameters: Tensors, max_norm: float, total_norm: Tensor, foreach: bool | None = None
) -> None:
    _scale(_gradients(parameters), max_norm, total_norm)


def clip_grad_norm_(
    parameters: Tensors,
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    parameters = _listed(parameters)
    if norm_type == 2 and (total_norm := _clipped_on_host(parameters, float(max_norm))) is not None:
        return total_norm
    gradients = _gradients(parameters)
    total_norm = get_total_norm(gradients, norm_type, error_if_nonfinite)
    _scale(gradients, max_norm, total_norm)
    return total_norm


clip_grad_norm = clip_grad_norm_


def clip_grad_value_(parameters: Tensors, clip_value: float, foreach: bool | None = None) -> None:
    with paddle.no_grad():
        for gradient in _gradients(parameters):
            write(gradient, paddle.clip(widened(gradient), -float(clip_value), float(clip_value)))
