"""A scripted or traced module stays eager, and so has no TorchScript to show."""

from __future__ import annotations

import ast

from ...analysis.origins import origins
from ..context import Context
from ..registry import rewrites

_COMPILERS = tuple(
    f"torch.jit.{name}" for name in ("script", "trace", "trace_module", "freeze", "optimize_for_inference")
)
_MEMBERS = frozenset(("_save_for_lite_interpreter", "graph", "inlined_graph", "code"))


@rewrites(ast.Attribute)
def mark_torchscript_member(context: Context, node: ast.Attribute) -> None:
    if node.attr in _MEMBERS and not context.names.reference_within(node.value):
        calls = (value for value in origins(context.inference, node.value) if isinstance(value, ast.Call))
        if any(context.names.path(call.func) in _COMPILERS for call in calls):
            api = f"torch.jit.ScriptModule.{node.attr}"
            context.mark_unsupported(api, None, node)
