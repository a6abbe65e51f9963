"""Writing files so that each is there whole or not at all."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from ..errors import SourceError

TEMPORARY_PREFIX = ".torch2paddle-tmp-"
MEGABYTE = 1 << 20
_serial = itertools.count()


def read(path: Path, limit: int) -> bytes:
    """Raises SourceError for a file of more than `limit` bytes."""
    if (size := path.stat().st_size) > limit:
        raise SourceError(f"{size / MEGABYTE:.1f} MiB is past the limit of {limit // MEGABYTE} MiB")
    return path.read_bytes()


def write(path: Path, data: bytes, like: Path | None = None) -> None:
    """Write with the mode of `like`."""
    with _temporary_for(path) as temporary:
        temporary.write_bytes(data)
        if like:
            shutil.copymode(like, temporary)
        os.replace(temporary, path)


def copy(source: Path, destination: Path) -> None:
    with _temporary_for(destination) as temporary:
        shutil.copy2(source, temporary)
        os.replace(temporary, destination)


def link(path: Path, target: str) -> None:
    with _temporary_for(path) as temporary:
        temporary.symlink_to(target)
        os.replace(temporary, path)


def stage(path: Path, data: bytes) -> Path:
    """Put new contents for an existing file safely on the disk beside it, ready for `os.replace`."""
    with _temporary_for(path) as temporary:
        with temporary.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        status = path.stat()
        with contextlib.suppress(OSError, AttributeError):  # only root may give a file away, and only on POSIX
            os.chown(temporary, status.st_uid, status.st_gid)
        temporary.chmod(stat.S_IMODE(status.st_mode))
        return temporary


@contextlib.contextmanager
def _temporary_for(path: Path) -> Iterator[Path]:
    """A free name beside `path`. Whatever is there is removed if the block fails."""
    folder = path.parent
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
    temporary = folder / f"{TEMPORARY_PREFIX}{os.getpid()}-{next(_serial)}"
    try:
        yield temporary
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def cause_of(error: OSError) -> str:
    return error.strerror or str(error)
