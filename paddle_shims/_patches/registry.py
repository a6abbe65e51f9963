"""The one place that changes Paddle, and the record of each change.

The rule of a torch name says what the patch of its target is for. A patch that no rule leads to says so in `why`.
"""

from __future__ import annotations

import functools
import pkgutil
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


class Covers:
    """Patches that are in place only at times. One that a later patch has wrapped stays, so it must then be idle."""

    def __init__(self) -> None:
        self._wrappers: dict[tuple[Any, str], list[Callable[[Any], Any]]] = {}
        self._made: dict[tuple[Any, str], tuple[Any, Any]] = {}  # what was there, and its cover

    def add(self, owner: Any, name: str, wrapper: Callable[[Any], Any]) -> None:
        self._wrappers.setdefault((owner, name), []).append(wrapper)

    def switch(self, on: bool) -> None:
        for (owner, name), wrappers in self._wrappers.items():
            present = vars(owner).get(name)
            beneath, cover = self._made.get((owner, name), (None, None))
            if not on and present is cover is not None:
                setattr(owner, name, beneath)
            elif on and present is not None and present is not cover:
                if present is not beneath:
                    cover = _covered(
                        present, wrappers, (owner.__name__, name) if isinstance(owner, ModuleType) else None
                    )
                    self._made[owner, name] = present, cover
                setattr(owner, name, cover)


def _covered(present: Any, wrappers: list[Callable[[Any], Any]], home: tuple[str, str] | None) -> Any:
    cover = functools.reduce(lambda inner, wrapper: wrapper(inner), wrappers, present)
    if callable(cover):
        cover = functools.wraps(present)(_Function(cover, present, home) if home else cover)
        if hasattr(present, ORIGINAL):
            setattr(cover, ORIGINAL, _covered(original(present), wrappers, None))
    return cover


class _Function:
    """A model may keep the cover of a function, as in `self.act = F.gelu`. It compares and pickles as the function."""

    def __init__(self, call: Function, beneath: Function, home: tuple[str, str]) -> None:
        self._call, self._beneath, self._home = call, beneath, home

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self._beneath

    def __hash__(self) -> int:
        return hash(self._beneath)

    def __reduce__(self) -> tuple[Function, tuple[str]]:
        return pkgutil.resolve_name, (":".join(self._home),)
