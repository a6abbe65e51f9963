"""Pickles that name torch's classes, read and written where there is no torch."""

from __future__ import annotations

import _compat_pickle
import collections
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import IO, Any

from .stored import CheckpointError


@dataclass(frozen=True)
class Global:
    """A class or a function, by its name alone. Calling it records the call."""

    module: str
    name: str

    def __call__(self, *args: Any) -> Call:
        return Call(self, args)

    def __str__(self) -> str:
        return f"{self.module}.{self.name}"


@dataclass(frozen=True)
class Call:
    function: Global
    args: tuple[Any, ...]


def _latin1_bytes(text: str, encoding: str) -> bytes:
    """How protocol 2 spells bytes. The real `_codecs.encode` would load any codec that a file names."""
    if encoding not in ("latin1", "latin-1"):
        raise CheckpointError(f"it asks for the codec {encoding!r}")
    return text.encode("latin1")


PLAIN_DATA: dict[str, Any] = {
    "_codecs.encode": _latin1_bytes,
    "builtins.bytearray": bytearray,
    "builtins.bytes": bytes,
    "builtins.complex": complex,
    "builtins.set": set,
    "collections.Counter": collections.Counter,
    "collections.OrderedDict": collections.OrderedDict,
}


def modern_name(module: str, name: str) -> Global:
    """Protocol 2 uses the names of Python 2."""
    renamed = _compat_pickle.IMPORT_MAPPING.get(module, module), name
    return Global(*_compat_pickle.NAME_MAPPING.get((module, name), renamed))


class Unpickler(pickle._Unpickler):
    """Takes classes from `known`, else from `find_other`; it imports nothing itself.

    It builds on the Python implementation, in which setting an object's state can be checked and replaced.
    """

    dispatch = dict(pickle._Unpickler.dispatch)
    stack: list[Any]

    def __init__(
        self,
        file: IO[bytes],
        known: Mapping[str, Any],
        find_other: Callable[[Global], Any],
        set_state: Callable[[Any, Any], bool] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(file, **{"encoding": "utf-8", **options})
        self._known, self._find_other, self._set_state = known, find_other, set_state
        self._found: list[Any] = []

    def find_class(self, module: str, name: str) -> Any:
        wanted = modern_name(module, name)
        found = self._known[str(wanted)] if str(wanted) in self._known else self._find_other(wanted)
        self._found.append(found)
        return found

    def _build(self) -> None:
        target, state = self.stack[-2:]
        if any(target is found for found in self._found):
            raise CheckpointError("it tries to change a class or a function")
        if self._set_state and self._set_state(target, state):
            self.stack.pop()
        else:
            pickle._Unpickler.dispatch[pickle.BUILD[0]](self)  # type: ignore[arg-type]

    dispatch[pickle.BUILD[0]] = _build  # type: ignore[assignment]


class Inert:
    """Stands for any class while a pickle is only scanned."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Inert:
        return super().__new__(cls)

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        """Nothing is kept."""

    def __call__(self, *args: Any) -> Inert:
        return self

    __init__ = __setstate__ = __setitem__ = append = extend = add = _ignore


def pickler_class(base: type = pickle._Pickler) -> Any:
    """A pickler that writes `Global`s, and each object as what `translate` makes of it."""

    class Pickler(base):
        def __init__(self, file: IO[bytes], protocol: int, translate: Callable[[Any], Any]) -> None:
            super().__init__(file, protocol)
            self._translate = translate

        def save(self, value: Any, save_persistent_id: bool = True) -> None:
            written = value if id(value) in self.memo else self._translate(value)
            if isinstance(written, Global):
                self.write(pickle.GLOBAL + f"{written.module}\n{written.name}\n".encode())
            elif isinstance(written, Call) and id(value) not in self.memo:
                self.save(written.function)
                self.save(written.args)
                self.write(pickle.REDUCE)
                self.memoize(value)
            else:
                super().save(written, save_persistent_id)

    return Pickler
