"""A copy of the shims lacks the parts that its project does not use. The copies of other projects supply them."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder

_ROOT = __name__.rpartition("._core")[0]


def _copies() -> Iterator[str]:
    for entry in sys.path:
        yield os.path.join(entry, _ROOT)
        try:
            with open(os.path.join(entry, f"{_ROOT}.py"), encoding="utf-8") as forwarder:
                location = re.search(r'"([^"]*)", "__init__\.py"', forwarder.read())
        except OSError:
            continue
        if location:
            yield os.path.normpath(os.path.join(entry, location[1]))


class OtherCopies:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        top, *inner = name.split(".")
        if top != _ROOT or not inner:
            return None
        folders = [os.path.join(copy, *inner[:-1]) for copy in _copies()]
        return PathFinder.find_spec(name, list(filter(os.path.isdir, folders)))
