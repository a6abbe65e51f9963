"""Whether a value is going to be called, although it is not called where it stands."""

from __future__ import annotations

import ast

from .names import Names
from .writes import MAX_USES

_CALL_THEIR_FIRST = ("builtins.map", "builtins.filter", "functools.partial", "functools.reduce", "itertools.starmap")
_LONGEST_WAY = 3  # through variables, attributes and functions


def is_called_later(names: Names, node: ast.expr, steps: int = _LONGEST_WAY) -> bool:
    """It follows choices, containers, variables, attributes, results and parameters within the module."""
    parent = names.scopes.parent[node]
    if isinstance(parent, ast.Call) and parent.func is node:
        return True
    if isinstance(parent, ast.Call) and names.path(parent.func) in _CALL_THEIR_FIRST:
        return parent.args[0] is node
    if isinstance(parent, ast.expr) and _passes_on(parent, node):
        return is_called_later(names, parent, steps)
    readers = _readers(names, parent, node) if steps else []
    return any(is_called_later(names, reader, steps - 1) for reader in readers[:MAX_USES])


def _passes_on(parent: ast.expr, node: ast.expr) -> bool:
    if isinstance(parent, ast.IfExp):
        return parent.test is not node
    if isinstance(parent, ast.Subscript):
        return parent.value is node
    return isinstance(parent, ast.BoolOp | ast.Tuple | ast.List | ast.Dict)


def _readers(names: Names, parent: ast.AST, node: ast.expr) -> list[ast.expr]:
    """The expressions that give the value back, after the statement or call that keeps it."""
    scopes = names.scopes
    if isinstance(parent, ast.Return):
        return list(_calls_of(names, getattr(scopes.scope[node].node, "name", "")))
    if isinstance(parent, ast.Call | ast.keyword):
        return _parameter_uses(names, parent, node)
    targets = parent.targets if isinstance(parent, ast.Assign) else filter(None, [getattr(parent, "target", None)])
    readers: list[ast.expr] = []
    for target in (part for whole in targets for part in getattr(whole, "elts", [whole])):
        if isinstance(target, ast.Name):
            readers += scopes.uses_within(target.id, scopes.scope[target])
        elif isinstance(target, ast.Attribute):
            readers += (call.func for call in _calls_of(names, target.attr) if isinstance(call.func, ast.Attribute))
    return readers


def _calls_of(names: Names, name: str) -> list[ast.Call]:
    return names.scopes.calls_by_name.get(name, [])


def _parameter_uses(names: Names, parent: ast.Call | ast.keyword, node: ast.expr) -> list[ast.expr]:
    scopes = names.scopes
    call = parent if isinstance(parent, ast.Call) else scopes.parent[parent]
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        return []
    uses: list[ast.expr] = []
    for binding in scopes.reaching(call.func):
        if isinstance(function := binding.node, ast.FunctionDef):
            positional = [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]
            given = dict(zip(call.args, positional, strict=False))
            name = parent.arg if isinstance(parent, ast.keyword) else given.get(node)
            uses += scopes.uses_within(name or "", scopes.scope[function.body[0]])
    return uses
