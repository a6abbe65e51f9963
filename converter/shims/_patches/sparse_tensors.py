"""The methods of sparse tensors that torch's dense tensors have too."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from .._core.dtypes import cast
from .._core.patching import add, intercept
from .._ops import sparse_tensors


def _to_dense(self: Tensor, dtype: Any = None) -> Tensor:
    return self if dtype is None else cast(self, dtype)


for _name in ("to_sparse", "to_sparse_csc", "sparse_mask"):
    add(_name, getattr(sparse_tensors, _name), [Tensor])
intercept("to_dense", lambda self, *args, **kwargs: self.is_dense(), _to_dense, [Tensor])
