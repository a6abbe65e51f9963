"""The kernels that are linear: in all operands together, in each by itself, or piece by piece."""

from __future__ import annotations

import math
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .. import _private as private
from .._core.computing import gathered, reduced_axes
from .._core.inner_graphs import Gradients
from .calls import Call, Rule
from .rules import MULTILINEAR, Choice, equivalent, formula, linear, piecewise_linear

_LINEAR = """
    affine_grid as_complex as_real as_strided bicubic_interp bilinear_interp broadcast_tensors channel_shuffle complex
    conj crop cumsum diagonal embedding expand_as fft_c2c fft_c2r fft_r2c fill_diagonal_tensor flatten fold frame gather
    gather_nd imag index_add index_elementwise_get index_elementwise_put_with_tensor index_sample index_select
    index_select_strided interp_antialias linear_interp masked_fill masked_select mean_all meshgrid nearest_interp
    overlap_add pixel_shuffle pixel_unshuffle read_items real reduce_as repeat_interleave
    repeat_interleave_with_tensor_index reverse roll scatter scatter_nd_add set_value_with_tensor strided_slice
    take_along_axis tensor_unfold tile trace tril trilinear_interp triu unfold unpool3d
"""
# The position of the number that each writes.
_FILLING = {
    "diag": 2,
    "fill": 1,
    "fill_diagonal": 1,
    "index_elementwise_put": 2,
    "pad": 2,
    "pad3d": 3,
    "write_items": 2,
}
_MULTILINEAR = """
    bmm conv2d conv2d_transpose conv3d conv3d_transpose cross depthwise_conv2d depthwise_conv2d_transpose dot einsum
    kron matmul multi_dot mv
"""
_PLAIN, _IN_THE_FIRST = linear(), linear(only_first=True)
LASTING = _PLAIN._replace(outlasts_passes=True)


def _with_reduced_axes(gradient: Tensor, rank: int, axis: Any = None, *options: Any, **named: Any) -> Tensor:
    return gradient.unsqueeze(reduced_axes([axis] if isinstance(axis, int) else axis, rank))


def _along(x: Tensor, indices: list[Tensor], axis: int) -> Tensor:
    return gathered(x, indices[0].astype("int64"), axis % x.ndim) if x.ndim else x


def _pooled(indices: list[Tensor], x: Tensor, *options: Any) -> Tensor:
    rows = [*x.shape[:2], math.prod(x.shape[2:])]
    places = indices[0].astype("int64").reshape([*x.shape[:2], math.prod(indices[0].shape[2:])])
    return gathered(x.reshape(rows), places, 2).reshape(indices[0].shape)


def _restacked(call: Call, received: Gradients) -> Gradients:
    """The general rule would run the kernel once for each of its results."""
    model = next(gradient for gradient in received if gradient is not None)
    parts = [paddle.zeros_like(model) if gradient is None else gradient for gradient in received]
    return [paddle.stack(parts, call.arguments([None])[1])]


def _times_products(gradient: Tensor, *args: Any) -> Tensor:
    return gradient * private.kernels.put_along_axis(*args)


_OF_PRODUCTS = formula(
    lambda g, arr, *rest: _times_products(g, arr, *rest) / arr,
    None,
    lambda g, arr, at, values, axis, *rest: (
        gathered(_times_products(g, arr, at, values, axis, *rest), at, axis) / values
    ),
)


def _putting(arr: Tensor, indices: Tensor, values: Tensor, axis: int, reduce: str, includes_self: bool) -> Rule | None:
    if reduce in ("mul", "multiply") and includes_self:
        return _OF_PRODUCTS
    return _PLAIN if reduce in ("assign", "add", "mean") else None


def _kept_by_put(gradient: Tensor, x: Tensor, indices: Any, value: Tensor, accumulate: bool = False) -> Tensor:
    return gradient if accumulate else paddle.index_put(gradient, indices, paddle.zeros_like(value))


def _unpooled(gradient: Tensor, x: Tensor, indices: Tensor, *options: Any) -> Tensor:
    return _pooled([indices], gradient)


def _largest(x: Tensor, window: Any, strides: Any, padding: Any, ceil_mode: bool, *options: Any) -> Tensor:
    pool = F.max_pool2d if x.ndim == 4 else F.max_pool3d
    _, indices = pool(x.detach(), window, strides, padding, return_mask=True, ceil_mode=ceil_mode)
    return _pooled([indices.clip(min=0)], x)


def _pooling(x: Tensor, window: Any, strides: Any, padding: Any, *options: Any) -> Rule | None:
    _, _, layout, kind, is_global, is_adaptive, algorithm = options
    if kind == "avg":
        return _PLAIN
    is_usual = layout.startswith("NC") and algorithm == "EXPLICIT" and len(padding) == x.ndim - 2
    return equivalent(_largest) if is_usual and not is_global and not is_adaptive else None


RULES: dict[str, Rule | Choice] = {
    **dict.fromkeys(_LINEAR.split(), _PLAIN),
    **{name: linear(constant=position) for name, position in _FILLING.items()},
    **dict.fromkeys(_MULTILINEAR.split(), MULTILINEAR),
    **dict.fromkeys(["nll_loss", "roi_align"], _IN_THE_FIRST),
    **dict.fromkeys(["unbind", "unstack"], Rule(_restacked, reads_operands=False)),
    "put_along_axis": _putting,
    # Of several values for one place, each gets the gradient. So these are not the kernels' transposes.
    "index_put": formula(_kept_by_put, None, lambda gradient, x, indices, *rest, **named: gradient[tuple(indices)]),
    "unpool": formula(_unpooled),
    "pool2d": _pooling,
    "pool3d": _pooling,
    **dict.fromkeys(
        ["amax", "amin", "max", "min", "max_with_index", "min_with_index", "median", "nanmedian", "mode"],
        piecewise_linear(_with_reduced_axes),
    ),
    "kthvalue": piecewise_linear(lambda gradient, rank, k, axis, keepdim: gradient.unsqueeze(axis % rank)),
    "topk": equivalent(lambda indices, x, k, axis, *options: _along(x, indices, axis), reads_indices=True),
    **dict.fromkeys(
        ["argsort", "cummax", "cummin"],
        equivalent(lambda indices, x, axis, *options: _along(x, indices, axis), reads_indices=True),
    ),
    **dict.fromkeys(
        ["max_pool2d_with_index", "max_pool3d_with_index", "fractional_max_pool2d", "fractional_max_pool3d"],
        equivalent(_pooled, reads_indices=True),
    ),
}
