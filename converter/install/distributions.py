"""Distributions, as wheel files or as installed in an environment."""

from __future__ import annotations

import csv
import hashlib
import json
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from email.message import Message
from email.parser import HeaderParser
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from ..errors import InstallError

LOCAL_TAG = "paddle"
CONVERSION_RECORD = "torch2paddle.json"  # in the `.dist-info` of a converted distribution
_BESIDE_THE_CODE = "tests?|examples?|docs?|benchmarks?"
SOURCE = re.compile(rf"^(?!(.*/)?({_BESIDE_THE_CODE})/).*\.py$")
_IMPORT = re.compile(rb"[\n\r:;\xbf][ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+)?import[ \t]+([\w.,( \t*]+)")
_LOCAL_TAG = re.compile(rf"[+.]{LOCAL_TAG}$")


class Distribution(ABC):
    """`path` is the wheel, or the folder of the installed metadata. Members are named as inside a wheel."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    @abstractmethod
    def info_folder(self) -> str: ...

    @property
    @abstractmethod
    def members(self) -> list[str]: ...

    @abstractmethod
    def read(self, member: str) -> bytes:
        """Raises OSError or KeyError if it is not there."""

    def info(self, name: str) -> str:
        """The text of a file of the metadata; empty if there is none."""
        try:
            return self.read(f"{self.info_folder}/{name}").decode("utf-8", "surrogateescape")
        except (OSError, KeyError):
            return ""

    @cached_property
    def metadata(self) -> Message:
        return HeaderParser().parsestr(self.info("METADATA") or self.info("PKG-INFO"))

    @cached_property
    def name(self) -> str:
        return canonicalize_name(str(self.metadata.get("Name", "")))

    @cached_property
    def version(self) -> Version:
        """As published: without the tag of a conversion."""
        text = str(self.metadata.get("Version", ""))
        try:
            return Version(_LOCAL_TAG.sub("", text) if self.conversion else text)
        except InvalidVersion:
            return Version("0")

    @cached_property
    def conversion(self) -> dict[str, Any]:
        """What the converter recorded, if it made this distribution."""
        return dict(json.loads(self.info(CONVERSION_RECORD) or "{}"))

    @cached_property
    def requirements(self) -> list[Requirement]:
        return list(filter(None, map(parsed_requirement, self.metadata.get_all("Requires-Dist", []))))

    def requirements_in(self, markers: Mapping[str, str], extra: str = "") -> list[Requirement]:
        environment = {**markers, "extra": extra}
        return [item for item in self.requirements if not item.marker or item.marker.evaluate(environment)]

    @cached_property
    def top_names(self) -> set[str]:
        """The names by which it is imported."""
        paths = (import_path(member) for member in self.members if member.endswith((".py", ".so", ".pyd")))
        names = (path.parts[0].partition(".")[0] for path in paths)
        return {name for name in names if name.isidentifier() and not re.fullmatch(_BESIDE_THE_CODE, name)}

    @cached_property
    def imports(self) -> set[str]:
        """The modules that its code seems to import, tests and examples aside, with the packages around them."""
        names = set()
        for _, data in self.contents(SOURCE):
            lines = b"".join(b"\n" + line for line in data.splitlines() if b"import" in line)  # few, and quickly found
            for package, listed in _IMPORT.findall(lines):
                for name in re.findall(rb"(?:^|,)[\s(]*([\w.]+)", listed):
                    names.add((package + b"." * bool(package) + name).decode())
                names.add(package.decode())
        return {name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1)}

    def contents(self, pattern: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
        """The members whose names match, as far as they are there."""
        for member in filter(pattern.search, self.members):
            try:
                yield member, self.read(member)
            except OSError:
                continue

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


class Wheel(Distribution):
    @cached_property
    def archive(self) -> zipfile.ZipFile:
        try:
            archive = zipfile.ZipFile(self.path)
        except zipfile.BadZipFile as error:
            raise InstallError(f"{self.path.name}: not a wheel: {error}") from None
        for member in archive.namelist():
            if re.search(r"^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)", member):
                raise InstallError(f"{self.path.name}: {member} would lie outside the environment")
        return archive

    @cached_property
    def members(self) -> list[str]:
        return [member for member in dict.fromkeys(self.archive.namelist()) if not member.endswith("/")]

    @cached_property
    def info_folder(self) -> str:
        for member in self.members:
            if found := re.fullmatch(r"([^/]+\.dist-info)/METADATA", member):
                return found[1]
        raise InstallError(f"{self.path.name}: not a wheel: it has no metadata")

    def read(self, member: str) -> bytes:
        try:
            return self.archive.read(member)
        except zipfile.BadZipFile as error:
            raise InstallError(f"{self.path.name} is damaged: {error}") from None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.metadata['Version']}"


class Installed(Distribution):
    @property
    def site(self) -> Path:
        return self.path.parent

    @property
    def info_folder(self) -> str:
        return self.path.name

    @cached_property
    def members(self) -> list[str]:
        """Scripts and data outside the site folder start with `../`."""
        return [row[0] for row in csv.reader(self.info("RECORD").splitlines()) if row]

    def read(self, member: str) -> bytes:
        return (self.site / member).read_bytes()

    @property
    def is_editable(self) -> bool:
        return bool(re.search(r'"editable":\s*true', self.info("direct_url.json")))


def installed_in(folders: list[Path]) -> dict[str, Installed]:
    """By name, the distributions that Python finds first on this search path."""
    found = (Installed(path) for folder in folders for path in sorted(folder.glob("*-info")) if path.is_dir())
    return {item.name: item for item in reversed(list(found)) if item.name}


def parsed_requirement(text: str) -> Requirement | None:
    """None for what is no requirement even by the looser habits of old releases, such as `torch>=1.6.*`."""
    for spelling in (text, re.sub(r"([<>]=?\s*[\d.]*\d)(?:\.\*|\+\w+)", r"\1", text)):
        try:
            return Requirement(" ".join(spelling.split()))
        except InvalidRequirement:
            continue
    return None


def import_path(member: str) -> PurePosixPath:
    """Where a member lies once it is installed, for those that go into the site folder."""
    return PurePosixPath(re.sub(r"^[^/]+\.data/(?:purelib|platlib)/", "", member))
