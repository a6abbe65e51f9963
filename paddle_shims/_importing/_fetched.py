"""Model code that a library downloads and loads by its path. It is converted first, and its files stay as they are."""

from __future__ import annotations

import hashlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from .._core.lazy import ROOT

_IMPORT_OF_TORCH = re.compile(rb"^\s*(import|from)\s+torch", re.MULTILINE)


def converting_spec(name: str, location: Any = None, **options: Any) -> ModuleSpec | None:
    """`spec_from_file_location`. The files beside the module, which it may import, are converted with it."""
    if location is None or "loader" in options:
        return importlib.util.spec_from_file_location(name, location, **options)
    path = os.path.abspath(location)
    loader = type("ConvertingLoader", (_Loader,), {"root": Path(path).parent})
    for folder in {source.parent for source in _sources(Path(path).parent)}:
        sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (loader, [".py"]))
    return importlib.util.spec_from_file_location(name, path, loader=loader(name, path), **options)


class _Loader(SourceFileLoader):
    root: Path

    def get_code(self, fullname: str) -> CodeType:
        source = Path(self.path)
        if source.stat().st_size:
            source = _converted(self.root, source) / source.relative_to(self.root)
        return compile(source.read_bytes(), source, "exec", dont_inherit=True)


def _sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.py") if "__pycache__" not in path.relative_to(folder).parts)


def _converter() -> tuple[list[str], float] | None:
    """The command that `torch2paddle install` has noted, and when."""
    spec = importlib.util.find_spec("torch2paddle")
    homes = [*sys.modules[ROOT].__path__, *(os.path.join(entry, ROOT) for entry in sys.path)]
    for note in (Path(home, "_installed.json") for home in homes):
        if note.is_file() and os.path.exists((command := json.loads(note.read_bytes())["converter"])[0]):
            return command, note.stat().st_mtime
    return ([sys.executable, "-m", "torch2paddle"], os.path.getmtime(spec.origin)) if spec and spec.origin else None


def _converted(root: Path, wanted: Path) -> Path:
    """The folder that holds the conversion of `root`."""
    sources = {path.relative_to(root): path.read_bytes() for path in _sources(root) if path.stat().st_size}
    if (converter := _converter()) is None:
        if not any(map(_IMPORT_OF_TORCH.search, sources.values())):
            return root
        raise ImportError(
            f"{wanted} is written for torch, and torch2paddle is not here to convert it. Install torch2paddle in this"
            " environment, or convert a copy of the model's folder and load that."
        )
    result = root / "__pycache__" / f"paddle-{hashlib.sha256(repr((sources, converter)).encode()).hexdigest()[:16]}"
    if not result.is_dir():
        result.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=result.parent) as work:
            _convert(converter[0], sources, Path(work), wanted)
            try:
                os.rename(Path(work, "kept"), result)
            except OSError:
                if not result.is_dir():  # else another rank was first
                    raise
    return result


def _convert(command: list[str], sources: dict[Path, bytes], work: Path, wanted: Path) -> None:
    for path, data in sources.items():
        (work / "in" / path).parent.mkdir(parents=True, exist_ok=True)
        (work / "in" / path).write_bytes(data)
    run = subprocess.run([*command, "-i", "in", "-o", "out"], cwd=work, capture_output=True, text=True, check=False)
    said = run.stdout + run.stderr
    if re.search(r" T00\d ", said) or not all((work / "out" / path).is_file() for path in sources):
        raise ImportError(f"{wanted} is written for torch, and could not be converted:\n{said}")
    if marks := re.findall(r"^in.(.* T1\d\d .*)", said, re.MULTILINE):
        warnings.warn("\n".join([f"parts of {wanted.parent} have no conversion:", *marks]), stacklevel=1)
    for path in sources:
        (work / "kept" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(work / "out" / path, work / "kept" / path)
