"""`torch2paddle explain NAME`: what a torch name becomes and why, or what a diagnostic code means."""

from __future__ import annotations

import argparse
import difflib
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..plain.model import HELPERS, plain_of
from ..project.settings import find_settings
from ..report.codes import Code
from ..rules.model import TENSOR, Form, Rule
from ..rules.ruleset import RuleSet
from . import COMMANDS

Row = tuple[str, str]
# The abbreviations of everyday code, and the namespaces in which a bare name is tried.
_PREFIXES = ("", "torch.", "torch.nn.", f"{TENSOR}.", "torch.nn.functional.", "torch.optim.", "torchvision.")
_ABBREVIATIONS = {"F": "torch.nn.functional", "dist": "torch.distributed"}
_CONDITIONS = {
    "default": "is at its default",
    "omitted": "is omitted",
    "given": "is given",
    "tensor": "is known to be a tensor",
    "unshared": "is an operator's result that has no name",
    "python": "is known not to be a tensor",
    "int": "is known to be an int",
    "numbers": "is a number, or a list of numbers",
    "parameter": "is written as the `weight` or `bias` of something",
    "discarded": "is not used",
    "unpacked": "is unpacked into variables, and neither they nor the tensor are changed in place",
}


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="torch2paddle explain", description=COMMANDS["explain"])
    parser.add_argument("names", nargs="+", metavar="NAME", help="such as torch.nn.BatchNorm2d, F.relu or T101")
    parser.add_argument("--rules", action="append", default=[], metavar="FILE", help="a JSON file of your own rules")
    options = parser.parse_args(arguments)
    rules = find_settings(Path.cwd()).extended(options.rules, (), ()).load_rules()
    status = 0
    for name in options.names:
        if rows := list(_explained(name.removesuffix("()"), rules)):
            print(rows[0][1], *(f"  {label:10}{text}" for label, text in rows[1:]), sep="\n")
        else:
            print(_unknown(name, rules), file=sys.stderr)
            status = 1
    return status


def _explained(name: str, rules: RuleSet) -> Iterator[Row]:
    """The first row is the heading. Nothing for an unknown name."""
    if name.upper() in Code.__members__:
        yield "", f"{name.upper()}: {Code[name.upper()].value}"
        return
    for path in _readings(name):
        if rule := rules.get(path):
            yield from _rule_rows(rule, rules)
        elif library := rules.library(path):
            yield "", library.name
            if library.unsupported:
                yield "marked", f"T104, as a library that cannot be converted. {library.unsupported}"
            else:
                yield "library", f"Built on torch. Run `torch2paddle install {library.distribution or library.name}`."
        elif namespace := rules.namespace(path):
            members = sorted(leaf for spelling, _ in rules.spellings() if (leaf := _leaf_in(namespace, spelling)))
            yield "", f"{namespace} is a namespace; each name in it has its own rule"
            yield "names", ", ".join(members)
        else:
            continue
        return


def _readings(name: str) -> list[str]:
    first, dot, rest = name.partition(".")
    return [prefix + _ABBREVIATIONS.get(first, first) + dot + rest for prefix in _PREFIXES]


def _leaf_in(namespace: str, name: str) -> str | None:
    owner, _, leaf = name.rpartition(".")
    return leaf if owner == namespace else None


def _rule_rows(rule: Rule, rules: RuleSet) -> Iterator[Row]:
    yield "", "\n".join(f"{rule.name}({signature.text})" for signature in rule.signatures) or rule.name
    if rule.aliases:
        yield "also", ", ".join(rule.aliases)
    if rule.unsupported:
        yield "marked", f"T101. {rule.unsupported}"
        return
    for form in rule.forms:
        yield from _form_rows(form)
    if rule.shim:
        yield "shim", rule.shim + ", for every other use" * bool(rule.forms)
    elif rule.patch and not rule.forms:
        yield "shim", "stays as written"
    elif not rule.forms:
        yield "shim", f"stays as written; {rules.mirror(rule.owner)} has it"
    patch = rule.patch and f"importing the shims patches Paddle for this name. {rule.patch}"
    yield from ((label, text) for label, text in (("why", rule.why), ("patch", patch), ("limits", rule.limits)) if text)
    if isinstance(rule.plain, dict) and (names := [form.target or form.template for form in plain_of(rule).forms]):
        yield "--plain", ", or ".join(dict.fromkeys(str(name).replace(f"{HELPERS}.", "_") for name in names))
    for parameter, advice in rule.unsupported_arguments.items():
        yield "marked", f"T102, if `{parameter}` is used. {advice}"


def _form_rows(form: Form) -> Iterator[Row]:
    conditions = " and ".join(f"`{name}` {_condition(value)}" for name, value in form.when.items())
    written = form.template or re.sub(r"^\.", "tensor.", form.target or "")
    yield "native", written + (f", where {conditions}" if conditions else "")
    yield from (("", f"`{old}` becomes `{new}`") for old, new in form.rename.items())
    yield from (("", f"`{name}` is passed as `{text}`") for name, text in form.values.items())
    yield from (("", "the value is negated" if name == "self" else f"`{name}` is negated") for name in form.invert)
    yield from (("", f"`{name}` defaults to `{text}`") for name, text in form.defaults.items())
    yield from (("", f"`{name}` is dropped: {reason}") for name, reason in form.drop.items())


def _condition(value: Any) -> str:
    if isinstance(value, list):
        return "is " + " or ".join(map(repr, value))
    if isinstance(value, dict):
        return f"is a string that matches `{value['matches']}`"
    return _CONDITIONS.get(value, f"is known to be a {value}")


def _unknown(name: str, rules: RuleSet) -> str:
    if re.fullmatch(r"[Tt]\d+", name):
        return f"{name} is not a diagnostic code. There are {', '.join(Code.__members__)}."
    leaf = name.rpartition(".")[2].lower()
    spellings = [spelling for spelling, _ in rules.spellings()]
    leaves = difflib.get_close_matches(leaf, {spelling.rpartition(".")[2].lower() for spelling in spellings}, 5, 0.7)
    candidates = [spelling for spelling in spellings if spelling.rpartition(".")[2].lower() in leaves]
    near = difflib.get_close_matches(name if name.startswith("torch") else f"torch.{name}", candidates, 5, 0)
    return f"{name} has no rule, so a use of it is marked T101." + (f" Near names: {', '.join(near)}" if near else "")
