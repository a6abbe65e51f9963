"""Gives a process one `paddle_shims` that serves both a project and the libraries that torch2paddle installed.

A project's own copy lacks the parts that the project does not use, and may come from another release. If it comes
from the same one it is used, with any edits, and the installed shims add the missing parts. Otherwise the installed
shims are used. This module is loaded whenever Python starts, so it imports nothing until the shims are asked for.
"""

import os
import sys

_NAME = "paddle_shims"
_INSTALLED = os.path.join(os.path.dirname(os.path.abspath(__file__)), _NAME)


class _Finder:
    def __init__(self) -> None:
        self._folders = [_INSTALLED]

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        top, *inner = name.split(".")
        if top != _NAME:
            return None
        from importlib.machinery import PathFinder
        from importlib.util import spec_from_file_location

        if inner:
            return PathFinder.find_spec(name, [os.path.join(folder, *inner[:-1]) for folder in self._folders])
        copy = _copy_of_project()
        self._folders = [copy, _INSTALLED] if copy and _is_usable(copy) else [_INSTALLED]
        start = os.path.join(self._folders[0], "__init__.py")
        return spec_from_file_location(name, start, submodule_search_locations=list(self._folders))


def register() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())  # type: ignore[arg-type]


def _copy_of_project() -> str | None:
    """The folder that the search path leads to, also through the small module beside a script."""
    import re
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec(_NAME)
    if spec is None or spec.origin is None:
        return None
    folder = os.path.dirname(os.path.realpath(spec.origin))
    if spec.submodule_search_locations is None:
        with open(spec.origin, encoding="utf-8") as stream:
            location = re.search(r'"([^"]*)", "__init__\.py"', stream.read())
        return os.path.normpath(os.path.join(folder, location[1])) if location else None
    return None if folder == os.path.realpath(_INSTALLED) else folder


def _is_usable(copy: str) -> bool:
    written, installed = _written(copy), _written(_INSTALLED)
    sources = {name: digest for name, digest in written.items() if name.endswith(".py") and "_signatures/" not in name}
    if sources and all(installed.get(name) == digest for name, digest in sources.items()):
        return True
    if edited := [name for name, digest in sources.items() if _digest(os.path.join(copy, name)) not in (digest, None)]:
        import warnings

        warnings.warn(
            f"Your edits to {', '.join(edited)} in {copy} have no effect: the installed libraries need the shims of"
            " another release of torch2paddle. Convert the project and run `torch2paddle install` with the same one.",
            stacklevel=1,
        )
    return False


def _written(folder: str) -> dict[str, str]:
    import json

    try:
        with open(os.path.join(folder, ".torch2paddle.json"), "rb") as stream:
            return dict(json.load(stream)["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _digest(path: str) -> str | None:
    import hashlib

    try:
        with open(path, "rb") as stream:  # git may have changed the line ends
            return hashlib.sha256(stream.read().replace(b"\r\n", b"\n")).hexdigest()[:32]
    except OSError:
        return None
