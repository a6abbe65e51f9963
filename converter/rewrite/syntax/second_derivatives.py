"""Higher derivatives must be turned on before the forward pass, so a module that will take them does so first."""

from __future__ import annotations

import ast
import sys

from ...analysis.modules import LOCAL
from ...rules.signature import arguments_of, literal_value
from ..context import Context
from ..registry import rewrites

PARAMETER = "create_graph"
_SWITCH = "enable_second_derivatives"
_WITHOUT_AUTOGRAD = {*sys.stdlib_module_names, "numpy", "scipy", "matplotlib", "pandas"}


@rewrites(ast.Call)
def enable_second_derivatives(context: Context, node: ast.Call) -> None:
    if not node.keywords and len(node.args) <= 2:
        return
    value = next((keyword.value for keyword in node.keywords if keyword.arg == PARAMETER), None)
    if value is None and len(node.args) > 2 and (reference := context.names.reference(node.func)) and reference.rule:
        call = reference.rule.bind(arguments_of(node))
        value = call.value(PARAMETER) if call else None
    if value is not None and literal_value(value) not in (False, None):
        context.naming.require_setup(_SWITCH, node)


@rewrites(ast.Dict, needs=PARAMETER)
def enable_for_options(context: Context, node: ast.Dict) -> None:
    for key, value in zip(node.keys, node.values, strict=True):
        if isinstance(key, ast.Constant) and key.value == PARAMETER and literal_value(value) not in (False, None):
            context.naming.require_setup(_SWITCH, node)


@rewrites(ast.Call, needs="requires_grad")
def enable_for_a_late_helper(context: Context, node: ast.Call) -> None:
    """As in `library.laplacian(u, x)`, whose own `create_graph` may be imported only after `u` is computed."""
    if len(node.args) + len(node.keywords) < 2 or not _may_load_late(context, node.func):
        return
    later = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
    names = {value.id for value in later if isinstance(value, ast.Name)}
    known = context.made_variables
    known.update({name: _is_made_a_variable(context, name) for name in names if name not in known})
    if any(known[name] for name in names):
        context.naming.require_setup(_SWITCH, node)


def _is_made_a_variable(context: Context, name: str) -> bool:
    """Whether the module makes a tensor of this name require a gradient."""
    scopes = context.scopes
    assignments = (scopes.parent.get(binding.node) for binding in scopes.all_bindings.get(name, ()))
    if any(isinstance(one, ast.Assign) and any(map(_asks_for_gradient, ast.walk(one.value))) for one in assignments):
        return True
    members = (scopes.parent[use] for use in scopes.loads.get(name, ()))
    return any(
        isinstance(member, ast.Attribute)
        and member.attr.startswith("requires_grad")
        and _asks_for_gradient(scopes.parent[member])
        for member in members
    )


def _asks_for_gradient(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return node.arg == "requires_grad" and literal_value(node.value) is True
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "requires_grad_":
        return all(literal_value(value) is True for value in (*node.args, *(item.value for item in node.keywords)))
    return isinstance(node, ast.Assign) and literal_value(node.value) is True


def _may_load_late(context: Context, function: ast.expr) -> bool:
    """A function of another library, or of a module of the project that is not imported at the top."""
    root = function
    while isinstance(root, ast.Attribute):
        root = root.value
    if not isinstance(root, ast.Name):
        return False
    for binding in context.scopes.all_bindings.get(root.id, ()):
        if isinstance(binding.node, ast.alias):
            path, statement = context.names.imported[binding.node], context.scopes.parent[binding.node]
            if path != LOCAL and not path.startswith("@"):
                return path.partition(".")[0] not in _WITHOUT_AUTOGRAD and not context.rules.covers(path)
            return context.scopes.parent[statement] is not context.scopes.tree
    return False
