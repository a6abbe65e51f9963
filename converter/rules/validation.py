"""Checking a rule file: against the schema, then for what a schema cannot say."""

from __future__ import annotations

import ast
import builtins
import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema

from ..errors import RuleError
from .model import TENSOR, Form, Rule
from .signature import parse_signature

Problem = tuple[str, str]  # field, what is wrong with it
CALLABLE_KINDS = ("function", "class", "method")


@cache
def _validator() -> jsonschema.Draft202012Validator:
    return jsonschema.Draft202012Validator(json.loads(Path(__file__).with_name("schema.json").read_bytes()))


def validate(document: Any, path: Path) -> None:
    """Raise RuleError for the first fault of a parsed rule file."""
    if error := jsonschema.exceptions.best_match(_validator().iter_errors(document)):
        place = [str(part) for part in error.absolute_path]
        raise RuleError(_message(path, place[1:2], ".".join(place[2:] if place[1:] else place), error.message))
    for name, entry in document["rules"].items():
        rule = Rule.from_json(name, entry)
        try:
            for text in rule.signature_texts:
                parse_signature(text)
        except SyntaxError as fault:
            raise RuleError(_message(path, [name], "signature", f"not a parameter list: {fault.msg}")) from None
        for field, problem in _problems(rule):
            raise RuleError(_message(path, [name], field, problem))


def _message(path: Path, entry: list[str], field: str, problem: str) -> str:
    place = [f'rule "{name}"' for name in entry] + [f'field "{field}"'] * bool(field)
    return ": ".join(filter(None, [str(path), ", ".join(place), problem]))


def _problems(rule: Rule) -> Iterator[Problem]:
    if rule.kind in ("namespace", "library") or rule.unsupported:
        return
    belongs_to_shim_class = rule.is_member and rule.owner != TENSOR
    if not (rule.forms or rule.shim or rule.patch or belongs_to_shim_class):
        yield "target", "a rule needs a target, a template, a shim, a patch or `unsupported`"
    if rule.kind in CALLABLE_KINDS and not rule.signatures:
        yield "signature", "torch's signature is required"
    if rule.shim and not rule.why:
        yield "why", "a rule with a shim must say how Paddle differs"
    if rule.forms and not (rule.shim or rule.patch):
        if rule.forms[-1].when:
            yield "when", "a condition needs a shim, or a last case without one, for the other calls"
        if len(rule.signatures) > 1 and not rule.forms[-1].only_renames:
            yield "signature", "without a shim, a rule with several signatures can only rename"
    parameters = {name for signature in rule.signatures for name in signature.names}
    yield from _unknown("unsupported_arguments", set(rule.unsupported_arguments) - parameters)
    for form in rule.forms:
        yield from _form_problems(rule, form, parameters)
    if isinstance(rule.plain, dict):
        yield from ((f"plain.{field}", problem) for field, problem in _plain_problems(rule, parameters))


def _plain_problems(rule: Rule, parameters: set[str]) -> Iterator[Problem]:
    from ..plain.conditions import PLAIN_CONDITIONS
    from ..plain.helper_library import definitions
    from ..plain.model import HELPERS, plain_of

    for name in sorted({*re.findall(rf"\b{HELPERS}\.(\w+)", json.dumps(rule.plain))}):
        if f"_{name}" not in definitions():
            yield "target", f"there is no helper `{name}`"
    conditions = _validator().evolve(schema=_validator().schema["$defs"]["when"])  # type: ignore[index]
    for form in plain_of(rule).forms:
        common = {name: test for name, test in form.when.items() if str(test) not in PLAIN_CONDITIONS}
        if error := jsonschema.exceptions.best_match(conditions.iter_errors(common)):
            yield "when", error.message
        yield from _form_problems(rule, form, parameters, {HELPERS})
        yield from _unknown("spread", set(form.spread) - parameters)
        try:
            ast.parse(form.wrap or "result", mode="eval")
        except SyntaxError as fault:
            yield "wrap", f"not a Python expression: {fault.msg}"


def _form_problems(rule: Rule, form: Form, parameters: set[str], roots: Collection[str] = ()) -> Iterator[Problem]:
    if bool(form.target) == bool(form.template):
        yield "target", "give either a target or a template"
    if form.target and form.target.startswith(".") and not rule.is_member:
        yield "target", "only a method or a property can have a target that starts with a dot"
    known = parameters | ({"self"} if rule.is_member else set())
    yield from _unknown("when", set(form.when) - known - {"result"})
    for field in ("rename", "drop", "invert", "values"):
        yield from _unknown(field, set(getattr(form, field)) - known)
    for condition in form.when.values():
        try:
            re.compile(condition["matches"] if isinstance(condition, dict) else "")
        except re.error as fault:
            yield "when", f"not a regular expression: {fault}"
    yield from _unknown("order", set(form.order or ()) - known)
    expressions = [("template", form.template)] if form.template else []
    expressions += [(field, text) for field in ("defaults", "values") for text in getattr(form, field).values()]
    for field, text in expressions:
        try:
            names = {node.id for node in ast.walk(ast.parse(text, mode="eval")) if isinstance(node, ast.Name)}
        except SyntaxError as fault:
            yield field, f"not a Python expression: {fault.msg}"
            continue
        yield from _unknown(field, names - known - {"paddle", "shims", *roots} - set(dir(builtins)))
        if field == "template":
            for name in sorted(parameters - names - {"out", *form.drop, *form.when, *rule.unsupported_arguments}):
                if not form.when:
                    yield field, f"`{name}` would be ignored: use it, drop it, or list it as unsupported"


def _unknown(field: str, names: set[str]) -> Iterator[Problem]:
    for name in sorted(names):
        yield field, f"`{name}` is not a parameter of the signature"
