"""Names of torch: called, used as a type, or used as a value."""

from __future__ import annotations

import ast

from ...analysis.names import Reference
from ...report.codes import Code
from ...rules.model import TENSOR, Rule
from ...rules.signature import literal_value
from ..calls import CallRewriter, replace_name
from ..context import Context
from ..registry import rewrites

_TYPE_TESTS = ("builtins.isinstance", "builtins.issubclass")


@rewrites(ast.Call)
def rewrite_call(context: Context, node: ast.Call) -> None:
    reference = context.names.reference(node.func)
    if reference and reference.rule and is_rewritten_as_call(context, reference):
        CallRewriter(context, node, reference.rule, reference).rewrite()


@rewrites(ast.Name)
def rewrite_value(context: Context, name: ast.Name) -> None:
    if not context.names.may_be_torch(name.id) or isinstance(name.ctx, ast.Store):
        return
    reference = context.names.reference_within(name)
    if reference is None:
        _check_ambiguous(context, name)
    elif _is_unsupported(reference):
        _write_placeholder(context, reference)
    elif not is_rewritten_as_call(context, reference):
        _write_value(context, reference)


def _is_unsupported(reference: Reference) -> bool:
    return bool(reference.rule.unsupported) if reference.rule else reference.namespace is None


def is_rewritten_as_call(context: Context, reference: Reference) -> bool:
    is_called = getattr(context.scopes.parent[reference.node], "func", None) is reference.node
    return (
        is_called
        and bool(reference.rule and reference.rule.kind in ("function", "class"))
        and not _is_unsupported(reference)
    )


def _check_ambiguous(context: Context, name: ast.Name) -> None:
    """A name with several possible meanings stays as written, but what it may lead to must exist."""
    paths = context.names.meaning(name).paths
    for path in sorted(paths) if len(paths) > 1 else ():
        reference = context.names.follow(name, path)
        if reference and reference.node is not name and _is_unsupported(reference):
            context.mark_unsupported(reference.path, reference.rule, reference.node)


def _write_placeholder(context: Context, reference: Reference) -> None:
    node = reference.node
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        is_setting = reference.rule is None and context.rules.settings_holder(reference.path)
        (_write_idle_setting if is_setting else _write_replacement)(context, reference, node)
        return
    if _write_own_operator(context, reference):
        return
    if not (reference.rule and reference.rule.no_instances and _is_only_tested(context, reference.rule, node)):
        context.mark_unsupported(reference.path, reference.rule, node)
    if context.scopes.is_in_pattern(node):
        replace_name(context, node, context.naming.spell("shims.unsupported.pattern", node, reference))
        return
    placeholder = context.placeholder(reference.path, node, reference)
    called = context.scopes.parent[node] if getattr(context.scopes.parent[node], "func", None) is node else node
    if called in getattr(context.scopes.parent[called], "decorator_list", ()):
        placeholder += ".decorator" if called is node else ".decorator_factory"
    elif node in getattr(context.scopes.parent[node], "bases", ()):
        placeholder += ".base"
    replace_name(context, node, placeholder)


def _write_idle_setting(context: Context, reference: Reference, target: ast.Attribute) -> None:
    """An assignment that nothing reads: a misspelt setting, or one of a vendor's back end."""
    replace_name(context, target.value, context.naming.spell("shims.backends.unread", target, reference))


def _is_only_tested(context: Context, rule: Rule, node: ast.expr) -> bool:
    return not isinstance(context.scopes.parent[node], ast.Attribute) and is_used_as_type(context, rule, node)


def _write_own_operator(context: Context, reference: Reference) -> bool:
    """`torch.ops.space.name`, if the project defines operators in that space."""
    inner = reference.path.removeprefix("torch.ops.")
    if inner.partition(".")[0] not in context.names.modules.operator_spaces:
        return False
    replace_name(context, reference.node, context.shim(f"library.ops.{inner}", reference.node))
    context.count("torch.ops", "shims", reference.node)
    return True


def _write_replacement(context: Context, reference: Reference, target: ast.Attribute) -> None:
    """`torch.x = value`, where converted code would not read it."""
    if reference.rule and not reference.rule.unsupported:
        advice = "Call the replacement directly where it is meant to apply."
        context.ledger.mark(Code.T106, reference.path, target, f"{reference.path} is replaced here. {advice}")
    else:
        context.mark_unsupported(reference.path, reference.rule, target)
    replace_name(context, target.value, context.placeholder(reference.path.rpartition(".")[0], target, reference))


def _write_value(context: Context, reference: Reference) -> None:
    node, rule = reference.node, reference.rule
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        is_setting = rule and rule.kind == "constant" and rule.shim
        if not is_setting and not (rule and rule.name in context.names.modules.replaced):
            _write_replacement(context, reference, node)
            return
        if rule and rule.owner == "torch.nn.functional":
            message = f"{reference.path} is replaced here. Your own calls see that, and the built-in layers do not."
            context.ledger.mark(Code.T106, reference.path, node, message)
    if rule is None:
        dotted = _namespace_value(context, reference)
    elif not _needs_paddles_class(context, rule, node) and context.naming.keeps(reference):
        _compare_classes_by_equality(context, node, rule, f"{context.rules.mirror(rule.owner)}.{rule.leaf}")
        context.count(rule.name, "shims", node)
        return
    elif rule.kind == "class" and is_used_as_type(context, rule, node):
        dotted = rule.type or rule.target or context.naming.value_of(rule)
    else:
        dotted = context.naming.value_of(rule)
        _compare_classes_by_equality(context, node, rule, dotted)
    replace_name(context, node, context.naming.spell(dotted, node, reference))
    context.count(rule.name if rule else reference.path, dotted, node)


def _namespace_value(context: Context, reference: Reference) -> str:
    assert reference.namespace is not None
    if lookup := _lookup_by_name(context, reference.node):
        call, name = lookup[0], literal_value(lookup[1])
        if (
            isinstance(name, str)
            and name.isidentifier()
            and not context.rules.namespace(path := f"{reference.path}.{name}")
        ):
            rule = context.rules.get(path)
            if rule is None or rule.unsupported:
                context.mark_unsupported(path, rule, call)
    return context.naming.namespace_value(reference.namespace)


def _lookup_by_name(context: Context, namespace: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """`getattr(namespace, key)`, `namespace.__dict__[key]` or `vars(namespace)[key]`, with its key."""
    parent = context.scopes.parent[namespace]
    function = context.names.path(parent.func) if isinstance(parent, ast.Call) else None
    if isinstance(parent, ast.Call) and function == "builtins.getattr" and len(parent.args) == 2:
        return parent, parent.args[1]
    if function == "builtins.vars" or getattr(parent, "attr", None) == "__dict__":
        item = context.scopes.parent[parent]
        if isinstance(item, ast.Subscript) and item.value is parent and isinstance(item.ctx, ast.Load):
            return item, item.slice
    return None


def _needs_paddles_class(context: Context, rule: Rule, node: ast.expr) -> bool:
    """A plain Paddle layer is no instance of the shims' `Module`, and gets nothing that is assigned to that."""
    if rule.kind != "class" or node in context.scopes.annotations or not is_used_as_type(context, rule, node):
        return False
    return bool(rule.type or (rule.target and isinstance(context.scopes.parent[node], ast.Attribute)))


def is_used_as_type(context: Context, rule: Rule, node: ast.AST) -> bool:
    """Whether the class is only tested against, or extended, so that Paddle's own class serves."""
    if node in context.scopes.annotations:
        return True
    parent = context.scopes.parent[node]
    if isinstance(parent, ast.Attribute):  # a method that the shim class has itself would hide one set on Paddle's
        member = context.rules.get(f"{rule.name}.{parent.attr}")
        return not isinstance(parent.ctx, ast.Load) and not (member and member.owner != TENSOR and rule.shim)
    while isinstance(parent, ast.Tuple | ast.BinOp):
        node, parent = parent, context.scopes.parent[parent]
    if isinstance(parent, ast.Call):
        return parent.args[1:] == [node] and context.names.path(parent.func) in _TYPE_TESTS
    return isinstance(parent, ast.MatchClass | ast.ExceptHandler)


def _compare_classes_by_equality(context: Context, node: ast.expr, rule: Rule, dotted: str) -> None:
    """A shim that stands for a Paddle class is equal to it, but `is` cannot say so."""
    comparison = context.scopes.parent[node]
    if (
        rule.kind != "class"
        or dotted == (rule.target or rule.type or dotted)
        or not isinstance(comparison, ast.Compare)
    ):
        return
    _use_equality(context, comparison)


@rewrites(ast.Compare)
def compare_aliased_class(context: Context, node: ast.Compare) -> None:
    """`type(x) is Tensor`, where an assignment somewhere has made that name stand for the class."""
    name = node.comparators[0]
    is_type = isinstance(node.left, ast.Call) and context.names.path(node.left.func) == "builtins.type"
    if is_type and getattr(name, "id", getattr(name, "attr", None)) == "Tensor" and not context.names.reference(name):
        _use_equality(context, node)


def _use_equality(context: Context, comparison: ast.Compare) -> None:
    if len(comparison.ops) == 1 and isinstance(comparison.ops[0], ast.Is | ast.IsNot):
        source = context.scopes.source
        start = source.next_token(source.end(comparison.left))
        is_negated = isinstance(comparison.ops[0], ast.IsNot)
        if not is_negated or source.text.startswith("is not", start):
            context.text.splicer.replace(
                start, start + len("is not" if is_negated else "is"), "!=" if is_negated else "=="
            )
