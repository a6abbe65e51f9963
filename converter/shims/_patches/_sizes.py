"""Sizes that are given one by one, of which some are numpy integers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._core.patching import Function, guard
from .._core.tensors import TENSOR_TYPES


def rescue_sized(name: str, fallback: Function, start: int, owners: Iterable[Any] = TENSOR_TYPES) -> None:
    """As `rescue`, for a function whose sizes begin at the argument `start`.

    Paddle takes a numpy integer for the whole shape, and the next size for the dtype or the name of the result.
    """

    def wrap(own: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            second = args[start + 1] if len(args) > start + 1 else kwargs.get("dim1")
            if second is None or len(args) <= start or not _is_misread(args[start], second):
                try:
                    return own(*args, **kwargs)
                except (TypeError, ValueError, RuntimeError, AssertionError, IndexError, OSError):
                    pass
            return fallback(*args, **kwargs)

        return call

    guard(name, wrap, owners)


def _is_misread(first: Any, second: Any) -> bool:
    return isinstance(second, np.integer) or (type(first) is not int and isinstance(second, int))
