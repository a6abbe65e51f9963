"""Patches that are in place only at times, and so stand outside the registry."""

from __future__ import annotations

import functools
import pkgutil
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .._core.patching import ORIGINAL, Function, original


class Covers:
    """A cover that a later patch has wrapped stays, so it must be idle while it is switched off."""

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
