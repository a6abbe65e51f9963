"""The record of what a run wrote, by which the next one tells its own files from those edited by hand."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import stat
from collections.abc import Mapping
from pathlib import Path

from . import files

VERSION = 1
# Larger files are data sets and checkpoints, and are told apart by size and time.
_HASHED_UP_TO = 16 * files.MEGABYTE


def of_data(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def of_link(target: str) -> str:
    return f"link:{target}"


def of_path(path: Path) -> str | None:
    """The fingerprint of what is at a path; None if nothing is."""
    try:
        status = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(status.st_mode):
        return of_link(os.readlink(path))
    if not stat.S_ISREG(status.st_mode):
        return "other"
    return f"{status.st_size}@{status.st_mtime_ns}" if status.st_size > _HASHED_UP_TO else of_data(path.read_bytes())


def with_record(contents: Mapping[Path, bytes], name: str) -> dict[str, bytes]:
    """The files of a new folder, and among them their record."""
    named = {path.as_posix(): data for path, data in contents.items()}
    return {**named, name: _encoded({key: of_data(data) for key, data in named.items()})}


def _encoded(written: Mapping[str, str], source: str | None = None, is_plain: bool = False) -> bytes:
    document = {"version": VERSION, "files": written, **({"source": source} if source else {})}
    document |= {"plain": True} if is_plain else {}
    return f"{json.dumps(document, indent=0, sort_keys=True)}\n".encode()


class Record:
    """Fingerprints by path, relative to the record's folder. A damaged record counts as empty, which protects all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written: dict[str, str] = {}
        self.source: str | None = None  # the way from the record's folder to the project that was converted
        self.is_plain = False
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            document = json.loads(path.read_bytes())
            if document["version"] == VERSION:
                self.written = dict(document["files"])
                self.source = str(document["source"]) if "source" in document else None
                self.is_plain = document.get("plain") is True
        self._saved = (dict(self.written), self.source, self.is_plain) if path.exists() else None

    def save(self) -> None:
        if (self.written, self.source, self.is_plain) != self._saved:
            files.write(self.path, _encoded(self.written, self.source, self.is_plain))
            self._saved = dict(self.written), self.source, self.is_plain
