"""Opening what users pass for a file: a path, or a file object."""

from __future__ import annotations

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from .stored import CheckpointError


def is_path(file: object) -> bool:
    return isinstance(file, str | os.PathLike)


def name_of(file: Any) -> str:
    name = file if is_path(file) else getattr(file, "name", None)
    return os.fsdecode(name) if name and is_path(name) else f"the {type(file).__name__} object"


def remaining_size(file: IO[bytes]) -> int:
    position = file.tell()
    file.seek(0, os.SEEK_END)
    end = file.tell()
    file.seek(position)
    return end - position


@contextmanager
def source(file: Any) -> Iterator[IO[bytes]]:
    """Something seekable to read from."""
    if is_path(file):
        with open(file, "rb") as opened:
            yield opened
    elif not hasattr(file, "read"):
        raise AttributeError(f"expected a path or a binary file, not a {type(file).__name__}")
    else:
        is_seekable = file.seekable() if hasattr(file, "seekable") else hasattr(file, "seek")
        yield file if is_seekable else io.BytesIO(file.read())


@contextmanager
def destination(file: Any) -> Iterator[IO[bytes]]:
    """Something to write to. A path keeps its old content until the block has ended without an error."""
    if not is_path(file):
        if not hasattr(file, "write"):
            raise AttributeError(f"expected a path or a binary file, not a {type(file).__name__}")
        yield file
        return
    if os.path.exists(file) and not os.path.isfile(file):  # a device or a pipe must not be replaced
        with open(file, "wb") as opened:
            yield opened
        return
    path = Path(file).resolve()
    if not path.parent.is_dir():
        raise CheckpointError(f"cannot write {name_of(file)}: the folder {Path(file).parent} does not exist")
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as opened:
            yield opened
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        if error.filename == str(partial):
            error.filename = os.fspath(file)
        raise
    finally:
        partial.unlink(missing_ok=True)
