"""Methods and properties of tensors, on receivers that are or may be tensors."""

from __future__ import annotations

import ast

from ...analysis.callables import is_called_later
from ...analysis.kinds import Sort
from ...analysis.modules import LOCAL
from ...rules.model import TENSOR, Form, Rule
from ...rules.signature import NOT_LITERAL, arguments_of, literal_value, value_of
from ..calls import CallRewriter, negated
from ..context import Context
from ..fragments import is_repeatable, parse_template, transformed_member
from ..registry import rewrites
from .gradients import needs_no_shim

_COMMON_NAMES = ("dequantize", "eig", "index", "lstsq", "name", "reinforce", "solve", "storage", "xpu")


def is_common_name(name: str) -> bool:
    return name in _COMMON_NAMES


def rule_for(context: Context, node: ast.Attribute) -> Rule | None:
    """The rule of a tensor member, unless the receiver is known to be something else."""
    rule = context.rules.member(node.attr)
    if rule is None or context.inference.kind(node.value).is_python or context.names.reference(node):
        return None
    return None if context.scopes.is_in_pattern(node) else rule


@rewrites(ast.Call)
def rewrite_method_call(context: Context, node: ast.Call) -> None:
    if not isinstance(method := node.func, ast.Attribute):
        return
    rule = rule_for(context, method)
    if rule is None or rule.unsupported:
        # No other object is likely to have a method with a name such as `untyped_storage`.
        is_telling = rule and method.attr not in _COMMON_NAMES and method.attr not in context.scopes.all_bindings
        if not method.attr.startswith("__") and (is_telling or context.inference.kind(method.value).is_tensor):
            context.mark_unsupported(f"{TENSOR}.{method.attr}", rule, method)
    elif rule.kind == "method" and not is_string_method(context, method, node):
        CallRewriter(context, node, rule).rewrite()


def is_string_method(context: Context, method: ast.Attribute, call: ast.Call) -> bool:
    """No tensor method that `str` shares takes text."""
    arguments = arguments_of(call)
    return hasattr(str, method.attr) and any(context.inference.kind(value_of(a)).sort is Sort.TEXT for a in arguments)


@rewrites(ast.Attribute)
def rewrite_read(context: Context, node: ast.Attribute) -> None:
    if not isinstance(node.ctx, ast.Load) or (rule := rule_for(context, node)) is None:
        return
    is_tensor = context.inference.kind(node.value).is_tensor
    if rule.kind == "method":
        is_called = getattr(context.scopes.parent[node], "func", None) is node
        if not is_called and _differs_as_a_value(rule) and (is_tensor or is_called_later(context.names, node)):
            method = context.naming.value_of(rule)
            _call_with_receiver(context, node, context.shim("bound", node), context.naming.spell(method, node))
            context.count(rule.name, method, node)
    elif rule.unsupported:
        if is_tensor:
            context.mark_unsupported(rule.name, rule, node)
    elif is_tensor and rule.forms and read_natively(context, node, rule.forms[0]):
        context.count(rule.name, rule.target or "paddle", node)
    elif rule.shim and not needs_no_shim(context, node):
        _call_with_receiver(context, node, context.naming.spell(rule.shim, node))
        context.count(rule.name, rule.shim, node)
    elif is_tensor:
        context.count(rule.name, "shims", node)


def _differs_as_a_value(rule: Rule) -> bool:
    is_paddles_own = rule.patch or not rule.forms or (rule.is_plain_rename and rule.target == f".{rule.leaf}")
    return bool(rule.shim) or not (is_paddles_own or rule.unsupported)


@rewrites(ast.Call, needs="getattr")
def rewrite_method_by_name(context: Context, node: ast.Call) -> None:
    """`getattr(x, name)`, where that is or may be a method of a tensor."""
    if context.names.path(node.func) != "builtins.getattr" or len(node.args) < 2:
        return
    receiver, name = context.inference.kind(node.args[0]), literal_value(node.args[1])
    if receiver.is_python or context.names.path(node.args[0]) != LOCAL or not is_called_later(context.names, node):
        return
    rule = context.rules.member(name) if isinstance(name, str) else None
    if (rule.kind == "method" and _differs_as_a_value(rule)) if rule else (receiver.is_tensor and name is NOT_LITERAL):
        context.naming.adapters.add(TENSOR)
        context.text.replace(node.func, context.shim("attribute", node))


def read_through_shim(context: Context, target: ast.expr) -> str | None:
    """The text that reads an assignment target, if it is a property that a shim reads."""
    rule = rule_for(context, target) if isinstance(target, ast.Attribute) else None
    if rule is None or rule.kind != "property" or not rule.shim or not isinstance(target, ast.Attribute):
        return None
    return transformed_member(context.text.argument(target.value), context.naming.spell(rule.shim, target))


def _call_with_receiver(context: Context, node: ast.Attribute, function: str, *more: str) -> None:
    source = context.scopes.source
    receiver = context.text.argument(node.value)
    if context.text.comments_outside(node, [node.value]):
        dot = source.next_token(source.end(node.value))
        receiver = context.text.splicer.read(source.start(node), dot)
    context.text.replace(node, transformed_member(receiver, function, *more))


def _rename(context: Context, node: ast.Attribute, form: Form) -> None:
    context.text.rename_attribute(node, transformed_member("", str(form.target))[1:])


def read_natively(context: Context, node: ast.Attribute, form: Form) -> bool:
    if (template := form.template) is None:
        if form.invert and context.text.comments_outside(node, [node.value]):
            return False
        _rename(context, node, form)
        if form.invert:
            context.text.replace(node, negated(context, node))
        return True
    is_repeated = parse_template(template).uses.count("self") > 1
    if context.text.comments_outside(node, [node.value]) or (is_repeated and not is_repeatable(node.value)):
        return False
    context.text.replace(node, context.fill(template, {"self": context.text.operand(node.value)}, node))
    return True


@rewrites(ast.UnaryOp)
def fold_double_negation(context: Context, node: ast.UnaryOp) -> None:
    """`not p.requires_grad` is `p.stop_gradient`."""
    if isinstance(node.op, ast.Not) and isinstance(node.operand, ast.Attribute):
        folded = negated(context, node.operand)
        if not folded.text.startswith("not ") and not context.text.comments_outside(node, [node.operand]):
            context.text.replace(node, folded)


@rewrites(ast.Assign, ast.AnnAssign)
def rewrite_write(context: Context, node: ast.Assign | ast.AnnAssign) -> None:
    targets: list[ast.expr] = node.targets if isinstance(node, ast.Assign) else [node.target]
    if node.value and (len(targets) > 1 or not isinstance(targets[0], ast.Name)):
        _write(context, targets, node.value)


def _write(context: Context, targets: list[ast.expr], value: ast.expr) -> None:
    """Rewrite the targets that receive one value. An inversion needs that value to itself."""
    if len(targets) == 1 and isinstance(targets[0], ast.Tuple | ast.List) and isinstance(value, ast.Tuple | ast.List):
        parts, values = targets[0].elts, value.elts
        if len(parts) == len(values) and not any(isinstance(item, ast.Starred) for item in (*parts, *values)):
            for part, item in zip(parts, values, strict=True):
                _write(context, [part], item)
        return
    writes = [write for target in targets if (write := _property_write(context, target))]
    inverted = [write for write in writes if write[2].invert]
    if len(inverted) == len(targets):
        context.text.replace(value, negated(context, value))
    for target, rule, form in writes:
        if not form.invert or len(inverted) == len(targets):
            _rename(context, target, form)
        context.count(rule.name, str(form.target), target)


def _property_write(context: Context, target: ast.expr) -> tuple[ast.Attribute, Rule, Form] | None:
    if not isinstance(target, ast.Attribute) or (rule := rule_for(context, target)) is None:
        return None
    if rule.kind == "property" and rule.target and context.inference.kind(target.value).is_tensor:
        return target, rule, rule.forms[0]
    return None
