"""Writing `paddle_shims` into the output, so that it runs from any directory and survives a move."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path, PurePath

from ..analysis.modules import Modules
from ..report.results import ShimNeeds
from ..rules.adapters import adapter_file, adapter_source
from ..rules.model import TENSOR
from ..rules.ruleset import RuleSet
from . import files

PACKAGE = "paddle_shims"
SOURCES = Path(__file__).resolve().parents[1] / "shims"
OPTIONAL_PACKAGES = frozenset({"vision", "distributions"})
FORWARDER = '''"""Lets scripts in this folder import the project's `paddle_shims`. Written by torch2paddle."""

import importlib.util
import pathlib
import sys

_source = pathlib.Path(__file__).resolve().parents[{depth}] / "{location}" / "__init__.py"
_spec = importlib.util.spec_from_file_location(__name__, _source)
sys.modules[__name__] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
'''


def shim_files(rules: RuleSet, needs: ShimNeeds) -> Iterator[tuple[PurePath, bytes]]:
    """The files of the package, relative to it."""
    mirrored = {rules.mirror(namespace).split(".")[1] for namespace in needs.adapters if "." in rules.mirror(namespace)}
    left_out = OPTIONAL_PACKAGES - needs.packages - mirrored
    for source in sorted(SOURCES.rglob("*.py")):
        path = source.relative_to(SOURCES)
        if path.parts[0] not in left_out:
            yield path, source.read_bytes()
    for namespace in sorted(_with_dependencies(rules, needs.adapters)):
        yield PurePath("_signatures", adapter_file(rules, namespace)), adapter_source(rules, namespace).encode()


def _with_dependencies(rules: RuleSet, namespaces: Collection[str]) -> set[str]:
    """An alias leads to the namespace of its rule, and a generated namespace is reached through its parents."""
    wanted = {rules.namespace(name) or name for name in namespaces}
    if wanted:
        aliased = (name for alias, name in rules.spellings() if alias != name and alias.rpartition(".")[0] in wanted)
        owners = {name.rpartition(".")[0] for name in aliased}
        wanted |= {owner if owner == TENSOR else rules.namespace(owner) or "" for owner in owners} - {""}
    parents = {parent for parent in rules.namespaces for name in wanted if name.startswith(f"{parent}.")}
    return wanted | {parent for parent in parents if not _is_written(rules.mirror(parent))}


def _is_written(mirror: str) -> bool:
    path = SOURCES.joinpath(*mirror.split(".")[1:])
    return path.is_dir() or path.with_suffix(".py").is_file()


def write_shims(folder: Path, rules: RuleSet, needs: ShimNeeds) -> None:
    """Write or refresh the package in a folder. Files of an earlier run are never removed."""
    for path, data in shim_files(rules, needs):
        files.write(folder / PACKAGE / path, data)


def write_forwarders(output: Path, modules: Modules, users: Collection[PurePath]) -> None:
    """Python looks for imports beside the script, so each folder that a run can start from gets a way to the root."""
    starts = {
        file.parent
        for file in modules.importers_of(users)
        if modules.summaries[file].is_script or file.parent / "__init__.py" not in modules.summaries
    }
    for user in users:  # the folder from which its outermost package is imported
        starts.add(
            next((folder for folder in user.parents if folder / "__init__.py" not in modules.summaries), PurePath())
        )
    for folder in sorted(starts - {PurePath()}):
        text = FORWARDER.format(depth=len(folder.parts), location=PACKAGE)
        files.write(output / folder / f"{PACKAGE}.py", text.encode())
