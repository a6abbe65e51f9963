"""Letting Paddle's own in-place operators work where torch's do."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.links import write_back
from .._core.patching import Function, guard, rescue
from .._core.writing import spare_saved_result


def rescue_in_place(name: str, fallback: Function) -> None:
    """As `rescue`, for a method that changes the elements of its receiver."""

    def wrap(own: Function) -> Function:
        def change(self: Tensor, *args: Any, **kwargs: Any) -> Any:
            spare_saved_result(self)
            try:
                result = own(self, *args, **kwargs)
            except (MemoryError, RecursionError):
                raise
            except Exception:
                result = None
            if result is None:
                return fallback(self, *args, **kwargs)
            write_back(self)
            return result

        return change

    guard(name, wrap, [Tensor])
    rescue(name, fallback, [paddle.pir.Value])
