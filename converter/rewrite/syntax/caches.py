"""A cache hashes its arguments, and Paddle's shapes cannot be hashed."""

from __future__ import annotations

import ast
import re

from ..context import Context
from ..registry import rewrites

_CACHES = ("functools.lru_cache", "functools.cache")
_NAME_OF_A_SHAPE = re.compile("shape|sizes?$|dims$")


@rewrites(ast.Name, ast.Attribute, needs="cache")
def let_cache_take_shapes(context: Context, node: ast.Name | ast.Attribute) -> None:
    if "cache" not in _last_name(node) or context.names.path(node) not in _CACHES:
        return
    user = context.scopes.parent[node]
    if isinstance(user, ast.Call) and user.func is node and _last_name(node) == "lru_cache":  # its options
        user = context.scopes.parent[user]
    is_applied_by_hand = isinstance(user, ast.Call)
    if context.naming.aliases and (is_applied_by_hand or (isinstance(user, ast.FunctionDef) and _takes_shape(user))):
        context.text.replace(node, f"{context.shim('hashing_shapes', node)}({context.text.argument(node)})")


def _last_name(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


def _takes_shape(function: ast.FunctionDef) -> bool:
    named = (p for p in (*function.args.args, *function.args.kwonlyargs) if getattr(p.annotation, "id", "") != "int")
    return bool(function.args.vararg) or any(_NAME_OF_A_SHAPE.search(parameter.arg) for parameter in named)
