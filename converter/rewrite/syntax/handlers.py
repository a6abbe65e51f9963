"""Where an operator fails, torch raises `RuntimeError`, and Paddle `ValueError`, `OSError` or `MemoryError`."""

from __future__ import annotations

import ast
import re

from ...analysis.modules import LOCAL
from ...analysis.origins import method_of
from ..context import Context
from ..registry import rewrites

_RAISE_AS_IN_TORCH = ("load_state_dict", "set_start_method")
# Which arguments of a function are classes of errors.
_CLASSES_AT = {
    "suppress": slice(None),
    **dict.fromkeys(("isinstance", "issubclass", "assertIsInstance"), slice(1, 2)),
    **dict.fromkeys(("raises", "assertRaises", "assertRaisesRegex"), slice(1)),
}
_CLASS_NAME = re.compile(r"_*[A-Z]\w*[a-z]\w*")
_OLD_CLASS_NAMES = ("error", "gaierror", "herror", "timeout")  # as in `socket.timeout`
_NAMES_ERRORS = re.compile(r"(errors|exceptions)$", re.IGNORECASE)


@rewrites(ast.ExceptHandler)
def catch_paddles_errors(context: Context, node: ast.ExceptHandler) -> None:
    caught = getattr(node.type, "elts", [node.type] if node.type else [])
    statement = context.scopes.parent[node]
    if any(context.names.path(item) == "builtins.Exception" for item in caught) or not isinstance(statement, ast.Try):
        return
    holders = [item for item in caught if _may_name_runtime_error(context, item)]
    if holders and _computes(context, statement.body):
        for item in holders:
            value = item.value if isinstance(item, ast.Starred) else item
            given = "" if _is_runtime_error(context, value) else context.text.argument(value)
            call = f"{context.shim('runtime_errors', value)}({given})"
            context.text.replace(item, call if item is node.type else f"*{call}")


@rewrites(ast.Call)
def recognise_paddles_errors(context: Context, node: ast.Call) -> None:
    """The functions that compare an error with classes."""
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    if name not in _CLASSES_AT:
        return
    is_test = _CLASSES_AT[name].start == 1  # which is asked of any value
    for item in node.args[_CLASSES_AT[name]]:
        value = item.value if isinstance(item, ast.Starred) else item
        holder = context.scopes.parent[context.scopes.parent[node]]
        body = holder.body if isinstance(holder, ast.With) else None
        if _may_name_runtime_error(context, value, must_show=is_test) and _computes(context, body):
            given = "" if _is_runtime_error(context, value) else context.text.argument(value)
            context.text.replace(value, f"{context.shim('error_classes', value)}({given})")


def _is_runtime_error(context: Context, node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and context.names.path(node) == "builtins.RuntimeError"


def _may_name_runtime_error(context: Context, node: ast.expr, must_show: bool = False, steps: int = 3) -> bool:
    """It is that class, or holds it. Unless it `must_show` so, a variable that comes from elsewhere may hold it."""
    if isinstance(node, ast.Tuple | ast.List | ast.Starred | ast.BinOp | ast.IfExp):
        parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
        return any(_may_name_runtime_error(context, part, must_show, steps) for part in parts)
    if _is_runtime_error(context, node):
        return True
    if isinstance(node, ast.Name) and steps:
        owners = [context.scopes.parent.get(binding.node) for binding in context.scopes.reaching(node)]
        if values := [owner.value for owner in owners if isinstance(owner, ast.Assign | ast.AnnAssign) and owner.value]:
            return any(_may_name_runtime_error(context, value, must_show, steps - 1) for value in values)
    name = getattr(node, "attr", None) or getattr(node, "id", "")
    if not name or _CLASS_NAME.fullmatch(name):
        return False
    return bool(_NAMES_ERRORS.search(name)) if must_show else name not in _OLD_CLASS_NAMES


def _computes(context: Context, body: list[ast.stmt] | None) -> bool:
    """Whether a block, or else anything in the module, can run an operator."""
    if not any(path.partition(".")[0] == "torch" for path in context.names.imported.values()):
        return False
    return body is None or any(_may_compute(context, inner) for part in body for inner in ast.walk(part))


def _may_compute(context: Context, node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return not context.inference.kind(node).is_python
    if not isinstance(node, ast.Call):
        return False
    path = context.names.path(node.func)
    if (method_of(node) or path.rpartition(".")[2]) in _RAISE_AS_IN_TORCH:
        return False
    return path == LOCAL or path.startswith("torch.")
