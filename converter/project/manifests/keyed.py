"""The tables of Poetry, Pipenv and pixi, whose keys are the requirements."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, MutableMapping
from fnmatch import fnmatchcase
from typing import Any

import tomlkit

from .requirement import package_of

Table = MutableMapping[str, Any]
_FOR_PIP = ("/tool/poetry/*dependencies", "/packages", "/dev-packages", "*/pypi-dependencies")
_FOR_CONDA = ("/tool/pixi*/dependencies", "/dependencies", "/feature/*/dependencies", "/target/*/dependencies")
_CONDITIONS = ("optional", "markers", "platform", "python", "sys_platform")


def without_torch(text: str, requirement: str, packages: Collection[str]) -> str:
    """Paddle takes the place of the first of `packages` in each table, with its conditions."""
    document = tomlkit.parse(text)
    name = re.split(r"[<>=~!]", requirement)[0]
    version = requirement[len(name) :] or "*"
    is_changed = False
    for place, table, parent in list(_tables(document, "")):
        keys = [key for key in table if package_of(key) in packages]
        if place == "/tool/poetry/extras":
            is_changed |= _rename_in_extras(table, name, packages)
        elif keys and any(fnmatchcase(place, pattern) for pattern in (*_FOR_PIP, *_FOR_CONDA)):
            entries = [table.pop(key) for key in keys]
            if not any(fnmatchcase(place, pattern) for pattern in _FOR_PIP):
                table, entries = parent.setdefault("pypi-dependencies", tomlkit.table()), [None]
            if not any(package_of(key) == "paddle" for key in table):
                table[name] = _entry(version, entries)
            is_changed = True
    if not is_changed:
        return text
    edited = tomlkit.dumps(document)
    return re.sub(r"\r?\n", "\r\n", edited) if "\r\n" in text else edited


def _tables(parent: Table, place: str) -> Iterator[tuple[str, Table, Table]]:
    for key, value in parent.items():
        if isinstance(value, dict):
            yield f"{place}/{key}", value, parent
            yield from _tables(value, f"{place}/{key}")


def _entry(version: str, entries: list[Any]) -> Any:
    """The conditions that all the entries share. A list of them chooses a build by platform, which pip now does."""
    parts = [part for entry in entries for part in (entry if isinstance(entry, list) else [entry])]
    tables = [part if isinstance(part, dict) else {} for part in parts]
    shared = {key: tables[0][key] for key in _CONDITIONS if all(key in t and t[key] == tables[0][key] for t in tables)}
    if not shared:
        return version
    entry = tomlkit.inline_table()
    entry.update({"version": version, **shared})
    return entry


def _rename_in_extras(extras: Table, name: str, packages: Collection[str]) -> bool:
    is_changed = False
    for members in extras.values():
        places = [at for at, member in enumerate(members) if package_of(str(member)) in packages]
        for at in reversed(places[1:]):
            del members[at]
        if places:
            members[places[0]], is_changed = name, True
    return is_changed
