"""The arrays of requirements and packages in TOML: `pyproject.toml`, and the metadata of a script."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from ...errors import SourceError
from .listing import Item, Listing, Role

if sys.version_info >= (3, 11):
    from tomllib import loads
else:
    from tomli import loads

__all__ = ["listings", "loads"]

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*''', re.DOTALL
)
_ROLES: dict[str, Role] = {
    "/dependencies": "requirements",
    "/project/dependencies": "requirements",
    "/project/optional-dependencies/*": "requirements",
    "/dependency-groups/*": "requirements",
    "/build-system/requires": "requirements",
    "/tool/*/dev-dependencies*": "requirements",
    "/tool/hatch/envs/*dependencies": "requirements",
    "/tool/setuptools/packages": "packages",
    "/tool/setuptools/packages/find/include": "include",
    "/tool/setuptools/py-modules": "py_modules",
}


def listings(text: str) -> list[Listing]:
    try:
        loads(text)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"not valid TOML: {error}") from None
    strings: list[Item] = []

    def numbered(found: re.Match[str]) -> str:
        if found[0].startswith("#"):
            return ""
        strings.append(Item(*found.span(), loads(f"value = {found[0]}")["value"]))
        # Quoted keys stay, or a table would get another name each time that it is mentioned.
        is_key = re.compile(r"[ \t]*[=.]").match(text, found.end()) or text[found.start() - 1] == "."
        return found[0] if is_key else json.dumps(str(len(strings) - 1))

    # The parser gives no positions, so it reads a text whose strings are numbers that lead to them.
    document = loads(_STRING_OR_COMMENT.sub(numbered, text))
    return [
        Listing(role, [strings[int(number)] for number in array if isinstance(number, str)])
        for place, array in _arrays(document, "")
        for pattern, role in _ROLES.items()
        if fnmatchcase(place, pattern)
    ]


def _arrays(table: dict[str, Any], place: str) -> Iterator[tuple[str, list[Any]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{place}/{key}")
        elif isinstance(value, list):
            yield f"{place}/{key}", value
