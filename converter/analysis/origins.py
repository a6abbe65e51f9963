"""Where the value of an expression comes from, within its function."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator

from .inference import MAX_BINDINGS, Inference
from .scopes import Scopes

MAX_ORIGINS = 200
Onward = Callable[[ast.expr], Iterable[ast.expr]]


def origins(inference: Inference, start: ast.expr, onward: Onward = lambda node: ()) -> Iterator[ast.expr]:
    """The expression, what its variables and attributes of `self` are assigned, and so on.

    `onward` names the parts of any other expression that the search goes on with.
    """
    scopes, pending, seen = inference.scopes, [start], {start}
    while pending and len(seen) <= MAX_ORIGINS:
        node = pending.pop()
        yield node
        targets = inference.stores_of(node) if isinstance(node, ast.Attribute) else []
        if isinstance(node, ast.Name):
            targets = [binding.node for binding in scopes.reaching(node)]
        values = [value for target in targets[:MAX_BINDINGS] if (value := _assigned(scopes, target))]
        branches = [node.body, node.orelse] if isinstance(node, ast.IfExp) else []
        fresh = [value for value in (*values, *branches, *onward(node)) if value not in seen]
        seen.update(fresh)
        pending += fresh


def _assigned(scopes: Scopes, target: ast.AST) -> ast.expr | None:
    owner = scopes.parent[target]
    if isinstance(owner, ast.Tuple) and isinstance(whole := _assigned(scopes, owner), ast.Tuple):
        return dict(zip(owner.elts, whole.elts, strict=False)).get(target)  # type: ignore[call-overload]
    return owner.value if isinstance(owner, ast.Assign | ast.AnnAssign) else None


def method_of(node: ast.expr) -> str:
    """The name of the method, or dotted function, that an expression calls."""
    return node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else ""
