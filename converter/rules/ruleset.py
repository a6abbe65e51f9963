"""Loading rule files, and finding the rule for a name."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import RuleError
from .model import TENSOR, Rule

MAPPINGS = Path(__file__).resolve().parents[1] / "mappings"
METHOD_SHIMS = "shims.methods"
_TORCH_NAME = re.compile(r"""(?<![\w."])torch(\.\w+)+""")
Entries = dict[str, dict[str, Any]]


class RuleSet:
    """Rules by torch name. A rule is built when first asked for, which keeps start-up short."""

    binds_namespaces = True  # whether a module that needs a shim from `nn` binds that name to the shims

    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self._rules: dict[str, Rule] = {}
        self._found: dict[str, Rule | None] = {}  # most names in a file have no rule, and come up many times
        self._members: dict[str, Rule | None] = {}
        self._found_namespaces: dict[str, str | None] = {}
        self._leaves: dict[str, frozenset[str]] = {}
        self.aliases = {alias: name for name, entry in entries.items() for alias in entry.get("aliases", ())}
        self._declared = {name: entry for name, entry in entries.items() if entry.get("kind") == "namespace"}
        self.libraries = {name for name, entry in entries.items() if entry.get("kind") == "library"}
        outermost = (name for name in entries if name.partition(".")[0] not in self._declared or "." not in name)
        self.roots = {name for name in outermost if self._declared.keys().isdisjoint(_prefixes(name))} - self.libraries
        self.top_names = {root.partition(".")[0] for root in self.roots}
        owners = {name.rpartition(".")[0] for name in (*entries, *self.aliases)} - {""}
        implied = owners.union(*map(_prefixes, owners))
        implied -= entries.keys() | self.aliases.keys()
        self.namespaces = {name for name in implied if self.covers(name)} | self._declared.keys()

    def __iter__(self) -> Iterator[Rule]:
        return map(self._built, self.entries)

    def covers(self, path: str) -> bool:
        """Whether a dotted name lies in a library that the rules convert."""
        top = path.partition(".")[0]
        return top in self.roots or (top in self.top_names and not self.roots.isdisjoint((path, *_prefixes(path))))

    def get(self, path: str) -> Rule | None:
        """The rule for a name in any of its spellings; namespaces and libraries are not looked up here."""
        if path not in self._found:
            self._found[path] = self._find(path)
        return self._found[path]

    def member(self, name: str) -> Rule | None:
        """The rule for a method or property of tensors."""
        if name not in self._members:
            self._members[name] = self.get(f"{TENSOR}.{name}")
        return self._members[name]

    def library(self, module: str) -> Rule | None:
        """The rule of the torch-based library that a module belongs to."""
        return next((self._built(name) for name in (module, *_prefixes(module)) if name in self.libraries), None)

    def namespace(self, path: str) -> str | None:
        """The main spelling of a namespace; None if `path` is not one."""
        if path not in self._found_namespaces:
            self._found_namespaces[path] = self._find_namespace(path)
        return self._found_namespaces[path]

    def paddle_namespace(self, namespace: str) -> str | None:
        return self._declared.get(namespace, {}).get("target")

    def probe(self, module: str) -> str | None:
        """The shim that stands for an optional import of a package: it raises `ImportError` where that would fail."""
        return self._declared.get(module.partition(".")[0], {}).get("probe")

    def settings_holder(self, path: str) -> str | None:
        """The constant or namespace above a name that takes settings of any name."""
        return next((prefix for prefix in _prefixes(path) if self.entries.get(prefix, {}).get("settings")), None)

    def mirror(self, path: str) -> str:
        """The place in the shims that stands for a torch name."""
        if path == TENSOR:
            return METHOD_SHIMS
        declared = self._declared.get(path, {})
        if "same_as" in declared:
            return self.mirror(declared["same_as"])
        if "shim" in declared:
            return str(declared["shim"])
        owner, _, leaf = path.rpartition(".")
        return f"{self.mirror(owner) if owner else 'shims'}.{leaf}"

    def value(self, rule: Rule) -> str:
        """The dotted name of an object that stands for the API and takes torch's signature."""
        if rule.shim:
            return rule.shim
        if rule.target and (rule.kind == "constant" or (rule.is_plain_rename and not rule.is_member)):
            return rule.target
        return f"{self.mirror(rule.owner)}.{rule.leaf}"

    def converted_defaults(self, text: str) -> str:
        """A signature or default, with constants such as `torch.float16` in their converted spelling."""
        return _TORCH_NAME.sub(lambda name: self.value(rule) if (rule := self.get(name[0])) else name[0], text)

    def spellings(self) -> Iterator[tuple[str, str]]:
        """Every name that has a rule, aliases included, with the rule's own name."""
        yield from ((name, name) for name in self.entries)
        yield from self.aliases.items()

    def spellings_in(self, namespace: str) -> list[tuple[str, str]]:
        """Those of `spellings` that stand directly in a namespace, or in the tensor class."""
        return self._by_namespace.get(namespace, [])

    def leaves_in(self, namespace: str) -> frozenset[str]:
        """The last parts of those spellings."""
        if namespace not in self._leaves:
            self._leaves[namespace] = frozenset(name.rpartition(".")[2] for name, _ in self.spellings_in(namespace))
        return self._leaves[namespace]

    def inner_namespaces(self, namespace: str) -> list[tuple[str, str]]:
        """The declared namespaces that stand directly in one, each with its main spelling."""
        inside = (name for name in self._declared if self.namespace(name.rpartition(".")[0]) == namespace)
        return [(name, self.namespace(name) or name) for name in inside]

    @cached_property
    def _by_namespace(self) -> dict[str | None, list[tuple[str, str]]]:
        grouped = defaultdict(list)
        for spelling, name in self.spellings():
            owner = spelling.rpartition(".")[0]
            grouped[owner if owner == TENSOR else self.namespace(owner)].append((spelling, name))
        return grouped

    def _find(self, path: str) -> Rule | None:
        name = path if path in self.entries else self.aliases.get(path)
        if name is not None:
            rule = self._built(name)
            return None if rule.kind in ("namespace", "library") else rule
        if (holder := self.settings_holder(path)) and holder not in self._declared:
            rule = self._built(holder)
            return replace(rule, shim=f"{rule.shim}{path[len(holder) :]}")
        respelled = self._respelled(path)
        return self.get(respelled) if respelled else None

    def _find_namespace(self, path: str) -> str | None:
        if same_as := self._declared.get(path, {}).get("same_as"):
            return self.namespace(same_as)
        if path in self.namespaces:
            return path
        respelled = None if self.get(path) else self._respelled(path)
        return self.namespace(respelled) if respelled else None

    def _respelled(self, path: str) -> str | None:
        for prefix in _prefixes(path):
            declared = self._declared.get(prefix, {})
            if model := declared.get("same_as") or declared.get("inherits"):
                return str(model) + path[len(prefix) :]
        return None

    def _built(self, name: str) -> Rule:
        if name not in self._rules:
            entry = self.entries[name]
            if entry.get("shim") is True:
                owner, _, leaf = name.rpartition(".")
                entry = {**entry, "shim": f"{'shims' if owner == TENSOR else self.mirror(owner)}.{leaf}"}
            self._rules[name] = Rule.from_json(name, entry)
        return self._rules[name]


def _prefixes(path: str) -> Iterator[str]:
    """The proper prefixes of a dotted name, longest first."""
    while path := path.rpartition(".")[0]:
        yield path


def read_document(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise RuleError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise RuleError(f"{path}: not valid JSON: {error}") from None


def builtin_files() -> list[Path]:
    return sorted(MAPPINGS.rglob("*.json"))


@cache
def builtin_rules() -> RuleSet:
    # The test suite validates these files, so a run does not pay for it.
    return RuleSet({name: entry for path in builtin_files() for name, entry in read_document(path)["rules"].items()})


def load_rules(files: Iterable[str | PathLike[str]] = ()) -> RuleSet:
    """The built-in rules, overridden by those of `files` in order."""
    paths = [Path(file) for file in files]
    if not paths:
        return builtin_rules()
    from .validation import validate  # imports jsonschema, which is slow to load

    entries = dict(builtin_rules().entries)
    for path in paths:
        document = read_document(path)
        validate(document, path)
        entries.update(document["rules"])
    return RuleSet(entries)
