"""Lines of the user's project, as opposed to those of libraries, the shims and the probe."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator
from types import FrameType

Place = tuple[str, int]

_PROBE = os.path.dirname(__file__)
_NOT_PROJECT = {"paddle_shims", "paddle_shims.py", "site-packages"}
_project = ""


def set_project(tree: str) -> None:
    global _project
    _project = os.path.join(tree, "")


@functools.cache
def _relative(file: str) -> str | None:
    path = os.path.abspath(file)
    if file.startswith("<") or not path.startswith(_project):
        return None
    relative = path[len(_project) :]
    return relative if _NOT_PROJECT.isdisjoint(relative.split(os.sep)) else None


def is_project(file: str) -> bool:
    return _relative(file) is not None


def is_probe(file: str) -> bool:
    return file.startswith(_PROBE)


def place_of(file: str, line: int) -> Place | None:
    relative = _relative(file)
    return None if relative is None else (relative, line)


def callers() -> Iterator[FrameType]:
    """The frames outside the probe, innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if not is_probe(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def here(outside: object = None) -> Place | None:
    """The innermost line of the project that is running, leaving out the constructors of `outside`."""
    for frame in callers():
        if place := place_of(frame.f_code.co_filename, frame.f_lineno):
            is_building = outside is not None and frame.f_code.co_name == "__init__"
            if not (is_building and frame.f_locals.get("self") is outside):
                return place
    return None
