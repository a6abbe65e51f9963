"""What a training script asks of its optimizer and its schedule, and its log."""

from __future__ import annotations

import ast

from ...rewrite.registry import rewrites_plainly
from ..context import PlainContext
from ..facts import OPTIMIZER
from ..rates import rate_read


@rewrites_plainly(ast.Attribute)
def rewrite_rate(context: PlainContext, node: ast.Attribute) -> None:
    """Runs on the attribute, since nothing else within such a read is rewritten."""
    whole = rate_read(context.scopes, node)
    if whole is None or OPTIMIZER in context.known.blocked or context.names.reference_within(node):
        return
    template = "self.get_lr()" if node.attr == "param_groups" else "self.last_lr"
    template = template if isinstance(whole, ast.Subscript) else f"[{template}]"
    context.text.replace(whole, context.fill(template, {"self": context.text.operand(node.value)}, node))


@rewrites_plainly(ast.Call)
def force_log_settings(context: PlainContext, node: ast.Call) -> None:
    """Importing Paddle gives the root logger a handler, after which `basicConfig` does nothing."""
    if context.names.path(node.func) == "logging.basicConfig" and all(
        k.arg not in ("force", None) for k in node.keywords
    ):
        source = context.scopes.source
        start = source.next_token(source.end(node.func))
        last = source.end(node.keywords[-1]) if node.keywords else start + 1
        written = context.text.splicer.read(start, last)
        context.text.splicer.replace(start, last, written + ", " * bool(node.keywords) + "force=True")
