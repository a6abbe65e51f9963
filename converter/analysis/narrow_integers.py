"""Whether the source shows a tensor to hold integers of 8 or 16 bits."""

from __future__ import annotations

import ast

from .inference import Inference
from .origins import method_of, origins

_NARROW = frozenset(("uint8", "int8", "int16", "short", "byte", "char", "ByteTensor", "CharTensor", "ShortTensor"))
_WIDEN = ("float", "double", "half", "long", "int", "bool", "eq", "ne", "gt", "ge", "lt", "le")


def is_narrow(inference: Inference, value: ast.expr) -> bool:
    names = (node.func if isinstance(node, ast.Call) else node for node in origins(inference, value, _operands))
    return any(isinstance(name, ast.Attribute) and name.attr in _NARROW for name in names)


def _operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call) and method_of(node) not in _WIDEN:
        receiver = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        return [*receiver, *node.args, *(keyword.value for keyword in node.keywords)]
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.UnaryOp):
        return [node.operand]
    return [node.value] if isinstance(node, ast.Subscript | ast.Attribute) else []
