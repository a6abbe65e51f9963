"""What a project builds into wheels, and the edits that take the shims along."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path, PurePath

from ..analysis.source import Source, parse
from ..errors import SourceError
from ..report.codes import MARK
from ..report.results import Change
from . import manifests
from .decoding import decode_python, decode_text
from .manifests.listing import newline_of
from .tree import BUILD_FILES, SHIMS

LOADER = f"_{SHIMS}"
LOADER_LINE = f"from . import {LOADER}  # noqa: F401  # isort: skip"
_SHIM_SOURCES = f"**/{SHIMS}/**/*.py"
_BUILDS = re.compile(r"^\[(project|build-system|tool\.poetry|metadata|options)\]|\bsetup\s*\(", re.MULTILINE)
_NAME = re.compile(r"""\bname\s*=\s*["']?([\w.-]+)""")
_USUALLY_NOT_SHIPPED = frozenset(
    {"test", "tests", "doc", "docs", "example", "examples", "benchmark", "benchmarks", "scripts", "tools"}
)


@dataclass(frozen=True)
class Amendment:
    """An edit to a file of the project. It changes nothing if it was made before."""

    path: Path
    edit: Callable[[str], str]  # raises SourceError
    by_hand: str

    def apply(self, data: bytes) -> Change | None:
        source = decode_python(data) if self.path.suffix == ".py" else decode_text(data)
        return source.changed_to(self.edit(source.text))


@dataclass(eq=False)
class Distribution:
    """A folder that is built into a wheel."""

    folder: Path
    build_files: dict[Path, str]

    @cached_property
    def names(self) -> set[str]:
        """The top-level modules and packages that its name and its lists lead one to expect."""
        names = {found[1] for text in self.build_files.values() if (found := _NAME.search(text))}
        return {re.sub(r"[-.]", "_", name).lower() for name in names} | self._listed(
            "packages", "py_modules", "include"
        )

    def ships(self, name: str) -> bool:
        """Whether a top-level package is likely to be in the wheel."""
        if name.lower() in self.names:
            return True
        return name not in _USUALLY_NOT_SHIPPED and not (self._listed("packages") - {"find:", "find_namespace:"})

    def listing(self, anchor: str | None, packages: Collection[str]) -> Iterator[Amendment]:
        """Add packages wherever the package `anchor` is listed; for None, to any list of packages."""
        for path in self.build_files:
            edit = partial(_with_packages, path=path, anchor=anchor, packages=sorted(packages))
            yield Amendment(path, edit, f"Have the wheel include {min(packages)} and the packages in it.")

    def listing_top_level(self, packages: Collection[str]) -> Iterator[Amendment]:
        """For modules that stand in no package, and so need the shims beside them in the wheel."""
        if self._listed("packages", "include"):
            return self.listing(None, packages)
        by_hand = f"Have the wheel include {SHIMS} and the packages in it."
        return iter([Amendment(next(iter(self.build_files)), _refuse_without_list, by_hand)])

    def ignoring(self, root: Path, folders: Collection[str]) -> Iterator[Amendment]:
        """Hatch leaves out of a wheel what the outermost `.gitignore` names, whatever the inner ones say."""
        path = self.folder / "pyproject.toml"
        if "hatchling" not in self.build_files.get(path, ""):
            return
        for above in path.parents:
            with contextlib.suppress(OSError):
                patterns = (root / above / ".gitignore").read_text(encoding="utf-8", errors="replace").split()
                if any(fnmatchcase(name, p.removeprefix("**/").rstrip("/")) for p in patterns for name in folders):
                    by_hand = f'Add "{_SHIM_SOURCES}" to `artifacts` in [tool.hatch.build].'
                    yield Amendment(path, _with_hatch_artifacts, by_hand)
                return

    def _listed(self, *roles: str) -> set[str]:
        return {re.split(r"[.*]", value)[0].lower() for role, value in self._entries if role in roles}

    @cached_property
    def _entries(self) -> list[tuple[str, str]]:
        entries = []
        for path, text in self.build_files.items():
            with contextlib.suppress(SourceError):  # reported with the file, or with its amendment
                entries += [
                    (found.role, item.value) for found in manifests.listings(path, text) for item in found.items
                ]
        return entries  # type: ignore[return-value]


def find_distributions(root: Path, files: Collection[Path]) -> dict[PurePath, Distribution]:
    found: dict[PurePath, Distribution] = {}
    for path in files:
        if path.name in BUILD_FILES:
            with contextlib.suppress(OSError, SourceError):
                if _BUILDS.search(text := decode_text((root / path).read_bytes()).text):
                    found.setdefault(path.parent, Distribution(path.parent, {})).build_files[path] = text
    return found


def loading_shims(package: Path) -> Amendment:
    return Amendment(package / "__init__.py", _with_loader_line, f"Add `{LOADER_LINE}` before the other imports.")


def _with_loader_line(text: str) -> str:
    if f"from . import {LOADER}" in text:
        return text
    tree, source, newline = parse(text), Source(text), newline_of(text)
    body = tree.body[ast.get_docstring(tree, clean=False) is not None :]
    first = next((node for node in body if getattr(node, "module", None) != "__future__"), None)
    if first is None:
        return text + newline * (text[-1:] not in "\r\n") + LOADER_LINE + newline
    if first.col_offset:  # after a semicolon
        return f"{text[: source.start(first)]}from . import {LOADER}; {text[source.start(first) :]}"
    line = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
    while line > 1 and MARK in text[source.line_starts[line - 2] : source.line_starts[line - 1]]:
        line -= 1  # a mark stays with its statement
    offset = source.line_starts[line - 1]
    return text[:offset] + LOADER_LINE + newline * 2 + text[offset:]


def _with_packages(text: str, path: Path, anchor: str | None, packages: list[str]) -> str:
    for listing in reversed(manifests.listings(path, text)):
        values = [item.value for item in listing.items]
        item = next((item for item in listing.items if anchor in (None, item.value) and ":" not in item.value), None)
        if item and listing.role == "packages":
            missing = [name for name in packages if name not in values]
        elif item and listing.role == "include":
            is_matched = all(any(fnmatchcase(name, pattern) for pattern in values) for name in packages)
            missing = [] if is_matched else [f"{packages[0]}*"]
        else:
            continue
        text = listing.with_more(text, item, missing)
    return text


def _with_hatch_artifacts(text: str) -> str:
    if _SHIM_SOURCES in text:
        return text
    if "[tool.hatch.build]" in text or "artifacts" in text:
        raise SourceError("the project has build settings of its own")
    lines = ["", "[tool.hatch.build]", f'artifacts = ["{_SHIM_SOURCES}"]', ""]
    return text + newline_of(text) * (text[-1:] not in "\r\n") + newline_of(text).join(lines)


def _refuse_without_list(text: str) -> str:
    if SHIMS not in text:
        raise SourceError("the project lists no packages")
    return text
