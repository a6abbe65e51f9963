"""`einops`, where its own Paddle backend differs from its torch backend. The rest of it is used as it is."""

from __future__ import annotations

from typing import Any

import einops

from .._core.lazy import lazy_namespace
from .._core.tensors import is_tensor
from .._ops import extremes, reductions


def _product(tensor: Any, axes: tuple[int, ...]) -> Any:
    for axis in sorted(axes, reverse=True):
        tensor = reductions.prod(tensor, axis)
    return tensor


_REDUCTIONS = {
    "min": extremes.amin,
    "max": extremes.amax,
    "sum": reductions.sum,
    "mean": reductions.mean,
    "prod": _product,
    "any": reductions.any,
    "all": reductions.all,
}


def reduce(tensor: Any, pattern: str, reduction: Any, **axes_lengths: int) -> Any:
    if is_tensor(tensor[0] if isinstance(tensor, list) and tensor else tensor):
        reduction = _REDUCTIONS.get(reduction, reduction)
    return einops.reduce(tensor, pattern, reduction, **axes_lengths)


def allow_ops_in_compiled_graph() -> None:
    """It prepares torch's compiler, which does not run here."""


__getattr__ = lazy_namespace(__name__)
