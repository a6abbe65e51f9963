"""Two versions of a text as the rows of an HTML table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from html import escape
from itertools import zip_longest

from ..analysis.source import LINE_END
from .codes import MARK

CONTEXT_LINES = 2
# Matching words takes quadratic time, and helps nobody on a line of data.
_LONGEST_MATCHED_LINE = 400
_WORD = re.compile(r"\w+|\s+|.")
Line = tuple[int, str]


def rows(before: str, after: str, id_prefix: str) -> Iterator[str]:
    """The id of a row ends in the number of its old line."""
    old, new = (list(enumerate(LINE_END.split(text), 1)) for text in (before, after))
    matcher = SequenceMatcher(None, [text for _, text in old], [text for _, text in new])
    for index, group in enumerate(matcher.get_grouped_opcodes(CONTEXT_LINES)):
        if index:
            yield '<tr class="gap"><td colspan="4"></td></tr>'
        for tag, old_start, old_end, new_start, new_end in group:
            for left, right in _paired(old[old_start:old_end], new[new_start:new_end]):
                start = f'<tr id="{id_prefix}{left[0]}">' if left else "<tr>"
                yield f"{start}{_both_sides(left, right, is_changed=tag != 'equal')}</tr>"


def _paired(old: list[Line], new: list[Line]) -> Iterator[tuple[Line | None, Line | None]]:
    """A new mark gets a row of its own, so that each statement stays beside its conversion."""
    remaining = iter(old)
    has_marks = any(MARK in text for _, text in old)
    for line in new:
        yield (None if MARK in line[1] and not has_marks else next(remaining, None)), line
    yield from zip_longest(remaining, ())


def _both_sides(left: Line | None, right: Line | None, is_changed: bool) -> str:
    old, new = (line[1] if line else "" for line in (left, right))
    is_edited = is_changed and left and right and len(old + new) < _LONGEST_MATCHED_LINE
    old_html, new_html = _highlighted(old, new) if is_edited else (escape(old), escape(new))
    new_style = "todo" if MARK in new else "new"
    return _cells(left, old_html, "old" * is_changed) + _cells(right, new_html, new_style * is_changed)


def _cells(line: Line | None, html: str, style: str) -> str:
    return f'<th>{line[0]}</th><td class="{style}">{html}</td>' if line else '<th></th><td class="none"></td>'


def _highlighted(old: str, new: str) -> tuple[str, str]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    left, right = [], []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_words, new_words).get_opcodes():
        removed, added = escape("".join(old_words[old_start:old_end])), escape("".join(new_words[new_start:new_end]))
        left.append(f"<del>{removed}</del>" if removed and tag != "equal" else removed)
        right.append(f"<ins>{added}</ins>" if added and tag != "equal" else added)
    return "".join(left), "".join(right)
