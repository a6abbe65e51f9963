"""torch's global switches, kept here and passed on to the flags that this build of Paddle has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .. import _private as private


def set_flags(**values: Any) -> None:
    """A CPU build lacks the flags of GPU libraries."""
    paddle.set_flags({f"FLAGS_{name}": value for name, value in values.items() if private.has_flag(f"FLAGS_{name}")})


class Setting:
    """An attribute of a namespace that can be read and assigned. `apply` tells Paddle of a new value."""

    def __init__(self, value: Any, apply: Callable[[Any], None] | None = None) -> None:
        self.value, self.apply = value, apply

    def __get__(self, namespace: object, owner: type | None = None) -> Any:
        return self.value

    def __set__(self, namespace: object, value: Any) -> None:
        self.value = value
        if self.apply:
            self.apply(value)


def allow_tf32_in_matmul(allowed: bool) -> None:
    private.allow_tf32("cublas", bool(allowed))
    set_flags(cublas_allow_tf32=bool(allowed))


def allow_tf32_in_convolution(allowed: bool) -> None:
    private.allow_tf32("cudnn", bool(allowed))
    set_flags(cudnn_allow_tf32=bool(allowed))


matmul_precision = Setting("highest", lambda precision: allow_tf32_in_matmul(precision != "highest"))
