"""Reading and writing files so that their encoding, line ends and mode survive."""

from __future__ import annotations

import io
import os
import shutil
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SourceError

SKIPPED_FOLDERS = frozenset({".git", ".hg", ".svn", "__pycache__"})


def decode(data: bytes) -> tuple[str, str]:
    """The text of a Python file with its line ends as they are, and its encoding. Raises SourceError."""
    try:
        encoding, _ = tokenize.detect_encoding(
            io.BytesIO(data[:4096].replace(b"\r\n", b"\n").replace(b"\r", b"\n")).readline
        )
        return data.decode(encoding), encoding
    except SyntaxError as error:
        raise SourceError(f"cannot decode: {error.msg}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SourceError(f"cannot decode as {error.encoding}: {error.reason}", line) from None


def walk(root: Path, skip: Path) -> Iterator[Path]:
    """Every file, link and empty folder below `root` but for `skip`, relative and sorted. Links are not followed."""
    pending = [Path()]
    while pending:
        folder = pending.pop()
        try:
            entries = sorted(os.scandir(root / folder), key=lambda entry: entry.name)
        except OSError:
            entries = []
        if not entries and folder.parts:
            yield folder
        folders = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        yield from (folder / entry.name for entry in entries if entry not in folders)
        pending += [
            folder / entry.name
            for entry in reversed(folders)
            if entry.name not in SKIPPED_FOLDERS and Path(entry.path).resolve() != skip
        ]


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` at once, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".torch2paddle-{os.getpid()}.tmp")
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write(path: Path, data: bytes, like: Path | None = None) -> None:
    with _replacing(path) as temporary:
        temporary.write_bytes(data)
        if like:
            shutil.copymode(like, temporary)


def copy(source: Path, destination: Path) -> None:
    if source.is_dir() and not source.is_symlink():
        os.listdir(source)  # an unreadable folder is an error, not an empty one
        destination.mkdir(parents=True, exist_ok=True)
        return
    with _replacing(destination) as temporary:
        shutil.copy2(source, temporary, follow_symlinks=False)
