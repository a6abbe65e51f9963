"""Whether the source shows that a form of a rule is right for a call."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any

from ..analysis.kinds import Kind, Sort
from ..analysis.writes import is_unpacked_and_read
from ..rules.model import Form
from ..rules.signature import NOT_LITERAL, BoundCall, literal_value, value_of
from .context import Context

_TESTS: dict[str, Callable[[Kind], bool]] = {
    "tensor": lambda kind: kind.is_tensor,
    "python": lambda kind: kind.is_python,
    "number": lambda kind: kind.is_number,
    "int": lambda kind: kind.sort is Sort.INT,
    "sequence": lambda kind: kind.sort is Sort.SEQUENCE,
    "single": lambda kind: kind.sort is not Sort.SEQUENCE,
}
_OF_DEFAULTS: dict[str, tuple[type, ...]] = {
    "python": (object,),
    "number": (int, float),
    "int": (int,),
    "sequence": (tuple, list),
}


def _is_float(context: Context, node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        node = node.operand
    if isinstance(node, ast.Call):
        return context.names.path(node.func) == "builtins.float"
    return isinstance(literal_value(node), float)


def _is_numbers(context: Context, node: ast.expr) -> bool:
    if isinstance(node, ast.List | ast.Tuple):
        return all(_is_numbers(context, item) for item in node.elts)
    return context.inference.kind(node).is_number


def _is_dtype(context: Context, node: ast.expr) -> bool:
    if rule := context.rules.get(context.names.path(node)):
        return rule.kind == "constant"
    return isinstance(node, ast.Attribute) and node.attr == "dtype" and context.inference.kind(node.value).is_tensor


_SYNTAX_TESTS: dict[str, Callable[[Context, ast.expr], bool]] = {
    "float": _is_float,
    "numbers": _is_numbers,
    "dtype": _is_dtype,
    "wide": lambda context, node: not context.names_narrow_integers,
    "parameter": lambda context, node: isinstance(node, ast.Attribute) and node.attr in ("weight", "bias"),
}


def _can_be_copies(context: Context, node: ast.Call) -> bool:
    wholes = [getattr(node.func, "value", node), *node.args[:1]]
    return is_unpacked_and_read(context.scopes, node) and not any(map(context.views.is_written_after, wholes))


_RESULT_TESTS: dict[str, Callable[[Context, ast.Call], bool]] = {
    "unpacked": _can_be_copies,
    "discarded": lambda context, node: isinstance(context.scopes.parent[node], ast.Expr),
}


def form_applies(context: Context, form: Form, call: BoundCall, receiver: ast.expr | None, node: ast.Call) -> bool:
    if "out" in call.signature.parameters and not call.has_default("out"):
        return False
    return all(
        _RESULT_TESTS[condition](context, node)
        if isinstance(condition, str) and condition in _RESULT_TESTS
        else _holds(context, condition, name, call, receiver)
        for name, condition in form.when.items()
    )


def _holds(context: Context, condition: Any, name: str, call: BoundCall, receiver: ast.expr | None) -> bool:
    if condition == "default":
        return call.has_default(name)
    if condition in ("given", "omitted"):
        return (name in call.names) == (condition == "given")
    if isinstance(condition, list):
        value = call.literal(name)
        return any(value == allowed and isinstance(value, float) == isinstance(allowed, float) for allowed in condition)
    if isinstance(condition, dict):
        text = call.literal(name)
        return isinstance(text, str) and re.fullmatch(condition["matches"], text) is not None
    arguments = [argument for argument, filled in zip(call.arguments, call.names, strict=True) if filled == name]
    if any(isinstance(argument, ast.Starred) for argument in arguments):
        return False
    values = [receiver] if name == "self" and receiver else [value_of(argument) for argument in arguments]
    if not values and condition != "single":
        default = call.default(name)
        return default is not NOT_LITERAL and isinstance(default, _OF_DEFAULTS.get(condition, ()))
    if condition == "unshared":
        return all(context.inference.kind(value).fresh for value in values)
    if condition in _SYNTAX_TESTS:
        return all(_SYNTAX_TESTS[condition](context, value) for value in values)
    return all(_TESTS[condition](context.inference.kind(value)) for value in values)
