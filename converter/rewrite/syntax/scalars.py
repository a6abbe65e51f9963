"""Operators between a tensor and a number where Paddle loses a part of the number, or adds a dimension."""

from __future__ import annotations

import ast

from ...analysis.origins import method_of, origins
from ..context import Context
from ..registry import rewrites

_NUMPY_FLOATS = ("numpy.float32", "numpy.float16")
_REDUCTIONS = ("argmax", "argmin", "sum", "max", "min", "count_nonzero")
_EXACT_IN_A_DOUBLE = 2**53


@rewrites(ast.BinOp)
def rewrite_scalar_operand(context: Context, node: ast.BinOp) -> None:
    text, kind = context.text, context.inference.kind
    for number, other in ((node.left, node.right), (node.right, node.left)):
        if _is_small_literal(number) or _is_small_literal(other):
            continue
        if not kind(other).is_tensor or not kind(number).is_data:
            continue
        sources = list(origins(context.inference, number))
        if any(isinstance(s, ast.Call) and context.names.path(s.func) in _NUMPY_FLOATS for s in sources):
            # Beside integers, Paddle cuts such a scalar to an integer. Of a list, these functions make an array.
            if all(kind(s.args[0]).is_number for s in sources if isinstance(s, ast.Call) and s.args):
                text.replace(number, f"float({text.argument(number)})")
        elif any(_EXACT_IN_A_DOUBLE < abs(_whole_number(source)) < 2**63 for source in sources):
            text.replace(number, f"{context.naming.spell('paddle.to_tensor', node)}({text.argument(number)})")
    is_division = isinstance(node.op, ast.FloorDiv) and not kind(node.right).is_tensor
    if is_division and _can_be_0d(context, node.left) and not text.comments_outside(node, [node.left, node.right]):
        text.replace(node, f"{context.shim('floordiv', node)}({text.argument(node.left)}, {text.argument(node.right)})")


def _is_small_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and _whole_number(node) <= _EXACT_IN_A_DOUBLE


def _whole_number(node: ast.expr, depth: int = 4) -> int:
    """The value of a constant such as `2**61 - 1`, or else 0."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, int) else 0
    if isinstance(node, ast.UnaryOp) and depth:
        return -_whole_number(node.operand, depth - 1)
    if not isinstance(node, ast.BinOp) or not depth:
        return 0
    left, right = _whole_number(node.left, depth - 1), _whole_number(node.right, depth - 1)
    if isinstance(node.op, ast.Pow | ast.LShift) and 0 <= right < 64 and abs(left) < 2**64:
        return int(left**right) if isinstance(node.op, ast.Pow) else left << right
    return {ast.Add: left + right, ast.Sub: left - right, ast.Mult: left * right}.get(type(node.op), 0)


def _can_be_0d(context: Context, value: ast.expr) -> bool:
    kind = context.inference.kind(value)
    if kind.is_python:
        return False
    return kind.is_tensor or any(method_of(origin) in _REDUCTIONS for origin in origins(context.inference, value))
