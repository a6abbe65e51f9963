"""Paths of modules and of their tensors, such as `Net.blocks.0.weight`."""

from __future__ import annotations

import gc
import weakref
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from . import places
from .patches import library_name

_LIBRARIES = ("torch.", "torchvision.", "paddle.", "paddle_shims.")
_WRAPPERS = ("OptimizedModule", "DataParallel", "DistributedDataParallel")
_CONTAINERS = ("Sequential",)


class Name(NamedTuple):
    """`key` pairs the two sides. It numbers the models, since a class can have another name on Paddle."""

    key: str
    label: str

    def child(self, name: str) -> Name:
        return Name(f"{self.key}.{name}", f"{self.label}.{name}")


@dataclass
class Known:
    module: weakref.ref[Any]
    made_at: places.Place | None
    name: Name | None = None


def is_library(module: Any) -> bool:
    return library_name(type(module).__module__).startswith(_LIBRARIES)


def is_composite(module: Any) -> bool:
    """Whether a library decides how this module calls its children. The two libraries need not do that alike."""
    kind = next(kind for kind in type(module).__mro__ if "forward" in vars(kind))
    return library_name(kind.__module__).startswith(_LIBRARIES) and kind.__name__ not in _CONTAINERS


def is_transparent(module: Any) -> bool:
    """Wrappers add a level to the paths on one side only, and a transform need not be a module on both."""
    return is_library(module) and (type(module).__name__ in _WRAPPERS or ".transforms" in type(module).__module__)


class Names:
    def __init__(self, framework: Any) -> None:
        self._framework = framework
        self._known: dict[int, Known] = {}  # by identity: a module may define equality
        self._models: Counter[str] = Counter()

    def note(self, module: Any) -> Known:
        identity = id(module)
        if identity not in self._known:
            reference = weakref.ref(module, lambda _: self._known.pop(identity, None))
            self._known[identity] = Known(reference, places.here(outside=module))
        return self._known[identity]

    def named(self) -> Iterator[tuple[Name, Any]]:
        for known in list(self._known.values()):
            if known.name and (module := known.module()) is not None:
                yield known.name, module

    def has_state(self, module: Any) -> bool:
        return any(self._framework.members(part) for part in self._tree(module))

    def introduce(self, module: Any) -> list[Any]:
        """Name a module, and the whole model that it is a part of. Returns the modules that got a name."""
        if self.has_state(module):
            gc.collect()  # a discarded model must not count as a parent on one side only
        parents: dict[int, tuple[Any, str]] = {}
        for known in list(self._known.values()):
            if (parent := known.module()) is not None and not is_transparent(parent):
                for name, child in self._framework.children(parent):
                    parents.setdefault(id(child), (parent, name))
        while id(module) in parents:
            parent, name = parents.pop(id(module))
            if above := self.note(parent).name:
                return self._assign(module, above.child(name))
            module = parent
        return self._assign(module, self._root_name(module))

    def _root_name(self, module: Any) -> Name:
        label = type(module).__name__
        if not any(self._framework.members(part) for part in self._tree(module) if not self.note(part).name):
            return Name(label.casefold(), label)
        self._models[label] += 1
        return Name(str(self._models.total()), label if self._models[label] == 1 else f"{label}#{self._models[label]}")

    def _assign(self, module: Any, name: Name) -> list[Any]:
        if self.note(module).name:
            return []
        if is_transparent(module):
            return [part for _, child in self._framework.children(module) for part in self._assign(child, name)]
        self.note(module).name = name
        children = self._framework.children(module)
        return [module, *(part for key, child in children for part in self._assign(child, name.child(key)))]

    def _tree(self, module: Any) -> Iterator[Any]:
        seen, waiting = {id(module)}, [module]
        while waiting:
            yield (part := waiting.pop())
            for _, child in self._framework.children(part):
                if id(child) not in seen:
                    seen.add(id(child))
                    waiting.append(child)
