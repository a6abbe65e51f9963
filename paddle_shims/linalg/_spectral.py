"""Singular values and eigenvalues."""

from __future__ import annotations

import math
from collections import namedtuple
from collections.abc import Callable
from typing import Any, TypeAlias

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import choose, own
from .._core.derivatives import differentiated
from .._core.dtypes import COMPLEX, cast, promote_types, real_dtype
from .._core.tensors import is_eager
from ._lu import solve_ex
from ._matrices import (
    LinAlgError,
    adjoint,
    as_row,
    conjugate,
    diagonal_of,
    filled,
    identity,
    lower_part,
    matrices,
    product,
    real_part,
    with_diagonal,
)

__all__ = ["eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals"]

linalg_eig = namedtuple("linalg_eig", ["eigenvalues", "eigenvectors"])
linalg_svd = namedtuple("linalg_svd", ["U", "S", "Vh"])
Gradient: TypeAlias = Tensor | None


def _converged(name: str, kernel: Callable[..., Any], *args: Any) -> Any:
    try:
        return tuple(kernel(*args))
    except (ValueError, RuntimeError) as error:
        raise LinAlgError(f"{name}: the algorithm failed to converge; is the input finite?") from error


def _is_finite(A: Tensor) -> bool:
    return not is_eager(A) or bool(own.all(own.isfinite(A)))


def _gaps(values: Tensor) -> Tensor:
    """The differences of all pairs, with 1 on the diagonal."""
    return with_diagonal(values.unsqueeze(-2) - values.unsqueeze(-1), 1)


def _skew(X: Tensor) -> Tensor:
    return X - adjoint(X)


def _singular_gradient(
    A: Tensor, U: Tensor, S: Tensor, Vh: Tensor, gU: Gradient, gS: Gradient, gVh: Gradient
) -> Tensor:
    rank = S.shape[-1]
    U, Vh, S = U[..., :rank], Vh[..., :rank, :], cast(S, A.dtype)
    gA = paddle.zeros_like(A) if gS is None else product(U * as_row(gS, A.dtype), Vh)
    if gU is None and gVh is None:
        return gA
    gU = paddle.zeros_like(U) if gU is None else gU[..., :rank]
    gVh = paddle.zeros_like(Vh) if gVh is None else gVh[..., :rank, :]
    across, down = S.unsqueeze(-2), S.unsqueeze(-1)
    left, right = _skew(product(adjoint(U), gU)), _skew(product(Vh, adjoint(gVh)))
    inner = (left * across + down * right) / _gaps(S * S)
    if A.dtype in COMPLEX:
        inner = with_diagonal(inner, left / (across * 2))
    gA = gA + product(U, inner, Vh)
    if A.shape[-2] > rank:
        outside = gU / across
        gA = gA + product(outside - product(U, product(adjoint(U), outside)), Vh)
    if A.shape[-1] > rank:
        outside = gVh / down
        gA = gA + product(U, outside - product(outside, adjoint(Vh), Vh))
    return gA


@with_out
def svd(A: Tensor, full_matrices: bool = True, *, driver: str | None = None) -> Any:
    """`driver` only chooses among cuSOLVER's algorithms."""

    def compute(A: Tensor) -> Any:
        if 0 not in A.shape:
            if not _is_finite(A):
                raise LinAlgError("linalg.svd: the algorithm failed to converge, since the input is not finite")
            return _converged("linalg.svd", paddle.linalg.svd, A, bool(full_matrices))
        *batch, rows, columns = A.shape
        rank = min(rows, columns)
        U, Vh = (
            identity(A, rows, rows if full_matrices else rank),
            identity(A, columns if full_matrices else rank, columns),
        )
        return U, filled(A, [*batch, rank], real_dtype(A.dtype)), Vh

    return linalg_svd(*differentiated(compute, _singular_gradient, matrices("linalg.svd", A)))


@with_out
def svdvals(A: Tensor, *, driver: str | None = None) -> Tensor:
    return svd(A, False).S


def _hermitian_gradient(A: Tensor, L: Tensor, V: Tensor, gL: Gradient, gV: Gradient) -> Tensor:
    if gV is None:
        return product(V * as_row(gL, A.dtype), adjoint(V))
    inner = _skew(product(adjoint(V), gV)) / cast(_gaps(L) * 2, A.dtype)
    return product(V, with_diagonal(inner, 0 if gL is None else as_row(gL, A.dtype)), adjoint(V))


def _hermitian(A: Tensor) -> Any:
    if 0 in A.shape:
        return filled(A, A.shape[:-1], real_dtype(A.dtype)), A.clone()
    if _is_finite(lower_part(A)):
        return _converged("linalg.eigh", paddle.linalg.eigh, A)
    is_finite = own.all(own.isfinite(lower_part(A)), [-2, -1], True)
    L, V = _converged("linalg.eigh", paddle.linalg.eigh, choose(is_finite, A, 0))
    return choose(is_finite.squeeze(-1), L, math.nan), choose(is_finite, V, math.nan)


@with_out
def eigh(input: Tensor, UPLO: str = "L") -> Any:
    if UPLO.upper() not in ("L", "U"):
        raise RuntimeError(f"UPLO is 'L' or 'U', not {UPLO!r}")
    A = matrices("linalg.eigh", input, square=True)
    return linalg_eig(*differentiated(_hermitian, _hermitian_gradient, A if UPLO.upper() == "L" else adjoint(A)))


@with_out
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    return eigh(input, UPLO).eigenvalues


def _general(A: Tensor) -> Any:
    dtype = promote_types(A.dtype, paddle.complex64)
    if 0 in A.shape:
        return filled(A, A.shape[:-1], dtype), filled(A, A.shape, dtype)
    if not _is_finite(A):  # LAPACK may end the process
        raise RuntimeError("linalg.eig: the input must not hold infinities or NaN")
    return _converged("linalg.eig", paddle.linalg.eig, A)


def _general_gradient(A: Tensor, L: Tensor, V: Tensor, gL: Gradient, gV: Gradient) -> Tensor:
    Vh, inner = adjoint(V), paddle.zeros_like(V)
    if gV is not None:
        inner = product(Vh, gV)
        lengthening = as_row(real_part(diagonal_of(inner)), V.dtype)  # the vectors keep a length of 1
        inner = (inner - product(Vh, V * lengthening)) / conjugate(_gaps(L))
    gA = solve_ex(Vh, product(with_diagonal(inner, 0 if gL is None else gL.unsqueeze(-2)), Vh)).result
    return gA if A.dtype in COMPLEX else real_part(gA)


@with_out
def eig(input: Tensor) -> Any:
    return linalg_eig(*differentiated(_general, _general_gradient, matrices("linalg.eig", input, square=True)))


@with_out
def eigvals(input: Tensor) -> Tensor:
    return eig(input).eigenvalues
