"""A rule, as the converter holds it. `schema.json` and docs/rules.md describe the JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from .signature import Argument, BoundCall, Signature, bind, parse_signature

TENSOR = "torch.Tensor"


@dataclass(eq=False)
class Form:
    """One way to write a use in plain Paddle, and the condition under which it is right."""

    target: str | None = None
    template: str | None = None
    when: Mapping[str, Any] = field(default_factory=dict)
    rename: Mapping[str, str] = field(default_factory=dict)
    order: list[str] | None = None
    defaults: Mapping[str, str] = field(default_factory=dict)
    drop: Mapping[str, str] = field(default_factory=dict)
    invert: list[str] = field(default_factory=list)
    values: Mapping[str, str] = field(default_factory=dict)

    @property
    def only_renames(self) -> bool:
        return not (self.template or self.order is not None or self.defaults or self.drop or self.invert or self.values)


FORM_FIELDS = frozenset(item.name for item in fields(Form))


@dataclass(eq=False)
class Rule:
    name: str
    kind: str = "function"
    signature_texts: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    forms: tuple[Form, ...] = ()
    shim: str | None = None
    why: str | None = None
    patch: str | None = None
    unsupported: str | None = None
    unsupported_arguments: Mapping[str, str] = field(default_factory=dict)
    retired: Mapping[str, str] = field(default_factory=dict)
    type: str | None = None
    same_as: str | None = None
    inherits: str | None = None
    probe: str | None = None
    distribution: str | None = None
    settings: bool = False
    returns: str | None = None
    forward: str | None = None
    limits: str | None = None
    gpu: bool = False
    optional: bool = False
    no_instances: bool = False
    plain: Any = None  # as the JSON has it; `plain/model.py` reads it

    @classmethod
    def from_json(cls, name: str, entry: Mapping[str, Any]) -> Rule:
        plain = dict(entry)
        shared = {key: plain.pop(key) for key in FORM_FIELDS.intersection(entry)}
        cases = plain.pop("cases", [{}] if "target" in shared or "template" in shared else [])
        texts = plain.pop("signature", [])
        return cls(
            name,
            signature_texts=(texts,) if isinstance(texts, str) else tuple(texts),
            aliases=tuple(plain.pop("aliases", ())),
            forms=tuple(Form(**{**shared, **case}) for case in cases),
            **plain,
        )

    @cached_property
    def signatures(self) -> tuple[Signature, ...]:
        return tuple(map(parse_signature, self.signature_texts))

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def leaf(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_member(self) -> bool:
        return self.kind in ("method", "property")

    @cached_property
    def target(self) -> str | None:
        """The Paddle name that the rule leads to first."""
        return next((form.target for form in self.forms if form.target), None)

    @cached_property
    def takes_out(self) -> bool:
        return any("out" in signature.parameters for signature in self.signatures)

    @property
    def is_plain_rename(self) -> bool:
        """Whether the target itself takes every call that torch takes."""
        if len(self.forms) != 1 or self.unsupported_arguments:
            return False
        form = self.forms[0]
        return form.only_renames and not form.rename and not form.when and not self.takes_out

    def bind(self, arguments: tuple[Argument, ...]) -> BoundCall | None:
        """Bind to the first overload that fits."""
        for signature in self.signatures:
            if call := bind(signature, arguments):
                return call
        return None
