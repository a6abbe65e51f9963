"""The files of `paddle_shims` that a conversion needs."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from ..report.results import ShimNeeds
from ..rules.adapters import adapter_file, adapter_source
from ..rules.model import TENSOR
from ..rules.ruleset import RuleSet
from ..shim_sources import SHIM_SOURCES, is_shim_module
from . import files
from .tree import SHIMS

OPTIONAL_PACKAGES = frozenset({"einops", "vision", "distributions"})
_GITIGNORE = b"# Projects often ignore names such as `data`, which this package needs.\n!*\n__pycache__/\n*.pyc\n"
_GITATTRIBUTES = b"# GitHub and GitLab fold these files away in reviews.\n* linguist-generated gitlab-generated\n"
# Reached without being named: any project may load a pickled layer, and `get_device_module` picks at run time.
_ALWAYS_GENERATED = ("torch.nn", "torch.cpu", "torch.cuda", "torch.mps", "torch.npu", "torch.xpu")


def shim_files(rules: RuleSet, needs: ShimNeeds) -> Iterator[tuple[Path, bytes]]:
    """The files of the package, relative to it."""
    mirrored = {rules.mirror(namespace).split(".")[1] for namespace in needs.adapters if "." in rules.mirror(namespace)}
    left_out = OPTIONAL_PACKAGES - needs.packages - mirrored
    yield Path(".gitignore"), _GITIGNORE
    yield Path(".gitattributes"), _GITATTRIBUTES
    yield from _sources(Path(), left_out)
    for namespace in sorted(_with_dependencies(rules, {*needs.adapters, *filter(rules.namespace, _ALWAYS_GENERATED)})):
        yield Path("_signatures", adapter_file(rules, namespace)), adapter_source(rules, namespace).encode()


def _sources(folder: Path, left_out: Collection[str] = ()) -> Iterator[tuple[Path, bytes]]:
    for entry in sorted(os.scandir(SHIM_SOURCES / folder), key=lambda entry: entry.name):
        if entry.name.endswith((".py", ".pyi", "py.typed", "LICENSE")):
            with open(entry, "rb", buffering=0) as stream:
                yield folder / entry.name, stream.readall()
        elif entry.is_dir() and entry.name not in ("__pycache__", *left_out):
            yield from _sources(folder / entry.name)


def _with_dependencies(rules: RuleSet, namespaces: Collection[str]) -> set[str]:
    """An alias leads to the namespace of its rule, and a generated namespace is reached through its parents."""
    wanted = {rules.namespace(name) or name for name in namespaces}
    if wanted:
        aliased = (name for alias, name in rules.aliases.items() if alias.rpartition(".")[0] in wanted)
        owners = {name.rpartition(".")[0] for name in aliased}
        wanted |= {owner if owner == TENSOR else rules.namespace(owner) or "" for owner in owners} - {""}
    parents = {parent for parent in rules.namespaces for name in wanted if name.startswith(f"{parent}.")}
    return wanted | {parent for parent in parents if not is_shim_module(rules.mirror(parent).split(".")[1:])}


def write_shims(folder: Path, rules: RuleSet, needs: ShimNeeds) -> None:
    """Write or refresh the package in a folder. Files of an earlier run are never removed."""
    for path, data in shim_files(rules, needs):
        files.write(folder / SHIMS / path, data)
