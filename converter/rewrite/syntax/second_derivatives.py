"""A module that builds the graph of a gradient needs operators that have a second derivative."""

from __future__ import annotations

import ast

from ...rules.signature import arguments_of, literal_value
from ..context import Context
from ..registry import rewrites

PARAMETER = "create_graph"


@rewrites(ast.Call)
def enable_second_derivatives(context: Context, node: ast.Call) -> None:
    value = next((keyword.value for keyword in node.keywords if keyword.arg == PARAMETER), None)
    if value is None and len(node.args) > 2 and (reference := context.names.reference(node.func)) and reference.rule:
        call = reference.rule.bind(arguments_of(node))
        value = call.value(PARAMETER) if call else None
    if value is not None and literal_value(value) not in (False, None):
        context.naming.require_setup("enable_second_derivatives", node)
