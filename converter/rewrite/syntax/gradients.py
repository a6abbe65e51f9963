"""Assigning `.grad`. Paddle copies into the old gradient, and ignores `p.grad.data = t` altogether."""

from __future__ import annotations

import ast

from ..context import Context
from ..fragments import is_pure
from ..registry import rewrites


def needs_no_shim(context: Context, node: ast.Attribute) -> bool:
    """Whether a read of `.grad` only asks whether there is one, or for its layout, or is the way to a target."""
    parent = context.scopes.parent[node]
    if node.attr != "grad":
        return False
    if isinstance(parent, ast.Compare):
        return all(isinstance(operator, ast.Is | ast.IsNot) for operator in parent.ops)
    if not isinstance(parent, ast.Attribute):
        return False
    return (
        parent.attr in ("shape", "dtype", "device")
        or _assigned_gradient(context, context.scopes.parent[parent]) is node
    )


def _assigned_gradient(context: Context, statement: ast.AST) -> ast.Attribute | None:
    """The `p.grad` of `p.grad = t` or `p.grad.data = t`."""
    if not isinstance(statement, ast.Assign) or len(statement.targets) > 1:
        return None
    target = statement.targets[0]
    if isinstance(target, ast.Attribute) and target.attr == "data":
        target = target.value
    if not isinstance(target, ast.Attribute) or target.attr != "grad" or context.inference.kind(target.value).is_python:
        return None
    # As a call, the owner is evaluated before the value.
    keeps_order = is_pure(target.value) or is_pure(statement.value)
    return (
        target
        if keeps_order and not context.text.comments_outside(statement, [target.value, statement.value])
        else None
    )


@rewrites(ast.Assign)
def rewrite_gradient_assignment(context: Context, node: ast.Assign) -> None:
    is_cleared = isinstance(node.value, ast.Constant) and node.value.value is None
    # Paddle clears only the gradient of a leaf.
    if (not is_cleared or "retain_grad" in context.scopes.source.text) and (
        gradient := _assigned_gradient(context, node)
    ):
        arguments = ", ".join(map(context.text.argument, (gradient.value, node.value)))
        context.text.splicer.replace(
            *context.scopes.source.span(node), f"{context.shim('set_grad', node)}({arguments})"
        )
        context.count("torch.Tensor.grad", "shims", node)
