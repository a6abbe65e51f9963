"""What the functions on batches of matrices share."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose, own, require_floats
from .._core.dtypes import COMPLEX, DType, cast, widened
from .._core.tensors import is_eager

__all__ = ["LinAlgError"]


class LinAlgError(RuntimeError):
    """A matrix is singular, or cannot be decomposed."""


def matrices(name: str, input: Tensor, *, square: bool = False) -> Tensor:
    """The checked input. Half precision becomes float32, as under torch's autocast."""
    require_floats(name, input)
    if input.ndim < 2:
        raise RuntimeError(f"{name}() needs a tensor with at least two dimensions, not {input.ndim}")
    if square and input.shape[-1] != input.shape[-2]:
        raise RuntimeError(f"{name}() needs square matrices, not the shape {list(input.shape)}")
    return widened(input)


def require_success(name: str, info: Tensor, problem: str) -> None:
    """`info` is 0 for each matrix that could be treated. `problem` has a place for another value."""
    if is_eager(info) and 0 not in info.shape and own.any(info != 0):
        index, code = next((index, code) for index, code in enumerate(info.reshape([-1]).tolist()) if code)
        raise LinAlgError(f"{name}: {f'(Batch element {index}): ' * bool(info.ndim)}{problem.format(code)}")


def no_failures(A: Tensor) -> Tensor:
    return filled(A, A.shape[:-2], paddle.int32)


def filled(model: Tensor, shape: Sequence[int], dtype: DType = None, value: float = 0) -> Tensor:
    """A constant on the device of `model`, and by default of its dtype."""
    shape = list(shape)
    if -1 in shape:  # a batch size that a static graph does not know
        shape = [paddle.shape(model)[axis] if size == -1 else size for axis, size in enumerate(shape)]
    return paddle.full(shape, value, dtype or model.dtype, device=model.place if is_eager(model) else None)


def _offsets(A: Tensor, rows: int, columns: int) -> Tensor:
    """For each element, how far it lies above the diagonal."""
    steps = paddle.arange(max(rows, columns), device=A.place if is_eager(A) else None)
    return steps[:columns].unsqueeze(0) - steps[:rows].unsqueeze(1)


def identity(model: Tensor, rows: int, columns: int | None = None) -> Tensor:
    """One for each matrix of `model`."""
    columns = rows if columns is None else columns
    zeros = filled(model, [*model.shape[:-2], rows, columns])
    return zeros if 0 in zeros.shape else zeros + cast(_offsets(model, rows, columns) == 0, model.dtype)


def lower_part(A: Tensor, offset: int = 0) -> Tensor:
    """Unlike Paddle's `tril`, this has a second derivative."""
    return A.clone() if 0 in A.shape else choose(_offsets(A, *A.shape[-2:]) <= offset, A, 0)


def upper_part(A: Tensor, offset: int = 0) -> Tensor:
    return A.clone() if 0 in A.shape else choose(_offsets(A, *A.shape[-2:]) >= offset, A, 0)


def diagonal_of(A: Tensor) -> Tensor:
    return own.diagonal(A, 0, -2, -1)


def with_diagonal(A: Tensor, values: Any) -> Tensor:
    """The diagonal is replaced by a number, or by that of a tensor that broadcasts to `A`."""
    return choose(_offsets(A, *A.shape[-2:]) == 0, cast(values, A.dtype), A)


def conjugate(x: Tensor) -> Tensor:
    return own.conj(x) if x.dtype in COMPLEX else x


def real_part(x: Tensor) -> Tensor:
    return own.real(x) if x.dtype in COMPLEX else x


def transposed(A: Tensor) -> Tensor:
    return own.transpose(A, [*range(A.ndim - 2), A.ndim - 1, A.ndim - 2])


def adjoint(A: Tensor) -> Tensor:
    return conjugate(transposed(A))


def as_row(values: Tensor, dtype: DType) -> Tensor:
    """Vectors that scale the columns of matrices."""
    return cast(values, dtype).unsqueeze(-2)


def _times(A: Tensor, B: Tensor) -> Tensor:
    if 0 not in A.shape and 0 not in B.shape:
        return own.matmul(A, B)
    return own.sum(A.unsqueeze(-1) * B.unsqueeze(-3), -2)  # Paddle's product raises in backward


def product(*factors: Tensor) -> Tensor:
    """Of matrices with batches of one rank, from the left."""
    return functools.reduce(_times, factors)


def in_one_batch(name: str, *tensors: Tensor) -> list[Tensor]:
    """Matrices of one dtype, with their batch dimensions broadcast."""
    if len({tensor.dtype for tensor in tensors}) > 1:
        raise RuntimeError(f"{name}() needs one dtype, not {' and '.join(str(tensor.dtype) for tensor in tensors)}")
    batch = functools.reduce(paddle.broadcast_shape, (list(tensor.shape[:-2]) for tensor in tensors))
    return [x if list(x.shape[:-2]) == list(batch) else own.expand(x, [*batch, *x.shape[-2:]]) for x in tensors]


def is_batch_of_vectors(A: Tensor, B: Tensor) -> bool:
    """How torch reads the right-hand side of `A X = B`."""
    return B.ndim == 1 or list(B.shape) == list(A.shape[:-1])


def require_rows(name: str, A: Tensor, B: Tensor) -> None:
    if A.shape[-2] != B.shape[-2]:
        raise RuntimeError(f"{name}(): the shapes {list(A.shape)} and {list(B.shape)} do not make a linear system")
