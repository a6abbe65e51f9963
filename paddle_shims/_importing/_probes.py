"""Answers for code that asks whether torch is there. Only converted code gets them, so no other library is misled."""

from __future__ import annotations

import importlib.metadata
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType, SimpleNamespace
from typing import Any

from .._core.lazy import ROOT
from ._fetched import converting_spec
from ._generated import executing

_HOMES = {"torch": [], "torchvision": ["vision"]}
_TAG_OF_CONVERSION = re.compile(r"[+.]paddle$")


def _is_torchs(name: object) -> bool:
    return isinstance(name, str) and name.partition(".")[0] in _HOMES


def _module(name: str) -> ModuleType | None:
    top, *inner = name.split(".")
    found: Any = sys.modules[ROOT]
    for part in (*_HOMES[top], *inner):
        found = getattr(found, part, None)
    return found if isinstance(found, ModuleType) else None


def _import_module(name: str, package: str | None = None) -> ModuleType:
    if (module := _module(name)) is None:
        raise ModuleNotFoundError(f"No module named {name!r}: torch2paddle does not convert it", name=name)
    return module


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    if level:
        return __import__(name, globals, locals, fromlist, level)
    module = _import_module(name)
    return module if fromlist else _import_module(name.partition(".")[0])


class _Distribution(importlib.metadata.Distribution):
    def __init__(self, name: str) -> None:
        if name not in _HOMES or (module := _module(name)) is None:
            raise importlib.metadata.PackageNotFoundError(name)
        self._text = f"Metadata-Version: 2.1\nName: {name}\nVersion: {module.__version__}\n"

    def read_text(self, filename: str) -> str | None:
        return self._text if filename == "METADATA" else None

    def locate_file(self, path: Any) -> Any:
        raise FileNotFoundError(path)


def _of_pkg_resources(name: str) -> Any:
    version = _Distribution(name).version
    parsed = sys.modules["pkg_resources"].parse_version(version)
    return SimpleNamespace(project_name=name, key=name, version=version, parsed_version=parsed)


_ANSWERS: dict[str, Callable[..., Any]] = {
    "import_module": _import_module,
    "__import__": _import,
    "find_spec": lambda name, package=None: getattr(_module(name), "__spec__", None),
    "find_loader": lambda name: getattr(_module(name), "__loader__", None),
    "distribution": _Distribution,
    "metadata": lambda name: _Distribution(name).metadata,
    "version": lambda name: _Distribution(name).version,
    "get_distribution": _of_pkg_resources,
}


class _Modules(Mapping[str, ModuleType]):
    def __getitem__(self, name: str) -> ModuleType:
        if not _is_torchs(name):
            return sys.modules[name]
        if (module := _module(name)) is None:
            raise KeyError(name)
        return module

    def __iter__(self) -> Iterator[str]:
        return iter(sys.modules)

    def __len__(self) -> int:
        return len(sys.modules)


def finding_torch(asked: Any) -> Any:
    """`sys.modules`, or a function such as `find_spec`, as it would be if the shims were installed as torch."""
    # A library that finds torch would otherwise fetch Hugging Face's kernels, which are compiled against it.
    os.environ.setdefault("USE_HUB_KERNELS", "0")
    if asked is sys.modules:
        return _Modules()
    function = getattr(asked, "__name__", "")
    if function == "spec_from_file_location":
        return converting_spec
    if function == "exec":
        return executing(finding_torch(__import__))
    if function not in _ANSWERS:  # a test has put its own in that place
        return asked

    def answer(name: Any, *args: Any, **kwargs: Any) -> Any:
        if function == "get_distribution" and isinstance(name, str):
            package = re.split(r"[^\w.-]", name)[0]
            name = package if package in _HOMES else name
        found = (_ANSWERS[function] if _is_torchs(name) else asked)(name, *args, **kwargs)
        return _TAG_OF_CONVERSION.sub("", found) if function == "version" and isinstance(found, str) else found

    return answer
