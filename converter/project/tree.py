"""Where a project starts, and which files belong to it."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from .files import TEMPORARY_PREFIX, cause_of
from .settings import find_settings, is_repository

SHIMS = "paddle_shims"
RECORD = ".torch2paddle.json"
BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
SKIPPED_NAMES = frozenset(
    {".git", ".hg", ".svn", "__pycache__", ".ipynb_checkpoints", "site-packages", ".tox", ".nox", ".eggs"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
)
_MARKS_OF_ENVIRONMENTS = frozenset({"pyvenv.cfg", "conda-meta"})


@dataclass
class Tree:
    """The contents of a folder, by paths relative to it and in a stable order."""

    root: Path
    shown_root: Path  # how diagnostics spell it
    files: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    links: list[Path] = field(default_factory=list)
    linked: list[Path] = field(default_factory=list)  # folders of data that are not looked into
    unreadable: dict[Path, str] = field(default_factory=dict)  # with the cause

    def shown(self, path: Path) -> str:
        return str(self.shown_root / path)

    def link_target(self, link: Path) -> Path | None:
        """The path within the tree that a link leads to."""
        target = Path(os.path.realpath(self.root / link))
        return target.relative_to(self.root) if target.is_relative_to(self.root) else None


def scan(root: Path, shown_root: Path, leave: Path | None = None, link: Collection[Path] = ()) -> Tree:
    """Leaves out version control, caches, environments, earlier outputs and `leave`. Links are not followed."""
    tree, pending = Tree(root, shown_root), [Path()]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(root / folder) as found:
                entries = {entry.name: entry for entry in found}
        except OSError as error:
            tree.unreadable[folder] = cause_of(error)
            continue
        is_output = RECORD in entries and folder.name != SHIMS
        if folder.parts and (is_output or _MARKS_OF_ENVIRONMENTS & entries.keys()):
            continue
        tree.folders.append(folder)
        inner = []
        for name, entry in sorted(entries.items()):
            if name in SKIPPED_NAMES or name.startswith(TEMPORARY_PREFIX) or (is_output and name == RECORD):
                continue
            if entry.is_symlink():
                tree.links.append(folder / name)
            elif entry.is_file():
                tree.files.append(folder / name)
            elif not entry.is_dir():
                tree.unreadable[folder / name] = "not a regular file"
            elif Path(entry.path) in link:
                tree.linked.append(folder / name)
            elif Path(entry.path) != leave:
                inner.append(folder / name)
        pending += reversed(inner)
    return tree


def find_root(paths: Sequence[Path]) -> Path:
    """The folder of the project that some absolute paths belong to."""
    start = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    # A home folder under version control is not one project.
    above = [start, *(folder for folder in start.parents if not Path.home().is_relative_to(folder))]
    configured = find_settings(start).folder
    for folder in above:
        has_shims = (folder / SHIMS).is_dir() and not _is_package(folder)
        if folder == configured or has_shims or is_repository(folder) or (folder / RECORD).exists():
            return folder
    for folder in above:
        if any((folder / name).is_file() for name in BUILD_FILES):
            return folder
    if Path.cwd() in above and _are_connected(Path.cwd(), start):
        start = Path.cwd()
    while _is_package(start) and _is_package(start.parent) and start != start.parent:
        start = start.parent
    return start


def _are_connected(outer: Path, inner: Path) -> bool:
    """Whether the modules of a folder import those of a folder below it, or the other way round."""
    if inner == outer:
        return True
    scripts, top = list(outer.glob("*.py")), inner.relative_to(outer).parts[0]
    return _imports_any(scripts, [top]) or _imports_any(inner.glob("*.py"), [top, *(path.stem for path in scripts)])


def _imports_any(files: Iterable[Path], names: Sequence[str]) -> bool:
    statement = re.compile(rb"^\s*(from|import) +(%b)\b" % b"|".join(re.escape(os.fsencode(n)) for n in names), re.M)
    return any(os.access(path, os.R_OK) and path.is_file() and statement.search(path.read_bytes()) for path in files)


def holds_torch_code(folder: Path) -> bool:
    """For a folder outside the project. One of data can be vast, so the search gives up."""
    for parent, _, names in islice(os.walk(folder), 200):
        if _imports_any((Path(parent, name) for name in names if name.endswith(".py")), ["torch", "torchvision"]):
            return True
    return False


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()
