"""Whether anything reads a tensor after an operator has overwritten it. If not, it need not be overwritten."""

from __future__ import annotations

import ast

from ..analysis.inference import MAX_BINDINGS
from ..analysis.origins import method_of
from ..analysis.scopes import end_of, start_of
from ..analysis.views import VIEW_METHODS
from .context import PlainContext
from .facts import ANY

_PASS_THROUGH = ("Identity", "Dropout", "Flatten", "Unflatten")
_MAY_GIVE_ITSELF = frozenset(
    {*VIEW_METHODS, "contiguous", "to", "float", "double", "half", "long", "type", "type_as", "cuda", "cpu", "detach"}
    | {"pop", "get", "chunk", "split", "unbind", "flatten", "reshape", "as_tensor"}
)
_CONTAINERS = ("append", "insert", "extend", "add", "setdefault", "save_for_backward")


def is_spent(context: PlainContext, node: ast.expr) -> bool:
    """Whether this is the last read of a tensor that this function has made."""
    if not isinstance(node, ast.Name):
        return _is_new(context, node) and not isinstance(context.scopes.statement(node), ast.Expr)
    statement = context.scopes.statement(node)
    is_rebound = any(getattr(target, "id", None) == node.id for target in getattr(statement, "targets", ()))
    is_last = is_rebound or isinstance(statement, ast.Return) or not context.views.is_seen(node, node)
    later = (use for use in ast.walk(statement) if isinstance(use, ast.Name) and start_of(use) > start_of(node))
    return is_last and not any(use.id == node.id for use in later) and is_own(context, node)


def is_own(context: PlainContext, name: ast.Name, depth: int = 4) -> bool:
    """Whether a variable alone holds its tensor. What a call gives counts as new."""
    scopes = context.scopes
    scope, bindings = scopes.scope[name], scopes.reaching(name)
    if not 0 < len(bindings) <= MAX_BINDINGS or name.id in scope.declared or not depth:
        return False
    for binding in bindings:
        owner = scopes.parent[binding.node]
        if scopes.scope.get(binding.node) is not scope:
            return False
        if isinstance(owner, ast.Tuple):
            owner = scopes.parent[owner]
            if not isinstance(owner, ast.Assign) or not isinstance(owner.value, ast.Call):
                return False
        is_assigned = isinstance(owner, ast.Assign) and len(owner.targets) == 1
        if not isinstance(owner, ast.AugAssign) and not (is_assigned and _is_new(context, owner.value, name, depth)):  # type: ignore[attr-defined]
            return False
    first = min(binding.at for binding in bindings)
    last = end_of(loop) if (loop := scopes.enclosing_loop(name, scope, first)) else start_of(name)
    uses = (use for use in scopes.uses_within(name.id, scope) if first <= start_of(use) < last and use is not name)
    return not any(_is_kept(context, use) and not set(bindings).isdisjoint(scopes.reaching(use)) for use in uses)


def _is_new(context: PlainContext, value: ast.expr, variable: ast.Name | None = None, depth: int = 4) -> bool:
    if isinstance(value, ast.IfExp):
        return all(_is_new(context, part, variable, depth) for part in (value.body, value.orelse))
    if isinstance(value, ast.Subscript):
        return _is_new(context, value.value, variable, depth)
    if isinstance(value, ast.Name):  # as in `x = x.view(-1)`
        return variable is not None and value.id == variable.id and is_own(context, value, depth - 1)
    if isinstance(value, ast.Call) and context.names.path(value.func) in ("builtins.getattr", "builtins.next"):
        return False
    gives_itself = method_of(value) in _MAY_GIVE_ITSELF or method_of(value).endswith("_")
    if isinstance(value, ast.Call) and gives_itself:
        wholes = value.args[:1] if context.names.reference(value.func) else [value.func.value]  # type: ignore[attr-defined]
        return bool(wholes) and _is_new(context, wholes[0], variable, depth)
    return isinstance(value, ast.Call | ast.BinOp | ast.UnaryOp | ast.Compare | ast.Constant | ast.List)


def _is_kept(context: PlainContext, use: ast.expr) -> bool:
    """Whether this use leaves the tensor, or a view of it, under another name."""
    view = context.views.steps_from(use)[-1]
    parent = context.scopes.parent[view]
    if isinstance(parent, ast.List | ast.Tuple | ast.IfExp | ast.Dict):
        return _is_kept(context, parent)
    if isinstance(parent, ast.Assign) and parent.value is view:
        return [getattr(target, "id", None) for target in parent.targets] != [getattr(use, "id", "")]
    return isinstance(parent, ast.Yield) or (isinstance(parent, ast.Call) and method_of(parent) in _CONTAINERS)


def gets_spent_inputs(context: PlainContext, layer: ast.Call) -> bool:
    """Whether the layer that a call makes only ever gets tensors that nothing reads again."""
    if ("hooked", ANY) in context.known.uses:
        return False
    node: ast.AST = layer
    while isinstance(parent := context.scopes.parent[node], ast.IfExp):
        node = parent
    if isinstance(parent, ast.Tuple) and len(parent.elts) == 2 and isinstance(parent.elts[0], ast.Constant):
        node, parent = parent, context.scopes.parent[parent]
    if isinstance(parent, ast.Call) and parent.func is node:
        return len(parent.args) == 1 and is_spent(context, parent.args[0])
    if isinstance(parent, ast.Call) and method_of(parent) in ("append", "add_module"):
        return _follows_in_block(context, context.scopes.statement(parent), parent.func.value)  # type: ignore[attr-defined]
    if isinstance(parent, ast.List | ast.Tuple) or method_of(parent) == "Sequential":  # type: ignore[arg-type]
        return _follows_a_layer(getattr(parent, "elts", None) or parent.args, node)  # type: ignore[attr-defined]
    targets = parent.targets if isinstance(parent, ast.Assign) else []
    if len(targets) != 1 or not isinstance(targets[0], ast.Attribute):
        return False
    owner = context.survey.holders.class_around(layer)
    uses = [use for use in context.scopes.attribute_uses[targets[0].attr] if isinstance(use.ctx, ast.Load)]
    own = [
        use for use in uses if context.survey.holders.class_around(use) is owner and not context.names.reference(use)
    ]
    return bool(own) and all(_is_fed_spent(context, use) for use in own)


def _is_fed_spent(context: PlainContext, use: ast.Attribute) -> bool:
    parent = context.scopes.parent[use]
    if isinstance(parent, ast.Call) and parent.func is use:
        return len(parent.args) == 1 and is_spent(context, parent.args[0])
    if isinstance(parent, ast.Call) and method_of(parent) == "Sequential":
        return _follows_a_layer(parent.args, use)
    return isinstance(parent, ast.Compare | ast.If | ast.BoolOp) or getattr(parent, "test", None) is use


def _follows_a_layer(layers: list[ast.expr], node: ast.AST) -> bool:
    return any(map(_makes_new_tensors, layers[: layers.index(node)])) if node in layers else False


def _makes_new_tensors(layer: ast.expr) -> bool:
    text = ast.unparse(layer.func if isinstance(layer, ast.Call) else layer)
    return not any(word.lower() in text.lower() for word in _PASS_THROUGH) and "inplace" not in ast.unparse(layer)


def _follows_in_block(context: PlainContext, statement: ast.stmt, container: ast.expr) -> bool:
    """Whether an earlier statement that has certainly run puts a layer into the same container."""
    name = ast.unparse(container)
    for inner in (statement, *context.scopes.ancestors(statement)):
        if not isinstance(inner, ast.stmt) or isinstance(inner, ast.FunctionDef):
            break
        block = context.scopes.block(inner)
        for earlier in block[: block.index(inner)]:
            if any(map(_makes_new_tensors, _layers_put_into(name, earlier))):
                return True
    return False


def _layers_put_into(container: str, statement: ast.stmt) -> list[ast.expr]:
    value, text = getattr(statement, "value", None), ast.unparse(statement)
    if isinstance(value, ast.Call) and text.startswith((f"{container}.append(", f"{container}.add_module(")):
        return value.args[-1:]
    return value.elts if isinstance(value, ast.List) and text.startswith(f"{container} ") else []
