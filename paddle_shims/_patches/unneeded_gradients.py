"""Kernels whose backward pass aborts or raises when only some of their operands need a gradient.

They get, in place of the others, aliases that need one too. What flows into those is thrown away.
"""

from __future__ import annotations

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.derivatives import is_partly_tracked, tracked_alias
from .._core.patching import Function
from .._core.tensors import is_eager
from .deciding import (
    of_call,
)
from .registry import divert


def _guard(name: str, owners: list[Any], *, only_empty: bool) -> None:
    def applies(*args: Any, **kwargs: Any) -> bool:
        values = (*args, *kwargs.values()) if kwargs else args
        if values and isinstance(values[0], list | tuple):
            values = values[0][:1] if only_empty and not _has_empty(values[0][:1]) else values[0]  # type: ignore[assignment]
        return (not only_empty or _has_empty(values)) and is_partly_tracked(*values)

    for owner in owners:
        divert(name, _with_aliases(getattr(owner, name)), of_call(applies), owners=[owner], data=None)


def _has_empty(values: Any) -> bool:
    return any(is_eager(value) and 0 in value.shape for value in values)


def _with_aliases(function: Function) -> Function:
    def aliased(value: Any) -> Any:
        return [*map(tracked_alias, value)] if isinstance(value, list | tuple) else tracked_alias(value)

    return lambda *args, **kwargs: function(*map(aliased, args), **{key: aliased(item) for key, item in kwargs.items()})


_guard("prelu", [F], only_empty=False)
_guard("group_norm", [F], only_empty=True)
_guard("stack", [paddle], only_empty=True)
for _name in ("addmm", "baddbmm"):
    _guard(_name, [paddle], only_empty=True)
for _name in ("bmm", "mm"):
    _guard(_name, [paddle, Tensor], only_empty=True)
