"""Putting a shortcut in front of a function."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import paddle
from paddle import Tensor

from ..._core.patching import Function
from ..._core.tensors import PLAIN_TYPES
from ..._private import eager_tracer
from ..registry import wrap

WHY = "Takes the usual call straight to its kernel."
BOTH = (paddle, Tensor)
# Sets of dtypes by identity, since hashing one is slow. Every device has the common kernels for them.
REALS = frozenset(map(id, (paddle.float32, paddle.float64)))
NUMERIC = REALS | {id(paddle.int64)}
COMMON = NUMERIC | {id(paddle.bool)}
NUMBERS = frozenset((int, float))


def shortcut(
    names: str, owners: Iterable[Any] = BOTH, first: frozenset[type] = PLAIN_TYPES
) -> Callable[[Function], Function]:
    """Declare a function without side effects that gets the eager calls whose first argument has one of these types.

    Where it returns None or raises, also because its signature does not fit, the call goes on as if it were not there.
    """

    def declare(direct: Function) -> Function:
        def wrapper(present: Function) -> Function:
            def call(*args: Any, **kwargs: Any) -> Any:
                if args and type(args[0]) in first and eager_tracer() is not None:
                    try:
                        if (result := direct(*args, **kwargs)) is not None:
                            return result
                    except Exception:
                        pass
                return present(*args, **kwargs)

            return call

        for name in names.split():
            wrap(name, wrapper, owners, WHY)
        return direct

    return declare
