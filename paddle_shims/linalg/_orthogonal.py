"""The QR factorization, and the Householder reflections that make it up."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import choose, own, same
from .._core.derivatives import differentiated
from .._core.dtypes import cast
from .._ops.reductions import p_norm
from ._matrices import (
    adjoint,
    conjugate,
    filled,
    identity,
    lower_part,
    matrices,
    product,
    real_part,
    with_diagonal,
)
from ._triangular import divided

__all__ = ["householder_product", "qr"]

linalg_qr = namedtuple("linalg_qr", ["Q", "R"])


def _tall_gradient(Q: Tensor, R: Tensor, gQ: Tensor, gR: Tensor) -> Tensor:
    inner = product(R, adjoint(gR)) - product(adjoint(gQ), Q)
    below = lower_part(inner, -1)
    mirrored = with_diagonal(below + adjoint(below), real_part(inner))
    return divided(adjoint(R), gQ + product(Q, mirrored), upper=False, left=False)


def _gradient(A: Tensor, Q: Tensor, R: Tensor, gQ: Tensor | None, gR: Tensor | None) -> Tensor:
    rows, columns = A.shape[-2:]
    if Q.shape[-1] > columns:
        raise RuntimeError("the complete QR factorization of a tall matrix has no gradient")
    gQ, gR = paddle.zeros_like(Q) if gQ is None else gQ, paddle.zeros_like(R) if gR is None else gR
    if rows >= columns:
        return _tall_gradient(Q, R, gQ, gR)
    gQ = gQ + product(A[..., rows:], adjoint(gR[..., rows:]))
    return own.concat([_tall_gradient(Q, R[..., :rows], gQ, gR[..., :rows]), product(Q, gR[..., rows:])], -1)


@with_out
def qr(A: Tensor, mode: str = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(f"mode is 'reduced', 'complete' or 'r', not {mode!r}")

    def compute(A: Tensor) -> Any:
        if 0 not in A.shape:
            return tuple(paddle.linalg.qr(A, "complete" if mode == "complete" else "reduced"))
        *batch, rows, columns = A.shape
        inner = rows if mode == "complete" else min(rows, columns)
        return identity(A, rows, inner), filled(A, [*batch, inner, columns])

    Q, R = differentiated(compute, _gradient, matrices("linalg.qr", A))
    return linalg_qr(Q.reshape([-1])[:0] if mode == "r" else Q, R)


def reflected(reflectors: Tensor, tau: Tensor, B: Tensor, order: Iterable[int]) -> Tensor:
    """`B` after the reflections `I - tau v vᴴ` whose numbers `order` gives. Each `v` lies below the diagonal."""
    if list(tau.shape[:-1]) != list(reflectors.shape[:-2]) or tau.shape[-1] > min(reflectors.shape[-2:]):
        raise RuntimeError(f"tau of shape {list(tau.shape)} does not fit reflectors of shape {list(reflectors.shape)}")
    if 0 in tau.shape or 0 in B.shape:
        return B + own.sum(reflectors[..., :0]) + own.sum(tau[..., :0])  # the result stays in the graph
    vectors = with_diagonal(lower_part(reflectors), 1)
    for step in order:
        vector = vectors[..., step : step + 1]
        B = B - product(vector * tau[..., None, step : step + 1], product(adjoint(vector), B))
    return B


@with_out
def householder_product(input: Tensor, tau: Tensor) -> Tensor:
    A = matrices("linalg.householder_product", input)
    if A.shape[-2] < A.shape[-1]:
        raise RuntimeError(f"linalg.householder_product() needs no more columns than rows, not {list(A.shape)}")
    return reflected(A, tau, identity(A, *A.shape[-2:]), reversed(range(tau.shape[-1])))


def householder_factors(A: Tensor) -> tuple[Tensor, Tensor]:
    """R with the reflectors below it, and their scales, as LAPACK lays them out."""
    A, taus = A.detach().clone(), filled(A, [*A.shape[:-2], min(A.shape[-2:])])
    for step in range(0 if 0 in A.shape else taus.shape[-1]):
        column = A[..., step:, step : step + 1].clone()
        head, length = column[..., :1, :], p_norm(column, 2, -2, True)
        is_done = own.all(same(with_diagonal(column, head - conjugate(head)), 0), -2, True)  # only a real head
        peak = cast(choose(real_part(head) < 0, length, -length), A.dtype)
        tau = choose(is_done, 0, (peak - head) / peak)
        vector = with_diagonal(choose(is_done, 0, column / (head - peak)), 1)
        rest = A[..., step:, step:]
        A[..., step:, step:] = rest - product(vector * conjugate(tau), product(adjoint(vector), rest))
        A[..., step:, step : step + 1] = with_diagonal(vector, choose(is_done, head, peak))
        taus[..., step] = tau[..., 0, 0]
    return A, taus
