"""pip's requirements files."""

import re

from .listing import Item, Listing

# Up to a comment, with the lines that a backslash joins.
_REQUIREMENT = re.compile(r"(?:^|(?<=\r))[ \t]*([^\s#](?:\\\r?\n|\\\r|(?![ \t]+(?:#|\r|$))[^\r\n])*)", re.MULTILINE)


def listings(text: str) -> list[Listing]:
    return [Listing("requirements", [Item(*found.span(1), found[1]) for found in _REQUIREMENT.finditer(text)], False)]
