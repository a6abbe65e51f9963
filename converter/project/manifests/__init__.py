"""The files that list a project's dependencies and packages. Each format's module finds the lists in its text."""

from __future__ import annotations

import importlib
import re
from pathlib import PurePath

from .listing import Listing

_FORMATS = {
    "toml": re.compile(r"(^|/)(pyproject\.toml|pixi\.toml|Pipfile|script\.pep723)$"),
    "setup_py": re.compile(r"(^|/)setup\.py$"),
    "setup_cfg": re.compile(r"(^|/)(setup\.cfg|tox\.ini)$"),
    "pip": re.compile(r"(^|/)(requirements/[^/]*|[^/]*(requirements?|constraints)[^/]*)\.(txt|in)$", re.IGNORECASE),
    "conda": re.compile(r"\.ya?ml$"),
}


def format_of(path: PurePath) -> str | None:
    return next((name for name, pattern in _FORMATS.items() if pattern.search(path.as_posix())), None)


def listings(path: PurePath, text: str) -> list[Listing]:
    """The lists in a file that has a format, in order of position. Raises SourceError."""
    found: list[Listing] = importlib.import_module(f".{format_of(path)}", __name__).listings(text)
    return sorted((listing for listing in found if listing.items), key=lambda listing: listing.items[0].start)
