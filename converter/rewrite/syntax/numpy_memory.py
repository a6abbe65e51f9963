"""`x.numpy()` and `from_numpy(a)` share memory in torch, and copy in Paddle. That shows when one side is written."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ...analysis.kinds import Sort
from ...analysis.origins import method_of
from ...analysis.scopes import end_of, start_of
from ...analysis.views import key_items
from ...analysis.writes import MAX_USES
from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

_ARRAY_METHODS = ("fill", "sort", "put", "partition")
_ARRAY_FUNCTIONS = tuple(f"numpy.{name}" for name in ("copyto", "fill_diagonal", "put", "putmask", "random.shuffle"))


@rewrites(ast.Call, needs="numpy")
def mark_shared_memory(context: Context, node: ast.Call) -> None:
    if method_of(node) == "numpy" and isinstance(node.func, ast.Attribute):
        api, source = "torch.Tensor.numpy", node.func.value
    elif len(node.args) == 1 and context.names.path(node.func) == "torch.from_numpy":
        api, source = "torch.from_numpy", node.args[0]
    else:
        return
    original = _whole_of(context, source)
    if isinstance(original, ast.Name | ast.Attribute):
        is_tensor = api == "torch.Tensor.numpy"
        if write := next(_lost_writes(context, original, node, is_tensor), None):
            copy = f"{ast.unparse(original)}.numpy()" if is_tensor else f"from_numpy({ast.unparse(original)})"
            message = f"`{copy}` is a copy in Paddle, so this write reaches one side only. Convert again after it."
            context.ledger.mark(Code.T108, api, write, message)


def _lost_writes(
    context: Context, original: ast.Name | ast.Attribute, crossing: ast.Call, is_tensor: bool
) -> Iterator[ast.expr]:
    """The writes to either side after which the other side can be read."""
    views = context.views
    copy = views.steps_from(crossing)[-1]
    reads = [use for variable in views.variables_for(copy) for use in views.reads_of(variable)]
    for use in (copy, *reads):
        write = _write_to(context, use, is_array=is_tensor)
        if write and not _is_assigned_back(context, original, write) and views.is_seen(original, write):
            yield write
    last_read = max(map(start_of, reads), default=(0, 0))
    for use in _later_uses(context, original):
        write = _write_to(context, use, is_array=not is_tensor)
        if write and end_of(context.scopes.statement(write)) <= last_read:
            yield write


def _whole_of(context: Context, node: ast.expr) -> ast.expr:
    """What the expression is a view of. `.cpu()` and casts end the search, since they can copy in torch too."""
    while True:
        if isinstance(node, ast.Attribute) and node.attr == "data" and not _is_self(node.value):
            node = node.value
        elif method_of(node) == "detach":
            node = node.func.value  # type: ignore[attr-defined]
        elif (base := context.views.base_of(node)) and not _may_pick_elements(context, node):
            node = base
        else:
            return node


def _is_self(node: ast.expr) -> bool:
    return getattr(node, "id", "") == "self"


def _may_pick_elements(context: Context, step: ast.expr) -> bool:
    """An index that is not known to be a number or a slice can be an array, which gives a copy."""
    return isinstance(step, ast.Subscript) and not all(
        isinstance(item, ast.Slice | ast.Constant) or context.inference.kind(item).sort is Sort.INT
        for item in key_items(step)
    )


def _write_to(context: Context, use: ast.expr, is_array: bool) -> ast.expr | None:
    views, parent = context.views, context.scopes.parent
    steps = views.steps_from(use)
    if any(_may_pick_elements(context, step) for step in steps[1:]):
        return None
    last, user = steps[-1], parent[steps[-1]]
    if isinstance(user, ast.Subscript) and user.value is last and isinstance(user.ctx, ast.Store):
        return user
    if not is_array or isinstance(user, ast.AugAssign):
        write = views.write_to(last)
        return write.node if write else None
    if isinstance(user, ast.Attribute):
        is_write = user.attr in _ARRAY_METHODS and getattr(parent[user], "func", None) is user
    elif isinstance(user, ast.Call):
        is_write = user.args[:1] == [last] and context.names.path(user.func) in _ARRAY_FUNCTIONS
    else:
        is_write = isinstance(user, ast.keyword) and user.arg == "out"
    return last if is_write else None


def _later_uses(context: Context, original: ast.Name | ast.Attribute) -> list[ast.Name]:
    if not isinstance(original, ast.Name):
        return []
    scopes = context.scopes
    bindings, uses = set(scopes.reaching(original)), scopes.uses_within(original.id, scopes.scope[original])
    later = (use for use in uses[:MAX_USES] if start_of(use) > end_of(original))
    return [use for use in later if bindings and set(scopes.reaching(use)) <= bindings]


def _is_assigned_back(context: Context, original: ast.Name | ast.Attribute, write: ast.expr) -> bool:
    """Whether the block goes on to replace the original, as in `layer.weight.data = from_numpy(changed)`."""
    scopes, name = context.scopes, ast.unparse(original)
    scope = scopes.scope[original]
    root = next(node for node in ast.walk(original) if isinstance(node, ast.Name | ast.Constant))
    for use in scopes.uses_within(getattr(root, "id", ""), scope)[:MAX_USES]:
        whole: ast.AST = use
        while isinstance(scopes.parent[whole], ast.Attribute):
            whole = scopes.parent[whole]
        if start_of(use) > end_of(write) and isinstance(whole, ast.Attribute):
            rest = ast.unparse(whole).removeprefix(name).removeprefix(".data")
            if rest == ".copy_" or (not rest and isinstance(whole.ctx, ast.Store)):
                return True
    return False
