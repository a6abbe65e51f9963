"""The modules that earlier releases had elsewhere. Pickles name them, and an old copy may still hold their files."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PREFIX = __name__.rpartition("_core")[0]
_MOVED = {
    "_core.backward_hooks": "nn._backward_hooks",
    "optim._handles": "_core.handles",
    **{f"_ops.{name}": f"_derived.{name}" for name in ("checkpoints", "matrices", "recurrences", "short_time")},
    "_ops.sparse_tensors": "_derived.sparse_tensors",
}
_MOVED_NAMES = {"_ops.reductions.norm": "_derived.matrices"}
_REMOVED = ("amp._cpu", "sparse._paddle_functions")  # from packages that gather their modules


def former_names(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module from which single names have moved."""

    def find(name: str) -> Any:
        if (home := _MOVED_NAMES.get(f"{module.removeprefix(_PREFIX)}.{name}")) is None:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_PREFIX + home), name)

    return find


def is_retired(module: str) -> bool:
    return module.removeprefix(_PREFIX) in (*_MOVED, *_REMOVED)


class _Forwarder:
    """Finds and loads a former module, as one whose names are those of its successor."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_moved = name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in _MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module serves."""

    def exec_module(self, module: ModuleType) -> None:
        successor = importlib.import_module(_PREFIX + _MOVED[module.__name__.removeprefix(_PREFIX)])
        vars(module).update({name: value for name, value in vars(successor).items() if not name.startswith("__")})


sys.meta_path.insert(0, _Forwarder())
