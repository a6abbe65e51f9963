"""Edits to a text by offset. Whatever no edit covers stays byte for byte."""

from __future__ import annotations

from bisect import bisect_left


class Splicer:
    """Edits nest: make the inner ones first, read them back with `read`, and replace the whole."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.count = 0  # of replacements
        self._starts: list[int] = []
        self._edits: list[tuple[int, str]] = []  # end, replacement
        self._insertions: list[tuple[int, int, str]] = []  # offset, rank, text

    @property
    def has_edits(self) -> bool:
        return self.count > 0

    def read(self, start: int, end: int) -> str:
        """The text of a span with the edits so far."""
        parts = []
        for index in range(bisect_left(self._starts, start), bisect_left(self._starts, end)):
            parts += [self._text[start : self._starts[index]], self._edits[index][1]]
            start = self._edits[index][0]
        return "".join([*parts, self._text[start:end]])

    def replace(self, start: int, end: int, text: str) -> None:
        """Replace a span, and with it the edits inside."""
        inside = slice(bisect_left(self._starts, start), bisect_left(self._starts, end))
        if inside.start and self._edits[inside.start - 1][0] > start:
            raise AssertionError(f"an edit at offset {start} comes after that of the text around it")
        self.count += 1
        self._starts[inside] = [start]
        self._edits[inside] = [(end, text)]

    def insert(self, offset: int, text: str, rank: int = 0) -> None:
        """Add text between statements; at one offset, the lower rank comes first."""
        self._insertions.append((offset, rank, text))

    def result(self) -> str:
        parts, position = [], 0
        for offset, _, text in sorted(self._insertions, key=lambda insertion: insertion[:2]):
            parts += [self.read(position, offset), text]
            position = offset
        return "".join([*parts, self.read(position, len(self._text))])
