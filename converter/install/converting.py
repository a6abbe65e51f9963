"""Turning a wheel that uses torch into one that uses Paddle, and keeping the result."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs
from packaging.utils import canonicalize_name

from ..project import files
from ..project.library import convert_library
from ..project.planning import Progress
from ..report.results import FileResult
from ..rules.ruleset import RuleSet
from ..shim_sources import SHIM_SOURCES
from ..version import __version__
from .distributions import CONVERSION_RECORD, LOCAL_TAG, Wheel, import_path, parsed_requirement
from .wheels import Member, file_stem, members_of, write_wheel

CACHE_VARIABLE = "TORCH2PADDLE_CACHE"
_CODE = re.compile(r"\.(py|pyi|pyw)$|^[^/]+\.data/scripts/")
_HEADER = re.compile(r"^(Version|Requires-Dist):[ \t]*(.*(?:\n[ \t].*)*)\n", re.MULTILINE | re.IGNORECASE)
_PARTS_THAT_CONVERT = ("analysis", "install", "mappings", "project", "rewrite", "rules")


@dataclass(frozen=True)
class Order:
    """All that decides what a converted wheel holds."""

    wheel: Wheel
    only: tuple[str, ...] | None  # the members to convert; None for all its code
    without: tuple[str, ...]  # the requirements to remove
    no_longer_requires: tuple[str, ...]  # those of them that hold without an extra
    is_published: bool  # whether an index has the original


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("torch2paddle", appauthor=False))


@cache
def converter_digest() -> str:
    """Changes with the rules and code that convert, whatever the version says. Of the shims only the names count."""
    package, digest = Path(__file__).resolve().parents[1], hashlib.sha256()
    for part in _PARTS_THAT_CONVERT:
        for path in sorted(path for path in (package / part).rglob("*") if path.suffix in (".py", ".json")):
            digest.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    names = sorted(path.relative_to(SHIM_SOURCES).as_posix() for path in SHIM_SOURCES.rglob("[!_]*.py"))
    digest.update(repr((names, __version__, sys.version_info[:2])).encode())
    return digest.hexdigest()[:16]


def cache_entry(order: Order, cache: Path) -> Path:
    digest = hashlib.sha256(order.wheel.digest.encode())
    choices = (order.wheel.path.name, order.only, order.without, order.no_longer_requires, order.is_published)
    digest.update(repr((converter_digest(), choices)).encode())
    return cache / "wheels" / f"{file_stem(order.wheel.name, str(order.wheel.version))}-{digest.hexdigest()[:16]}"


def convert_wheel(order: Order, folder: Path, rules: RuleSet, jobs: int, progress: Progress | None) -> Wheel | None:
    """Writes into `folder`. None if nothing needs to change."""
    wheel = order.wheel
    results = _converted_code(order, rules, jobs, progress)
    changed = {member: result._change.new for member, result in results.items() if result._change}
    failed = {member: result for member, result in results.items() if result.status == "failed"}
    broken = [r for m, r in failed.items() if b"torch" in wheel.read(m) or r.diagnostics[0].code != "T001"]
    if not (changed or broken or order.no_longer_requires):
        return None
    version = f"{wheel.version}{'.' if wheel.version.local else '+'}{LOCAL_TAG}"
    stem = file_stem(wheel.name, version)
    record = {
        "torch2paddle": __version__,
        "converter": converter_digest(),
        "published_as": wheel.digest if order.is_published else None,
        "no_longer_requires": order.no_longer_requires,
        "converted_files": len(changed),
        "failed": [str(result.diagnostics[0]) for result in broken],
        "marks": [str(mark) for member, r in results.items() if member not in failed for mark in r.diagnostics],
    }
    metadata = _corrected(wheel.info("METADATA"), version, order.without)
    changed[f"{wheel.info_folder}/METADATA"] = metadata.encode("utf-8", "surrogateescape")

    def members() -> Iterator[Member]:
        for name, data, is_executable in members_of(wheel):
            if not (name.endswith(".pyc") and "__pycache__/" in name):  # Python could prefer it to the new source
                renamed = re.sub(r"^[^/]+(?=\.(dist-info|data)/)", lambda _: stem, name)
                yield Member(renamed, changed.get(name, data), is_executable)
        yield Member(f"{stem}.dist-info/{CONVERSION_RECORD}", json.dumps(record, indent=1).encode())

    return write_wheel(folder, stem, "-".join(wheel.path.stem.split("-")[-3:]), members())


def _converted_code(order: Order, rules: RuleSet, jobs: int, progress: Progress | None) -> dict[str, FileResult]:
    if order.only == ():
        return {}
    with tempfile.TemporaryDirectory() as folder:
        members = {}
        for member, data in order.wheel.contents(_CODE):
            members[path := Path(import_path(member))] = member
            files.write(folder / path, data)
        probing = None if order.only is None else {Path(import_path(member)) for member in order.only}
        results = convert_library(Path(folder), sorted(members), probing, rules, jobs, progress)
        return {members[result.path]: result for result in results}


def _corrected(metadata: str, version: str, without: Collection[str]) -> str:
    """The headers are edited as text, since printing them anew would fold lines and escape letters."""

    def edited(header: re.Match[str]) -> str:
        if header[1].lower() == "version":
            return f"Version: {version}\n"
        requirement = parsed_requirement(header[2])
        return "" if requirement and canonicalize_name(requirement.name) in without else header[0]

    headers, gap, description = metadata.replace("\r\n", "\n").partition("\n\n")
    return _HEADER.sub(edited, headers.rstrip("\n") + "\n") + gap[1:] + description
