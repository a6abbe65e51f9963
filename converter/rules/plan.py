"""Apply a form to a bound call: which arguments stay, under which keyword, and which are added."""

from __future__ import annotations

import ast
from typing import NamedTuple

from .model import Form, Rule
from .signature import BoundCall


class Kept(NamedTuple):
    """An argument of the source call, by its position there."""

    position: int
    keyword: str | None


class Plan(NamedTuple):
    """Kept arguments stay in source order, so they are still evaluated in that order."""

    kept: tuple[Kept, ...]
    added: tuple[tuple[str, str], ...]  # keyword, expression


def idle_parameters(rule: Rule, form: Form) -> set[str]:
    """Parameters that the form leaves out. The caller has checked those that must be at their default."""
    at_default = {name for name, condition in form.when.items() if condition == "default"}
    return {*form.drop, *rule.unsupported_arguments, *at_default, "out"}


def plan_call(rule: Rule, form: Form, call: BoundCall) -> Plan | None:
    """None if variadic arguments would have to be passed by keyword."""
    idle, signature = idle_parameters(rule, form), call.signature
    order = [*signature.positional, signature.variadic] if form.order is None else list(form.order)
    kept: list[Kept] = []
    by_position = True
    for index, (argument, name) in enumerate(zip(call.arguments, call.names, strict=True)):
        if name in idle:
            continue
        slot = order[min(len(kept), len(order) - 1)] if order else None
        by_position = by_position and not isinstance(argument, ast.keyword) and slot == name
        if by_position:
            kept.append(Kept(index, None))
        elif name == signature.variadic:
            return None
        elif name == signature.keywords and isinstance(argument, ast.keyword):
            kept.append(Kept(index, argument.arg))
        else:
            kept.append(Kept(index, form.rename.get(name, name)))
    passed = set(call.names) - idle
    added = tuple((form.rename.get(name, name), text) for name, text in form.defaults.items() if name not in passed)
    return Plan(tuple(kept), added)
