"""The options of a conversion: `[tool.torch2paddle]` in `pyproject.toml`, extended by the caller's."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from ..errors import UsageError
from ..rules.ruleset import RuleSet, load_rules
from . import files

PathLike = str | os.PathLike[str]
PADDLE_REQUIREMENT = "paddlepaddle>=3.3.1,<3.4"
_KEYS = {
    "exclude": list,
    "exclude-packages": list,
    "rules": list,
    "link": list,
    "paddle-requirement": str,
    "shims": str,
    "plain": bool,
}
_KINDS = {str: "a string", list: "a list of strings", bool: "true or false"}
SHIM_MODES = ("copy", "installed")
_REQUIREMENT = re.compile(r"[A-Za-z][\w.-]*([<>=~!][\w.*+,<>=~!]+)?")


@dataclass(frozen=True)
class Settings:
    rule_files: tuple[PathLike, ...] = ()
    exclude: tuple[re.Pattern[str], ...] = ()
    exclude_packages: tuple[str, ...] = ()
    paddle_requirement: str = PADDLE_REQUIREMENT
    folder: Path | None = None  # of the `pyproject.toml` that they come from
    shims: str = "copy"
    link: tuple[Path, ...] = ()  # folders that the output links to, instead of holding a copy
    plain: bool = False

    def extended(
        self,
        rules: Iterable[PathLike],
        exclude: Iterable[str],
        exclude_packages: Iterable[str],
        shims: str | None = None,
        plain: bool | None = None,
    ) -> Settings:
        return replace(
            self,
            plain=self.plain if plain is None else plain,
            shims=_shim_mode(shims or self.shims, "shims"),
            rule_files=(*self.rule_files, *as_items(rules)),
            exclude=(*self.exclude, *(_compiled(pattern, "exclude") for pattern in as_items(exclude))),
            exclude_packages=(*self.exclude_packages, *as_items(exclude_packages)),
        )

    def load_rules(self) -> RuleSet:
        rules = load_rules(self.rule_files)
        for package in self.exclude_packages:
            if rules.covers(package) and package not in rules.roots:
                raise UsageError(f"cannot exclude {package}: only a whole package can be left unconverted")
        if not self.exclude_packages:
            return rules
        prefixes = tuple(f"{package}." for package in self.exclude_packages)
        return RuleSet({name: entry for name, entry in rules.entries.items() if not f"{name}.".startswith(prefixes)})

    def excludes(self, root: Path, path: PurePath) -> bool:
        """Patterns are searched for in the path within the project. A longer one may start above the project."""
        if not self.exclude:
            return False
        whole = (root / path).as_posix()
        inside = len(whole) - len(path.as_posix())
        relative = (root / path).relative_to(self.folder or root).as_posix()
        return any(
            pattern.search(relative) or any(m.start() < inside < m.end() for m in pattern.finditer(whole))
            for pattern in self.exclude
        )


def as_items(values: Any) -> tuple[Any, ...]:
    """A lone string or path counts as one item."""
    return (values,) if isinstance(values, str | os.PathLike) else tuple(values)


def find_settings(folder: Path) -> Settings:
    """Those of the nearest `pyproject.toml` that has any, at or above an absolute folder and within its repository."""
    for candidate in (folder, *folder.parents):
        if (table := _table(candidate / "pyproject.toml")) is not None:
            return _from_table(table, candidate / "pyproject.toml")
        if is_repository(candidate):
            break
    return Settings()


def is_repository(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (".git", ".hg"))


def _table(path: Path) -> Any:
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        raise UsageError(f"{path}: {files.cause_of(error)}") from None
    if b"torch2paddle" not in data:
        return None
    from .manifests.toml import loads

    try:
        tools = loads(data.decode("utf-8-sig")).get("tool")
    except ValueError as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from None
    return tools.get("torch2paddle") if isinstance(tools, dict) else None


def _from_table(table: Any, path: Path) -> Settings:
    place = f"{path}: [tool.torch2paddle]"
    if not isinstance(table, dict):
        raise UsageError(f"{place} must be a table")
    for key, value in table.items():
        if key not in _KEYS:
            raise UsageError(f"{place} has no setting `{key}`; there are {', '.join(_KEYS)}")
        items = value if isinstance(value, list) else ()
        if not isinstance(value, _KEYS[key]) or not all(isinstance(item, str) for item in items):
            raise UsageError(f"{place} `{key}` must be {_KINDS[_KEYS[key]]}")
    requirement = table.get("paddle-requirement", PADDLE_REQUIREMENT).replace(" ", "")
    if not _REQUIREMENT.fullmatch(requirement):
        raise UsageError(f"{place} `paddle-requirement` must be a name and versions, such as {PADDLE_REQUIREMENT}")
    return Settings(
        tuple(path.parent / name for name in table.get("rules", ())),
        tuple(_compiled(pattern, f"{place} `exclude`") for pattern in table.get("exclude", ())),
        tuple(table.get("exclude-packages", ())),
        requirement,
        path.parent,
        _shim_mode(table.get("shims", "copy"), f"{place} `shims`"),
        tuple(path.parent / name for name in table.get("link", ())),
        table.get("plain", False),
    )


def _shim_mode(mode: str, place: str) -> str:
    if mode not in SHIM_MODES:
        raise UsageError(f"{place} must be {' or '.join(SHIM_MODES)}, not `{mode}`")
    return mode


def _compiled(pattern: str, place: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern or r"(?!)")
    except re.error as error:
        raise UsageError(f"{place}: `{pattern}` is not a regular expression: {error}") from None
