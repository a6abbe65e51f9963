"""Norms of vectors and matrices, and condition numbers."""

from __future__ import annotations

import math
from typing import Any

from paddle import Tensor

from .._core.computing import choose, operator, own, require_floats
from .._core.dtypes import DType, cast, real_dtype, widened
from .._core.factories import as_ints
from .._core.tensors import axis_of
from .._ops import reductions
from ._lu import inv_ex
from ._matrices import filled, matrices
from ._spectral import svdvals

__all__ = ["cond", "matrix_norm", "norm", "vector_norm"]


@operator
def vector_norm(x: Tensor, ord: Any = 2, dim: Any = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    return reductions.p_norm(x, float(ord), dim, keepdim, dtype=dtype)


@operator
def matrix_norm(
    input: Tensor, ord: Any = "fro", dim: Any = (-2, -1), keepdim: bool = False, *, dtype: DType = None
) -> Tensor:
    input = input if dtype is None else cast(input, dtype)
    require_floats("linalg.matrix_norm", input)
    axes = [axis_of(one, input.ndim) for one in as_ints(dim)]
    if len(axes) != 2 or axes[0] == axes[1]:
        raise RuntimeError(f"a matrix norm is taken over two dimensions, not over {dim}")
    if ord == "fro":
        return vector_norm(input, 2, axes, keepdim)
    if ord not in ("nuc", 1, -1, 2, -2, math.inf, -math.inf):
        raise RuntimeError(f"there is no matrix norm of order {ord!r}")
    A = own.moveaxis(widened(input), axes, [-2, -1])
    sizes = svdvals(A) if ord in ("nuc", 2, -2) else own.sum(own.abs(A), -2 if abs(ord) == 1 else -1)
    if ord == "nuc" or (0 in sizes.shape and (ord > 0 or sizes.shape[-1])):
        result = own.sum(sizes, -1)
    elif sizes.shape[-1] == 0:
        raise IndexError(f"an empty matrix has no norm of order {ord}")
    else:
        result = (own.amax if ord > 0 else own.amin)(sizes, -1)
    return cast(result.unsqueeze(sorted(axes)) if keepdim else result, real_dtype(input.dtype))


@operator
def norm(input: Tensor, ord: Any = None, dim: Any = None, keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    axes = list(range(input.ndim)) if dim is None else as_ints(dim)
    if len(axes) not in (1, 2) and (dim is not None or ord is not None):
        raise RuntimeError(f"linalg.norm() is taken over one or two dimensions, not {len(axes)}")
    if isinstance(ord, str) or (ord is not None and len(axes) == 2):
        return matrix_norm(input, ord, axes, keepdim, dtype=dtype)
    return vector_norm(input, 2 if ord is None else ord, axes, keepdim, dtype=dtype)


@operator
def cond(input: Tensor, p: Any = None) -> Tensor:
    is_spectral = p in (None, 2, -2)
    A = matrices("linalg.cond", input, square=not is_spectral)
    if 0 in A.shape:
        return filled(A, A.shape[:-2], real_dtype(A.dtype))
    if is_spectral:
        S = svdvals(A)
        return S[..., -1] / S[..., 0] if p == -2 else S[..., 0] / S[..., -1]
    inverse, info = inv_ex(A)
    is_singular = info != 0
    return choose(
        is_singular, math.inf, matrix_norm(A, p) * matrix_norm(choose(is_singular[..., None, None], 0, inverse), p)
    )
