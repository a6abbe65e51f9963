"""Dropping elements or whole channels."""

from __future__ import annotations

import math

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core import draws
from ..._core.draws import Layout
from ..._core.dtypes import WIDER, cast, category, real_dtype, widened
from ..._core.host_arrays import host_tensor
from ..._core.ordinary import is_ordinary
from ..._core.random import drawing
from ..._core.tensors import is_eager
from ..._core.writing import update, write

__all__ = ["alpha_dropout", "dropout", "dropout1d", "dropout2d", "dropout3d", "feature_alpha_dropout"]

_SELU_FLOOR = -1.7580993408473766  # what selu tends to at minus infinity


def checked_probability(p: float) -> float:
    if not 0 <= p <= 1:
        raise ValueError(f"a dropout probability must lie between 0 and 1, not be {p}")
    return float(p)


def _is_idle(input: Tensor, p: float, training: bool) -> bool:
    return checked_probability(p) == 0 or not training or 0 in input.shape


def _kept(input: Tensor, p: float, leading: int | None, scale: float = 1) -> Tensor:
    """`scale` and zeros that vary over the `leading` dimensions, and broadcast over the others. None means all."""
    if input.ndim < (leading or 0):
        raise RuntimeError(f"dropping channels needs at least {leading} dimensions, not the shape {input.shape}")
    if category(input.dtype) < 2:
        raise RuntimeError(f"dropout needs a floating-point tensor, not one of {input.dtype}")
    layout, dtype = Layout.like(input), WIDER.get(input.dtype, real_dtype(input.dtype))
    if leading is not None:
        layout = Layout([*layout.shape[:leading], *[1] * (input.ndim - leading)])
    if p == 1:  # torch draws nothing
        return paddle.zeros([], dtype, device=input.place if is_eager(input) else None)
    with drawing(None, input) as stream:
        return draws.trials(stream, layout, dtype, 1 - float(p), scale)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if _is_idle(input, p, training):
        return input
    with drawing(None, input) as stream:
        if stream is not None and p < 1 and not inplace and is_ordinary(input) and input.is_contiguous():
            kept = stream.trials(math.prod(shape := input.shape), 1 - float(p), np.float32(1 / (1 - float(p))))
            return input * host_tensor(kept.reshape(shape))
        if stream is not None:
            return _drop(input, p, training, inplace, None)
        result = cast(F.dropout(input, float(p)), input.dtype)
    return write(input, result) if inplace else result


def _scaled(input: Tensor, scale: Tensor, shift: Tensor | None = None) -> Tensor:
    product = widened(input) * scale
    return cast(product if shift is None else product + shift, input.dtype)


def _drop(input: Tensor, p: float, training: bool, inplace: bool, leading: int | None) -> Tensor:
    if _is_idle(input, p, training):
        return input
    scale = _kept(input, p, leading, 0.0 if p == 1 else 1 / (1 - float(p)))
    return update(input, _scaled, scale) if inplace else _scaled(input, scale)


def dropout1d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d needs 2 or 3 dimensions, not the shape {input.shape}")
    return _drop(input, p, training, inplace, input.ndim - 1)


def dropout2d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """As on torch, three dimensions are a batch of sequences, and not one image."""
    return _drop(input, p, training, inplace, 2)


def dropout3d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _drop(input, p, training, inplace, 2 if input.ndim == 5 else 1)


def _drop_to_floor(input: Tensor, p: float, training: bool, inplace: bool, leading: int | None) -> Tensor:
    """Dropped elements take selu's floor; then mean 0 and variance 1 are restored."""
    if _is_idle(input, p, training):
        return input
    kept = _kept(input, p, leading)
    gain = 0.0 if p == 1 else ((1 - p) * (1 + p * _SELU_FLOOR**2)) ** -0.5
    scale, shift = kept * gain, (1 - p - kept) * (gain * _SELU_FLOOR)
    return update(input, _scaled, scale, shift) if inplace else _scaled(input, scale, shift)


def alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
    return _drop_to_floor(input, p, training, inplace, None)


def feature_alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
    return _drop_to_floor(input, p, training, inplace, 2)
