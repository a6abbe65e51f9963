"""torch's global switches, kept here and passed on to the flags that this build of Paddle has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import ContextDecorator
from functools import cache, reduce
from typing import Any

import paddle

from .. import _private as private
from .threads import Stack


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


class DistributionDefaults:
    """Kept apart from `Distribution`, whose package a project may lack, because `compile` changes it."""

    _validate_args = __debug__


@cache
def note_compiling() -> None:
    """On torch, the first use of the compiler stops distributions from checking their arguments."""
    DistributionDefaults._validate_args = False


class IdleSettings(int):
    """Takes any setting, at any depth, and only remembers it.

    One that was never assigned serves as false, as zero, and as an empty collection that stays empty.
    """

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, IdleSettings())

    def __call__(self, *args: Any, **kwargs: Any) -> IdleSettings:
        return IdleSettings()

    __getitem__ = __setitem__ = __call__

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __add__(self, other: Any) -> Any:
        return other

    __or__ = __add__

    def patch(self, changes: Any = None, value: Any = None, /, **more: Any) -> Changed:
        return Changed(self, {changes: value} if isinstance(changes, str) else {**(changes or {}), **more})


class Changed(ContextDecorator):
    """Gives settings, named by dotted paths from an owner, other values for a while."""

    def __init__(self, owner: object, values: Mapping[str, Any]) -> None:
        self._owner, self._values, self._earlier = owner, values, Stack()

    def __enter__(self) -> None:
        self._earlier.items.append(exchange(self._owner, self._values))

    def __exit__(self, *exception: object) -> None:
        exchange(self._owner, self._earlier.items.pop())


def exchange(owner: object, values: Mapping[str, Any]) -> dict[str, Any]:
    """Assign settings, and return the values that they had."""
    earlier = {}
    for path, value in values.items():
        *outer, name = path.split(".")
        holder = reduce(getattr, outer, owner)
        earlier[path] = getattr(holder, name)
        setattr(holder, name, value)
    return earlier


def allow_tf32_in_matmul(allowed: bool) -> None:
    private.allow_tf32("cublas", bool(allowed))
    set_flags(cublas_allow_tf32=bool(allowed))


def allow_tf32_in_convolution(allowed: bool) -> None:
    private.allow_tf32("cudnn", bool(allowed))
    set_flags(cudnn_allow_tf32=bool(allowed))


matmul_precision = Setting("highest", lambda precision: allow_tf32_in_matmul(precision != "highest"))
