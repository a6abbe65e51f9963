"""Where an operator fails, torch raises `RuntimeError`, and Paddle `ValueError`, `OSError` or `MemoryError`."""

from __future__ import annotations

import ast

from ...analysis.modules import LOCAL
from ...analysis.origins import method_of
from ..context import Context
from ..registry import rewrites

_RAISE_AS_IN_TORCH = ("load_state_dict", "set_start_method")


@rewrites(ast.ExceptHandler, needs="RuntimeError")
def catch_paddles_errors(context: Context, node: ast.ExceptHandler) -> None:
    caught = getattr(node.type, "elts", [node.type] if node.type else [])
    classes = {context.names.path(item): item for item in caught}
    name, statement = classes.get("builtins.RuntimeError"), context.scopes.parent[node]
    if name is None or "builtins.Exception" in classes or not isinstance(statement, ast.Try):
        return
    imports_torch = any(path.partition(".")[0] == "torch" for path in context.names.imported.values())
    if imports_torch and any(_may_compute(context, inner) for part in statement.body for inner in ast.walk(part)):
        call = f"{context.shim('runtime_errors', name)}()"
        context.text.replace(name, call if name is node.type else f"*{call}")


def _may_compute(context: Context, node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return not context.inference.kind(node).is_python
    if not isinstance(node, ast.Call):
        return False
    path = context.names.path(node.func)
    if (method_of(node) or path.rpartition(".")[2]) in _RAISE_AS_IN_TORCH:
        return False
    return path == LOCAL or path.startswith("torch.")
