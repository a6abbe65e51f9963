"""Small and old operators that belong to no other topic."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method
from .._core.dtypes import COMPLEX, cast
from .._core.writing import write
from . import joining
from .scattering import masked_fill

__all__ = ["_assert", "adjoint", "apply_", "fill", "unsafe_split", "unsafe_split_with_sizes"]


def _assert(condition: Any, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def adjoint(input: Tensor) -> Tensor:
    if input.ndim == 1:
        raise RuntimeError("a vector has no conjugate transpose")
    transposed = input.mT if input.ndim else input
    return paddle.conj(transposed) if input.dtype in COMPLEX else transposed


def fill(input: Tensor, value: Any) -> Tensor:
    return masked_fill(input, paddle.full([], True, "bool"), value)


def mapped(self: Tensor, function: Callable[..., Any], *others: Tensor) -> Tensor:
    """Replace each element by what a Python function makes of it and of the elements of `others` in its place."""
    if not all(tensor.stop_gradient for tensor in (self, *others)):
        raise RuntimeError("a Python function cannot be applied to the elements of a tensor that requires grad")
    columns = (joining.expanded(tensor, self.shape).flatten().tolist() for tensor in (self, *others))
    results = [cast(function(*elements), self.dtype) for elements in zip(*columns, strict=True)]
    return write(self, paddle.stack(results).reshape(self.shape)) if results else self


@or_own_method
def apply_(self: Tensor, callable: Callable[[Any], Any], /) -> Tensor:
    return mapped(self, callable)


def unsafe_split(input: Tensor, split_size: int, dim: int = 0) -> tuple[Tensor, ...]:
    return tuple(joining.split(input, split_size, dim))


def unsafe_split_with_sizes(input: Tensor, split_sizes: Any, dim: int = 0) -> tuple[Tensor, ...]:
    return tuple(joining.split_with_sizes(input, split_sizes, dim))
