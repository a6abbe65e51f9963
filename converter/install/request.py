"""What the user asks for: requirements, on the command line and in pip's files, and where to look for them."""

from __future__ import annotations

import argparse
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from urllib.parse import unquote

from packaging.markers import InvalidMarker, Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from ..errors import SourceError, UsageError
from ..project import files
from ..project.decoding import decode_text
from .distributions import LOCAL_TAG

# pip's options that say where and what to look for. They are handed on to it.
_VALUED = {
    "--index-url": ("-i", "URL", "the package index, instead of the one that pip is set to"),
    "--extra-index-url": (None, "URL", "a further index"),
    "--find-links": ("-f", "PLACE", "a folder or a page with wheels and source archives"),
    "--trusted-host": (None, "HOST", "a host that needs no valid HTTPS"),
    "--no-binary": (None, "NAMES", "build these from source"),
    "--only-binary": (None, "NAMES", "never build these from source"),
}
_SWITCHES = {
    "--no-index": "look only in --find-links",
    "--pre": "take pre-releases too",
    "--prefer-binary": "prefer an older wheel to a newer source archive",
    "--no-build-isolation": "build source archives with the tools that are installed",
}
_INDEX_OF_TORCH = re.compile(r"download(-\w+)?\.pytorch\.org|data\.pyg\.org|/(whl|pytorch-wheels)/(cu\d+|cpu|rocm)")
_ARCHIVE = re.compile(r"\.(whl|zip|tgz|tar(\.\w+)?)$", re.IGNORECASE)
_URL = re.compile(r"[A-Za-z][\w+]+:(//|/)")
_TAG_IN_PIN = re.compile(rf"[+.]{LOCAL_TAG}\b")  # as `pip freeze` writes it for a converted library
_EXTRAS = re.compile(r"\[([\w\s,.-]*)\]$")


@dataclass(frozen=True)
class Wanted:
    """One requirement. The name is empty where only a build of the `location`, a path or a URL, can tell it."""

    name: str
    specifier: SpecifierSet = field(default_factory=SpecifierSet)
    extras: frozenset[str] = frozenset()
    marker: Marker | None = None
    location: str | None = None
    hashes: tuple[str, ...] = ()
    is_editable: bool = False

    @classmethod
    def of(cls, requirement: Requirement, hashes: tuple[str, ...] = ()) -> Wanted:
        extras = frozenset(map(canonicalize_name, requirement.extras))
        name = canonicalize_name(requirement.name)
        specifier = SpecifierSet(_TAG_IN_PIN.sub("", str(requirement.specifier)))
        return cls(name, specifier, extras, requirement.marker, requirement.url, hashes)

    def __str__(self) -> str:
        return self.location or f"{self.name}{self.specifier}"


@dataclass
class Request:
    wanted: list[Wanted] = field(default_factory=list)
    constraints: list[Wanted] = field(default_factory=list)
    pip_options: list[str] = field(default_factory=list)
    requires_hashes: bool = False
    notes: list[str] = field(default_factory=list)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Those that can stand both on the command line and in a file."""
    add = parser.add_argument_group("as in pip").add_argument
    add("-r", "--requirement", action="append", default=[], metavar="FILE", help="a requirements file")
    add("-c", "--constraint", action="append", default=[], metavar="FILE", help="a constraints file")
    add("-e", "--editable", action="append", default=[], metavar="PATH", help="a project; installed as a copy")
    add("--require-hashes", action="store_true", help="refuse a requirement that has no hash")
    for name, (short, metavar, purpose) in _VALUED.items():
        add(*filter(None, (short, name)), action="append", default=[], metavar=metavar, help=purpose)
    for name, purpose in _SWITCHES.items():
        add(name, action="store_true", help=purpose)


def read_request(requirements: list[str], options: argparse.Namespace) -> Request:
    """Raises UsageError."""
    request = Request([_wanted(text) for text in requirements])
    _take_options(request, options, request.wanted, ())
    request.requires_hashes |= any(item.hashes for item in request.wanted)
    return request


class _LineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def _take_options(request: Request, options: argparse.Namespace, into: list[Wanted], within: tuple[Path, ...]) -> None:
    """`within` holds the files that are being read, innermost last."""
    folder = within[-1].parent if within else Path()
    into += [_wanted(text, is_editable=True) for text in options.editable]
    request.requires_hashes |= options.require_hashes
    request.pip_options += [name for name in _SWITCHES if getattr(options, name[2:].replace("-", "_"))]
    for name in _VALUED:
        for value in getattr(options, name[2:].replace("-", "_")):
            if _INDEX_OF_TORCH.search(value) and _URL.match(value):
                request.notes.append(
                    f"{name} {re.sub(r'//[^/]*@', '//', value)} is left out: it serves torch's builds."
                )
            elif name == "--find-links" and os.path.exists(folder / value):
                request.pip_options += [name, str((folder / value).absolute())]
            else:
                request.pip_options += [name, value]
    for names, destination in ((options.requirement, request.wanted), (options.constraint, request.constraints)):
        for name in names:
            if _URL.match(name):
                raise UsageError(f"{name}: download this file, and name its path")
            _read_file(request, destination, (*within, folder / name))


def _read_file(request: Request, into: list[Wanted], within: tuple[Path, ...]) -> None:
    path = within[-1]
    if path.resolve() in [outer.resolve() for outer in within[:-1]]:
        raise UsageError(f"{path} includes itself")
    try:
        text = decode_text(path.read_bytes()).text
    except (OSError, SourceError) as error:
        raise UsageError(f"{path}: {files.cause_of(error) if isinstance(error, OSError) else error.cause}") from None
    parser = _LineParser(add_help=False)
    add_shared_options(parser)
    parser.add_argument("--hash", action="append", default=[])
    for number, line in _logical_lines(text):
        requirement, *rest = re.split(r"(?:^|\s)(?=-)", line, maxsplit=1)
        try:
            options = parser.parse_args(shlex.split("".join(rest).replace("\\", "\\\\")))
            if requirement:
                into.append(_wanted(requirement.strip(), tuple(options.hash)))
            _take_options(request, options, into, within)
        except ValueError as error:
            raise UsageError(f"{path}:{number}: {error}") from None


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line: continuations joined, comments gone, `${NAME}` filled in."""
    pending, first = "", 1
    for number, line in enumerate([*text.splitlines(), ""], 1):
        first = first if pending else number
        pending += re.sub(r"(^|\s)#.*", "", line)
        if pending.endswith("\\"):
            pending = pending[:-1]
            continue
        if pending.strip():
            yield first, re.sub(r"\$\{(\w+)\}", lambda name: os.environ.get(name[1], name[0]), pending.strip())
        pending = ""


def _wanted(text: str, hashes: tuple[str, ...] = (), is_editable: bool = False) -> Wanted:
    is_url = bool(_URL.match(text))
    place, _, condition = (part.strip() for part in text.partition("; " if is_url else ";"))
    extras = _EXTRAS.search(place)
    place = place[: extras.start()] if extras else place
    is_path = "@" not in place.replace("\\", "/").partition("/")[0] and (re.search(r"^\.|[/\\]", place) or is_editable)
    try:
        if not (is_url or is_path or _ARCHIVE.search(place) and "@" not in place):
            return Wanted.of(Requirement(text), hashes)
        marker = Marker(condition) if condition else None
    except (InvalidRequirement, InvalidMarker) as error:
        raise UsageError(f"`{text}` is not a requirement: {str(error).splitlines()[0]}") from None
    named = re.search(r"[#&]egg=([\w.-]*\w)", place) or re.search(r"([\w.]+)-\d[^/\\]*\.whl(#|$)", unquote(place))
    names = frozenset(map(canonicalize_name, re.findall(r"[\w.-]+", extras[1] if extras else "")))
    location = place if is_url else os.path.abspath(os.path.expanduser(place))
    name = canonicalize_name(named[1]) if named else ""
    return Wanted(name, SpecifierSet(), names, marker, location, hashes, is_editable)
