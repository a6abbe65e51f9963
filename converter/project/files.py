"""Writing files so that each is there whole or not at all."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import SourceError

TEMPORARY_PREFIX = ".torch2paddle-tmp-"
MEGABYTE = 1 << 20
_BUFFER = 8192  # stated, so that Python need not ask whether each file is a terminal
_serial = itertools.count()


def read(path: Path, limit: int) -> bytes:
    """Raises SourceError for a file of more than `limit` bytes."""
    if (size := path.stat().st_size) > limit:
        raise SourceError(f"{size / MEGABYTE:.1f} MiB is past the limit of {limit // MEGABYTE} MiB")
    return path.read_bytes()


def write(path: Path, data: bytes, like: Path | None = None) -> None:
    """Write with the mode of `like`."""
    with _temporary_for(path) as temporary:
        with open(temporary, "wb", buffering=_BUFFER) as stream:
            stream.write(data)
        if like:
            shutil.copymode(like, temporary)
        os.replace(temporary, path)


def write_folder(path: Path, contents: Mapping[str, bytes]) -> None:
    """Make a folder with all its files. One rename for all takes half the time of one for each."""
    with _temporary_for(path) as temporary:
        for folder in sorted({name.rpartition("/")[0] for name in contents}):
            os.makedirs(f"{temporary}/{folder}", exist_ok=True)
        for name, data in contents.items():
            with open(f"{temporary}/{name}", "wb", buffering=_BUFFER) as stream:
                stream.write(data)
        os.rename(temporary, path)


def copy(source: Path, destination: Path) -> None:
    with _temporary_for(destination) as temporary:
        shutil.copy2(source, temporary)
        os.replace(temporary, destination)


def link(path: Path, target: str) -> None:
    with _temporary_for(path) as temporary:
        os.symlink(target, temporary)
        os.replace(temporary, path)


def stage(path: Path, data: bytes) -> Path:
    """Put new contents for an existing file safely on the disk beside it, ready for `os.replace`."""
    with _temporary_for(path) as temporary:
        with open(temporary, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        status = path.stat()
        with contextlib.suppress(OSError, AttributeError):  # only root may give a file away, and only on POSIX
            os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        return Path(temporary)


@contextlib.contextmanager
def _temporary_for(path: Path) -> Iterator[str]:
    """A free name beside `path`. Whatever is there is removed if the block fails."""
    folder = os.path.dirname(path) or os.curdir  # pathlib would take as long as the writing
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f"{TEMPORARY_PREFIX}{os.getpid()}-{next(_serial)}")
    try:
        yield temporary
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        shutil.rmtree(temporary, ignore_errors=True)
        raise


def cause_of(error: OSError) -> str:
    return error.strerror or str(error)
