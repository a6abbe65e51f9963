"""What the environments around a project say about its imports. Their metadata is read, and nothing is imported."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..analysis.libraries import normalised

_REQUIRED = re.compile(r"^Requires-Dist:\s*([\w.-]+)(?!.*\bextra\s*==)", re.MULTILINE)
_IMPORTS_TORCH = re.compile(r"^(?:import|from) (?:torch|torchvision|paddle_shims)\b", re.MULTILINE)
_USUAL_ENVIRONMENTS = (".venv", "venv", "env")


class Release(NamedTuple):
    name: str
    version: str
    folder: Path  # of its metadata

    @property
    def requirement(self) -> str:
        """What gets this very release again. One from a repository or a folder may be on no index."""
        with contextlib.suppress(ValueError, LookupError, TypeError):
            origin = json.loads(_text(self.folder / "direct_url.json"))
            if "vcs_info" in origin:
                return f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
            if "dir_info" in origin:
                return f"{self.name} @ {origin['url']}"
        return f"{self.name}=={self.version.partition('+')[0]}"


class SitePackages:
    """The project's own virtual environment, the active one, and the converter's, in this order."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def release_of(self, module: str) -> Release | None:
        """The distribution that provides a top-level module."""
        named = self.releases.get(normalised(module))
        if named or not any(self._places_of(module)):
            return named
        listed = (item for item, files in self._files.items() if f"\n{module}/" in files or f"\n{module}.py," in files)
        return next(listed, None)

    def requirements_of(self, name: str) -> set[str]:
        """The names that it requires without an extra; for a converted one, also those that it did."""
        if name not in self.releases:
            return set()
        folder = self.releases[name].folder
        names = set(map(normalised, _REQUIRED.findall(_text(folder / "METADATA"))))
        with contextlib.suppress(ValueError, LookupError, TypeError):
            names.update(json.loads(_text(folder / "torch2paddle.json"))["no_longer_requires"])
        return names

    def loads_torch(self, module: str) -> bool:
        """Many leave torch out of their requirements. Their first file tells, or one beside it that this imports."""
        for start in self._places_of(module):
            text = _text(start)
            inner = re.findall(rf"^from (?:{re.escape(module)})?\.(\w+)", text, re.MULTILINE)
            texts = [text, *(_text(start.with_name(f"{name}.py")) for name in inner if start.stem == "__init__")]
            return any(map(_IMPORTS_TORCH.search, texts))
        return False

    @cached_property
    def releases(self) -> dict[str, Release]:
        found = {}
        for folder in (info for site in reversed(self._folders) for info in sorted(site.glob("*-*.dist-info"))):
            name, _, version = folder.stem.rpartition("-")
            found[normalised(name)] = Release(normalised(name), version, folder)
        return found

    @cached_property
    def _files(self) -> dict[Release, str]:
        return {release: "\n" + _text(release.folder / "RECORD") for release in self.releases.values()}

    @cached_property
    def _folders(self) -> list[Path]:
        active = filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
        prefixes = [*(self._root / name for name in _USUAL_ENVIRONMENTS), *map(Path, active)]
        patterns = ("lib/python*/site-packages", "Lib/site-packages")
        own = [folder for prefix in prefixes for pattern in patterns for folder in sorted(prefix.glob(pattern))]
        return [folder for folder in dict.fromkeys([*own, *map(Path, filter(None, sys.path))]) if os.path.isdir(folder)]

    def _places_of(self, module: str) -> Iterator[Path]:
        places = (f"{folder}/{module}{end}" for folder in self._folders for end in ("/__init__.py", ".py"))
        return map(Path, filter(os.path.isfile, places))


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
