"""Writing `1 - 0.1` as `0.9`, and leaving out a cast that the source shows to be idle."""

from __future__ import annotations

import ast

from ..analysis.kinds import Sort
from ..rewrite.context import Context
from ..rewrite.fragments import Operand
from ..rewrite.precedence import precedence_of
from ..rules.signature import NOT_LITERAL, literal_value

_CASTS = {"bool": bool, "float": float, "int": int, "list": list}
_FOLDABLE = (ast.Expression, ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.BoolOp, ast.Call)


def folded(context: Context, template: str, name: str, value: ast.expr) -> Operand | None:
    """A rule's expression over one argument, if something shorter is the same."""
    tree = ast.parse(template, mode="eval")
    if template == f"bool({name})" and (isinstance(value, ast.Compare) or isinstance(getattr(value, "op", 0), ast.Not)):
        return context.text.operand(value)
    if template == f"float({name})" and context.inference.kind(value).sort is not Sort.INT:
        return context.text.operand(value)
    if template == f"list({name})" and isinstance(value, ast.List | ast.ListComp):
        return context.text.operand(value)
    if isinstance(tree.body, ast.Subscript) and isinstance(value, ast.Tuple | ast.List):
        index = literal_value(tree.body.slice)
        is_item = isinstance(index, int) and index < len(value.elts) and getattr(tree.body.value, "id", "") == name
        return context.text.operand(value.elts[index]) if is_item else None  # type: ignore[call-overload]
    literal = literal_value(value)
    parts = [part for part in ast.walk(tree) if isinstance(part, ast.expr)]
    if literal is NOT_LITERAL or not all(isinstance(part, _FOLDABLE) for part in parts):
        return None
    if not {part.id for part in parts if isinstance(part, ast.Name)} <= {name, *_CASTS}:
        return None
    try:
        result = eval(compile(tree, "<rule>", "eval"), {"__builtins__": _CASTS, name: literal})
    except (TypeError, ValueError, ArithmeticError):
        return None
    if type(result) is type(literal) and result == literal:
        return context.text.operand(value)
    text = repr(float(f"{result:.15g}") if isinstance(result, float) else result)
    if isinstance(result, str):
        text = context.text.quoted(f'"{result}"', value)
    return Operand(text, precedence_of(ast.parse(text, mode="eval").body))
