"""The one place that changes Paddle, and the record of each change.

The rule of a torch name says what the patch of its target is for. A patch that no rule leads to says so in `why`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Literal, NamedTuple

from .. import _private as private
from .._core.patching import ORIGINAL, Function, original
from .._core.stages import Stage
from .._core.tensors import TENSOR_TYPES
from .deciding import Test, deciding

Kind = Literal["add", "divert", "wrap"]
FOR_EARLIER_OUTPUT = "Code that an earlier release converted calls this with torch's arguments."


class Patch(NamedTuple):
    owner: Any
    name: str
    kind: Kind
    stage: Stage
    why: str | None
    before: tuple[Any, ...]  # what the owner itself held, if anything


PATCHES: list[Patch] = []
_stages = [Stage.IMPORT]
# Patches of the tensors of static graphs wait here until one is built.
_waiting: list[Callable[[], None]] | None = []


@contextmanager
def declaring(stage: Stage) -> Iterator[None]:
    global _waiting
    _stages.append(stage)
    try:
        if stage is Stage.STATIC_GRAPH:
            waiting, _waiting = _waiting or [], None
            for make in waiting:
                make()
        yield
    finally:
        _stages.pop()


def add(name: str, value: object, owners: Iterable[Any] = TENSOR_TYPES, why: str | None = None) -> None:
    """Give tensors, or other classes, a method or property that they lack."""
    for owner in owners:
        _make(owner, name, "add", why, lambda current: value if current is None else None)


def divert(
    name: str,
    shim: Function,
    *tests: Test,
    owners: Iterable[Any] = TENSOR_TYPES,
    data: int | None = 1,
    keywords: Mapping[str, str] | None = None,
    why: str | None = None,
) -> None:
    """Send the calls that Paddle would refuse, as a test finds, to a shim. `deciding` explains the options."""

    def replacement(current: Function | None) -> Function:
        if current is None:
            return shim
        diverted = functools.wraps(current)(deciding(current, shim, tests, data, keywords or {}))
        setattr(diverted, ORIGINAL, original(current))
        return diverted

    for owner in owners:
        _make(owner, name, "divert", why, replacement)


def wrap(
    name: str, wrapper: Callable[[Any], Any], owners: Iterable[Any] = TENSOR_TYPES, why: str | None = None
) -> None:
    """Put `wrapper(present)` in the place of a function or a property."""

    def replacement(current: Any) -> Any:
        wrapped = wrapper(current)
        return functools.wraps(current)(wrapped) if callable(wrapped) and callable(current) else wrapped

    for owner in owners:
        _make(owner, name, "wrap", why, replacement)


def _make(owner: Any, name: str, kind: Kind, why: str | None, replacement: Callable[[Any], Any]) -> None:
    if owner is private.Value and _waiting is not None:
        _waiting.append(functools.partial(_make, owner, name, kind, why, replacement))
        return
    value = replacement(getattr(owner, name, None))
    if value is None:
        return
    if isinstance(owner, ModuleType) and hasattr(value, "__wrapped__"):
        value.__module__, value.__qualname__ = owner.__name__, name  # where `pickle` finds it
    before = (vars(owner)[name],) if name in vars(owner) else ()
    setattr(owner, name, value)
    PATCHES.append(Patch(owner, name, kind, _stages[-1], why, before))
