"""The plain-text report, the diff and the progress bar."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from typing import TextIO

from .results import FATES, ProjectResult
from .tables import api_rows, file_counts

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_DIFF_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


def printable(line: str) -> str:
    """A file name or a comment must not reach the terminal as an escape sequence."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], line)


def summary_lines(result: ProjectResult, is_written: bool) -> Iterator[str]:
    files = file_counts(result)
    converted = "converted" if is_written else "to convert"
    yield f"Files: {files['converted']} {converted}, {files['unchanged']} unchanged, {files['failed']} failed"
    yield "Uses of torch: " + ", ".join(f"{count} {fate}" for fate, count in result.counts.items())


def install_lines(result: ProjectResult) -> Iterator[str]:
    """The last one is the command."""
    if not result.libraries:
        if result._needs_installed_shims:
            yield "To install the shims, in an environment without torch or with --python ENVIRONMENT:"
            yield "torch2paddle install"
        return
    yield f"Libraries that use torch: {', '.join(sorted({library.module for library in result._libraries}))}"
    if guesses := [library.requirement or "" for library in result._libraries if library.is_guess]:
        yield f"Named after an import alone, so check that they are the ones you use: {', '.join(sorted(guesses))}"
    yield "To install them for Paddle, in an environment without torch or with --python ENVIRONMENT:"
    yield " ".join(["torch2paddle install", *map(_quoted, result.libraries)])


def _quoted(requirement: str) -> str:
    """Double quotes suit every shell, but do not keep all text from a POSIX one."""
    quoted = shlex.quote(requirement)
    return quoted if quoted == requirement or re.search(r"""[$`"\\!]""", requirement) else f'"{requirement}"'


def api_lines(result: ProjectResult, only_marked: bool) -> Iterator[str]:
    yield "".join(f"{fate:>7}" for fate in FATES) + "  API"
    for row in api_rows(result):
        if row.counts["marked"] or not only_marked:
            yield "".join(f"{row.counts[fate]:7}" for fate in FATES) + f"  {row.api}"


def diff_lines(result: ProjectResult) -> Iterator[bytes]:
    """A unified diff in the files' own bytes, so that `git apply` and `patch -p1` take it in the project's root."""
    import difflib

    for file in result.files:
        if change := file._change:
            name = os.fsencode(file.path.as_posix()) + b"\t" * (" " in str(file.path))
            old, new = _DIFF_LINE.findall(change.old), _DIFF_LINE.findall(change.new)
            for line in difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name):
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


class ProgressBar:
    """Draws on one line of a terminal, and leaves that line empty at the end."""

    WIDTH = 30

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._drawn = stream, ""

    def __call__(self, done: int, total: int) -> None:
        filled = self.WIDTH * done // total
        bar = f"Converting [{'#' * filled:.<{self.WIDTH}}] {100 * done // total}% of {total} files"
        if bar != self._drawn:
            self._drawn = bar
            self._stream.write(f"\r{bar}" if done < total else f"\r{' ' * len(bar)}\r")
            self._stream.flush()
