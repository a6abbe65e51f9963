"""Powers and exponentials of matrices, and products of vectors."""

from __future__ import annotations

from collections.abc import Sequence

import paddle
from paddle import Tensor

from .._core.adapting import with_numpy_names, with_out
from .._core.computing import choose, own
from .._core.dtypes import cast, promote_types, widened
from .._core.factories import as_int
from .._core.tensors import is_eager
from .._ops import products, scans
from ._lu import inv
from ._matrices import identity, matrices, product

__all__ = ["cross", "matrix_exp", "matrix_power", "multi_dot", "vander"]

_TAYLOR_DEGREE = 18  # the next term is below the rounding of a float64, for a norm of at most 1


@with_out
def matrix_power(input: Tensor, n: int) -> Tensor:
    if input.ndim < 2 or input.shape[-1] != input.shape[-2]:
        raise RuntimeError(f"matrix_power() needs square matrices, not the shape {list(input.shape)}")
    n = as_int(n)
    base = inv(input) if n < 0 else widened(input)
    if n == 0 or 0 in base.shape:
        ones = identity(base, base.shape[-1])
        return cast(choose(ones == ones, ones, base), input.dtype)  # the result stays in the graph
    result = base.clone()
    for digit in f"{abs(n):b}"[1:]:
        result = product(result, result, base) if digit == "1" else product(result, result)
    return cast(result, input.dtype)


def matrix_exp(input: Tensor) -> Tensor:
    """Halves each matrix until its Taylor series converges fast, then squares the sum as often."""
    A = matrices("linalg.matrix_exp", input, square=True)
    if 0 in A.shape:
        return input.clone()
    if not is_eager(A):
        return paddle.linalg.matrix_exp(A)
    A = cast(A, promote_types(A.dtype, paddle.float64))
    size = own.amax(own.sum(own.abs(A.detach()), -2, keepdim=True), -1, True)
    halvings = choose(own.isfinite(size) & (size > 1), own.ceil(own.log2(size)), 0)
    A = A * cast(own.pow(cast(0.5, size.dtype), halvings), A.dtype)
    result = ones = identity(A, A.shape[-1])
    for degree in range(_TAYLOR_DEGREE, 0, -1):
        result = ones + product(A, result) / cast(degree, A.dtype)
    for step in range(int(own.amax(halvings).item())):
        pending = choose(halvings > step, result, 0)  # a finished matrix might overflow, and spoil its gradient
        result = choose(halvings > step, product(pending, pending), result)
    return cast(result, input.dtype)


@with_out
def multi_dot(tensors: Sequence[Tensor]) -> Tensor:
    if len(tensors) < 2:
        raise RuntimeError("linalg.multi_dot() needs at least two tensors")
    first, *middle, last = tensors
    row, column = first.unsqueeze(0) if first.ndim == 1 else first, last.unsqueeze(1) if last.ndim == 1 else last
    result = products.chain_matmul(row, *middle, column)
    result = result.squeeze(1) if last.ndim == 1 else result
    return result.squeeze(0) if first.ndim == 1 else result


@with_out
@with_numpy_names
def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    return products.cross(input, other, dim)


def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    columns = x.shape[-1] if N is None else as_int(N)
    x = x if x.ndim else x.unsqueeze(0)
    powers = scans.cumprod(own.expand(widened(x).unsqueeze(-1), [*x.shape, max(columns, 1)]), -1)
    result = own.concat([paddle.ones_like(powers[..., :1]), powers], -1)[..., :columns]
    return cast(result, x.dtype) if x.is_floating_point() else result
