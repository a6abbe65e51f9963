"""Triangular systems, and the Cholesky factorization."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.computing import choose, own
from .._core.derivatives import differentiated
from .._core.dtypes import COMPLEX, cast
from .._core.tensors import is_eager
from ._matrices import (
    adjoint,
    diagonal_of,
    filled,
    in_one_batch,
    lower_part,
    matrices,
    no_failures,
    product,
    real_part,
    require_rows,
    require_success,
    upper_part,
)

__all__ = ["cholesky", "cholesky_ex", "solve_triangular"]

linalg_cholesky_ex = namedtuple("linalg_cholesky_ex", ["L", "info"])
_INDEFINITE = "the input is not positive-definite (the leading minor of order {} is not positive-definite)"


def divided(A: Tensor, B: Tensor, *, upper: bool, left: bool = True, unit: bool = False) -> Tensor:
    """`A⁻¹ B`, or else `B A⁻¹`, for triangular matrices and one batch."""
    if not left:
        return adjoint(divided(adjoint(A), adjoint(B), upper=not upper, unit=unit))

    def compute(A: Tensor, B: Tensor) -> Tensor:
        return B.clone() if 0 in B.shape else paddle.linalg.triangular_solve(A, B, bool(upper), False, bool(unit))

    def pull_back(A: Tensor, B: Tensor, X: Tensor, gX: Tensor) -> tuple[Tensor, Tensor]:
        gB = divided(adjoint(A), gX, upper=not upper, unit=unit)
        gA = -product(gB, adjoint(X))
        return upper_part(gA, int(unit)) if upper else lower_part(gA, -int(unit)), gB

    return differentiated(compute, pull_back, A, B)


@with_out
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    name = "linalg.solve_triangular"
    A, B = in_one_batch(name, matrices(name, input, square=True), matrices(name, B))
    require_rows(name, A, B if left else adjoint(B))
    return divided(A, B, upper=upper, left=left, unit=unitriangular)


def _by_columns(A: Tensor) -> tuple[Tensor, Tensor]:
    """Slower than Paddle's kernel, which takes no complex matrix and does not say which minor failed."""
    info, columns, rest = no_failures(A), [], A
    for step in range(A.shape[-1]):
        pivot = real_part(rest[..., 0, 0])
        info = choose((info == 0) & ~(pivot > 0), step + 1, info)
        column = rest[..., :1] / cast(own.sqrt(choose(info == 0, pivot, 1)), A.dtype)[..., None, None]
        columns.append(own.concat([filled(A, [*A.shape[:-2], step, 1]), column], -2) if step else column)
        if step + 1 < A.shape[-1]:
            rest = (rest - product(column, adjoint(column)))[..., 1:, 1:]
    return own.concat(columns, -1), info


def _factor(A: Tensor) -> tuple[Tensor, Tensor]:
    if 0 in A.shape:
        return A.clone(), no_failures(A)
    if A.dtype in COMPLEX:
        return _by_columns(A)
    try:
        L = paddle.linalg.cholesky(A)
    except (ValueError, RuntimeError):
        return _by_columns(A)
    return _by_columns(A) if is_eager(L) and own.any(own.isnan(diagonal_of(L))) else (L, no_failures(A))


@with_out
def cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False) -> Any:
    A = matrices("linalg.cholesky", input, square=True)

    def pull_back(A: Tensor, L: Tensor, info: Tensor, gL: Tensor) -> Tensor:
        inner = product(adjoint(L), gL)
        inner = (lower_part(inner) + adjoint(lower_part(inner, -1))) * 0.5
        return divided(L, divided(adjoint(L), inner, upper=True), upper=False, left=False)

    L, info = differentiated(lambda A: _factor(adjoint(A) if upper else A), pull_back, A)
    if check_errors:
        require_success("linalg.cholesky", info, _INDEFINITE)
    return linalg_cholesky_ex(adjoint(L) if upper else L, info)


@with_out
def cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    return cholesky_ex(input, upper=upper, check_errors=True).L


def solve_factored(L: Tensor, B: Tensor) -> Tensor:
    """`(L Lᴴ)⁻¹ B`. As in torch, the half of `L` that is not read gets a gradient too."""

    def compute(L: Tensor, B: Tensor) -> Tensor:
        return divided(adjoint(L), divided(L, B, upper=False), upper=True)

    def pull_back(L: Tensor, B: Tensor, X: Tensor, gX: Tensor) -> tuple[Tensor, Tensor]:
        gB = solve_factored(L, gX)
        half = product(gB, adjoint(X))
        return -product(half + adjoint(half), L), gB

    return differentiated(compute, pull_back, L, B)
