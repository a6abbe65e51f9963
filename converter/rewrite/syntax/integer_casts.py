"""`x.long()`. Paddle lets the gradient through a cast to integers, where torch ends it."""

from __future__ import annotations

import ast

from ...analysis.gradient_flow import GradientFlow
from ...analysis.modules import LOCAL
from ..context import Context
from ..fragments import Operand
from ..precedence import Precedence
from ..registry import rewrites

_CASTS = ("long", "int", "short", "char", "byte", "bool")
_DTYPES = frozenset(f"torch.{name}" for name in ("int64", "int32", "int16", "int8", "uint8", "bool"))


@rewrites(ast.Attribute)
def detach_before_cast(context: Context, node: ast.Attribute) -> None:
    if node.attr != "to" and node.attr not in _CASTS:
        return
    call, receiver = context.scopes.parent[node], node.value
    if not isinstance(call, ast.Call) or call.func is not node or not _gives_integers(context, node.attr, call):
        return
    kind = context.inference.kind(receiver)
    if kind.is_python or context.names.path(receiver) != LOCAL or _is_only_an_index(context, call):
        return
    flow = GradientFlow(context.inference)
    if not flow.is_recorded(node) or not flow.of(receiver):
        return
    if kind.is_tensor:
        context.text.replace(receiver, Operand(f"{context.text.operand(receiver).within(Precedence.ATOM)}.detach()"))
    else:
        context.text.replace(receiver, f"{context.shim('detached', node)}({context.text.argument(receiver)})")


def _gives_integers(context: Context, method: str, call: ast.Call) -> bool:
    if method != "to":
        return all(isinstance(a, ast.Starred) for a in call.args) and bool(context.rules.member(method))
    arguments = (*call.args, *(keyword.value for keyword in call.keywords))
    rules = (context.rules.get(context.names.path(argument)) for argument in arguments)
    return any(rule and rule.name in _DTYPES for rule in rules)


def _is_only_an_index(context: Context, call: ast.Call) -> bool:
    parent = context.scopes.parent[call]
    key = parent if isinstance(parent, ast.Tuple) else call
    return getattr(context.scopes.parent[key], "slice", None) is key or isinstance(parent, ast.Compare)
