"""Paddle has no device whose tensors lack memory."""

from __future__ import annotations

import ast

from ...analysis.origins import method_of, origins
from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

_TAKE_A_DEVICE_FIRST = ("torch.device", "torch.set_default_device")
_MESSAGE = "Paddle has no meta device. Use 'cpu': the tensors then take memory, and `is_meta` is false."


@rewrites(ast.Call, needs="meta")
def mark_meta_device(context: Context, node: ast.Call) -> None:
    devices = [keyword.value for keyword in node.keywords if keyword.arg in ("device", "map_location")]
    if method_of(node) == "to" or context.names.path(node.func) in _TAKE_A_DEVICE_FIRST:
        devices += node.args[:1]
    values = (value for device in devices for value in origins(context.inference, device))
    is_meta = any(isinstance(value, ast.Constant) and value.value == "meta" for value in values)
    if is_meta and not _is_only_compared(context, node):
        context.ledger.mark(Code.T102, "torch.device", node, _MESSAGE)


def _is_only_compared(context: Context, node: ast.expr) -> bool:
    user = context.scopes.parent[node]
    if isinstance(user, ast.Tuple | ast.List | ast.Set):
        user = context.scopes.parent[user]
    return isinstance(user, ast.Compare)
