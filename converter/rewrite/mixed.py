"""Modules that hold both Paddle's code and torch's. Only what the source shows to be torch's is converted."""

from __future__ import annotations

import ast

from ..report.codes import Code
from .context import Context

_MESSAGE = "This could be torch's code or Paddle's, and stays as Paddle's. If it is torch's, write `{}`."


def shows_torch(context: Context, node: ast.AST) -> bool:
    """Whether a node names torch or has an operand that torch made. Paddle's own results count as no tensors."""
    if getattr(node, "attr", "") == "grad":  # its shim gives Paddle's code the same gradient
        return True
    if isinstance(parent := context.scopes.parent.get(node), ast.AugAssign | ast.Assign | ast.Compare):
        node = parent
    return any(
        context.inference.kind(part).is_tensor or context.names.reference_within(part)
        for part in ast.walk(node)
        if isinstance(part, ast.Name | ast.Attribute | ast.Call)
    )


def mark_undecided(context: Context, node: ast.AST, as_torch: str) -> None:
    """`as_torch` is what the node becomes if it is torch's."""
    place = node if isinstance(node, ast.expr | ast.stmt) else context.scopes.statement(node)
    is_short = len(as_torch) < 80 and as_torch.isprintable()
    advice = (
        _MESSAGE.format(as_torch) if is_short else _MESSAGE.replace("write `{}`", "convert it in a file of its own")
    )
    context.ledger.mark(Code.T111, "", place, advice)
