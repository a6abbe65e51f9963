"""The storage of a tensor tells where its memory is and how large. Any other use of it is marked."""

from __future__ import annotations

import ast

from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

_ANSWERED = (
    "data_ptr",
    "nbytes",
    "size",
    "element_size",
    "device",
    "dtype",
    "is_cuda",
    "is_shared",
    "untyped",
    "_cdata",
    "_new_shared",
)
_MESSAGE = "A storage only tells its address, size and device. Work on the tensor itself, for example with as_strided."


@rewrites(ast.Call, needs="storage")
def mark_use_of_storage(context: Context, node: ast.Call) -> None:
    method, user = node.func, context.scopes.parent[node]
    if not isinstance(method, ast.Attribute) or node.args or method.attr not in ("storage", "untyped_storage"):
        return
    if method.attr == "storage" and not context.inference.kind(method.value).is_tensor:
        return
    uses: list[ast.AST] = [user]
    if isinstance(user, ast.Assign) and isinstance(user.targets[0], ast.Name):
        uses = [context.scopes.parent[name] for name in context.scopes.loads.get(user.targets[0].id, ())]
    for use in uses:
        is_length = isinstance(use, ast.Call) and context.names.path(use.func) == "builtins.len"
        if not is_length and getattr(use, "attr", "") not in _ANSWERED:
            context.ledger.mark(Code.T101, f"torch.Tensor.{method.attr}", node, _MESSAGE)
            return
