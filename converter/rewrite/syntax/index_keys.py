"""Keys that Paddle reads otherwise.

torch reads the list in `x[[rows, columns]]` as a tuple, and Paddle as one index. In `x[:, None, rows]`, Paddle
does not count the new axis, and indexes the wrong one.
"""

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
        _read_as_torch(context, node)


@rewrites(ast.Subscript)
def rewrite_new_axis_before_index(context: Context, node: ast.Subscript) -> None:
    is_read = isinstance(node.ctx, ast.Load) or isinstance(context.scopes.parent[node], ast.AugAssign)
    if is_read and isinstance(node.slice, ast.Tuple | ast.Name | ast.BinOp) and node not in context.scopes.annotations:
        is_misread = any(_has_new_axis_before_index(context, key) for key in _spellings(context, node.slice))
        if is_misread and not context.inference.kind(node.value).is_python and not _is_wrapped(context, node):
            _read_as_torch(context, node)


def _read_as_torch(context: Context, node: ast.Subscript) -> None:
    context.text.replace(node.value, f"{context.shim('indexed', node)}({context.text.argument(node.value)})")
    context.count(API, "shims", node)


def _is_wrapped(context: Context, node: ast.Subscript) -> bool:
    return isinstance(node.slice, ast.Name | ast.Call | ast.List) and _can_be_tuple(context, node.slice)


def _spellings(context: Context, key: ast.expr) -> list[ast.expr]:
    """The key, or what its variable is assigned."""
    if not isinstance(key, ast.Name) or context.inference.kind(key).sort is not Sort.SEQUENCE:
        return [key]
    owners = (context.scopes.parent[binding.node] for binding in context.scopes.reaching(key)[:MAX_BINDINGS])
    return [owner.value for owner in owners if isinstance(owner, ast.Assign)]


def _has_new_axis_before_index(context: Context, key: ast.expr) -> bool:
    items = _items_of(key)
    first = next((place for place, item in enumerate(items) if _is_new_axis(context, item)), len(items))
    return any(_can_be_index(context, item) for item in items[first + 1 :])


def _items_of(key: ast.expr, depth: int = 8) -> list[ast.expr]:
    """The items that are written out in a tuple, also in one that is added up or repeated."""
    if isinstance(key, ast.BinOp) and depth:
        return [*_items_of(key.left, depth - 1), *_items_of(key.right, depth - 1)]
    return key.elts if isinstance(key, ast.Tuple) else []


def _is_new_axis(context: Context, item: ast.expr) -> bool:
    return (isinstance(item, ast.Constant) and item.value is None) or context.names.path(item).endswith(".newaxis")


def _can_be_index(context: Context, item: ast.expr) -> bool:
    if isinstance(item, ast.Slice | ast.Constant) or _is_new_axis(context, item):
        return False
    is_slice = isinstance(item, ast.Call) and context.names.path(item.func) == "builtins.slice"
    return not (is_slice or context.inference.kind(item).is_number or context.names.path(item) == "builtins.Ellipsis")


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
