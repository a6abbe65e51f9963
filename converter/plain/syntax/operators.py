"""Operators between tensors whose dtypes mix, and `a += b`."""

from __future__ import annotations

import ast

from ...analysis.scopes import start_of
from ...rewrite.fragments import is_repeatable
from ...rewrite.registry import rewrites_plainly
from ...rewrite.syntax import augmented
from ..context import PlainContext
from ..dtypes import BOOL, FLOAT, INT, UNSURE
from ..overwriting import is_own

_HELPERS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.Pow: "pow",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


@rewrites_plainly(ast.BinOp, ast.Compare)
def promote_operands(context: PlainContext, node: ast.BinOp | ast.Compare) -> None:
    if isinstance(node, ast.BinOp):
        operator, right = type(node.op), node.right
    else:
        operator, right = type(node.ops[0] if len(node.ops) == 1 else None), node.comparators[0]  # type: ignore[assignment]
    if operator not in _HELPERS or node in context.scopes.annotations or not context.dtypes.mixes(node.left, right):
        return
    text, category = context.text, context.dtypes.category
    for exact, other in ((node.left, right), (right, node.left)):
        if category(exact) in (BOOL, INT) and category(other) == FLOAT and context.inference.kind(exact).is_tensor:
            can_ask = is_repeatable(other) and context.inference.kind(other).is_tensor
            template = "value.astype(other.dtype)" if can_ask else "value.astype(paddle.get_default_dtype())"
            operands = {"value": text.operand(exact), "other": text.operand(other)}
            cast, (start, end) = context.fill(template, operands, node).text, context.scopes.source.span(exact)
            margin = int(cast[0] == "(" and context.scopes.source.text[start - 1 : end + 1 : end - start + 1] == "()")
            text.splicer.replace(start - margin, end + margin, cast)
            return
    if isinstance(node, ast.Compare) and {category(node.left), category(right)} <= {UNSURE, None}:
        return
    if context.naming.can_use_helpers(node) and not text.comments_outside(node, [node.left, right]):
        helper = context.naming.spell(f"helpers.{_HELPERS[operator]}", node)
        text.replace(node, f"{helper}({text.argument(node.left)}, {text.argument(right)})")
    else:
        context.give_up("", node, "its operands may have dtypes that Paddle does not mix")


def _only_rebinds(context: PlainContext, target: ast.expr) -> bool:
    """A variable that is not read again is there for the write alone."""
    return isinstance(target, ast.Name) and is_own(context, target) and _is_read_again(context, target)


def _is_read_again(context: PlainContext, target: ast.Name) -> bool:
    uses = context.scopes.uses_within(target.id, context.scopes.scope[target])
    return any(isinstance(use.ctx, ast.Load) and start_of(use) > start_of(target) for use in uses)


@rewrites_plainly(ast.AugAssign, instead_of=augmented.rewrite_augmented_assignment)
def rewrite_augmented_assignment(context: PlainContext, node: ast.AugAssign) -> None:
    mixes = context.dtypes.mixes(node.target, node.value)
    if mixes and type(node.op) in (ast.Add, ast.Sub, ast.Mult, ast.Div) and isinstance(node.target, ast.Name):
        augmented.write_in_place(context, node)
    elif not _only_rebinds(context, node.target):
        augmented.rewrite_augmented_assignment(context, node)
