"""The classes and functions that users allow `load` to use under `weights_only`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._formats.pickling import Global
from ._names import counterpart

__all__ = ["add_safe_globals", "clear_safe_globals", "get_safe_globals", "safe_globals"]

_allowed: list[Any] = []  # each is a class or a function, or a pair of one and its name in files


def add_safe_globals(safe_globals: Iterable[Any]) -> None:
    _allowed.extend(entry for entry in safe_globals if entry not in _allowed)


def get_safe_globals() -> list[Any]:
    return list(_allowed)


def clear_safe_globals() -> None:
    _allowed.clear()


class safe_globals:
    def __init__(self, safe_globals: Iterable[Any]) -> None:
        self.safe_globals = list(safe_globals)

    def __enter__(self) -> None:
        add_safe_globals(self.safe_globals)

    def __exit__(self, *error: object) -> None:
        _allowed[:] = [entry for entry in _allowed if entry not in self.safe_globals]


def allowed(name: Global) -> Any:
    """What the user has allowed under this name, or None."""
    for entry in _allowed:
        if isinstance(entry, tuple):
            if entry[1] == str(name):
                return entry[0]
            continue
        # A shim may stand for a plain Paddle class, of which the saved layers are then instances.
        for value in filter(None, (entry, getattr(entry, "__dict__", {}).get("_paddle_class"))):
            if str(name) == f"{value.__module__}.{value.__qualname__}":
                return value
    shim = counterpart(name) if _allowed else None
    return shim if shim is not None and shim in _allowed else None
