"""The LU factorization, and what follows from it: solutions, inverses and determinants."""

from __future__ import annotations

import contextlib
import math
from collections import namedtuple
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import require_default, with_out
from .._core.computing import choose, own, same
from .._core.derivatives import differentiated
from .._core.dtypes import COMPLEX, cast, real_dtype
from .._core.tensors import axis_of, is_eager
from .._ops.reductions import prod
from .._ops.unary import sgn
from ._matrices import (
    adjoint,
    as_row,
    conjugate,
    diagonal_of,
    filled,
    identity,
    in_one_batch,
    is_batch_of_vectors,
    lower_part,
    matrices,
    no_failures,
    product,
    require_rows,
    require_success,
    upper_part,
)
from ._matrices import adjoint as adjoint_of
from ._triangular import divided

__all__ = [
    *("det", "inv", "inv_ex", "lu", "lu_factor", "lu_factor_ex", "lu_solve", "slogdet", "solve", "solve_ex"),
    *("tensorinv", "tensorsolve"),
]

linalg_inv_ex = namedtuple("linalg_inv_ex", ["inverse", "info"])
linalg_lu = namedtuple("linalg_lu", ["P", "L", "U"])
linalg_lu_factor = namedtuple("linalg_lu_factor", ["LU", "pivots"])
linalg_lu_factor_ex = namedtuple("linalg_lu_factor_ex", ["LU", "pivots", "info"])
linalg_slogdet = namedtuple("linalg_slogdet", ["sign", "logabsdet"])
linalg_solve_ex = namedtuple("linalg_solve_ex", ["result", "info"])
_SINGULAR = "the input matrix is singular (the diagonal element {} of its factor U is zero)"


def permutation(LU: Tensor, pivots: Tensor) -> Tensor:
    """The matrix of the row swaps that `pivots` lists, counted from 1."""
    rows = LU.shape[-2]
    if list(pivots.shape) != [*LU.shape[:-2], min(LU.shape[-2:])]:
        raise RuntimeError(f"pivots of shape {list(pivots.shape)} do not fit factors of shape {list(LU.shape)}")
    if 0 in LU.shape:
        return identity(LU, rows)
    if is_eager(pivots) and own.any((pivots < 1) | (pivots > rows)):  # Paddle would write outside its memory
        raise RuntimeError(f"pivots lie between 1 and {rows}")
    return paddle.linalg.lu_unpack(LU.detach(), cast(pivots, paddle.int32))[0]


def triangles(LU: Tensor) -> tuple[Tensor, Tensor]:
    rank = min(LU.shape[-2:])
    return lower_part(LU[..., :rank], -1) + identity(LU, LU.shape[-2], rank), upper_part(LU[..., :rank, :])


def _factor(A: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    if 0 in A.shape:
        return A.clone(), filled(A, [*A.shape[:-2], min(A.shape[-2:])], paddle.int32), no_failures(A)
    LU, pivots, info = paddle.linalg.lu(A, get_infos=True)
    return LU, pivots.detach(), info.detach()


def _factor_gradient(A: Tensor, LU: Tensor, pivots: Tensor, info: Tensor, gLU: Tensor) -> Tensor:
    """That of the leading square, whose factors also gave the remaining rows or columns."""
    rows, columns = A.shape[-2:]
    k = min(rows, columns)
    L, U = (adjoint(triangle) for triangle in triangles(LU[..., :k, :k]))
    below, above = product(L, lower_part(gLU[..., :k, :k], -1)), product(upper_part(gLU[..., :k, :k]), U)
    if columns > k:
        below = below - product(gLU[..., k:], adjoint(LU[..., k:]))
    if rows > k:
        above = above - product(adjoint(LU[..., k:, :]), gLU[..., k:, :])
    gA = divided(U, divided(L, lower_part(below, -1) + upper_part(above), upper=True), upper=False, left=False)
    if columns > k:
        gA = own.concat([gA, divided(L, gLU[..., k:], upper=True)], -1)
    if rows > k:
        gA = own.concat([gA, divided(U, gLU[..., k:, :], upper=False, left=False)], -2)
    return product(permutation(LU, pivots), gA)


@with_out
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> Any:
    require_default("torch.linalg.lu_factor", "pivot", pivot, True)
    factors = linalg_lu_factor_ex(*differentiated(_factor, _factor_gradient, matrices("linalg.lu_factor", A)))
    if check_errors:
        require_success("linalg.lu_factor", factors.info, _SINGULAR)
    return factors


@with_out
def lu_factor(A: Tensor, *, pivot: bool = True) -> Any:
    return linalg_lu_factor(*lu_factor_ex(A, pivot=pivot, check_errors=True)[:2])


@with_out
def lu(A: Tensor, *, pivot: bool = True) -> Any:
    LU, pivots, _ = lu_factor_ex(A, pivot=pivot)
    return linalg_lu(permutation(LU, pivots), *triangles(LU))


@with_out
def lu_solve(LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False) -> Tensor:
    if not left:
        return adjoint_of(lu_solve(LU, pivots, adjoint_of(B), adjoint=not adjoint))
    name = "linalg.lu_solve"
    LU = matrices(name, LU, square=True)
    P, LU, B = in_one_batch(name, permutation(LU, pivots), LU, matrices(name, B))
    require_rows(name, LU, B)
    if not adjoint:
        return divided(LU, divided(LU, product(adjoint_of(P), B), upper=False, unit=True), upper=True)
    LU = adjoint_of(LU)
    return product(P, divided(LU, divided(LU, B, upper=False), upper=True, unit=True))


def _solve_by_factors(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    """Paddle's own solver raises for the whole batch if one matrix is singular."""
    LU, pivots, info = _factor(A)
    return B.clone() if 0 in B.shape else lu_solve(LU, pivots, B), info


def _solution(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    if 0 not in B.shape and A.dtype not in COMPLEX:
        with contextlib.suppress(ValueError, RuntimeError):
            return paddle.linalg.solve(A, B), no_failures(A)
    return _solve_by_factors(A, B)


def _solution_gradient(A: Tensor, B: Tensor, X: Tensor, info: Tensor, gX: Tensor) -> tuple[Tensor, Tensor]:
    gB = differentiated(_solution, _solution_gradient, adjoint(A), gX)[0]
    return -product(gB, adjoint(X)), gB


@with_out
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> Any:
    name = "linalg.solve"
    given, is_vector = matrices(name, A, square=True), is_batch_of_vectors(A, B)
    if is_vector and not left:
        raise RuntimeError(f"{name}() takes no vectors with left=False")
    A, B = in_one_batch(name, given, matrices(name, B.unsqueeze(-1) if is_vector else B))
    A, B = (A, B) if left else (adjoint(A), adjoint(B))
    require_rows(name, A, B)
    X, info = differentiated(_solution, _solution_gradient, A, B)
    if list(info.shape) != list(given.shape[:-2]):
        info = _factor(given.detach())[2]
    if check_errors:
        require_success(name, info, _SINGULAR)
    return linalg_solve_ex(X.squeeze(-1) if is_vector else X if left else adjoint(X), info)


@with_out
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    return solve_ex(A, B, left=left, check_errors=True).result


def _inverse(A: Tensor) -> tuple[Tensor, Tensor]:
    if 0 not in A.shape:
        with contextlib.suppress(ValueError, RuntimeError):
            return paddle.linalg.inv(A), no_failures(A)
    return _solve_by_factors(A, identity(A, A.shape[-1]))


@with_out
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Any:
    def pull_back(A: Tensor, X: Tensor, info: Tensor, gX: Tensor) -> Tensor:
        return -product(adjoint(X), gX, adjoint(X))

    result = linalg_inv_ex(*differentiated(_inverse, pull_back, matrices("linalg.inv", A, square=True)))
    if check_errors:
        require_success("linalg.inv", result.info, _SINGULAR)
    return result


@with_out
def inv(A: Tensor) -> Tensor:
    return inv_ex(A, check_errors=True).inverse


def _determinant(A: Tensor) -> Tensor:
    return filled(A, A.shape[:-2], value=1) if 0 in A.shape else paddle.linalg.det(A)


def _determinant_gradient(A: Tensor, value: Tensor, gradient: Tensor) -> Tensor:
    """As in torch, a singular matrix gets its adjugate only under `create_graph`, and otherwise zeros."""
    if A.shape[-1] == 1:
        return gradient[..., None, None]
    inverse, info = inv_ex(A)
    if not paddle.is_grad_enabled():
        inverse = choose((info != 0)[..., None, None], 0, inverse)
    elif own.any(info != 0) and own.all(own.isfinite(A)):
        U, S, Vh = paddle.linalg.svd(A)
        others = prod(choose(identity(A, A.shape[-1]).astype("bool"), 1, S.unsqueeze(-2)), -1)
        value, inverse = det(product(U, Vh)), adjoint(product(U * as_row(others, A.dtype), Vh))
    return (gradient * conjugate(value))[..., None, None] * adjoint(inverse)


@with_out
def det(A: Tensor) -> Tensor:
    return differentiated(_determinant, _determinant_gradient, matrices("linalg.det", A, square=True))


def _sign_and_logarithm(A: Tensor) -> tuple[Tensor, Tensor]:
    if 0 in A.shape:
        return filled(A, A.shape[:-2], value=1), filled(A, A.shape[:-2], real_dtype(A.dtype))
    LU, pivots, _ = _factor(A)
    swaps = own.sum(pivots != own.cumsum(paddle.ones_like(pivots), -1, dtype=pivots.dtype), -1)
    factors = diagonal_of(LU)
    sign = own.prod(sgn(factors), -1) * cast(1 - swaps % 2 * 2, A.dtype)
    return choose(same(sign, 0), 0, sign), own.sum(own.log(own.abs(factors)), -1)


def _logarithm_gradient(A: Tensor, sign: Tensor, _: Tensor, g_sign: Tensor | None, g_log: Tensor | None) -> Tensor:
    factor = paddle.zeros_like(sign) if g_log is None else cast(g_log, A.dtype)
    if g_sign is not None and A.dtype in COMPLEX:
        factor = factor + cast(own.imag(conjugate(sign) * g_sign), A.dtype) * 1j
    return factor[..., None, None] * adjoint(inv_ex(A).inverse)


@with_out
def slogdet(A: Tensor) -> Any:
    A = matrices("linalg.slogdet", A, square=True)
    return linalg_slogdet(*differentiated(_sign_and_logarithm, _logarithm_gradient, A))


@with_out
def tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    leading, trailing = list(input.shape[:ind]), list(input.shape[ind:])
    size = math.prod(leading)
    if ind < 1 or size != math.prod(trailing):
        raise RuntimeError(f"linalg.tensorinv(): ind={ind} does not split the shape {list(input.shape)} evenly")
    return inv(input.reshape([size, size])).reshape(trailing + leading)


@with_out
def tensorsolve(input: Tensor, other: Tensor, dims: Sequence[int] | None = None) -> Tensor:
    last = [axis_of(dim, input.ndim) for dim in dims or ()]
    A = own.transpose(input, [axis for axis in range(input.ndim) if axis not in last] + last)
    size, shape = math.prod(other.shape), list(A.shape[other.ndim :])
    if size != math.prod(shape):
        raise RuntimeError(f"linalg.tensorsolve(): {list(A.shape)} and {list(other.shape)} make no square system")
    return solve(A.reshape([size, size]), other.reshape([size])).reshape(shape)
