"""Products of vectors and matrices, alone or added to a tensor."""

from __future__ import annotations

import functools
from collections.abc import Callable
from numbers import Number
from typing import Any

import paddle
from paddle import Tensor

from .._core import autocasting
from .._core.adapting import or_own_method, with_numpy_names, with_out
from .._core.autocasting import lowered_on_cards
from .._core.dtypes import cast, promoted, widened
from .._core.tensors import axis_of, is_tensor, is_tracked
from .._core.writing import update

__all__ = [
    "addbmm",
    "addbmm_",
    "addmm",
    "addmm_",
    "addmv",
    "addmv_",
    "addr",
    "addr_",
    "baddbmm",
    "baddbmm_",
    "chain_matmul",
    "cross",
    "vdot",
]

Function = Callable[..., Tensor]


def _with_factors_by_position(function: Function) -> Function:
    """torch still takes `addmm(beta, input, alpha, a, b)` and `input.addmm(beta, alpha, a, b)`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Tensor:
        if len(args) <= 3:
            return function(*args, **kwargs)
        *leading, first, second = args
        is_method = not isinstance(leading[0], Number) and (len(leading) < 2 or not _has_dimensions(leading[1]))
        input = leading.pop(0 if is_method else 1)
        return function(input, first, second, **dict(zip(("beta", "alpha"), leading, strict=False)), **kwargs)

    return call


def _has_dimensions(value: Any) -> bool:
    return is_tensor(value) and value.ndim > 0


def _scaled_sum(input: Tensor, product: Tensor, beta: Any, alpha: Any) -> Tensor:
    """`beta * input + alpha * product`. With a `beta` of zero, not even a NaN in `input` counts."""
    shape = list(product.shape)
    if -1 not in shape and list(paddle.broadcast_shape(input.shape, shape)) != shape:
        raise RuntimeError(f"a tensor of shape {list(input.shape)} cannot be added to a product of shape {shape}")
    input, product = promoted(input, product)
    dtype = product.dtype
    input, product = widened(input), widened(product)
    if alpha != 1:
        product = product * cast(cast(alpha, dtype) if dtype == paddle.bool else alpha, product.dtype)
    if beta != 0:
        product = product + (input if beta == 1 else input * cast(beta, input.dtype))
    elif is_tracked(input):
        product = product + paddle.where(paddle.zeros_like(input, "bool"), input, paddle.zeros_like(input))
    return cast(product, dtype)


@_with_factors_by_position
@or_own_method
@with_out
@autocasting.product
def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _scaled_sum(input, paddle.mm(mat1, mat2), beta, alpha)


@_with_factors_by_position
@or_own_method
@with_out
@autocasting.product
def baddbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _scaled_sum(input, paddle.bmm(batch1, batch2), beta, alpha)


@_with_factors_by_position
@or_own_method
@with_out
@autocasting.product
def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _scaled_sum(input, cast(widened(paddle.bmm(batch1, batch2)).sum(0), batch1.dtype), beta, alpha)


@_with_factors_by_position
@or_own_method
@with_out
@lowered_on_cards
def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _scaled_sum(input, paddle.mv(mat, vec), beta, alpha)


@_with_factors_by_position
@or_own_method
@with_out
@lowered_on_cards
def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return _scaled_sum(input, paddle.outer(vec1, vec2), beta, alpha)


def _in_place(function: Function) -> Function:
    def variant(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return update(input, function, *args, **kwargs)

    variant.__name__ = variant.__qualname__ = f"{function.__name__}_"
    return or_own_method(variant)


addmm_, baddbmm_, addbmm_, addmv_, addr_ = map(_in_place, (addmm, baddbmm, addbmm, addmv, addr))


@with_out
def vdot(input: Tensor, other: Tensor) -> Tensor:
    return paddle.dot(paddle.conj(input) if input.is_complex() else input, other)


@with_out
def chain_matmul(*matrices: Tensor) -> Tensor:
    """Multiplies in the order that needs the fewest operations."""
    if not matrices or any(matrix.ndim != 2 for matrix in matrices):
        raise RuntimeError("chain_matmul needs one or more matrices")
    sizes = [matrices[0].shape[0], *(matrix.shape[1] for matrix in matrices)]

    @functools.cache
    def cheapest(start: int, stop: int) -> tuple[int, int]:
        """The cost of `matrices[start:stop]`, and where to split them."""
        costs = (
            (cheapest(start, cut)[0] + cheapest(cut, stop)[0] + sizes[start] * sizes[cut] * sizes[stop], cut)
            for cut in range(start + 1, stop)
        )
        return min(costs, default=(0, start))

    def product(start: int, stop: int) -> Tensor:
        if stop - start == 1:
            return matrices[start]
        cut = cheapest(start, stop)[1]
        return paddle.matmul(product(start, cut), product(cut, stop))

    return product(0, len(matrices)) if len(matrices) > 1 else matrices[0].clone()


@or_own_method
@with_out
@with_numpy_names
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    if input.ndim != other.ndim or input.dtype != other.dtype:
        raise RuntimeError("cross needs two tensors of one dtype and one number of dimensions")
    if dim is None and 3 not in input.shape:
        raise RuntimeError(f"cross needs a dimension of size 3, but the shape is {list(input.shape)}")
    axis = list(input.shape).index(3) if dim is None else axis_of(dim, input.ndim)
    if input.shape[axis] != 3 or other.shape[axis] != 3:
        raise RuntimeError(f"cross needs dimension {axis} of both tensors to have size 3")
    left, right = widened(input), widened(other)
    rotated = left * paddle.roll(right, -1, axis) - paddle.roll(left, -1, axis) * right
    return cast(paddle.roll(rotated, -1, axis), input.dtype)
