"""The linear algebra of torch's top level and of its tensors, most of which is older than `torch.linalg`."""

from __future__ import annotations

import math
from collections import namedtuple
from typing import Any

from paddle import Tensor

from .. import linalg
from .._core.adapting import with_out
from .._core.computing import choose, operator, own, reduced_axes
from .._core.dtypes import COMPLEX, DType, cast, real_dtype
from .._ops import sampling
from .._ops.reductions import p_norm
from ..linalg._lu import linalg_lu, permutation, triangles
from ..linalg._matrices import (
    adjoint,
    conjugate,
    filled,
    identity,
    in_one_batch,
    matrices,
    product,
    require_rows,
    transposed,
)
from ..linalg._orthogonal import householder_factors, reflected
from ..linalg._triangular import solve_factored

__all__ = [
    *("cholesky", "cholesky_inverse", "cholesky_solve", "det", "frobenius_norm", "geqrf", "inverse", "logdet", "lu"),
    *("lu_solve", "lu_unpack", "matrix_exp", "matrix_power", "norm", "nuclear_norm", "orgqr", "ormqr", "pca_lowrank"),
    *("pinverse", "qr", "slogdet", "svd", "svd_lowrank", "tensor_lu", "triangular_solve", "vander"),
]

_Svd = namedtuple("_Svd", ["U", "S", "V"])
_Reflectors = namedtuple("_Reflectors", ["a", "tau"])
_Solution = namedtuple("_Solution", ["solution", "cloned_coefficient"])

matrix_exp = operator(linalg.matrix_exp)
matrix_power = operator(linalg.matrix_power)


@operator
def norm(
    input: Tensor, p: Any = "fro", dim: Any = None, keepdim: bool = False, out: Any = None, dtype: DType = None
) -> Tensor:
    return _norm(input if dtype is None else cast(input, dtype), p, dim, keepdim, out=out)  # type: ignore[call-arg]


@with_out
def _norm(input: Tensor, p: Any, dim: Any, keepdim: bool) -> Tensor:
    if p != "nuc":
        return p_norm(input, 2 if p in ("fro", None) else float(p), dim, keepdim)
    if len(axes := reduced_axes(dim, input.ndim)) != 2:
        raise RuntimeError("the nuclear norm is taken over two dimensions")
    result = own.sum(linalg.svdvals(own.moveaxis(input, axes, [-2, -1])), -1)
    return cast(result.unsqueeze(axes) if keepdim else result, real_dtype(input.dtype))


@operator
def det(input: Tensor) -> Tensor:
    return linalg.det(input)


@operator
def slogdet(input: Tensor) -> Any:
    return linalg.slogdet(input)


@operator
def logdet(input: Tensor) -> Tensor:
    sign, logarithm = linalg.slogdet(input)
    if sign.dtype in COMPLEX:
        return own.complex(logarithm, own.angle(sign))
    return choose(sign < 0, math.nan, logarithm)


@operator
def inverse(input: Tensor) -> Tensor:
    return linalg.inv(input)


@operator
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    return linalg.pinv(input, rcond)


@operator
def cholesky(input: Tensor, upper: bool = False) -> Tensor:
    return linalg.cholesky(input, upper=upper)


@operator
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    name = "cholesky_solve"
    factor, B = in_one_batch(name, matrices(name, input2, square=True), matrices(name, input))
    require_rows(name, factor, B)
    return solve_factored(adjoint(factor) if upper else factor, B)


@operator
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    factor = matrices("cholesky_inverse", input, square=True)
    return cholesky_solve(identity(factor, factor.shape[-1]), factor, upper)


@operator
def triangular_solve(
    input: Tensor, A: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> Any:
    A, B = in_one_batch("triangular_solve", matrices("triangular_solve", A), matrices("triangular_solve", input))
    system = transposed(A) if transpose else A
    X = linalg.solve_triangular(system, B, upper=bool(upper) != bool(transpose), unitriangular=unitriangular)
    return _Solution(X, A + own.sum(B[..., :0]))  # as in torch, a copy that depends on both


@operator
def qr(input: Tensor, some: bool = True) -> Any:
    return linalg.qr(input, "reduced" if some else "complete")


@operator
def geqrf(input: Tensor) -> Any:
    A = matrices("geqrf", input)
    return _Reflectors(*householder_factors(A))


@operator
def orgqr(input: Tensor, input2: Tensor) -> Tensor:
    return linalg.householder_product(input, input2)


@operator
def ormqr(input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: bool = False) -> Tensor:
    if not left:
        return adjoint(ormqr(input, input2, adjoint(input3), True, not transpose))
    reflectors, B = matrices("ormqr", input), matrices("ormqr", input3)
    require_rows("ormqr", reflectors, B)
    steps = range(input2.shape[-1])
    return reflected(reflectors, conjugate(input2) if transpose else input2, B, steps if transpose else reversed(steps))


@operator
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    U, S, Vh = linalg.svd(input, not some and compute_uv)
    if compute_uv:
        return _Svd(U, S, adjoint(Vh))
    *batch, rows, columns = input.shape
    return _Svd(filled(U, [*batch, rows, rows]), S, filled(U, [*batch, columns, columns]))


_stored = with_out(lambda result: result)  # for an `out` that may be positional


def lu(A: Tensor, pivot: bool = True, get_infos: bool = False, out: Any = None) -> Any:
    factors = linalg.lu_factor_ex(A, pivot=pivot)
    return _stored(factors if get_infos and out is None else factors[: 3 if get_infos else 2], out=out)  # type: ignore[call-arg]


tensor_lu = operator(lambda input, pivot=True, get_infos=False: tuple(lu(input, pivot, get_infos)), "lu")


@operator
def lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    return linalg.lu_solve(LU_data, LU_pivots, input)


@with_out
def lu_unpack(LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True) -> Any:
    LU = matrices("lu_unpack", LU_data)
    P = permutation(LU, LU_pivots) if unpack_pivots else filled(LU, [0])
    return linalg_lu(P, *(triangles(LU) if unpack_data else (LU.reshape([-1])[:0], LU.reshape([-1])[:0])))


@operator
def frobenius_norm(input: Tensor, dim: Any, keepdim: bool = False) -> Tensor:
    return linalg.vector_norm(input, 2, dim, keepdim)


@operator
def nuclear_norm(input: Tensor, dim: Any = (-2, -1), keepdim: bool = False) -> Tensor:
    dim, keepdim = ((-2, -1), dim) if isinstance(dim, bool) else (dim, keepdim)
    return linalg.matrix_norm(input, "nuc", dim, keepdim)


def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    if x.ndim != 1:
        raise RuntimeError(f"vander() needs a vector, not the shape {list(x.shape)}")
    powers = linalg.vander(x, N=N)
    return powers if increasing else own.flip(powers, [1])


def svd_lowrank(A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None) -> Any:
    """The SVD within a random subspace, which power iteration turns toward the leading singular vectors."""
    A = matrices("svd_lowrank", A if A.is_dense() else A.to_dense())
    A = A if M is None else A - M
    if A.shape[-2] < A.shape[-1]:
        V, S, U = svd_lowrank(adjoint(A), q, niter)
        return U, S, V
    probes = sampling.randn(A.shape[-1], 6 if q is None else q, dtype=A.dtype, device=A.place)
    basis = linalg.qr(product(A, probes)).Q
    for _ in range(2 if niter is None else niter):
        basis = linalg.qr(product(A, linalg.qr(product(adjoint(A), basis)).Q)).Q
    U, S, V = svd(product(adjoint(basis), A))
    return product(basis, U), S, V


def pca_lowrank(A: Tensor, q: int | None = None, center: bool = True, niter: int = 2) -> Any:
    A = matrices("pca_lowrank", A if A.is_dense() else A.to_dense())
    rank = min(A.shape[-2:])
    if q is not None and not 0 <= q <= rank:
        raise ValueError(f"q must lie between 0 and {rank}, not be {q}")
    return svd_lowrank(A - own.mean(A, -2, True) if center else A, min(6, rank) if q is None else q, niter)
