"""`torch.distributions.utils`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.computing import is_number
from .._core.dtypes import cast, default_dtype, floating
from .._core.lazy import lazy_namespace
from .._core.tensors import is_eager, is_tensor
from .._ops import sampling
from .._ops.binary import clamp
from .._ops.unary import log, log1p, sigmoid
from . import _maths

euler_constant = _maths.EULER
_sum_rightmost = _maths.sum_rightmost


class lazy_property:
    """Computed on first use and then kept. It records its graph even if that use is under `no_grad`."""

    def __init__(self, wrapped: Callable[[Any], Any]) -> None:
        self.wrapped = wrapped
        functools.update_wrapper(self, wrapped)  # type: ignore[arg-type]

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        with paddle.enable_grad():
            value = self.wrapped(instance)
        setattr(instance, self.wrapped.__name__, value)
        return value


def broadcast_all(*values: Any) -> tuple[Tensor, ...]:
    """Numbers take the dtype of the first tensor."""
    if all(map(is_eager, values)) and len({tuple(value.shape) for value in values}) == 1:
        return values
    for value in values:
        if not is_tensor(value) and not is_number(value):
            raise ValueError(f"expected tensors and numbers, not a {type(value).__name__}")
    dtype = next((value.dtype for value in values if is_tensor(value)), None) or default_dtype()
    tensors = [value if is_tensor(value) else cast(value, dtype) for value in values]
    if any(-1 in tensor.shape for tensor in tensors):  # sizes that a static graph learns only when it runs
        return tuple(paddle.broadcast_tensors(tensors)) if len(tensors) > 1 else tuple(tensors)
    shape = _maths.broadcast_shapes(*(tensor.shape for tensor in tensors))
    return tuple(_maths.expanded(tensor, shape) for tensor in tensors)


def _standard_normal(shape: Any, dtype: Any, device: Any) -> Tensor:
    return sampling.randn(list(shape), dtype=dtype, device=device)


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    return sigmoid(logits) if is_binary else _maths.softmax(logits)


def clamp_probs(probs: Tensor) -> Tensor:
    margin = paddle.finfo(floating(probs).dtype).eps
    return clamp(probs, margin, 1 - margin)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    inside = clamp_probs(probs)
    return log(inside) - log1p(-inside) if is_binary else log(inside)


def _positions(order: int, diag: int) -> np.ndarray:
    """Those of a lower triangle in a flattened matrix."""
    if not -order <= diag < order:
        raise ValueError(f"a matrix of order {order} has no diagonal {diag}")
    return np.flatnonzero(np.tri(order, k=diag))


def tril_matrix_to_vec(mat: Tensor, diag: int = 0) -> Tensor:
    positions = paddle.to_tensor(_positions(mat.shape[-1], diag), "int64")
    return paddle.index_select(mat.flatten(-2), positions, mat.ndim - 2)


def vec_to_tril_matrix(vec: Tensor, diag: int = 0) -> Tensor:
    length = vec.shape[-1]
    order = max(-diag, diag + 1, 1)
    while len(_positions(order, diag)) < length:
        order += 1
    if len(positions := _positions(order, diag)) != length:
        raise ValueError(f"{length} numbers do not fill a triangle up to the diagonal {diag}")
    sources = np.full(order * order, -1)
    sources[positions] = np.arange(length)
    chosen = paddle.index_select(_maths.padded(vec, before=0), paddle.to_tensor(sources + 1, "int64"), vec.ndim - 1)
    return chosen.reshape([*vec.shape[:-1], order, order])


__getattr__ = lazy_namespace(__name__)
