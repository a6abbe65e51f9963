"""Transforms of whole vectors and matrices."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._ops.binary import clamp
from .._ops.unary import exp, log, log1p, sigmoid, sqrt, tanh
from . import constraints
from ._maths import (
    Shape,
    diagonal,
    diagonal_matrix,
    identity,
    inside_unit,
    like,
    padded,
    size,
    softmax,
    softplus,
    transposed,
)
from ._pointwise_transforms import Fixed
from ._transform import Transform, require_rank
from .utils import tril_matrix_to_vec, vec_to_tril_matrix

__all__ = [
    *("CorrCholeskyTransform", "LowerCholeskyTransform", "PositiveDefiniteTransform", "ReshapeTransform"),
    *("SoftmaxTransform", "StickBreakingTransform"),
]


def _remaining(shares: Tensor) -> Tensor:
    """What is left of 1 before each share of the rest is taken, and after the last."""
    return padded(paddle.cumprod(1 - shares, shares.ndim - 1), before=1)


class ReshapeTransform(Transform):
    bijective = True
    domain = constraints.dependent_property(lambda self: constraints.independent(constraints.real, len(self.in_shape)))
    codomain = constraints.dependent_property(
        lambda self: constraints.independent(constraints.real, len(self.out_shape))
    )

    def __init__(self, in_shape: Shape, out_shape: Shape, cache_size: int = 0) -> None:
        self.in_shape, self.out_shape = size(in_shape), size(out_shape)
        if math.prod(self.in_shape) != math.prod(self.out_shape):
            raise ValueError(f"the shapes {list(self.in_shape)} and {list(self.out_shape)} differ in size")
        super().__init__(cache_size)

    def _call(self, x: Tensor) -> Tensor:
        return x.reshape(list(self.forward_shape(x.shape)))

    def _inverse(self, y: Tensor) -> Tensor:
        return y.reshape(list(self.inverse_shape(y.shape)))

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return paddle.zeros(x.shape[: x.ndim - len(self.in_shape)], x.dtype)

    def forward_shape(self, shape: Shape) -> Any:
        return _with_ending(shape, self.in_shape, self.out_shape)

    def inverse_shape(self, shape: Shape) -> Any:
        return _with_ending(shape, self.out_shape, self.in_shape)


def _with_ending(shape: Shape, old: Any, new: Any) -> Any:
    lengths = list(require_rank(shape, len(old)))
    cut = len(lengths) - len(old)
    if lengths[cut:] != list(old):
        raise ValueError(f"the shape {lengths} does not end in {list(old)}")
    return size(lengths[:cut], new)


class SoftmaxTransform(Fixed):
    domain, codomain = constraints.real_vector, constraints.simplex

    def _call(self, x: Tensor) -> Tensor:
        return softmax(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return log(y)

    def forward_shape(self, shape: Shape) -> Any:
        return require_rank(shape, 1)

    inverse_shape = forward_shape


class StickBreakingTransform(Fixed):
    """Each number is the logit of a share of the stick that is left. Zeros give pieces of one length."""

    domain, codomain = constraints.real_vector, constraints.simplex
    bijective = True

    @staticmethod
    def _shifts(model: Tensor, count: int) -> Tensor:
        return log(like(model, paddle.arange(count, 0, -1)))

    def _call(self, x: Tensor) -> Tensor:
        shares = inside_unit(sigmoid(x - self._shifts(x, x.shape[-1])))
        return padded(shares, after=1) * _remaining(shares)

    def _inverse(self, y: Tensor) -> Tensor:
        pieces = y[..., :-1]
        rest = clamp(1 - pieces.cumsum(-1), paddle.finfo(y.dtype).tiny)
        return log(pieces) - log(rest) + self._shifts(y, y.shape[-1] - 1)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (log(y[..., :-1]) - softplus(x - self._shifts(x, x.shape[-1]))).sum(-1)

    def forward_shape(self, shape: Shape) -> Any:
        *batch, length = require_rank(shape, 1)
        return size(batch, [length + 1])

    def inverse_shape(self, shape: Shape) -> Any:
        *batch, length = require_rank(shape, 1)
        return size(batch, [length - 1])


class LowerCholeskyTransform(Fixed):
    domain, codomain = constraints.independent(constraints.real, 2), constraints.lower_cholesky

    def _call(self, x: Tensor) -> Tensor:
        return paddle.tril(x, -1) + diagonal_matrix(exp(diagonal(x)))

    def _inverse(self, y: Tensor) -> Tensor:
        return paddle.tril(y, -1) + diagonal_matrix(log(diagonal(y)))


class PositiveDefiniteTransform(Fixed):
    domain, codomain = constraints.independent(constraints.real, 2), constraints.positive_definite

    def _call(self, x: Tensor) -> Tensor:
        factor = LowerCholeskyTransform()(x)
        return factor @ transposed(factor)

    def _inverse(self, y: Tensor) -> Tensor:
        return LowerCholeskyTransform().inv(paddle.linalg.cholesky(y))


class CorrCholeskyTransform(Transform):
    """In each row, the tanh of a number is the signed share that it takes of the length that is left."""

    domain, codomain = constraints.real_vector, constraints.corr_cholesky
    bijective = True

    def _call(self, x: Tensor) -> Tensor:
        margin = paddle.finfo(x.dtype).eps
        shares = vec_to_tril_matrix(clamp(tanh(x), margin - 1, 1 - margin), diag=-1)
        return (shares + identity(shares)) * sqrt(_remaining(shares * shares)[..., :-1])

    @staticmethod
    def _room(y: Tensor) -> Tensor:
        """The squared length that is left for each entry below the diagonal."""
        return tril_matrix_to_vec(1 - padded((y * y).cumsum(-1), before=0)[..., :-1], diag=-1)

    def _inverse(self, y: Tensor) -> Tensor:
        shares = tril_matrix_to_vec(y, diag=-1) / sqrt(self._room(y))
        return (log1p(shares) - log1p(-shares)) / 2

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor, intermediates: Any = None) -> Tensor:
        return (log(self._room(y)) / 2 + math.log(4) - softplus(2 * x) - softplus(-2 * x)).sum(-1)

    def forward_shape(self, shape: Shape) -> Any:
        *batch, length = require_rank(shape, 1)
        order = math.isqrt(2 * length) + 1
        if order * (order - 1) != 2 * length:
            raise ValueError(f"{length} numbers do not fill a triangle")
        return size(batch, [order, order])

    def inverse_shape(self, shape: Shape) -> Any:
        *batch, rows, columns = require_rank(shape, 2)
        if rows != columns:
            raise ValueError(f"a matrix of {rows} by {columns} is not square")
        return size(batch, [rows * (rows - 1) // 2])
