"""Source text, its tree, and the mapping between positions in the two."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from ..errors import SourceError

LINE_END = re.compile(r"\r\n|\r|\n")
_LINE_FEED = re.compile(r"\n")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_TRIVIA = re.compile(r"(?:[\s\\)]|#[^\r\n]*)*")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_FIELD_END = re.compile(r"[}!:=]")


def parse(text: str, mode: str = "exec") -> Any:
    """`ast.parse` without its warnings. Raises SourceError."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(_LONE_RETURN.sub("\n", text) if "\r" in text else text, mode=mode)
    except SyntaxError as error:
        raise SourceError(f"syntax error: {error.msg}", error.lineno or 1, error.offset or 1) from None
    except (RecursionError, MemoryError):
        raise SourceError("nested too deeply for Python's parser") from None
    except ValueError as error:
        raise SourceError(str(error)) from None


class Source:
    """Offsets count characters; `ast` counts lines, and UTF-8 bytes within a line."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = [0, *map(re.Match.end, (LINE_END if "\r" in text else _LINE_FEED).finditer(text))]
        self._ascii = text.isascii()
        self._wide: dict[int, tuple[list[int], list[int]]] = {}

    def offset(self, line: int, byte: int) -> int:
        start = self.line_starts[line - 1]
        if self._ascii:
            return start + byte
        if line not in self._wide:
            self._wide[line] = _wide_characters(self.text[start : self.line_end(start)[0]])
        ends, surplus = self._wide[line]
        return start + byte - surplus[bisect_right(ends, byte)]

    def start(self, node: Any) -> int:
        return self.offset(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self.offset(node.end_lineno, node.end_col_offset)

    def span(self, node: ast.AST) -> tuple[int, int]:
        return self.start(node), self.end(node)

    def segment(self, node: ast.AST) -> str:
        return self.text[self.start(node) : self.end(node)]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_start(self, offset: int) -> int:
        return self.line_starts[self.line_of(offset) - 1]

    def line_end(self, offset: int) -> tuple[int, int]:
        """Where the line's text ends, and where the next line starts."""
        match = LINE_END.search(self.text, offset)
        return match.span() if match else (len(self.text), len(self.text))

    def newline(self, offset: int) -> str:
        """The line end in use at an offset."""
        match = LINE_END.search(self.text, offset) or LINE_END.search(self.text)
        return match.group() if match else "\n"

    def indentation(self, offset: int) -> str:
        start = self.line_start(offset)
        line = self.text[start : self.line_end(start)[0]]
        return line[: len(line) - len(line.lstrip())].rpartition("\f")[2]

    def next_token(self, offset: int) -> int:
        """The next offset that is not white space, a comment or a closing parenthesis."""
        match = _TRIVIA.match(self.text, offset)
        return match.end() if match else offset

    def parse_embedded(self, start: int, end: int) -> ast.expr | None:
        """Parse an expression that stands inside a string, with its positions in this source."""
        inner = Source(f"({self.text[start:end]})")
        try:
            tree: ast.expr = parse(inner.text, "eval").body
        except SourceError:
            return None
        for node in ast.walk(tree):
            if isinstance(node, ast.expr | ast.keyword | ast.arg):
                first, last = (start - 1 + offset for offset in inner.span(node))
                node.lineno, node.col_offset = self._position(first)
                node.end_lineno, node.end_col_offset = self._position(last)
        return tree

    def repair_positions(self, string: ast.JoinedStr) -> None:
        """Before Python 3.12 the fields of a multi-line or joined f-string can have wrong positions."""
        if sys.version_info >= (3, 12):
            return
        cursor, end = self.span(string)
        for field in _fields(string):
            if string.lineno != string.end_lineno or not self._is_field(field.value, cursor, end):
                field.value = self._find_field(field.value, cursor, end)
            cursor = self.end(field.value) - 1

    def _is_field(self, value: ast.expr, cursor: int, limit: int) -> bool:
        start, end = self.span(value)
        return cursor < start < end < limit and self.text[start - 1] == "{" and self.text[end] in "}!:="

    def _find_field(self, value: ast.expr, cursor: int, limit: int) -> ast.expr:
        wanted = ast.dump(value)
        while (brace := self.text.find("{", cursor, limit)) >= 0:
            doubled = self.text[brace + 1] == "{"
            cursor = brace + 1 + doubled
            for closer in () if doubled else _FIELD_END.finditer(self.text, cursor, limit):
                if found := self.parse_embedded(cursor, closer.start()):
                    if ast.dump(found) == wanted:
                        return found
                    if closer.group() == "}":
                        break
        raise SourceError("cannot locate a field of this f-string", self.line_of(limit))

    def _position(self, offset: int) -> tuple[int, int]:
        return self.line_of(offset), len(self.text[self.line_start(offset) : offset].encode())


def _wide_characters(line: str) -> tuple[list[int], list[int]]:
    """The byte at which each character outside ASCII ends; and after each count of them, the bytes to spare."""
    ends, surplus = [], [0]
    for found in () if line.isascii() else _NOT_ASCII.finditer(line):
        surplus.append(surplus[-1] + len(found[0].encode(errors="replace")) - 1)
        ends.append(found.end() + surplus[-1])
    return ends, surplus


def _fields(string: ast.JoinedStr) -> Iterator[ast.FormattedValue]:
    for part in string.values:
        if isinstance(part, ast.FormattedValue):
            yield part
            if isinstance(part.format_spec, ast.JoinedStr):
                yield from _fields(part.format_spec)
