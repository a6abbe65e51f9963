"""Writes through a view that the shims cannot follow by themselves: in a static graph, and after `expand`."""

from __future__ import annotations

import ast

from ...analysis.gradient_flow import GradientFlow
from ...analysis.kinds import Sort
from ...analysis.scopes import FUNCTIONS, Position, end_of, start_of
from ...analysis.views import BROADCASTS, VIEW_METHODS, Views, Write, key_items
from ..context import Context
from ..registry import rewrites

API = "torch.Tensor.__setitem__"


@rewrites(ast.Subscript, ast.Attribute)
def rewrite_view(context: Context, node: ast.Subscript | ast.Attribute) -> None:
    """Runs on the first step of a chain of views, before the steps move the text of their base."""
    if isinstance(node, ast.Attribute) and node.attr not in VIEW_METHODS and node.attr not in ("T", "mT"):
        return
    views = context.views
    step = context.scopes.parent[node] if getattr(node, "attr", "") in VIEW_METHODS else node
    base = views.base_of(step)
    if base is not node.value or views.base_of(base) or not isinstance(step, ast.expr):
        return
    steps = views.steps_from(step)
    is_written = _is_written(context, views, base, steps)
    if (is_written and not _merge_subscripts(context, base, steps)) or _outlives_write(context, views, base, steps):
        _link(context, base, len(steps))


def _is_written(context: Context, views: Views, base: ast.expr, steps: list[ast.expr]) -> bool:
    """Whether a write through the last step must be passed on to the base."""
    direct = views.write_to(steps[-1])
    writes = [direct] if direct else _named_writes(context, views, base, steps)
    if isinstance(base, ast.Call | ast.BinOp):  # nothing else refers to the result of those
        return False
    return any(_matters(context, base, steps, write) for write in writes)


def _matters(context: Context, base: ast.expr, steps: list[ast.expr], write: Write) -> bool:
    if any(getattr(getattr(step, "func", None), "attr", "") in BROADCASTS for step in steps):
        return True
    flow = GradientFlow(context.inference)
    is_recorded = flow.is_recorded(write.node) and getattr(base, "attr", "") != "data"
    is_unwatched = not context.naming.imports_patches or _may_be_traced(context, base)
    return is_recorded and is_unwatched and flow.of(base, *write.values)


def _may_be_traced(context: Context, node: ast.expr) -> bool:
    """A static graph holds layers and the functions that they call: not a script's top level, nor a plain class."""
    owners = [owner for owner in context.scopes.ancestors(node) if isinstance(owner, (*FUNCTIONS, ast.ClassDef))]
    if owners and isinstance(outer := owners[-1], ast.ClassDef):
        is_callable = any(getattr(member, "name", "") in ("forward", "__call__") for member in outer.body)
        return is_callable or any(getattr(base, "id", "") != "object" for base in outer.bases)
    return bool(owners)


def _outlives_write(context: Context, views: Views, base: ast.expr, steps: list[ast.expr]) -> bool:
    """Whether a variable holds the view while a write changes the base."""
    if not isinstance(base, ast.Name) or not (variables := views.variables_for(steps[-1])):
        return False
    scopes = context.scopes
    names = views.holders_of(base)
    writes = [
        write
        for name in names
        for write in views.writes_through(name, scopes.scope[base])
        if start_of(write.node) > end_of(base)
    ]
    own = {write.node for name in variables for write in views.writes_through(name)} if writes else set()
    if not (writes := [write for write in writes if write.node not in own]):
        return False
    last_read = max((start_of(use) for name in variables for use in views.reads_of(name)), default=(0, 0))
    return any(
        end_of(scopes.statement(write.node)) <= last_read
        and (write.shows_tensor or _shows_tensor(context, base, steps))
        and _matters(context, base, steps, write)
        for write in writes
    )


def _shows_tensor(context: Context, base: ast.expr, steps: list[ast.expr]) -> bool:
    return context.inference.kind(base).is_tensor or any(
        not isinstance(step, ast.Subscript) or isinstance(step.slice, ast.Tuple) for step in steps
    )


def _named_writes(context: Context, views: Views, base: ast.expr, steps: list[ast.expr]) -> list[Write]:
    variables = views.variables_for(steps[-1])
    writes = [write for variable in variables for write in views.writes_through(variable)]
    shows_tensor = _shows_tensor(context, base, steps)
    writes = [write for write in writes if shows_tensor or write.shows_tensor]
    last = max(_reads_of_other_views(context, views, base, variables) if writes else [], default=(0, 0))
    return [write for write in writes if last > end_of(write.node) or views.is_seen(base, write.node)]


def _reads_of_other_views(context: Context, views: Views, base: ast.expr, own: list[ast.Name]) -> list[Position]:
    if not isinstance(base, ast.Name):
        return []
    reads = {use for name in views.holders_of(base) for use in views.reads_of(name, context.scopes.scope[base])}
    reads -= {use for name in own for use in views.reads_of(name)}
    return [start_of(use) for use in reads if use.id != base.id]


def _merge_subscripts(context: Context, base: ast.expr, steps: list[ast.expr]) -> bool:
    """`a[0][1] = w` as `a[0, 1] = w`."""
    kind, source = context.inference.kind, context.scopes.source
    target = context.scopes.parent[steps[-1]]
    chain = [step for step in (*steps, target) if isinstance(step, ast.Subscript)]
    if len(chain) <= len(steps) or not isinstance(chain[-1].ctx, ast.Store) or not kind(base).is_tensor:
        return False
    *leading, last = (key_items(step) for step in chain)
    if not all(kind(item).sort is Sort.INT for items in leading for item in items):
        return False
    if not all(isinstance(item, ast.Slice) or kind(item).sort in (Sort.INT, Sort.TENSOR) for item in last):
        return False
    joints = [source.end(step) - 1 for step in steps]
    keys = [source.segment(step.slice) for step in chain]
    if any(key[0] == "(" or key[-1] == "," for key in keys) or any(
        source.text[joint : joint + 2] != "][" for joint in joints
    ):
        return False
    for joint in joints:
        context.text.splicer.replace(joint, joint + 2, ", ")
    context.count(API, "paddle", base)
    return True


def _link(context: Context, base: ast.expr, steps: int) -> None:
    arguments = context.text.argument(base) + f", {steps}" * (steps > 1)
    context.text.replace(base, f"{context.shim('write_through', base)}({arguments})")
    context.count(API, "shims", base)
