"""Methods and properties of tensors, and Python's protocols on them, without the patches."""

from __future__ import annotations

import ast

from ...analysis.gradient_flow import GradientFlow
from ...analysis.origins import method_of, origins
from ...rewrite.registry import rewrites_plainly
from ...rewrite.syntax import members as default
from ...rules.signature import arguments_of
from ..calls import PlainCall
from ..context import PlainContext
from ..model import plain_of

_LISTS = ("parameters", "named_parameters", "buffers", "named_buffers", "modules")
_TAKE_SIZES_NAMES = """
    view reshape expand repeat zeros ones empty rand randn new_zeros new_ones new_empty
"""
_TAKE_SIZES = frozenset(_TAKE_SIZES_NAMES.split())
_NUMPY_INTEGERS = ("numpy.prod", "numpy.int64", "numpy.int32")
_OF_DTYPES = ("is_floating_point", "is_complex", "is_signed")
_READ_TENSORS = ("numpy.array", "numpy.asarray", "numpy.save")
_READ_BY_BACKWARD = ("silu", "max_pool2d", "avg_pool2d", "div")  # their result, on Paddle alone


@rewrites_plainly(ast.Call, instead_of=default.rewrite_method_call)
def rewrite_method_call(context: PlainContext, node: ast.Call) -> None:
    rule = default.rule_for(context, node.func) if isinstance(node.func, ast.Attribute) else None
    if rule is None or rule.unsupported or rule.kind != "method":
        default.rewrite_method_call(context, node)
    elif not default.is_string_method(context, node.func, node):  # type: ignore[arg-type]
        PlainCall(context, node, rule).rewrite()


@rewrites_plainly(ast.Attribute, instead_of=default.rewrite_read)
def rewrite_read(context: PlainContext, node: ast.Attribute) -> None:
    if node.attr in _OF_DTYPES and "dtype" in getattr(node.value, "attr", getattr(node.value, "id", "")):
        context.give_up("torch.dtype", node, f"Paddle's dtypes lack `{node.attr}`")
    rule = default.rule_for(context, node) if isinstance(node.ctx, ast.Load) else None
    if rule is None or rule.kind != "property" or rule.unsupported:
        default.rewrite_read(context, node)
        return
    is_tensor, forms = context.inference.kind(node.value).is_tensor, plain_of(rule).forms
    is_likely = is_tensor or (node.attr not in context.known.defined and not default.is_common_name(node.attr))
    can_rename = forms and is_likely and (is_tensor or rule.plain)
    if _read_gradient(context, node) or (can_rename and default.read_natively(context, node, forms[0])):
        context.count(rule.name, "paddle", node)
    else:
        default.rewrite_read(context, node)
        if not forms and is_likely:
            context.give_up(rule.name, node)


def _read_gradient(context: PlainContext, node: ast.Attribute) -> bool:
    if node.attr == "grad" and _is_written_at_once(context, node):
        context.text.rename_attribute(node, "grad.data")
        return True
    return node.attr == "grad" and _is_read_at_once(context, node)


def _is_written_at_once(context: PlainContext, node: ast.expr) -> bool:
    method = context.scopes.parent[node]
    call = context.scopes.parent[method]
    return getattr(method, "attr", "").endswith("_") and isinstance(context.scopes.parent.get(call), ast.Expr)


def _is_read_at_once(context: PlainContext, node: ast.expr) -> bool:
    """Paddle's gradient loses its memory when it is cleared, and cannot be written to under its own name."""
    parent = context.scopes.parent[node]
    if isinstance(parent, ast.Attribute):
        if parent.attr in ("data", "detach"):
            view = parent if parent.attr == "data" else context.scopes.parent[parent]
            outer = context.scopes.parent[view]
            return isinstance(outer, ast.Attribute) or _is_read_at_once(context, view)  # type: ignore[arg-type]
        rule = context.rules.member(parent.attr)
        return bool(rule and rule.returns in ("new tensor", "number", "int", "data")) or parent.attr == "shape"
    return isinstance(parent, ast.BinOp | ast.Compare | ast.UnaryOp)


@rewrites_plainly(ast.Call)
def rewrite_builtin(context: PlainContext, node: ast.Call) -> None:
    if not isinstance(node.func, ast.Name) or not node.args:
        return
    path, first = context.names.path(node.func), node.args[0]
    if path == "builtins.next" and method_of(first) in _LISTS and "iter" not in context.scopes.all_bindings:
        context.text.replace(first, f"iter({context.text.argument(first)})")
    is_cast = path in ("builtins.float", "builtins.int") and len(arguments_of(node)) == 1
    # Paddle converts only a tensor without dimensions.
    if is_cast and context.inference.kind(first).is_tensor and method_of(first) not in ("sum", "mean", "numel"):
        context.text.replace(first, context.fill("value.item()", {"value": context.text.operand(first)}, node))


@rewrites_plainly(ast.Name, ast.Attribute, ast.Call)
def unwrap_numpy_size(context: PlainContext, node: ast.Name | ast.Attribute | ast.Call) -> None:
    """Paddle takes a numpy integer for a dtype, where it stands among sizes."""
    call = context.scopes.parent[node]
    if not isinstance(call, ast.Call) or node not in call.args or method_of(call) not in _TAKE_SIZES:
        return
    is_numpys = any(
        context.names.path(getattr(s, "func", s)) in _NUMPY_INTEGERS for s in origins(context.inference, node)
    )
    if is_numpys and not context.inference.kind(call).is_python and "int" not in context.scopes.all_bindings:
        context.text.replace(node, f"int({context.text.argument(node)})")


@rewrites_plainly(ast.Call)
def check_numpy_call(context: PlainContext, node: ast.Call) -> None:
    path = context.names.path(node.func)
    if (
        path.startswith("numpy.")
        and path not in _READ_TENSORS
        and any(context.inference.kind(a).is_tensor for a in node.args)
    ):
        context.give_up("", node, "it gives a tensor to a function of numpy")


@rewrites_plainly(ast.Subscript)
def check_write(context: PlainContext, node: ast.Subscript) -> None:
    """An assignment to a part of a tensor, after which Paddle's backward pass would raise."""
    if not isinstance(node.ctx, ast.Store) or context.inference.kind(node.value).is_python:
        return
    is_read = any(_is_read_by_backward(context, source) for source in origins(context.inference, node.value))
    if is_read and GradientFlow(context.inference).is_recorded(node):
        context.give_up("torch.Tensor.__setitem__", node, "it overwrites a result that Paddle's backward pass reads")


def _is_read_by_backward(context: PlainContext, result: ast.expr) -> bool:
    if isinstance(result, ast.BinOp):
        return isinstance(result.op, ast.Div) and not context.inference.kind(result.right).is_python
    return method_of(result) in _READ_BY_BACKWARD
