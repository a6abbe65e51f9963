"""The record of one module's rewrite: its uses of torch, and the marks that it gets."""

from __future__ import annotations

import ast
import re

from ..report.codes import MARK, Code
from ..report.results import Diagnostic, Fate, Use
from .text import Text

_NOT_IN_SOURCE = re.compile(r"[\x00\ud800-\udfff]")  # a rule file can hold these, and Python refuses them
_EARLIER_MARK = re.compile(rf"^[ \t]*(#) {re.escape(MARK)} (T\d+) ([^\r\n]*)", re.MULTILINE)


def earlier_marks(text: str, path: str) -> list[Diagnostic]:
    """The marks of an earlier conversion that still stand in a text."""
    if MARK not in text:
        return []
    lines = re.split(r"\r\n|\r|\n", text)
    matches = ((number, _EARLIER_MARK.match(line)) for number, line in enumerate(lines, 1))
    return [Diagnostic(path, number, match.start(1) + 1, match[2], match[3]) for number, match in matches if match]


class Ledger:
    def __init__(self, text: Text, path: str) -> None:
        self._text, self._path = text, path
        self.uses: list[Use] = []
        self.diagnostics: list[Diagnostic] = []
        self.notes: list[Diagnostic] = []
        self._comments: dict[tuple[int, str], int] = {}

    def count(self, api: str, fate: Fate, node: ast.expr | ast.stmt) -> None:
        self.uses.append(Use(api, fate, node.lineno))

    def mark(self, code: Code, api: str, node: ast.expr | ast.stmt, message: str) -> None:
        """Count a use as marked, report it, and put a comment above its statement."""
        source = self._text.source
        offset = source.start(node)
        self.count(api, "marked", node)
        line = self._text.line_of_statement(self._text.scopes.statement(node))
        comment = f"# {MARK} {code.name} " + _NOT_IN_SOURCE.sub(lambda found: ascii(found[0])[1:-1], message)
        if not self._stands_above(line, comment):
            self._comments[line, comment] = offset
            column = offset - source.line_start(offset) + 1
            self.diagnostics.append(Diagnostic(self._path, node.lineno, column, code.name, message, api))

    def write_comments(self) -> None:
        source = self._text.source
        for (line, comment), offset in self._comments.items():
            self._text.splicer.insert(line, source.indentation(line) + comment + source.newline(line), rank=1 + offset)

    def _stands_above(self, line: int, comment: str) -> bool:
        source = self._text.source
        while line:
            above = source.line_start(line - 1)
            written = source.text[above:line].strip()
            if written == comment or MARK not in written:
                return written == comment
            line = above
        return False
