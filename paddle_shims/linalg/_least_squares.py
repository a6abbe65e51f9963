"""What depends on the numerical rank of a matrix: the rank itself, the pseudoinverse and least squares."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import choose, own
from .._core.derivatives import differentiated
from .._core.dtypes import cast, real_dtype
from .._core.tensors import is_eager
from ._matrices import (
    LinAlgError,
    adjoint,
    as_row,
    conjugate,
    filled,
    in_one_batch,
    is_batch_of_vectors,
    matrices,
    product,
    real_part,
    require_rows,
    transposed,
)
from ._spectral import eigh, eigvalsh, svd, svdvals

__all__ = ["lstsq", "matrix_rank", "pinv"]

linalg_lstsq = namedtuple("linalg_lstsq", ["solution", "residuals", "rank", "singular_values"])


def _counts(A: Tensor, values: Tensor, atol: Any, rtol: Any) -> Tensor:
    """Which singular values or eigenvalues are not taken for zero."""
    sizes = own.abs(values)
    absolute = cast(0 if atol is None else atol, sizes.dtype).unsqueeze(-1)
    if rtol is None:
        relative = choose(absolute > 0, 0, cast(paddle.finfo(sizes.dtype).eps * max(A.shape[-2:]), sizes.dtype))
    else:
        relative = cast(rtol, sizes.dtype).unsqueeze(-1)
    return sizes > own.maximum(absolute, relative * own.amax(sizes, -1, True))


@with_out
def matrix_rank(input: Tensor, tol: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None) -> Any:
    A = matrices("linalg.matrix_rank", input).detach()
    if 0 in A.shape:
        return filled(A, A.shape[:-2], paddle.int64)
    atol, rtol = (atol, rtol) if tol is None else (tol, 0)
    return own.sum(_counts(A, eigvalsh(A) if hermitian else svdvals(A), atol, rtol), -1).detach()


def _pseudoinverse_gradient(A: Tensor, X: Tensor, gX: Tensor) -> Tensor:
    """At constant rank. Unlike the gradient of the SVD, it is finite where singular values are equal."""
    Xh, gXh = adjoint(X), adjoint(gX)
    if A.shape[-2] < A.shape[-1]:  # keeps the intermediate matrices small
        return adjoint(_pseudoinverse_gradient(adjoint(A), Xh, gXh))
    off_range, off_domain = product(gXh, product(X, Xh)), product(Xh, product(X, gXh))
    inside = product(Xh, product(gX, Xh)) + product(A, product(X, off_range)) + product(off_domain, product(X, A))
    return off_range + off_domain - inside


@with_out
def pinv(input: Tensor, rcond: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None) -> Tensor:
    def compute(A: Tensor) -> Tensor:
        if 0 in A.shape:
            return transposed(A).clone()
        if hermitian:
            S, U = eigh(A)
            V = U
        else:
            U, S, Vh = svd(A, False)
            V = adjoint(Vh)
        counts = _counts(A, S, atol, rtol if rcond is None else rcond)
        return product(V * as_row(choose(counts, 1 / choose(counts, S, 1), 0), A.dtype), adjoint(U))

    return differentiated(compute, _pseudoinverse_gradient, matrices("linalg.pinv", input))


@with_out
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None) -> Any:
    """Every driver solves by the SVD. As in torch, it decides which of the further results are empty."""
    name = "linalg.lstsq"
    driver = (driver or ("gelsy" if not is_eager(input) or input.place.is_cpu_place() else "gels")).lower()
    if driver not in ("gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError(f"driver is 'gels', 'gelsy', 'gelsd' or 'gelss', not {driver!r}")
    given, is_vector = matrices(name, input), is_batch_of_vectors(input, b)
    A, B = in_one_batch(name, given, matrices(name, b.unsqueeze(-1) if is_vector else b))
    require_rows(name, A, B)
    if driver == "gels":
        rcond = 0  # it assumes full rank
    elif rcond is not None and rcond < 0:
        rcond = paddle.finfo(real_dtype(A.dtype)).eps
    X, rank = product(pinv(A, rcond), B), matrix_rank(given, rtol=rcond)
    has_full_rank = not is_eager(rank) or 0 in rank.shape or bool(own.all(rank == min(A.shape[-2:])))
    if driver == "gels" and not has_full_rank:
        raise LinAlgError(f"{name}: the driver 'gels' needs a matrix of full rank")
    misfit = product(A, X) - B
    residuals = own.sum(real_part(misfit * conjugate(misfit)), -2)
    has_residuals = A.shape[-2] > A.shape[-1] and driver != "gelsy" and has_full_rank
    return linalg_lstsq(
        X.squeeze(-1) if is_vector else X,
        residuals if has_residuals else residuals.reshape([-1])[:0],
        filled(A, [0], paddle.int64) if driver == "gels" else rank,
        svdvals(given.detach()) if driver in ("gelsd", "gelss") else filled(A, [0], real_dtype(A.dtype)),
    )
