"""`x[[rows, columns]]`. torch reads a short list of sequences or tensors as a tuple, and Paddle as one index."""

from __future__ import annotations

import ast

from ...analysis.inference import MAX_BINDINGS
from ...analysis.kinds import Sort
from ..context import Context
from ..registry import rewrites

API = "torch.Tensor.__getitem__"
LONGEST_TUPLE = 31


@rewrites(ast.Subscript)
def rewrite_list_index(context: Context, node: ast.Subscript) -> None:
    key, kind = node.slice, context.inference.kind
    if not isinstance(key, ast.List | ast.ListComp | ast.Name | ast.Call) or node in context.scopes.annotations:
        return
    if not _can_be_tuple(context, key) or kind(node.value).is_python:
        return
    if isinstance(key, ast.List) and kind(node.value).is_tensor and _is_tuple(context, key):
        context.text.splicer.replace(*context.scopes.source.span(key), context.text.read(key)[1:-1])
        context.count(API, "paddle", node)
    else:
        context.text.replace(node.value, f"{context.shim('indexed', node)}({context.text.argument(node.value)})")
        context.count(API, "shims", node)


def _is_index(context: Context, item: ast.expr) -> bool:
    """Whether the item is certainly a whole index, and no single position."""
    kind = context.inference.kind(item)
    if isinstance(item, ast.Call) and context.names.path(item.func) == "numpy.arange":
        return True
    return kind.is_tensor or kind.sort is Sort.SEQUENCE


def _is_tuple(context: Context, key: ast.List) -> bool:
    if any(isinstance(item, ast.Starred) for item in key.elts) or not 1 < len(key.elts) <= LONGEST_TUPLE:
        return False
    return any(_is_index(context, item) for item in key.elts)


def _can_be_tuple(context: Context, key: ast.expr) -> bool:
    if isinstance(key, ast.List):
        kinds = map(context.inference.kind, key.elts)
        return any(not kind.is_number and kind.sort is not Sort.TEXT for kind in kinds)
    if not isinstance(key, ast.Name):
        return _lists_indices(context, key)
    if context.inference.kind(key).sort not in (Sort.SEQUENCE, Sort.DATA):
        return False
    owners = [context.scopes.parent[binding.node] for binding in context.scopes.reaching(key)[:MAX_BINDINGS]]
    if any(isinstance(owner, ast.Assign) and _lists_indices(context, owner.value) for owner in owners):
        return True
    return any(_is_index(context, item) for use in context.scopes.loads[key.id] for item in _appended(context, use))


def _lists_indices(context: Context, value: ast.expr) -> bool:
    if isinstance(value, ast.List):
        return _can_be_tuple(context, value)
    if isinstance(value, ast.ListComp):
        return _is_index(context, value.elt)
    if not isinstance(value, ast.Call):
        return False
    if isinstance(value.func, ast.Attribute) and value.func.attr == "tolist":  # of a transposed matrix of positions
        matrix = value.func.value
        return getattr(getattr(matrix, "func", matrix), "attr", "") in ("t", "T", "transpose")
    if context.names.path(value.func) != "builtins.list" or not value.args:
        return False
    item = context.inference.kind(value.args[0]).element()
    return item.is_tensor or item.sort is Sort.SEQUENCE


def _appended(context: Context, use: ast.Name) -> list[ast.expr]:
    method = context.scopes.parent[use]
    return getattr(context.scopes.parent[method], "args", []) if getattr(method, "attr", "") == "append" else []
