"""`a += b` changes a torch tensor in place, but only rebinds the name of a Paddle tensor."""

from __future__ import annotations

import ast

from ...analysis.gradient_flow import GradientFlow
from ...analysis.kinds import Sort
from ..context import Context
from ..fragments import is_pure
from ..registry import rewrites
from .members import read_through_shim

SHIMS: dict[type, str] = {
    ast.Add: "iadd",
    ast.Sub: "isub",
    ast.Mult: "imul",
    ast.Div: "itruediv",
    ast.FloorDiv: "ifloordiv",
    ast.Mod: "imod",
    ast.Pow: "ipow",
    ast.BitAnd: "iand",
    ast.BitOr: "ior",
    ast.BitXor: "ixor",
    ast.LShift: "ilshift",
    ast.RShift: "irshift",
}
_READ_THEIR_OPERAND = (ast.Mult, ast.Div, ast.Pow)


@rewrites(ast.AugAssign)
def rewrite_augmented_assignment(context: Context, node: ast.AugAssign) -> None:
    if type(node.op) in SHIMS and not _needs_nothing(context, node):
        write_in_place(context, node)


def write_in_place(context: Context, node: ast.AugAssign) -> None:
    text, source, target = context.text, context.scopes.source, node.target
    operator = source.next_token(source.end(target))
    written = text.splicer.read(source.text.index("=", operator) + 1, source.end(node))
    value = written.lstrip() if text.comments_outside(node, [target, node.value]) else text.argument(node.value)
    if is_pure(target) and "#" not in text.read(target):
        place = text.read(target)
        current = read_through_shim(context, target) or place
        new = f"{place} = {context.shim(SHIMS[type(node.op)], node)}({current}, {value})"
        text.splicer.replace(*source.span(node), new)
    elif isinstance(target, ast.Attribute | ast.Subscript):
        # Writing the target twice would evaluate its parts twice.
        text.replace(target.value, f"{context.shim('in_place', node)}({text.argument(target.value)})")
    context.count(f"torch.Tensor.__{SHIMS[type(node.op)]}__", "shims", node)


def _needs_nothing(context: Context, node: ast.AugAssign) -> bool:
    kind, target = context.inference.kind, node.target
    value = kind(node.value)
    if value.sort in (Sort.TEXT, Sort.SEQUENCE, Sort.OBJECT):
        return True
    if kind(target).is_python:
        return True
    if isinstance(target, ast.Name):
        return context.aliasing.is_unshared(target)
    if isinstance(target, ast.Subscript):
        if isinstance(node.op, _READ_THEIR_OPERAND) and _carries_gradient(context, node, target.value):
            return False
        # On a tensor, the item assignment that follows writes in place.
        return kind(target.value).is_tensor or isinstance(target.slice, ast.Slice | ast.Tuple | ast.Compare)
    if not isinstance(target, ast.Attribute) or context.rules.member(target.attr) and kind(target.value).is_tensor:
        return getattr(target, "attr", "") == "requires_grad"
    is_counter = value.is_data and context.names.modules.attributes.holds_number(target.attr)
    return target.attr == "requires_grad" or is_counter or context.aliasing.is_running_total(target)


def _carries_gradient(context: Context, node: ast.AugAssign, owner: ast.expr) -> bool:
    """Whether the backward pass of `a[0] *= w` may need the elements that it overwrites."""
    flow = GradientFlow(context.inference)
    operands = [node.value, owner] if isinstance(node.op, ast.Pow) else [node.value]
    return flow.is_recorded(node) and bool(flow.of(*operands))
