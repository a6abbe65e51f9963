"""Hiding IPython's syntax behind Python that stands on the same lines, and bringing it back."""

from __future__ import annotations

import ast
import re

from ..analysis.source import parse
from ..errors import SourceError
from .python import parse_module

# The body of these cell magics is Python that runs in the notebook's own namespace.
_PYTHON_CELL = re.compile(r"\s*%%(time|timeit|capture|prun|debug)\b")
_MAGIC = re.compile(
    r"(?P<before>[ \t]*(?:[\w.,()\[\] ]+=[ \t]*(?=[%!]))?)"
    r"(?P<magic>(?:[%!?]|[\w.*]+\?\??\s*$|(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|env|run)[ \t]+[^\s=]).*)"
)
_TIMER = re.compile(r"%(?:time|timeit|prun)(?:[ \t]+-(?:[a-z][ \t]*\d+|[a-z]))*[ \t]+(?=\S)")
_HIDDEN = re.compile(r"with _t2p_magic_(\d+)_: |_t2p_magic_(\d+)_")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """With their ends. Unlike `str.splitlines`, only at what ends a line of Python."""
    return _LINE.findall(text)


def is_python_cell(source: str) -> bool:
    return not source.lstrip().startswith("%%") or bool(_PYTHON_CELL.match(source))


class Magics:
    """The magics and shell lines of one notebook."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def hide(self, source: str) -> tuple[str, list[int]]:
        """A cell as Python, and the numbers of its lines that are wholly hidden. Raises SourceError.

        `% 2` can also continue an expression, so only lines that Python refuses are taken for magics.
        """
        lines, hidden = split_lines(source), list[int]()
        while True:
            try:
                parse_module("".join(lines))
                return "".join(lines), hidden
            except SourceError as error:
                index = _nearest_magic(lines, error.line - 1)
                if index is None:
                    raise
            hidden += self._hide_line(lines, index)

    def reveal(self, code: str) -> str:
        return _HIDDEN.sub(lambda match: self._texts[int(match[1] or match[2])], code.replace("#_t2p_", "_t2p_"))

    def _hide_line(self, lines: list[str], index: int) -> list[int]:
        body = lines[index].rstrip("\r\n")
        match = _MAGIC.match(body)
        assert match
        before, magic, end = match["before"], match["magic"], lines[index][len(body) :]
        timer = _TIMER.match(magic)
        if timer and not before.strip() and _is_simple_statement(magic[timer.end() :]):
            lines[index] = f"{before}with {self._name(timer[0])}: {magic[timer.end() :]}{end}"
            return []
        lines[index] = before + self._name(magic) + end
        last = index
        while body.endswith("\\") and last + 1 < len(lines):
            last += 1
            body = lines[last].rstrip("\r\n")
            lines[last] = f"#{self._name(body)}{lines[last][len(body) :]}"
        return list(range(index + 1, last + 2))

    def _name(self, text: str) -> str:
        self._texts.append(text)
        return f"_t2p_magic_{len(self._texts) - 1}_"


def _nearest_magic(lines: list[str], start: int) -> int | None:
    nearest_first = sorted(range(len(lines)), key=lambda index: abs(index - start))
    return next((index for index in nearest_first if _MAGIC.match(lines[index])), None)


def _is_simple_statement(code: str) -> bool:
    try:
        return isinstance(parse(f"with _: {code}").body[0], ast.With)
    except SourceError:
        return False
