"""A list of strings within the text of a file, and edits to it that keep the layout and comments around them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...analysis.source import LINE_END

Role = Literal["requirements", "packages", "include", "py_modules"]
_COMMA_AFTER = re.compile(r"[ \t]*,[ \t]*")
_COMMA_BEFORE = re.compile(r",[ \t]*\Z")


class Item(NamedTuple):
    start: int
    end: int  # the span includes any quotes
    value: str


@dataclass
class Listing:
    """Edits take the text and give the new one. Make them from the end backwards, so that spans stay valid."""

    role: Role
    items: list[Item]
    has_commas: bool = True  # otherwise each item has a line of its own
    needs_paddle: bool = False  # even if it does not list torch

    def replaced(self, text: str, item: Item, value: str) -> str:
        return text[: item.start] + self.spelled(text, item, value) + text[item.end :]

    def without(self, text: str, item: Item) -> str:
        start, end = item.start, item.end
        first = line_start(text, start)
        if not self.has_commas:
            start -= len(text[first:start].lstrip()) if text[first:start].strip() == "-" else 0
        elif comma := _COMMA_AFTER.match(text, end):
            end = comma.end()
        elif (comma := _COMMA_BEFORE.search(text, first, start)) and not text[end:].lstrip().startswith(")"):
            start = comma.start()  # but a tuple of one item needs its comma
        line_end = LINE_END.search(text, end)
        last, following = line_end.span() if line_end else (len(text), len(text))
        before, after = text[first:start], text[end:last]
        if not (before + after).strip():
            return text[:first] + text[following:] if line_end else text[:first].rstrip("\r\n")
        if not before.strip():
            return text[:start] + text[end:].lstrip(" \t")
        return text[:first] + (before if after.strip() else before.rstrip()) + text[end:]

    def with_more(self, text: str, item: Item, values: Sequence[str]) -> str:
        """Add values in the style of an item: each on a line before it if it starts one, else after it."""
        spelled = [self.spelled(text, item, value) for value in values]
        indentation = text[line_start(text, item.start) : item.start]
        if indentation.strip() not in ("", "-"):
            return text[: item.end] + "".join(f", {value}" for value in spelled) + text[item.end :]
        separator = "," * self.has_commas + newline_of(text) + indentation
        return text[: item.start] + "".join(value + separator for value in spelled) + text[item.start :]

    def spelled(self, text: str, item: Item, value: str) -> str:
        """A value in the quotes of an item."""
        quote = text[item.end - 1]
        if quote not in "'\"" or text[item.start : item.end] == item.value:
            return value
        return quote + value.replace(quote, "'" if quote == '"' else '"') + quote


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def newline_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"
