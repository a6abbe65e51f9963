"""The ways to read a learning rate that Paddle's optimizers and schedules can answer."""

from __future__ import annotations

import ast

from ..analysis.scopes import Scopes
from ..rules.signature import literal_value


def rate_read(scopes: Scopes, node: ast.Attribute) -> ast.expr | None:
    """The whole of `x.param_groups[0]["lr"]`, `x.get_last_lr()` or `x.get_last_lr()[0]`, for its attribute."""
    if node.attr not in ("param_groups", "get_last_lr"):
        return None
    first = scopes.parent[node]
    second = scopes.parent[first]
    if node.attr == "get_last_lr":
        is_called = isinstance(first, ast.Call) and first.func is node
        return None if not is_called else second if _reads(second, first, 0, -1) else first  # type: ignore[return-value]
    return second if _reads(first, node, 0, -1) and _reads(second, first, "lr") else None  # type: ignore[return-value]


def _reads(item: ast.AST, whole: ast.AST, *keys: object) -> bool:
    is_item = isinstance(item, ast.Subscript) and item.value is whole and isinstance(item.ctx, ast.Load)
    return is_item and literal_value(item.slice) in keys  # type: ignore[attr-defined]
