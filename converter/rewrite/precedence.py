"""Where generated expressions need parentheses."""

from __future__ import annotations

import ast
from enum import IntEnum


class Precedence(IntEnum):
    BARE = 0  # a tuple, a yield or a named expression
    ARGUMENT = 1  # a lambda or a conditional
    OR = 2
    AND = 3
    NOT = 4
    COMPARISON = 5
    BIT_OR = 6
    BIT_XOR = 7
    BIT_AND = 8
    SHIFT = 9
    SUM = 10
    PRODUCT = 11
    UNARY = 12
    POWER = 13
    AWAIT = 14
    ATOM = 15


_OPERATORS: dict[type, Precedence] = {
    ast.Or: Precedence.OR,
    ast.And: Precedence.AND,
    ast.Not: Precedence.NOT,
    ast.BitOr: Precedence.BIT_OR,
    ast.BitXor: Precedence.BIT_XOR,
    ast.BitAnd: Precedence.BIT_AND,
    **dict.fromkeys((ast.LShift, ast.RShift), Precedence.SHIFT),
    **dict.fromkeys((ast.Add, ast.Sub), Precedence.SUM),
    **dict.fromkeys((ast.Mult, ast.MatMult, ast.Div, ast.FloorDiv, ast.Mod), Precedence.PRODUCT),
    **dict.fromkeys((ast.UAdd, ast.USub, ast.Invert), Precedence.UNARY),
    ast.Pow: Precedence.POWER,
}
_EXPRESSIONS: dict[type, Precedence] = {
    **dict.fromkeys((ast.Tuple, ast.Yield, ast.YieldFrom, ast.NamedExpr), Precedence.BARE),
    **dict.fromkeys((ast.Lambda, ast.IfExp), Precedence.ARGUMENT),
    ast.Compare: Precedence.COMPARISON,
    ast.Await: Precedence.AWAIT,
}


def precedence_of(node: ast.expr) -> Precedence:
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.BoolOp):
        return _OPERATORS[type(node.op)]
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return Precedence.AWAIT  # `1.real` is not an attribute
    return _EXPRESSIONS.get(type(node), Precedence.ATOM)


def required_for(child: ast.AST, parent: ast.AST | None) -> Precedence:
    """The lowest precedence that can stand in the child's place without parentheses."""
    if isinstance(parent, ast.BinOp):
        level = _OPERATORS[type(parent.op)]
        if level is Precedence.POWER:
            return Precedence.AWAIT if child is parent.left else Precedence.UNARY
        return level if child is parent.left else Precedence(level + 1)
    if isinstance(parent, ast.UnaryOp):
        return _OPERATORS[type(parent.op)]
    if isinstance(parent, ast.BoolOp):
        return Precedence(_OPERATORS[type(parent.op)] + 1)
    if isinstance(parent, ast.Compare | ast.Starred):
        return Precedence.BIT_OR
    if isinstance(parent, ast.IfExp | ast.comprehension | ast.FormattedValue):
        return Precedence.OR
    is_base = isinstance(parent, ast.Attribute | ast.Subscript | ast.Await) and child is parent.value
    return Precedence.ATOM if is_base or child is getattr(parent, "func", None) else Precedence.ARGUMENT
