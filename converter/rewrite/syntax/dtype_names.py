"""A dtype as text starts with "paddle.", which matters to a module that looks for "torch." in it."""

from __future__ import annotations

import ast
import re

from ..context import Context
from ..registry import rewrites

_TORCHS_SPELLING = re.compile(r"""["']torch(\.(u?int|b?float|bool|complex|long|half|double)\w*|\.)["']""")


def _may_be_dtype(node: ast.expr) -> bool:
    return "dtype" in getattr(node, "id", getattr(node, "attr", "")).lower()


def _drops_prefix(item: ast.AST) -> bool:
    """`text[6:]`, which is how the name of a dtype is taken whatever its variable is called."""
    start = getattr(getattr(item, "slice", None), "lower", None)
    return start is not None and ast.unparse(start) in ("6", "len('torch.')")


@rewrites(ast.Call, needs="dtype")
def rewrite_text_of_dtype(context: Context, node: ast.Call) -> None:
    if len(node.args) != 1 or node.keywords:
        return
    is_cut = isinstance(user := context.scopes.parent[node], ast.Subscript) and user.value is node
    if not _may_be_dtype(node.args[0]) and not (is_cut and _drops_prefix(user)):
        return
    if context.names.path(node.func) == "builtins.str" and (
        is_cut or _TORCHS_SPELLING.search(context.text.source.text)
    ):
        context.text.replace(node.func, context.shim("dtype_text", node))


@rewrites(ast.FormattedValue, needs="dtype")
def rewrite_formatted_dtype(context: Context, node: ast.FormattedValue) -> None:
    is_alone = len(getattr(context.scopes.parent[node], "values", ())) == 1 and node.conversion == -1
    if is_alone and _may_be_dtype(node.value) and _TORCHS_SPELLING.search(context.text.source.text):
        context.text.replace(node.value, f"{context.shim('dtype_text', node)}({context.text.argument(node.value)})")
