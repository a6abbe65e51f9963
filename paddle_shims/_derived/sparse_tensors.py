"""The ways from dense tensors and plain data to sparse tensors. They load the `sparse` package when called."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from .._core.adapting import or_own_method
from .._core.tensors import is_sparse_stand_in, is_tensor
from .._ops.dtypes import layout_of, sparse_coo, sparse_csc, sparse_csr

__all__ = [
    *("hspmm", "is_sparse", "is_sparse_csr", "smm", "sparse_coo_tensor", "sparse_csc_tensor", "sparse_csr_tensor"),
    *("sspaddmm", "to_sparse_coo", "to_sparse_csr"),
]


def is_sparse(value: Any) -> Any:
    """`value.is_sparse`. Paddle's is a method, and so always true."""
    return layout_of(value) == sparse_coo if is_tensor(value) else value.is_sparse


def is_sparse_csr(value: Any) -> Any:
    return layout_of(value) == sparse_csr if is_tensor(value) else value.is_sparse_csr


def sparse_coo_tensor(*args: Any, **options: Any) -> Any:
    from ..sparse._construction import coordinates

    return coordinates(*args, **options)


def sparse_csr_tensor(crow_indices: Any, col_indices: Any, values: Any, size: Any = None, **options: Any) -> Any:
    from ..sparse._construction import compressed

    return compressed(crow_indices, col_indices, values, size, sparse_csr, **options)


def sparse_csc_tensor(ccol_indices: Any, row_indices: Any, values: Any, size: Any = None, **options: Any) -> Any:
    from ..sparse._construction import compressed

    return compressed(ccol_indices, row_indices, values, size, sparse_csc, **options)


def to_sparse(self: Tensor, sparse_dim: int | None = None, *, layout: Any = None, dense_dim: int | None = None) -> Any:
    from ..sparse._tensor import from_dense

    return from_dense(self, self.ndim - (dense_dim or 0) if sparse_dim is None else sparse_dim).to_sparse(layout=layout)


@or_own_method
def to_sparse_coo(self: Tensor) -> Any:
    return to_sparse(self)


@or_own_method
def to_sparse_csr(self: Tensor, dense_dim: int | None = None) -> Any:
    return to_sparse(self, layout=sparse_csr, dense_dim=dense_dim)


def to_sparse_csc(self: Tensor, dense_dim: int | None = None) -> Any:
    return to_sparse(self, layout=sparse_csc, dense_dim=dense_dim)


def sparse_mask(self: Tensor, mask: Any) -> Any:
    from ..sparse._arithmetic import masked

    return masked(self, _required(mask))


def hspmm(mat1: Any, mat2: Tensor) -> Any:
    from ..sparse._products import hybrid_product

    return hybrid_product(_required(mat1), mat2)


def smm(input: Any, mat2: Tensor) -> Any:
    from ..sparse._products import sparse_product

    return sparse_product(_required(input), mat2)


def sspaddmm(input: Any, mat1: Any, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Any:
    return _required(input) * beta + smm(mat1, mat2) * alpha


def _required(tensor: Any) -> Any:
    if not is_sparse_stand_in(tensor):
        raise RuntimeError("expected a sparse tensor")
    return tensor
