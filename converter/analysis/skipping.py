"""The comments with which a user keeps a statement, or a file, from being converted."""

from __future__ import annotations

import ast
import contextlib
import io
import re
import tokenize
from collections.abc import Collection, Iterator

SKIP = "# torch2paddle: skip"
SKIP_LINE = re.compile(r"#\s*torch2paddle:\s*skip(?![\w-])")
SKIP_FILE = re.compile(r"#\s*torch2paddle:\s*skip-file\b")


def is_file_skipped(text: str) -> bool:
    return any(_comments(text, SKIP_FILE))


def skipped_lines(text: str) -> frozenset[int]:
    """The numbers of the lines of code that end in the comment."""
    return frozenset(token.start[0] for token in _comments(text, SKIP_LINE) if token.line[: token.start[1]].strip())


def is_skipped(statement: ast.stmt | ast.ExceptHandler, lines: Collection[int]) -> bool:
    """Whether one of the lines belongs to a simple statement, or to the header of a compound one."""
    if not lines:
        return False
    inner = getattr(statement, "body", None) or [case.pattern for case in getattr(statement, "cases", ())]
    last = max(statement.lineno, _first_line(inner[0]) - 1) if inner else statement.end_lineno or statement.lineno
    return any(line in lines for line in range(_first_line(statement), last + 1))


def _first_line(node: ast.stmt | ast.ExceptHandler | ast.pattern) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _comments(text: str, pattern: re.Pattern[str]) -> Iterator[tokenize.TokenInfo]:
    if "torch2paddle:" not in text:
        return
    with contextlib.suppress(SyntaxError, tokenize.TokenError):  # the parser reports these
        for token in tokenize.generate_tokens(io.StringIO(text, newline=None).readline):
            if token.type == tokenize.COMMENT and pattern.search(token.string):
                yield token
