"""Shapes and devices as Python values. In Paddle a shape is a list, not a tuple, and a device is a string."""

from __future__ import annotations

import ast
import re

from ...analysis.kinds import Sort
from ...analysis.origins import method_of, origins
from ..context import Context
from ..registry import rewrites

_DEVICE = re.compile("cpu|cuda|meta|mps|xla|[gxnh]pu|mlu|musa|ipu|mtia|hip|vulkan|privateuseone")
_TAKE_A_KEY = ("add", "get", "setdefault", "pop", "discard")
_SEQUENCE_TYPES = frozenset(("builtins.tuple", "builtins.list", "typing.Tuple", "typing.List"))


@rewrites(ast.BinOp)
def rewrite_formatting(context: Context, node: ast.BinOp) -> None:
    if isinstance(node.op, ast.Mod) and context.inference.kind(node.left).sort is Sort.TEXT:
        _as_tuple(context, node.right)


@rewrites(ast.Dict, ast.Set, ast.DictComp, ast.SetComp, ast.Subscript)
def rewrite_keys(context: Context, node: ast.Dict | ast.Set | ast.DictComp | ast.SetComp | ast.Subscript) -> None:
    if isinstance(node, ast.Dict | ast.Set):
        keys = [key for key in (node.keys if isinstance(node, ast.Dict) else node.elts) if key]
    else:
        keys = [getattr(node, {ast.DictComp: "key", ast.SetComp: "elt", ast.Subscript: "slice"}[type(node)])]
    for key in keys:
        _as_key(context, key)


@rewrites(ast.Call)
def rewrite_arguments(context: Context, node: ast.Call) -> None:
    name = getattr(node.func, "id", None)
    if node.args and (name == "hash" or (method_of(node) in _TAKE_A_KEY and len(node.args) <= 2)):
        _as_key(context, node.args[0])
    elif name == "isinstance" and len(node.args) == 2:
        types = {context.names.path(part) for part in ast.walk(node.args[1]) if isinstance(part, ast.expr)}
        tells_them_apart = len(types & _SEQUENCE_TYPES) == 1 and "torch.Size" not in types
        if tells_them_apart and not _as_tuple(context, node.args[0]) and _is_passed_a_shape(context, node.args[0]):
            _wrap(context, node.args[0])


@rewrites(ast.Compare)
def rewrite_comparison(context: Context, node: ast.Compare) -> None:
    left, operator, right = node.left, node.ops[0], node.comparators[0]
    if isinstance(operator, ast.In | ast.NotIn):
        if any(_may_name_device(context, item) for item in getattr(right, "elts", ())):
            _as_no_text(context, left)
        elif not isinstance(right, ast.List | ast.Tuple):
            _as_key(context, left)
    elif isinstance(operator, ast.Eq | ast.NotEq):
        for one, other in ((left, right), (right, left)):
            if isinstance(other, ast.List):
                _as_tuple(context, one)
            elif _may_name_device(context, other):
                _as_no_text(context, one)


def _is_text(context: Context, node: ast.expr) -> bool:
    return context.inference.kind(node).sort is Sort.TEXT


def _may_name_device(context: Context, node: ast.expr) -> bool:
    is_other_word = isinstance(node, ast.Constant) and not _DEVICE.match(str(node.value))
    return _is_text(context, node) and not is_other_word


def _as_no_text(context: Context, node: ast.expr) -> None:
    if not _is_text(context, node) and any(_makes_device(context, o) for o in origins(context.inference, node)):
        _wrap(context, node)


def _makes_device(context: Context, node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return context.names.path(node.func) == "torch.device"
    is_read = isinstance(node, ast.Attribute) and node.attr == "device"
    return is_read and not context.inference.kind(node.value).is_python  # type: ignore[attr-defined]


def _as_key(context: Context, key: ast.expr) -> None:
    for part in key.elts if isinstance(key, ast.Tuple) else [key]:
        _as_tuple(context, part)


def _as_tuple(context: Context, node: ast.expr) -> bool:
    if is_shape := _is_shape(context, node):
        _wrap(context, node)
    return is_shape


def _is_shape(context: Context, node: ast.expr) -> bool:
    if not isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript):
        return False
    if context.inference.kind(node).sort is not Sort.SEQUENCE and not isinstance(node, ast.Call):
        return False
    return any(_makes_shape(context, origin) for origin in origins(context.inference, node, _sliced))


def _sliced(node: ast.expr) -> list[ast.expr]:
    return [node.value] if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice) else []


def _makes_shape(context: Context, node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        if method_of(node) != "size" or node.args or node.keywords:
            return context.names.path(node.func) == "torch.Size"
        node = node.func
    elif getattr(node, "attr", "") != "shape":
        return False
    return isinstance(node, ast.Attribute) and not context.inference.kind(node.value).is_python


def _is_passed_a_shape(context: Context, value: ast.expr) -> bool:
    """Whether the value is a parameter of a function to which some call in the module passes a shape."""
    scopes = context.scopes
    bindings = scopes.reaching(value) if isinstance(value, ast.Name) else []
    functions = [scopes.parent[binding.node] for binding in bindings if isinstance(binding.node, ast.arg)]
    names = {getattr(scopes.parent[f] if getattr(f, "name", "") == "__init__" else f, "name", "") for f in functions}
    return bool(names) and any(
        _is_shape(context, argument)
        for call in scopes.nodes
        if isinstance(call, ast.Call) and (method_of(call) or getattr(call.func, "id", None)) in names
        for argument in (*call.args, *(keyword.value for keyword in call.keywords))
    )


def _wrap(context: Context, node: ast.expr) -> None:
    context.text.replace(node, f"{context.shim('comparable', node)}({context.text.argument(node)})")
