"""Imports of torch by a name in a string."""

from __future__ import annotations

import ast

from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

IMPORTERS = ("importlib.import_module", "builtins.__import__", "importlib.util.find_spec")


@rewrites(ast.Call)
def mark_dynamic_import(context: Context, node: ast.Call) -> None:
    if not node.args or not isinstance(node.args[0], ast.Constant | ast.JoinedStr):
        return
    start = node.args[0].values[0] if isinstance(node.args[0], ast.JoinedStr) and node.args[0].values else node.args[0]
    name = start.value if isinstance(start, ast.Constant) and isinstance(start.value, str) else ""
    root = name.partition(".")[0]
    if root in context.rules.roots and context.names.path(node.func) in IMPORTERS:
        message = f"{root} is imported by name. Use an import statement and convert again, or name Paddle's module."
        context.ledger.mark(Code.T105, root, node, message)
