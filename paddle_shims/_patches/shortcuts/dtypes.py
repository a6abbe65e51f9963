"""Comparing and hashing dtypes, which takes Paddle as long as half an operator."""

from __future__ import annotations

from typing import Any

import paddle

from ..._core.dtypes import COMPLEX, FLOATS, INTEGERS
from ..._core.patching import Function
from ..registry import wrap

_WHY = "Tells Paddle's own dtypes apart by their identity, which is faster."
_HASHES = {id(dtype): hash(dtype) for dtype in (paddle.bool, *INTEGERS, *FLOATS, *COMPLEX)}


def _equal(own: Function) -> Function:
    def equal(self: Any, other: Any) -> Any:
        return self is other or (not (id(self) in _HASHES and id(other) in _HASHES) and own(self, other))

    return equal


def _unequal(own: Function) -> Function:
    def unequal(self: Any, other: Any) -> Any:
        return self is not other and ((id(self) in _HASHES and id(other) in _HASHES) or own(self, other))

    return unequal


wrap("__eq__", _equal, [paddle.dtype], _WHY)
wrap("__ne__", _unequal, [paddle.dtype], _WHY)
wrap("__hash__", lambda own: lambda self: _HASHES.get(id(self)) or own(self), [paddle.dtype], _WHY)
