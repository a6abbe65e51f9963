"""The largest and smallest elements."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method, with_numpy_names, with_out
from .._core.dtypes import cast, promoted, widened
from .._core.tensors import is_tensor

__all__ = ["max", "min"]

ValuesAndIndices = namedtuple("ValuesAndIndices", ["values", "indices"])


def _extreme(name: str, input: Tensor, dim: Any, keepdim: bool, other: Tensor | None) -> Any:
    other = dim if is_tensor(dim) else other
    if other is not None:
        first, second = promoted(input, other)
        return cast(getattr(paddle, f"{name}imum")(widened(first), widened(second)), first.dtype)
    wide = widened(input)
    if dim is None:
        return cast(getattr(paddle, f"a{name}")(wide), input.dtype)
    if input.ndim == 0:
        return ValuesAndIndices(input.clone(), paddle.zeros([], "int64"))
    indices = getattr(paddle, f"arg{name}")(wide, axis=dim, keepdim=True).detach()
    values = cast(paddle.take_along_axis(wide, indices, dim, broadcast=False), input.dtype)
    return ValuesAndIndices(values, indices) if keepdim else ValuesAndIndices(values.squeeze(dim), indices.squeeze(dim))


@or_own_method
@with_out
@with_numpy_names
def max(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None) -> Any:
    return _extreme("max", input, dim, keepdim, other)


@or_own_method
@with_out
@with_numpy_names
def min(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None) -> Any:
    return _extreme("min", input, dim, keepdim, other)
