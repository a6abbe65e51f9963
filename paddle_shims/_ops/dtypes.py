"""Questions about dtypes, and the names of layouts and memory formats."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import paddle

from .._core import dtypes
from .._core.dtypes import DType
from .._core.factories import as_dtype
from .._core.tensors import is_sparse_stand_in, is_tensor

__all__ = [
    "can_cast",
    "channels_last",
    "channels_last_3d",
    "contiguous_format",
    "get_default_dtype",
    "layout",
    "layout_of",
    "legacy_contiguous_format",
    "memory_format",
    "preserve_format",
    "promote_types",
    "result_type",
    "sparse_coo",
    "sparse_csc",
    "sparse_csr",
    "strided",
]


@dataclass(frozen=True, repr=False)
class _Named:
    name: str

    def __repr__(self) -> str:
        return f"torch.{self.name}"


class layout(_Named):
    """Whether a tensor is dense or sparse."""


class memory_format(_Named):
    """The order of a tensor's elements in memory. It has no effect on values."""


strided, sparse_coo, sparse_csr, sparse_csc = map(layout, ("strided", "sparse_coo", "sparse_csr", "sparse_csc"))
preserve_format, channels_last, channels_last_3d = map(
    memory_format, ("preserve_format", "channels_last", "channels_last_3d")
)
contiguous_format = legacy_contiguous_format = memory_format("contiguous_format")


def layout_of(value: Any) -> Any:
    """`value.layout`. That of a Paddle tensor names the order of an image's axes."""
    if not is_tensor(value) or is_sparse_stand_in(value):
        return value.layout
    if not isinstance(value, paddle.Tensor) or value.is_dense():
        return strided
    return sparse_coo if value.is_sparse_coo() else sparse_csr


def get_default_dtype() -> DType:
    return dtypes.default_dtype()


def promote_types(type1: DType, type2: DType) -> DType:
    return dtypes.promote_types(as_dtype(type1), as_dtype(type2))


def result_type(tensor: Any, other: Any) -> DType:
    return dtypes.result_type(tensor, other)


def can_cast(from_: DType, to: DType) -> bool:
    return dtypes.category(as_dtype(from_)) <= dtypes.category(as_dtype(to))
