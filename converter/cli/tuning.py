"""Making the command's own process quick at converting. The functions of the package leave a caller's process alone."""

from __future__ import annotations

import atexit
import copy
import dataclasses
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any


@contextmanager
def tuned_for_converting() -> Iterator[None]:
    with _collecting_rarely(), _light_libcst_nodes():
        yield


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Trees are made of very many small objects, which Python's default would search for cycles again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000, 10, 10)
    bytes(8 << 20)  # once it has freed a large block, glibc stops handing the parser's memory back after each file
    atexit.register(gc.freeze)  # nor is there a need to search on the way out
    try:
        yield
    finally:
        gc.freeze()  # these two make every object old, or the next allocation would start a search of them all
        gc.unfreeze()
        gc.set_threshold(*thresholds)


@contextmanager
def _light_libcst_nodes() -> Iterator[None]:
    """Most of libcst's import goes into methods that `dataclass` compiles for some 150 classes of nodes.

    libcst throws those for `repr` and `==` away, and those of `frozen` only refuse assignments, so neither is asked
    for. A run makes nodes of a few classes, so `__init__` is compiled when it is first called.
    """
    original: Any = dataclasses.dataclass

    def dataclass(cls: type | None = None, /, **options: Any) -> Any:
        if cls is None:
            return partial(dataclass, **options)
        if any(base.__name__ == "CSTNode" for base in cls.__mro__):
            options.update(init=False, repr=False, eq=False, frozen=False)
            if "__init__" not in vars(cls):
                cls.__init__ = _first_init  # type: ignore[misc]
        return original(cls, **options)

    if "libcst" not in sys.modules:  # a class has to be as frozen as its base
        vars(dataclasses)["dataclass"] = dataclass
    try:
        yield
    finally:
        vars(dataclasses)["dataclass"] = original


def _first_init(node: Any, /, *args: Any, **kwargs: Any) -> None:
    fields = [(field.name, field.type, copy.copy(field)) for field in dataclasses.fields(node)]
    hooks = {name: getattr(type(node), name) for name in ("__post_init__",) if hasattr(node, name)}
    twin: Any = dataclasses.make_dataclass(type(node).__name__, fields, namespace=hooks, repr=False, eq=False)
    type(node).__init__ = twin.__init__
    twin.__init__(node, *args, **kwargs)
