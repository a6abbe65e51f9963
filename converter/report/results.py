"""What a conversion gives back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..analysis.libraries import Library

if TYPE_CHECKING:
    from ..plain.facts import Facts

Fate = Literal["native", "shim", "marked"]
FATES: tuple[Fate, ...] = ("native", "shim", "marked")


@dataclass(frozen=True, order=True)
class Diagnostic:
    """Something left to do by hand. Line and column count from 1, in the source file."""

    path: str
    line: int
    column: int
    code: str
    message: str
    api: str = ""
    cell: tuple[int, int] | None = field(default=None, compare=False)  # in a notebook: the cell, and the line in it

    def __str__(self) -> str:
        within = " (cell {}, line {})".format(*self.cell) if self.cell else ""
        return f"{self.path}:{self.line}:{self.column}: {self.code} {self.message}{within}"


@dataclass(frozen=True)
class Use:
    """One use of torch in the source, and what became of it."""

    api: str
    fate: Fate
    line: int


class ShimNeeds(NamedTuple):
    """What converted code needs of `paddle_shims` beyond their core."""

    packages: frozenset[str] = frozenset()  # first names after `shims.`
    adapters: frozenset[str] = frozenset()  # torch namespaces whose run-time signatures are used

    def __or__(self, other: ShimNeeds) -> ShimNeeds:
        return ShimNeeds(self.packages | other.packages, self.adapters | other.adapters)


def joined_needs(parts: Iterable[ShimNeeds | None]) -> ShimNeeds | None:
    """None if no part needs the shims."""
    given = list(filter(None, parts))
    return reduce(or_, given) if given else None


@dataclass(frozen=True)
class Conversion:
    """The converted text of one module."""

    code: str
    diagnostics: tuple[Diagnostic, ...] = ()
    uses: tuple[Use, ...] = ()
    _needs: ShimNeeds | None = field(default=None, repr=False)  # None if the text does not import the shims
    notes: tuple[Diagnostic, ...] = ()  # worth knowing, but nothing that is left to do
    _facts: Facts | None = field(default=None, repr=False)


class Change(NamedTuple):
    """The bytes of a file before and after."""

    old: bytes
    new: bytes
    encoding: str = "utf-8"
    cells: tuple[str, str] | None = None  # of a notebook: its code before and after

    @property
    def texts(self) -> tuple[str, str]:
        """Before and after, as a reader wants to see them."""
        return self.cells or (self.old.decode(self.encoding, "replace"), self.new.decode(self.encoding, "replace"))


@dataclass(frozen=True)
class FileResult:
    """The outcome for one file; `path` is relative to the project."""

    path: Path
    status: Literal["converted", "unchanged", "failed"]
    diagnostics: tuple[Diagnostic, ...] = ()
    uses: tuple[Use, ...] = ()
    _change: Change | None = field(default=None, repr=False)
    _needs: ShimNeeds | None = field(default=None, repr=False)
    notes: tuple[Diagnostic, ...] = ()  # worth knowing, but nothing that is left to do
    _facts: Facts | None = field(default=None, repr=False)


@dataclass(frozen=True)
class ProjectResult:
    """The outcome for a project. `files` are its Python files and notebooks, and others with a change or a problem."""

    output: Path
    files: tuple[FileResult, ...]
    _added: tuple[Path, ...] = field(default=(), repr=False)  # in place: the shims and helpers that are new
    _libraries: tuple[Library, ...] = field(default=(), repr=False)
    _needs_installed_shims: bool = field(default=False, repr=False)
    _is_plain: bool = field(default=False, repr=False)

    @property
    def libraries(self) -> list[str]:
        """The requirements for `torch2paddle install`: the libraries built on torch that the project uses."""
        return sorted(library.requirement for library in self._libraries if library.requirement)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [diagnostic for file in self.files for diagnostic in file.diagnostics]

    @property
    def notes(self) -> list[Diagnostic]:
        return [note for file in self.files for note in file.notes]

    @property
    def counts(self) -> dict[Fate, int]:
        """How many uses of torch became native, shim and marked."""
        counted = Counter(use.fate for file in self.files for use in file.uses)
        return {fate: counted[fate] for fate in FATES}

    @property
    def ok(self) -> bool:
        """Whether nothing is left to do by hand."""
        return not self.diagnostics
