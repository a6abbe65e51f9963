"""Writing wheels. The same contents always give the same bytes."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import stat
import zipfile
from collections.abc import Iterable, Iterator
from email.parser import HeaderParser
from pathlib import Path
from typing import NamedTuple

from ..project import files
from .distributions import Installed, Wheel
from .environment import Environment

_TIME = (1980, 1, 1, 0, 0, 0)
_SIGNED = re.compile(r"[^/]+\.dist-info/RECORD(\.jws|\.p7s)?")
_ADDED_BY_INSTALLER = re.compile(r"[^/]+\.dist-info/(INSTALLER|REQUESTED|direct_url\.json)|.*__pycache__/.*")


class Member(NamedTuple):
    name: str
    data: bytes
    is_executable: bool = False


def file_stem(name: str, version: str) -> str:
    return f"{name.replace('-', '_')}-{version}"


def write_wheel(folder: Path, stem: str, tags: str, members: Iterable[Member]) -> Wheel:
    """The metadata among the members lies in `<stem>.dist-info`. The list of files is made anew."""
    stream, record = io.BytesIO(), io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(stream, "w") as archive:

        def add(member: Member) -> None:
            entry = zipfile.ZipInfo(member.name, _TIME)
            entry.external_attr = (stat.S_IFREG | (0o755 if member.is_executable else 0o644)) << 16
            archive.writestr(entry, member.data, zipfile.ZIP_DEFLATED, compresslevel=3)

        for member in members:
            if not _SIGNED.fullmatch(member.name):
                add(member)
                digest = base64.urlsafe_b64encode(hashlib.sha256(member.data).digest()).rstrip(b"=").decode()
                rows.writerow((member.name, f"sha256={digest}", len(member.data)))
        rows.writerow((f"{stem}.dist-info/RECORD", "", ""))
        add(Member(f"{stem}.dist-info/RECORD", record.getvalue().encode()))
    files.write(path := folder / f"{stem}-{tags}.whl", stream.getvalue())
    return Wheel(path)


def members_of(wheel: Wheel) -> Iterator[Member]:
    for name in wheel.members:
        yield Member(name, wheel.read(name), bool(wheel.archive.getinfo(name).external_attr >> 16 & 0o111))


def repacked(distribution: Installed, environment: Environment, folder: Path) -> Wheel:
    """A wheel of what is installed. An index may have another project under that name, or be out of reach."""
    stem = file_stem(distribution.name, str(distribution.metadata["Version"]))
    listed = [tag.split("-") for tag in HeaderParser().parsestr(distribution.info("WHEEL")).get_all("Tag", [])]
    tags = "-".join(".".join(sorted(set(parts))) for parts in zip(*listed, strict=False)) or "py3-none-any"
    generated = set(re.findall(r"^([^\s=\[]+)\s*=", distribution.info("entry_points.txt"), re.MULTILINE))
    prefix = Path(os.path.relpath(environment.paths["data"], environment.site)).as_posix()

    def members() -> Iterator[Member]:
        for name, data in distribution.contents(re.compile("")):
            is_executable = os.access(distribution.site / name, os.X_OK)
            if script := re.fullmatch(r"(?:\.\./)+(?:bin|Scripts)/([^/]+)", name):
                if script[1].removesuffix(".exe") not in generated:
                    yield Member(f"{stem}.data/scripts/{script[1]}", re.sub(rb"^#!.*python.*", b"#!python", data), True)
            elif name.startswith("../"):
                if "../" not in (inside := name.removeprefix(f"{prefix}/")) and "__pycache__" not in inside:
                    yield Member(f"{stem}.data/data/{inside}", data, is_executable)
            elif not _ADDED_BY_INSTALLER.fullmatch(name):
                inside = name.removeprefix(f"{distribution.info_folder}/")
                yield Member(name if inside == name else f"{stem}.dist-info/{inside}", data, is_executable)

    return write_wheel(folder, stem, tags, members())
