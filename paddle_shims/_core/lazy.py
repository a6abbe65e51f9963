"""Putting namespaces together: from their topic modules, and on demand."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, reduce
from types import BuiltinFunctionType, ModuleType
from typing import Any

from .former_paths import is_retired
from .other_copies import OtherCopies
from .stages import listeners

ROOT = __name__.rpartition("._core")[0]
sys.meta_path.append(OtherCopies)
_of_paddle: list[tuple[ModuleType, str, Any]] = []


_OWN_NAMES = vars(ModuleType)["__dict__"].__get__  # of a module, as far as they are loaded


class _Namespace(ModuleType):
    """A module that loads all its names when they are listed, by `dir`, `vars` or `__dict__`."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        names: dict[str, Any] = _OWN_NAMES(self)
        if self.__name__ not in _listed:
            for name in _lazy_names[self.__name__]():
                with suppress(ImportError):  # of a part of the shims that was left out, or of Pillow
                    getattr(self, name, None)
            _listed.add(self.__name__)
        return names


_lazy_names: dict[str, Callable[[], list[str]]] = {}
_listed: set[str] = set()


def gather(package_name: str, leave: Collection[str] = ()) -> list[str]:
    """Import the modules of a package but for its sub-packages, and give it their `__all__`. Returns those names."""
    package = sys.modules[package_name]
    found = [item.name for item in pkgutil.iter_modules(package.__path__) if not item.ispkg and item.name not in leave]
    paths = (f"{package_name}.{name}" for name in found)
    modules = [importlib.import_module(path) for path in paths if not is_retired(path)]
    exports = {name: getattr(module, name) for module in modules for name in getattr(module, "__all__", ())}
    _OWN_NAMES(package).update(exports)
    return list(exports)


def lazy_namespace(
    module_name: str, later: Mapping[str, str] | None = None, mirror: str | None = None, topics: Sequence[str] = ()
) -> Callable[[str], Any]:
    """A module's `__getattr__`: loads its sub-modules, and the signatures that were generated for it.

    Generated modules pass `later`, names that stand for other dotted names, and `mirror`, their own place.
    `topics` are sub-packages that are gathered into the module, in turn, when a name is missed.
    """
    place = mirror or "shims" + module_name[len(ROOT) :]

    @cache
    def gathered(topic: str) -> dict[str, Any]:
        package = importlib.import_module(f"{module_name}.{topic}")
        exports = {name: getattr(package, name) for name in gather(package.__name__)}
        for name, value in exports.items():
            _OWN_NAMES(sys.modules[module_name]).setdefault(name, value)  # the program may have assigned its own
        return exports

    def find(name: str) -> Any:
        if later and name in later:
            root, *attributes = later[name].split(".")
            return reduce(getattr, attributes, importlib.import_module(ROOT if root == "shims" else root))
        if hasattr(sys.modules[module_name], "__path__") and importlib.util.find_spec(f"{module_name}.{name}"):
            return importlib.import_module(f"{module_name}.{name}")
        for topic in topics:
            if name in gathered(topic):
                return gathered(topic)[name]
        if inner := _signatures(f"{place}.{name}"):
            return inner
        if mirror is None and (own := _signatures(place)):
            return getattr(own, name)
        raise AttributeError(
            f"{place}.{name} is not among the shims: torch2paddle has no rule for it, or saw no use of it"
        )

    def __getattr__(name: str) -> Any:
        if topics and name == "__all__":
            return [exported for topic in topics for exported in gathered(topic)]
        if not name.isidentifier() or (name.startswith("__") and name != "__version__"):
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        value = find(name)
        if mirror is None or not hasattr(builtins, name):  # generated code calls `int` and `float`
            setattr(sys.modules[module_name], name, value)
        home = str(getattr(value, "__module__", "")).partition(".")[0]
        if home == "paddle" or isinstance(value, BuiltinFunctionType):
            _of_paddle.append((sys.modules[module_name], name, value))
        return value

    def lazy_names() -> list[str]:
        names = [*(later or ()), *(name for topic in topics for name in gathered(topic))]
        if mirror is None and (own := _signatures(place)):
            names += [name for name, value in _OWN_NAMES(own).items() if not isinstance(value, ModuleType)]
            names += _lazy_names[own.__name__]()
        return names

    if type(module := sys.modules[module_name]) is ModuleType:
        module.__class__, _lazy_names[module_name] = _Namespace, lazy_names
    return __getattr__


def forget_paddles_names(reason: object = None) -> None:
    """Paddle is about to be patched further, so the names that only lead to its functions are looked up anew."""
    while _of_paddle:
        module, name, value = _of_paddle.pop()
        if _OWN_NAMES(module).get(name) is value:
            delattr(module, name)


listeners.append(forget_paddles_names)


class _Replaced:
    """Holds what a program assigns to a function of torch whose shim also serves a method, which must not change."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.modules[ROOT], name)


replaced = _Replaced()


def deferred(module: str, name: str) -> Callable[..., Any]:
    """A function of the shims whose module is loaded only when it is called."""

    def call(*args: Any, **kwargs: Any) -> Any:
        return getattr(importlib.import_module(f"{ROOT}.{module}"), name)(*args, **kwargs)

    call.__name__ = call.__qualname__ = name
    return call


def _signatures(place: str) -> ModuleType | None:
    name = f"{ROOT}._signatures.{place.replace('.', '__')}"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None
