"""The record of what a run wrote, by which the next one tells its own files from those edited by hand."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import stat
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


class Record:
    """Fingerprints by path, relative to the record's folder. A damaged record counts as empty, which protects all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written: dict[str, str] = {}
        self.source: str | None = None  # the way from the record's folder to the project that was converted
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            document = json.loads(path.read_bytes())
            if document["version"] == VERSION:
                self.written = dict(document["files"])
                self.source = str(document["source"]) if "source" in document else None
        self._saved = (dict(self.written), self.source) if path.exists() else None

    def save(self) -> None:
        if (self.written, self.source) != self._saved:
            origin = {"source": self.source} if self.source else {}
            text = json.dumps({"version": VERSION, "files": self.written, **origin}, indent=0, sort_keys=True)
            files.write(self.path, f"{text}\n".encode())
            self._saved = dict(self.written), self.source
