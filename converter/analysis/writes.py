"""Where the source changes a tensor in place."""

from __future__ import annotations

import ast

from .scopes import Scope, Scopes

MAX_USES = 200


def is_in_place_name(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_") and name not in ("requires_grad_", "share_memory_")


def is_written(scopes: Scopes, use: ast.expr) -> bool:
    """Whether this use changes the tensor, its `.data` or a part of it in place."""
    parent = scopes.parent[use]
    while (isinstance(parent, ast.Subscript) and parent.value is use) or getattr(parent, "attr", None) == "data":
        assert isinstance(parent, ast.Subscript | ast.Attribute)
        if isinstance(parent.ctx, ast.Store):
            return True
        use, parent = parent, scopes.parent[parent]
    if isinstance(parent, ast.Call) and parent.args[:1] == [use]:
        is_init = "init" in (getattr(part, "attr", None) or getattr(part, "id", None) for part in ast.walk(parent.func))
        return is_init or is_in_place_name(getattr(parent.func, "attr", None) or getattr(parent.func, "id", ""))
    if isinstance(parent, ast.AugAssign):
        return parent.target is use
    return isinstance(parent, ast.Attribute) and is_in_place_name(parent.attr)


def uses_of(scopes: Scopes, target: ast.Name | ast.arg, scope: Scope | None = None) -> list[ast.Name]:
    """The reads and augmented assignments that one assignment of a variable can reach. A parameter needs `scope`."""
    name = target.id if isinstance(target, ast.Name) else target.arg
    scope = scope or scopes.scope[target]
    if len(nearby := scopes.uses_within(name, scope)) > MAX_USES:
        return nearby
    nearby = [use for use in nearby if scope in scopes.scope[use].outward()]
    return [use for use in nearby if any(binding.node is target for binding in scopes.reaching(use))]


def is_unpacked_and_read(scopes: Scopes, value: ast.expr) -> bool:
    """Whether the value is unpacked into variables that are only read, so that a list of copies can stand for it."""
    owner = scopes.parent[value]
    if not isinstance(owner, ast.Assign) or len(owner.targets) > 1:
        return False
    target = owner.targets[0]
    return isinstance(target, ast.Tuple | ast.List) and all(
        isinstance(name, ast.Name) and not any(is_written(scopes, use) for use in uses_of(scopes, name))
        for name in target.elts
    )
