"""Changing a library from outside, at the moment the program imports it."""

from __future__ import annotations

import functools
import importlib.abc
import sys
from collections import defaultdict
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .seeding import unconsumed

SHIMS = "paddle_shims"
Callback = Callable[[Any], object]


def wrap(owner: Any, name: str, replacement: Callable[..., Any]) -> None:
    """Calls of `owner.name` go to `replacement`, which gets the original function before the arguments."""
    own = getattr(owner, name)

    @functools.wraps(own)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return replacement(own, *args, **kwargs)

    setattr(owner, name, wrapper)


def library_name(module_name: str) -> str:
    """The shims can lie inside a package of the project."""
    _, shims, rest = module_name.partition(SHIMS)
    return shims + rest if shims else module_name


class _Watcher(importlib.abc.MetaPathFinder):
    def __init__(self) -> None:
        self.callbacks: defaultdict[str, list[Callback]] = defaultdict(list)

    def find_spec(self, name: str, path: Any, target: ModuleType | None = None) -> ModuleSpec | None:
        if library_name(name) not in self.callbacks:
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader and spec.origin:
            wrap(spec.loader, "exec_module", self._execute)
        return spec

    def _execute(self, own: Callable[[ModuleType], None], module: ModuleType) -> None:
        with unconsumed():
            own(module)
            for callback in self.callbacks.get(library_name(module.__name__), ()):
                callback(module)


_watcher = _Watcher()


def when_imported(name: str, callback: Callback) -> None:
    """Importing earlier would come before the variables that a script sets for its framework."""
    if name in sys.modules:
        callback(sys.modules[name])
        return
    if _watcher not in sys.meta_path:
        sys.meta_path.insert(0, _watcher)
    _watcher.callbacks[name].append(callback)
