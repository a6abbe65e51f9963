"""The `plain` field of a rule. docs/plain.md describes the JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from ..rules.model import Form, Rule
from ..rules.ruleset import RuleSet

HELPERS = "helpers"
UBIQUITOUS = ("device", "dtype", "bias")  # passed all over a project, so that it tells nothing about one call
_OF_MEMORY = frozenset({"memory_format", "layout", "pin_memory"})
_NO_SETTINGS = frozenset({*UBIQUITOUS, "weight", "data", "requires_grad", "values", "size", "size_average", "reduce"})
_UNLESS_SHOWN = ("default", "set", "small", "growing", "explicit", "exact", "single")


@dataclass(eq=False)
class PlainForm(Form):
    wrap: str | None = None
    spread: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    lacks: list[str] = field(default_factory=list)
    has: list[str] = field(default_factory=list)
    unless_passed: list[str] = field(default_factory=list)
    type: str | None = None
    any_receiver: bool = False
    subclassed: bool = False

    @property
    def is_total(self) -> bool:
        """Whether it serves a call of which nothing is known, or else raises."""
        return all(test in _UNLESS_SHOWN for test in self.when.values())

    @property
    def takes_torchs_call(self) -> bool:
        return self.only_renames and not (self.rename or self.wrap or self.spread) and self.is_total


_FORM_FIELDS = frozenset(item.name for item in fields(PlainForm))


@dataclass(eq=False)
class Subclass:
    members: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
    lacks: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Plain:
    forms: tuple[PlainForm, ...] = ()
    type: str | None = None
    subclass: Subclass | None = None
    base: str | None = None
    decorator: str | None = None
    differs: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)
    inspects: str | None = None
    foreign: list[str] = field(default_factory=list)


@cache
def plain_of(rule: Rule) -> Plain:
    """A rule that is silent is plain as far as its forms are, unless they lean on a patch."""
    entry: dict[str, Any] = {"keeps": True} if rule.plain is True else dict(rule.plain or {"keeps": not rule.patch})
    kind, subclass = entry.pop("type", None), Subclass(**entry.pop("subclass")) if "subclass" in entry else None
    shared = {key: entry.pop(key) for key in _FORM_FIELDS.intersection(entry)}
    cases = entry.pop("cases", [{}] if "target" in shared or "template" in shared else [])
    forms = [PlainForm(**_merged(shared, case)) for case in cases]
    if entry.pop("keeps", False):
        forms += [_kept(rule, form) for form in rule.forms if "shims." not in f"{form.target}{form.template}"]
    for form in forms if rule.kind == "class" and rule.name.startswith("torch.nn.") and not entry.get("base") else ():
        # torch keeps each argument of a layer as an attribute, and Paddle under another name or not at all.
        settings = {name for signature in rule.signatures for name in signature.parameters} - _NO_SETTINGS
        is_paddles = (form.target or "").startswith("paddle.")
        form.lacks = sorted({*form.lacks, "_parameters", *(settings - set(form.has) if is_paddles else ())})
    if rule.kind == "class" and not kind:
        kind = next((form.target for form in forms if (form.target or "").startswith("paddle.")), None)
    return Plain(tuple(forms), kind, subclass, **entry)


def _kept(rule: Rule, form: Form) -> PlainForm:
    """Only a patch lets Paddle take the options about memory."""
    options = {name for signature in rule.signatures for name in signature.names if rule.patch} & _OF_MEMORY
    when = dict.fromkeys(sorted(options - form.drop.keys()), "default") | dict(form.when)
    return PlainForm(**{**vars(form), "when": when})


def _merged(shared: Mapping[str, Any], case: Mapping[str, Any]) -> dict[str, Any]:
    """A case adds to the rule's conditions. One that names what it becomes inherits nothing else."""
    when = {**shared.get("when", {}), **case.get("when", {})}
    return {**({} if "target" in case or "template" in case else shared), **case, "when": when}


@cache
def watched_attributes(rules: RuleSet) -> frozenset[str]:
    """Those that some plain translation lacks."""
    written = (
        rules.get(name) for name, entry in rules.entries.items() if "plain" in entry or entry.get("kind") == "class"
    )
    plains = [plain_of(rule) for rule in written if rule]
    names = {name for plain in plains if plain.subclass for name in plain.subclass.lacks}
    return frozenset(names.union(*(form.lacks for plain in plains for form in plain.forms)))
