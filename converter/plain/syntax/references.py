"""Names of torch, in plain Paddle: called, used as a type, extended, or used as a value."""

from __future__ import annotations

import ast

from ...analysis.names import Reference
from ...analysis.origins import method_of
from ...rewrite.calls import replace_name
from ...rewrite.registry import rewrites_plainly
from ...rewrite.syntax import references as default
from ...rules.model import TENSOR, Rule
from ...rules.signature import literal_value
from .. import classes
from ..calls import PlainCall
from ..context import PlainContext
from ..facts import ANY, LAYER, OPTIMIZER
from ..model import PlainForm, plain_of
from ..signatures import function_for, subclass_for

_TAKES_EVERY_CALL = "as a value, it has to take every call that torch's takes"


@rewrites_plainly(ast.Call, instead_of=default.rewrite_call)
def rewrite_call(context: PlainContext, node: ast.Call) -> None:
    reference = context.names.reference(node.func)
    if reference and reference.rule and default.is_rewritten_as_call(context, reference):
        PlainCall(context, node, reference.rule, reference).rewrite()


@rewrites_plainly(ast.Name, instead_of=default.rewrite_value)
def rewrite_value(context: PlainContext, name: ast.Name) -> None:
    if not context.names.may_be_torch(name.id) or isinstance(name.ctx, ast.Store):
        return
    reference = context.names.reference_within(name)
    rule = reference.rule if reference else None
    if reference is None or rule is None or rule.unsupported or default.is_rewritten_as_call(context, reference):
        if reference and reference.namespace and _answer_question(context, reference):
            return
        if reference and reference.namespace:
            _note_namespace(context, reference.namespace, name)
        default.rewrite_value(context, name)
        return
    obstacle = None if rule.name in context.names.modules.replaced else _write_plainly(context, reference, rule)
    if obstacle == "":
        context.count(rule.name, "paddle", reference.node)
        context.note_plain(rule, reference.node)
        return
    before = len(context.naming.demands["shims"])
    default.rewrite_value(context, name)
    is_type = rule.kind == "class" and default.is_used_as_type(context, rule, reference.node)
    if len(context.naming.demands["shims"]) > before or (rule.patch and not is_type and rule.kind != "constant"):
        context.give_up(rule.name, reference.node, obstacle)
        if not is_type:
            classes.note_shim(context, rule, reference.node, None)
        elif rule.leaf.startswith("_") and classes.family_of(rule) == LAYER:
            context.survey.block(LAYER, name, f"tests for {rule.name}")


def _answer_question(context: PlainContext, reference: Reference) -> bool:
    """Let `hasattr(F, "name")` ask Paddle's namespace, if that has the name too."""
    call = context.scopes.parent[reference.node]
    home = context.rules.paddle_namespace(reference.namespace or "")
    if not home or not isinstance(call, ast.Call) or context.names.path(call.func) != "builtins.hasattr":
        return False
    rule = context.rules.get(f"{reference.path}.{literal_value(call.args[-1])}")
    if rule is None or not any(f"{home}.{rule.leaf}" in (form.target, form.type) for form in plain_of(rule).forms):
        return False
    return not _write(context, reference, [home])


def _note_namespace(context: PlainContext, namespace: str, node: ast.AST) -> None:
    """A class that is looked up by name comes from the shims."""
    context.survey.facts.types.update([(ANY, "")] * (namespace in ("torch", "torch.nn") or "models" in namespace))
    if namespace.startswith("torch.optim"):
        context.survey.block(OPTIMIZER, node, f"looks into {namespace}")


def _write_plainly(context: PlainContext, reference: Reference, rule: Rule) -> str | None:
    """Empty when done; else the reason, if there is more to say than that the rule has no form for it."""
    node, plain = reference.node, plain_of(rule)
    parent = context.scopes.parent[node]
    if rule.kind == "constant":
        return _write_constant(context, reference, rule)
    if not isinstance(getattr(node, "ctx", None), ast.Load):
        return None
    call = context.scopes.parent[parent] if isinstance(parent, ast.keyword) else parent
    if rule.leaf.endswith("Tensor") and isinstance(call, ast.Call) and method_of(call) == "type" and plain.forms:
        return _write(context, reference, [plain.forms[0].defaults.get("dtype", "paddle.float32")])
    if plain.decorator and isinstance(parent, ast.FunctionDef) and context.naming.can_use_helpers(node):
        return _write(context, reference, [plain.decorator])
    family = classes.family_of(rule)
    if family in context.known.blocked and not rule.type:
        return context.known.blocked[family]
    if rule.kind == "class" and (node in getattr(parent, "bases", ()) or isinstance(parent, ast.Attribute)):
        return _write_base(context, reference, rule)
    is_hint = node in context.scopes.annotations or isinstance(parent, ast.Subscript) or _is_in_hint(context, parent)
    if rule.kind == "class" and is_hint:
        return _write(context, reference, [plain.type]) if plain.type and plain.type.startswith("paddle.") else None
    if rule.kind == "class" and (default.is_used_as_type(context, rule, node) or _is_exact_test(context, node)):
        return _write_type(context, reference, rule)
    return _write_callable(context, reference, rule)


def _write(context: PlainContext, reference: Reference, names: list[str]) -> str:
    node = reference.node
    text = ", ".join(context.naming.spell(name, node, reference) for name in names)
    is_listed = len(names) == 1 or isinstance(context.scopes.parent[node], ast.Tuple)
    replace_name(context, node, text if is_listed else f"({text})")
    return ""


def _write_constant(context: PlainContext, reference: Reference, rule: Rule) -> str | None:
    form = next(iter(plain_of(rule).forms), None)
    if not rule.plain or form is None or not context.naming.can_use_helpers(reference.node):
        return None
    context.text.replace(reference.node, context.fill(form.template or str(form.target), {}, reference.node, reference))
    return ""


def _is_in_hint(context: PlainContext, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        return context.names.path(parent.func) == "typing.cast"
    return isinstance(parent, ast.Tuple) and isinstance(context.scopes.parent[parent], ast.Subscript)


def _is_exact_test(context: PlainContext, node: ast.expr) -> bool:
    """`type(layer) is nn.Linear`, or `in` a list of such."""
    parent = context.scopes.parent[node]
    parent = context.scopes.parent[parent] if isinstance(parent, ast.Tuple | ast.List | ast.Set) else parent
    if not isinstance(parent, ast.Compare):
        return False
    is_call = isinstance(parent.left, ast.Call) and context.names.path(parent.left.func) == "builtins.type"
    return is_call or getattr(parent.left, "attr", "") == "__class__"


def _write_type(context: PlainContext, reference: Reference, rule: Rule) -> str | None:
    node, holder = reference.node, [f"class:{rule.name}"]
    if rule.type and rule.type.startswith("paddle."):
        return _write(context, reference, [rule.type])
    types = classes.types_of(context, rule)
    if not types or any(name.startswith("helpers.") for name in types):
        context.survey.note_use(ANY, holder, node, f"tests for {rule.name}")
        return None
    context.survey.note_use("__class__", holder, node, f"tests for {rule.name}")
    is_one_class = _is_exact_test(context, node) or not isinstance(context.scopes.parent[node], ast.Call | ast.Tuple)
    if is_one_class:
        context.survey.note_use("exact class", holder, node, f"compares a type with {rule.name}")
    if len(types) > 1 and is_one_class:
        context.survey.note_use(ANY, holder, node, f"needs every {rule.name} to have one class")
        return None
    return _write(context, reference, types)


def _write_base(context: PlainContext, reference: Reference, rule: Rule) -> str | None:
    """A class that is extended, or whose method is called with an explicit `self`."""
    node, plain = reference.node, plain_of(rule)
    if (family := classes.family_of(rule)) in context.known.blocked:
        return context.known.blocked[family or ""]
    if plain.base and (plain.base.startswith("paddle.") or context.naming.can_use_helpers(node)):
        context.survey.facts.types.add((rule.name, plain.type or plain.base))
        return _write(context, reference, [plain.base])
    if not (forms := classes.total_forms(context, rule)):
        return "as a base, it has to take every call that torch's takes"
    holders = {f"class:{rule.name}", f"base:{rule.name}", f"base:{ANY}"}
    if obstacle := classes.subclass_obstacle(context, rule, classes.widest(forms), holders):
        return obstacle
    return _write_helper(
        context, reference, classes.widest(forms), subclass_for(context, rule, classes.widest(forms), node)
    )


def _write_callable(context: PlainContext, reference: Reference, rule: Rule) -> str | None:
    node, holders = reference.node, {f"class:{rule.name}"}
    forms = [] if rule.is_member or rule.name == TENSOR else classes.total_forms(context, rule)
    if not forms:
        return _TAKES_EVERY_CALL
    needs = []
    if rule.kind == "class":
        context.survey.facts.values.add((rule.name, context.path))
        if isinstance(context.scopes.parent[node], ast.Compare):
            context.survey.note_use("as a value", holders, node, f"compares with {rule.name}")
        # Each module has helpers of its own, and a function is no class.
        needs = ["as a class", *["as a value"] * (sum(api == rule.name for api, _ in context.known.values) > 1)]
    if not forms[0].takes_torchs_call and (obstacle := context.known.obstacle(holders, needs) if needs else None):
        return obstacle
    if form := next((form for form in forms if not classes.obstacle(context, rule, form, holders)), None):
        return _write_helper(context, reference, form, function_for(context, rule, form, node))
    if obstacle := classes.subclass_obstacle(context, rule, classes.widest(forms), holders):
        return obstacle
    return _write_helper(
        context, reference, classes.widest(forms), subclass_for(context, rule, classes.widest(forms), node)
    )


def _write_helper(context: PlainContext, reference: Reference, form: PlainForm, name: str | None) -> str:
    if name is None or reference.rule is None:
        return _TAKES_EVERY_CALL
    classes.note_form(context, reference.rule, form)
    return _write(context, reference, [name])
