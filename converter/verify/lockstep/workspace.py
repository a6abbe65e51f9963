"""A throw-away copy of the user's trees, in which a program can write its checkpoints and logs."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from ...shim_sources import SHIM_SOURCES

_STREAM = "_core/twister.py"
COPIED_BYTES = 256 * 2**20
_COPIED_FILES = 20_000
_LINKED_WHOLE = (".git", ".hg", "node_modules")


class Workspace:
    """The trees keep their place among their neighbours, so that `../data` leads where it did.

    Code and the smallest files are copied. The others are links, which the probe replaces before they are written.
    """

    def __init__(self, root: Path, own: Path, trees: Sequence[Path]) -> None:
        self.root, self.trees, self._original = root, trees, own
        self.tree = self.image(own)
        self._linked: dict[Path, tuple[int, int]] = {}
        self._copy_or_link(self._lay_out())
        self.has_refreshed_shims = self._refresh_shims()
        self._at_start = self._files()

    def image(self, path: Path) -> Path:
        return self.root / path.relative_to(path.anchor)

    def redirected(self, text: str) -> str:
        """An argument or a search path, with each absolute path into a tree leading to the copy."""
        trees = "|".join(re.escape(str(tree)) for tree in self.trees)
        return re.sub(rf"(?<![^=:,\s])(?:{trees})(?![^/:,\s])", lambda found: str(self.image(Path(found[0]))), text)

    def changed_originals(self) -> list[Path]:
        """Code outside Python can write through a link unnoticed."""
        return [path for path, stamp in self._linked.items() if _stamp(path) != stamp]

    def written(self) -> list[str]:
        """The files of the program's own tree that are new or have changed."""
        return sorted(name for name, stamp in self._files().items() if self._at_start.get(name) != stamp)

    def _files(self) -> dict[str, tuple[int, int] | None]:
        paths = (Path(folder, name) for folder, _, names in os.walk(self.tree) for name in names)
        return {str(path.relative_to(self.tree)): _stamp(path) for path in paths if "__pycache__" not in path.parts}

    def _refresh_shims(self) -> bool:
        """Those of the first release have no stream that follows torch's. Its code runs on the present ones."""
        folders = [Path(folder) for folder, _, _ in os.walk(self.tree) if folder.endswith("paddle_shims")]
        old = [path for path in folders if (path / "_core/random.py").is_file() and not (path / _STREAM).is_file()]
        for path in old:
            for source in SHIM_SOURCES.rglob("*.py"):
                target = path / source.relative_to(SHIM_SOURCES)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.unlink(missing_ok=True)
                shutil.copyfile(source, target)
        return bool(old)

    def _lay_out(self) -> list[Path]:
        """Make the folders and the links to neighbours. Returns the files of the trees."""
        files, waiting = list[Path](), list({Path(tree.anchor) for tree in self.trees})
        ancestors = {parent for tree in self.trees for parent in (tree, *tree.parents)}
        while waiting:
            folder = waiting.pop()
            self.image(folder).mkdir(parents=True, exist_ok=True)
            waiting += [path for path in ancestors if path.parent == folder and path != folder]
            is_inside = self._is_inside(folder)
            for path in _entries(folder):
                if path in ancestors or self.root.is_relative_to(path) and is_inside:
                    continue
                if path.is_symlink() and self._is_inside(target := Path(os.path.realpath(path))):
                    self.image(path).symlink_to(self.image(target))
                elif not is_inside or path.is_symlink() or _is_linked_whole(path):
                    self.image(path).symlink_to(path)
                else:
                    (waiting if path.is_dir() else files).append(path)
        return files

    def _is_inside(self, path: Path) -> bool:
        return any(path.is_relative_to(tree) for tree in self.trees)

    def _copy_or_link(self, files: list[Path]) -> None:
        stamps = {path: stamp for path in files if (stamp := _stamp(path))}
        room = COPIED_BYTES
        for count, path in enumerate(
            sorted(stamps, key=lambda path: (not path.is_relative_to(self._original), stamps[path]))
        ):
            size = stamps[path][0]
            # Python resolves the link to a script, and would then import from the original.
            if path.suffix == ".py" or (size <= room and count < _COPIED_FILES):
                with contextlib.suppress(PermissionError):
                    shutil.copy2(path, self.image(path))
                    room -= size
                    continue
            self.image(path).symlink_to(path)
            self._linked[path] = stamps[path]


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except PermissionError:
        return []


def _is_linked_whole(path: Path) -> bool:
    if not path.is_dir():
        return not path.is_file()  # a pipe or a socket
    return path.name in _LINKED_WHOLE or any(os.path.exists(path / mark) for mark in ("pyvenv.cfg", "conda-meta"))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
