"""Classes that take over torch's operators. Paddle has no such protocol."""

from __future__ import annotations

import ast

from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

_PROTOCOLS = ("__torch_function__", "__torch_dispatch__")


@rewrites(ast.FunctionDef, needs="def __torch_")
def mark_override(context: Context, node: ast.FunctionDef) -> None:
    if node.name in _PROTOCOLS and isinstance(owner := context.scopes.parent[node], ast.ClassDef):
        message = f"{owner.name}.{node.name} is never called: operators ignore it, and give plain tensors."
        context.ledger.mark(Code.T109, node.name, owner, message)
