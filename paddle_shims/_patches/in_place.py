"""Paddle's own in-place methods that converted code calls. They write as the shims do."""

from __future__ import annotations

import functools
from typing import Any

from paddle import Tensor

from .._core.patching import Function
from .._core.writing import change
from .._ops import indexed_parts
from .registry import FOR_EARLIER_OUTPUT, wrap

_NAMES = "fill_ index_add_ index_fill_ masked_fill_ normal_ scatter_ scatter_add_ tril_ triu_ uniform_ zero_"


def _reaching_aliases(own: Function) -> Function:
    def call(self: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return change(self, own, *args, **kwargs)

    return call


for _name in _NAMES.split():
    wrap(_name, _reaching_aliases, [Tensor], FOR_EARLIER_OUTPUT if _name in ("normal_", "uniform_") else None)
for _name in {*indexed_parts.NAMES} - {"index_put_"}:  # whose calls the converter sends to the shim
    wrap(_name, functools.partial(indexed_parts.in_proportion, _name), [Tensor], "Touches only what it writes.")
