"""Changing an environment wholly or not at all.

The wheels are unpacked beside it. Then files are only renamed: the old ones away, the new ones in. Each rename is
logged first, so it can be taken back, also by the next run if this one is killed.
"""

from __future__ import annotations

import contextlib
import errno
import glob
import json
import os
import shutil
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InstallError
from .distributions import Installed, Wheel
from .environment import Environment
from .pip import Pip
from .policy import is_build_of_paddle

_FOLDER = ".torch2paddle-install"


class Transaction:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._folder = environment.site / _FOLDER
        self._log = self._folder / "renames"
        self._count = 0
        self._ahead: dict[Wheel, tuple[Path, Callable[[], None]]] = {}

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        """Keeps other runs out. Unless `apply` has finished within it, the environment ends up as it was."""
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise InstallError(f"another `torch2paddle install` is changing {self._environment.site}") from None
        try:
            self._roll_back()
            yield
        finally:
            with _uninterrupted():
                self._roll_back()
                lock.release()
                shutil.rmtree(self._folder, ignore_errors=True)

    def foresee(self, wheel: Wheel, pip: Pip) -> None:
        """Unpacking Paddle takes as long as fetching all the rest, so it starts before the release is certain."""
        if is_build_of_paddle(wheel.name):
            root = self._folder / "new" / str(len(self._ahead))
            self._ahead[wheel] = root, pip.start_unpacking([wheel], root)

    def apply(self, wheels: Sequence[Wheel], pip: Pip) -> None:
        """Install these, each in the place of any distribution of its name."""
        environment, new = self._environment, self._folder / "new"
        present = (environment.installed.get(wheel.name) for wheel in wheels)
        replaced = [old for old in present if old and environment.owns(old)]
        for old in replaced:
            if not old.members:
                raise InstallError(f"{old} has no list of its files, so it cannot be replaced; remove it first")
        ahead = [self._ahead[wheel] for wheel in wheels if wheel in self._ahead]
        rest = [wheel for wheel in wheels if wheel not in self._ahead]
        unpacking = [*ahead, (new / "rest", pip.start_unpacking(rest, new / "rest"))] if rest else ahead
        for _, wait in unpacking:
            wait()
        removed = [path for old in replaced for path in _files_of(old)]
        for path in (*removed, *(old.path for old in replaced)):
            self._set_aside(path)
        for root, _ in unpacking:
            self._merge(root, Path(environment.site.anchor))
        with _uninterrupted():
            self._log.unlink()
            _remove_empty_folders({path.parent for path in removed}, environment.site)

    def _merge(self, source: Path, destination: Path) -> None:
        for entry in sorted(source.iterdir()):
            place = destination / entry.name
            if entry.is_dir() and place.is_dir():
                self._merge(entry, place)
            else:
                self._set_aside(place)
                self._rename(entry, place)

    def _set_aside(self, path: Path) -> None:
        if os.path.lexists(path):
            self._count += 1
            (self._folder / "old").mkdir(exist_ok=True)
            self._rename(path, self._folder / "old" / str(self._count))

    def _rename(self, source: Path, destination: Path) -> None:
        with self._log.open("a", encoding="utf-8") as log:
            print(json.dumps([str(source), str(destination)]), file=log)
        _move(source, destination)

    def _roll_back(self) -> None:
        lines = self._log.read_text(encoding="utf-8").splitlines(keepends=True) if self._log.exists() else []
        for source, destination in (json.loads(line) for line in reversed(lines) if line.endswith("\n")):
            if os.path.lexists(destination) and not os.path.lexists(source):
                _move(Path(destination), Path(source))
        self._log.unlink(missing_ok=True)
        for name in ("new", "old"):
            shutil.rmtree(self._folder / name, ignore_errors=True)


def _move(source: Path, destination: Path) -> None:
    try:
        os.rename(source, destination)
    except OSError as error:
        if error.errno != errno.EXDEV:  # as between the layers of an image
            raise
        with _uninterrupted():
            shutil.move(source, destination)


def _files_of(distribution: Installed) -> Iterator[Path]:
    for member in distribution.members:
        path = Path(os.path.normpath(distribution.site / member))
        if not member.startswith(f"{distribution.info_folder}/") and not path.is_dir():
            yield path
            if path.suffix == ".py":
                yield from (path.parent / "__pycache__").glob(f"{glob.escape(path.stem)}.*.pyc")


def _remove_empty_folders(folders: Iterable[Path], site: Path) -> None:
    """Python would import an empty one as a package."""
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            while site in folder.parents:
                folder.rmdir()
                folder = folder.parent


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
