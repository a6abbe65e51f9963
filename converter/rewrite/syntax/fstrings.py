"""`f"{x=}"` prints its own source, which must stay what the user wrote."""

from __future__ import annotations

import ast
import re

from ..context import Context
from ..registry import rewrites

_EQUALS = re.compile(r"([\s)]*)=\s*")


@rewrites(ast.FormattedValue)
def keep_label(context: Context, node: ast.FormattedValue) -> None:
    source, splicer = context.scopes.source, context.text.splicer
    start, end = source.span(node.value)
    equals = _EQUALS.match(source.text, end)
    if not equals or splicer.read(start, end) == source.text[start:end]:
        return
    brace = source.text.rindex("{", 0, start)
    label = source.text[brace + 1 : equals.end()].replace("{", "{{").replace("}", "}}")
    conversion = "!r" if source.text[equals.end()] == "}" else ""
    splicer.replace(brace, equals.end(), f"{label}{{{splicer.read(brace + 1, equals.end(1))}{conversion}")
