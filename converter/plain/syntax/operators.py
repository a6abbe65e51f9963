"""Operators between tensors whose dtypes mix, and `a += b`."""

from __future__ import annotations

import ast

from ...analysis.origins import method_of, origins
from ...analysis.scopes import start_of
from ...rewrite.fragments import is_repeatable
from ...rewrite.registry import rewrites_plainly
from ...rewrite.syntax import augmented
from ...rules.signature import literal_value
from ..context import PlainContext
from ..dtypes import BOOL, FLOAT, INT, UNSURE
from ..overwriting import is_own

_STEEP = ("sqrt", "rsqrt", "log", "log2", "log10", "pow")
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


@rewrites_plainly(ast.If, ast.While, ast.IfExp, ast.Assert, ast.UnaryOp)
def compare_with_zero(context: PlainContext, node: ast.If | ast.While | ast.IfExp | ast.Assert | ast.UnaryOp) -> None:
    """Paddle takes a negative number for false."""
    if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
        return
    test = node.operand if isinstance(node, ast.UnaryOp) else node.test
    if context.inference.kind(test).is_tensor and context.dtypes.category(test) in (INT, FLOAT):
        context.text.replace(test, context.fill("value != 0", {"value": context.text.operand(test)}, node))


@rewrites_plainly(ast.BinOp, ast.Call)
def check_root(context: PlainContext, node: ast.BinOp | ast.Call) -> None:
    """At the zeros of a rectifier, Paddle makes the infinite slope of a root or a logarithm NaN."""
    if isinstance(node, ast.BinOp):
        operands = [node.left, node.right] if isinstance(node.op, ast.Pow) else []
    elif method_of(node) in _STEEP:
        operands = [*[node.func.value] * (not context.names.reference(node.func)), *node.args]  # type: ignore[attr-defined]
    else:
        return
    is_gentle = any(isinstance(power := literal_value(x), int | float) and power >= 1 for x in operands[1:])
    if operands and not is_gentle and any(_is_rectified(context, s) for s in origins(context.inference, operands[0])):
        context.give_up("", node, "the gradient of this function of a rectifier's result is NaN on Paddle")


def _is_rectified(context: PlainContext, node: ast.expr) -> bool:
    callees = origins(context.inference, node.func) if isinstance(node, ast.Call) else ()
    return any(ast.unparse(getattr(callee, "func", callee)).lower().endswith("relu") for callee in callees)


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
