"""Matrix products with a sparse factor. None of them makes that factor dense."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import paddle
from paddle import Tensor

from .._core.custom_nodes import CustomNode, save
from .._core.dtypes import cast, widened
from .._core.tensors import is_eager, is_sparse_stand_in, is_tensor, is_tracked
from .._ops import products
from ._entries import grouped, indices_of, matches, summed, taken
from ._tensor import SparseTensor, adopted, method

__all__ = ["addmm", "mm", "sampled_addmm"]

_TERMS_AT_ONCE = 2**22


def _pieces(count: int, width: int, least: int = 0) -> list[slice]:
    """Runs of entries whose terms, `width` for each, take a bounded amount of memory."""
    step = max(_TERMS_AT_ONCE // max(width, 1), least, 1)
    return [slice(start, start + step) for start in range(0, max(count, 1), step)]


def _spread(rows: Tensor, columns: Tensor, values: Tensor, dense: Tensor, height: int) -> Tensor:
    total = None
    for run in _pieces(rows.shape[0], dense.shape[1], least=height):
        part = summed(taken(dense, columns[run]) * values[run].unsqueeze(1), rows[run], height)
        total = part if total is None else total + part
    return total


def _sampled(rows: Tensor, columns: Tensor, left: Tensor, right: Tensor) -> Tensor:
    """The entries of `left @ right.T` at these places."""
    runs = _pieces(rows.shape[0], left.shape[1])
    return paddle.concat([(taken(left, rows[run]) * taken(right, columns[run])).sum(1) for run in runs])


class _Product:
    """The places of a sparse factor, and whichever factor needs no gradient."""

    def __init__(self, rows: Tensor, columns: Tensor, height: int, factors: list[Tensor]) -> None:
        self.rows, self.columns, self.height = rows, columns, height
        self.fixed = [factor if factor.stop_gradient else None for factor in factors]

    def factors(self, tracked: Iterable[Tensor]) -> list[Tensor]:
        others = iter(tracked)
        return [next(others) if factor is None else factor for factor in self.fixed]


class _Spread(CustomNode):
    """Keeps the two factors for the backward pass, where Paddle's operators would keep every term."""

    @staticmethod
    def forward(ctx: Any, product: _Product, tracked: list[Tensor]) -> Tensor:
        ctx.product = product
        save(ctx, *tracked)
        values, dense = product.factors(tracked)
        return _spread(product.rows, product.columns, values, dense, product.height)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[list[Tensor]]:
        product, gradients = ctx.product, []
        values, dense = product.factors(ctx.saved_tensor())
        if product.fixed[0] is None:
            gradients.append(_sampled(product.rows, product.columns, gradient, dense))
        if product.fixed[1] is None:
            gradients.append(_spread(product.columns, product.rows, values, gradient, dense.shape[0]))
        return (gradients,)


def _times_dense(rows: Tensor, columns: Tensor, values: Tensor, dense: Tensor, height: int) -> Tensor:
    factors = [widened(values), widened(dense)]
    if is_eager(dense) and is_tracked(values, dense) and not dense.is_complex() and rows.shape[0]:
        tracked = [factor for factor in factors if not factor.stop_gradient]
        return cast(_Spread.run(_Product(rows, columns, height, factors), tracked), dense.dtype)
    return cast(_spread(rows, columns, factors[0], factors[1], height), dense.dtype)


def _times_sparse(left: SparseTensor, right: SparseTensor) -> SparseTensor:
    first, second = matches(left._places[1], right._places[0])
    places = paddle.stack([taken(left._places[0], first), taken(right._places[1], second)])
    terms = taken(left._numbers, first) * taken(right._numbers, second)
    return SparseTensor(places, terms, [left.shape[0], right.shape[1]]).coalesce().to_sparse(layout=left.layout)


def matmul(left: Any, right: Any) -> Any:
    left, right = adopted(left), adopted(right)
    if left.dtype != right.dtype:
        raise RuntimeError(f"a matrix product needs one dtype, not {left.dtype} and {right.dtype}")
    if not left.ndim or not right.ndim or left.shape[-1] != right.shape[-2 if right.ndim > 1 else 0]:
        raise RuntimeError(f"the shapes {list(left.shape)} and {list(right.shape)} cannot be multiplied")
    if not is_sparse_stand_in(left):
        if right.ndim != 2:
            raise NotImplementedError("a dense tensor can be multiplied only by a single sparse matrix")
        product = matmul(right.t(), left.reshape([-1, left.shape[-1]]).t())
        return product.t().clone().contiguous().reshape([*left.shape[:-1], right.shape[1]])
    if left.dense_dim():
        raise NotImplementedError("a sparse tensor with dense dimensions cannot be multiplied")
    if is_sparse_stand_in(right) and (left.sparse_dim(), right.sparse_dim(), right.dense_dim()) == (2, 2, 0):
        return _times_sparse(left, right)
    if left.ndim == 2 and not is_sparse_stand_in(right):
        columns = paddle.moveaxis(right, -2, 0) if right.ndim > 2 else right
        flat = _times_dense(
            left._places[0], left._places[1], left._numbers, columns.reshape([left.shape[1], -1]), left.shape[0]
        )
        product = flat.reshape([left.shape[0], *columns.shape[1:]])
        return paddle.moveaxis(product, 0, -2).clone().contiguous() if right.ndim > 2 else product
    if is_sparse_stand_in(right) or (left.ndim, right.ndim) != (3, 3) or left.shape[0] != right.shape[0]:
        raise NotImplementedError(f"no sparse product takes the shapes {list(left.shape)} and {list(right.shape)}")
    (count, height, width), (batch, rows, columns) = left.shape, left._places.unbind()
    stacked = right.reshape([count * width, right.shape[2]])
    flat = _times_dense(batch * height + rows, batch * width + columns, left._numbers, stacked, count * height)
    return flat.reshape([count, height, right.shape[2]])


def __matmul__(self: SparseTensor, other: Any) -> Any:
    return matmul(self, other) if is_tensor(other) else NotImplemented


def __rmatmul__(self: SparseTensor, other: Any) -> Any:
    return matmul(other, self) if is_tensor(other) else NotImplemented


def _product_method(self: SparseTensor, *args: Any, **kwargs: Any) -> Any:
    return matmul(self, *args, *kwargs.values())


method(__matmul__)
method(__rmatmul__)
method(_product_method, "matmul", "mm", "mv", "bmm")


def mm(sparse: Any, dense: Any, reduce: str = "sum") -> Any:
    if reduce == "mean":
        counts = summed(paddle.ones_like(sparse._numbers), sparse._places[0], sparse.shape[0])
        return paddle.mm(sparse, dense) / counts.clip(min=1).unsqueeze(1)
    if reduce in ("amax", "amin", "max", "min"):
        (rows, columns), extreme = sparse._places.unbind(), reduce.removeprefix("a")
        terms = taken(dense, columns) * sparse._numbers.unsqueeze(1)
        return paddle.geometric.send_u_recv(terms, paddle.arange(len(terms)), rows, extreme, sparse.shape[0])
    if reduce != "sum":
        raise RuntimeError(f"`reduce` must be sum, mean, amax or amin, not {reduce!r}")
    return paddle.mm(sparse, dense)


def addmm(mat: Tensor, mat1: Any, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return products.addmm(mat, mat1, mat2, beta=beta, alpha=alpha)


def sampled_addmm(input: SparseTensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> SparseTensor:
    if mat1.ndim != 2 or [mat1.shape[0], *mat2.shape[1:]] != list(input.shape):
        raise RuntimeError(f"a product of {list(mat1.shape)} and {list(mat2.shape)} is not of {list(input.shape)}")
    if beta != 0 and is_tracked(input._numbers) and len(input._numbers) < input.shape[0] * input.shape[1]:
        raise NotImplementedError("torch gives absent entries of the input a gradient here; detach it, or pass beta=0")
    return input._with(beta * input._numbers + alpha * _sampled(input._places[0], input._places[1], mat1, mat2.t()))


def hybrid_product(sparse: SparseTensor, dense: Tensor) -> SparseTensor:
    """The rows of the product in which the sparse factor has an entry."""
    rows, _ = grouped(sparse._places[0])
    return SparseTensor(rows.unsqueeze(0), taken(matmul(sparse, dense), rows), [sparse.shape[0], dense.shape[1]], True)


def sparse_product(sparse: SparseTensor, dense: Tensor) -> SparseTensor:
    hybrid, width = hybrid_product(sparse, dense), dense.shape[1]
    keys = (hybrid._places.t() * width + paddle.arange(width)).reshape([-1])
    return SparseTensor(indices_of(keys, hybrid.shape), hybrid._numbers.reshape([-1]), hybrid.shape)
