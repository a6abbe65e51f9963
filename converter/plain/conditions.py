"""The conditions that only plain translations have. Each gets an argument; one on `result` gets the call."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any

from ..analysis.kinds import Sort
from ..analysis.origins import method_of, origins
from ..rules.signature import NOT_LITERAL, arguments_of, literal_value
from .context import PlainContext
from .overwriting import gets_spent_inputs, is_spent

Condition = Callable[[PlainContext, Any], bool]
PLAIN_CONDITIONS: dict[str, Condition] = {}
_SEQUENCES = ("builtins.list", "builtins.filter", "builtins.tuple", "itertools.chain")
_SAME = re.compile(r"""["']same["']""", re.IGNORECASE)


def _condition(name: str, if_omitted: bool = False) -> Callable[[Condition], Condition]:
    def register(test: Condition) -> Condition:
        PLAIN_CONDITIONS[name] = lambda context, node: if_omitted if node is None else test(context, node)
        return test

    return register


_condition("spent")(is_spent)
_condition("spending")(gets_spent_inputs)
_condition("listed")(lambda context, node: method_of(node) == "parameters")
_condition("data")(lambda context, node: getattr(node, "attr", "") == "data")
_condition("floats")(lambda context, node: context.dtypes.category(node) == "float")
_condition("text")(lambda context, node: context.inference.kind(node).sort is Sort.TEXT)
_condition("literal", True)(lambda context, node: isinstance(literal_value(node), int | float))
_condition("exact", True)(lambda context, node: literal_value(node) != "nearest-exact")


@_condition("named")
@_condition("set", True)
def _is_set(context: PlainContext, node: ast.expr) -> bool:
    return not any(literal_value(source) is None for source in origins(context.inference, node))


@_condition("small", True)
def _is_small(context: PlainContext, node: ast.expr) -> bool:
    return not isinstance(value := literal_value(node), int | float) or value <= 1e-3


@_condition("growing", True)
def _is_not_negative(context: PlainContext, node: ast.expr) -> bool:
    parts = (part for source in origins(context.inference, node) for part in ast.walk(source))
    return not any(isinstance(part, ast.USub) for part in parts)


@_condition("sizes")
def _is_sizes(context: PlainContext, node: ast.expr) -> bool:
    value = literal_value(node)
    return isinstance(value, list | tuple) and all(isinstance(item, int) and item >= 0 for item in value)


@_condition("explicit", True)
def _is_explicit_padding(context: PlainContext, node: ast.expr) -> bool:
    """Paddle ignores the dilation beside `padding="same"`, and its other modes of padding take only a number."""
    call = next(outer for outer in context.scopes.ancestors(node) if isinstance(outer, ast.Call))
    modes = [keyword.value for keyword in call.keywords if keyword.arg == "padding_mode"]
    is_one_number = context.inference.kind(node).sort not in (Sort.SEQUENCE, Sort.TEXT)
    if not is_one_number and any(literal_value(mode) != "zeros" for mode in modes):
        return False
    dilations = [*call.args[5:6], *(keyword.value for keyword in call.keywords if keyword.arg == "dilation")]
    if all(literal_value(dilation) == 1 for dilation in dilations) or context.inference.kind(node).is_number:
        return True
    return not _SAME.search(context.scopes.source.text if literal_value(node) is NOT_LITERAL else ast.unparse(node))


@_condition("tiling", True)
def _is_tiling(context: PlainContext, stride: ast.expr) -> bool:
    """Whether the windows of a pooling leave no gaps, so that `ceil_mode` adds none that lies outside."""
    call = next(outer for outer in context.scopes.ancestors(stride) if isinstance(outer, ast.Call))
    rule = context.rules.get(context.names.path(call.func))
    bound = rule.bind(arguments_of(call)) if rule else None
    size = bound.value("kernel_size") if bound else None
    step, length = literal_value(stride), size and literal_value(size)
    is_shorter = isinstance(step, int) and isinstance(length, int) and step <= length
    return is_shorter or step is None or (size is not None and ast.dump(size) == ast.dump(stride))


@_condition("constant")
def _needs_no_gradient(context: PlainContext, node: ast.expr) -> bool:
    """As far as the source shows: nothing in this function computes it with a layer."""
    sources = origins(
        context.inference, node, lambda part: [p for p in ast.iter_child_nodes(part) if isinstance(p, ast.expr)]
    )
    return not any(isinstance(part, ast.Call) and context.inference.kind(part.func).call for part in sources)


@_condition("separate")
def _has_separate_operands(context: PlainContext, call: ast.Call) -> bool:
    return (
        len(call.args) > 2
        or "," not in str(literal_value(call.args[0]))
        and context.inference.kind(call.args[-1]).is_tensor
    )


@_condition("casting")
def _is_cast_to(context: PlainContext, call: ast.Call) -> bool:
    outer = context.scopes.parent[call]
    if isinstance(outer, ast.Compare):
        return all(method_of(side) == "type" for side in (outer.left, *outer.comparators))
    return isinstance(outer, ast.Call) and method_of(outer) == "type" and call in outer.args


@_condition("parameters")
def _is_parameters(context: PlainContext, node: ast.expr) -> bool:
    """Whether it is certainly a sequence of tensors, and so holds no group."""
    if isinstance(node, ast.Name | ast.Attribute):
        values = [v for v in origins(context.inference, node) if not isinstance(v, ast.Name | ast.Attribute)]
        return bool(values) and all(_is_parameters(context, value) for value in values)
    if isinstance(node, ast.Starred):
        return _is_parameters(context, node.value)
    if isinstance(node, ast.BinOp):
        return _is_parameters(context, node.left) and _is_parameters(context, node.right)
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        return isinstance(node.elt, ast.Name) and method_of(node.generators[-1].iter).endswith("parameters")
    if isinstance(node, ast.List | ast.Tuple):
        are_tensors = (context.inference.kind(item).is_tensor or _is_parameters(context, item) for item in node.elts)
        return bool(node.elts) and all(are_tensors)
    if isinstance(node, ast.Call) and (path := context.names.path(node.func)) in _SEQUENCES:
        return all(_is_parameters(context, part) for part in node.args[path == "builtins.filter" :])
    return method_of(node) == "parameters"


@_condition("alike")
def _are_alike(context: PlainContext, node: ast.expr) -> bool:
    """Nothing shows that the operands of a call, or the items of a list, mix dtypes or hold an empty tensor."""
    if isinstance(node, ast.Call):
        receivers = [] if context.names.reference(node.func) else [getattr(node.func, "value", node.func)]
        items = [*receivers, *node.args, *(keyword.value for keyword in node.keywords)]
    else:
        items = getattr(node, "elts", [])
    sources = (source for item in items for source in origins(context.inference, item))
    is_empty = any(
        isinstance(s, ast.Call) and re.search(r"[Tt]ensor\((\[\])?\)|\(0\)$", ast.unparse(s)) for s in sources
    )
    return not is_empty and not any(context.dtypes.mixes(items[0], item) for item in items[1:])


@_condition("named dtype")
def _is_dtype(context: PlainContext, node: ast.expr) -> bool:
    rule = context.rules.get(context.names.path(node))
    return (rule.kind == "constant" or rule.leaf.endswith("Tensor")) if rule else getattr(node, "attr", "") == "dtype"


@_condition("unwritten")
def _is_unwritten(context: PlainContext, call: ast.Call) -> bool:
    """Paddle's pieces of a tensor are copies, so neither they nor the whole may be written to afterwards."""
    views, owner = context.views, context.scopes.parent[call]
    targets = getattr(owner, "targets", None) or [getattr(owner, "target", call)]
    variables = [part for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
    writes = (write for name in variables if isinstance(name.ctx, ast.Store) for write in views.writes_through(name))
    uses = (use for name in variables if isinstance(name.ctx, ast.Store) for use in views.uses(name, None))
    if any(getattr(context.scopes.parent[use], "attr", "") == "data" for use in uses):
        return False
    piece = owner if isinstance(owner, ast.Subscript) else call
    wholes = [getattr(call.func, "value", call), *call.args[:1]]
    return not (views.write_to(views.steps_from(piece)[-1]) or any(writes) or any(map(views.is_written_after, wholes)))


@_condition("entered")
def _is_entered(context: PlainContext, call: ast.Call) -> bool:
    """As a decorator, Paddle's context managers do not serve a function that calls itself."""
    owner = context.scopes.parent[call]
    if not isinstance(owner, ast.FunctionDef):
        return isinstance(owner, ast.withitem)
    callees = (getattr(part, "func", None) for part in ast.walk(owner))
    return not any(getattr(callee, "id", getattr(callee, "attr", "")) == owner.name for callee in callees)


@_condition("unscheduled")
def _has_one_schedule(context: PlainContext, optimizer: ast.expr) -> bool:
    """A Paddle optimizer follows a single schedule."""
    calls = (part for s in context.scopes.block(context.scopes.statement(optimizer)) for part in ast.walk(s))
    schedules = (c for c in calls if isinstance(c, ast.Call) and "lr_scheduler." in context.names.path(c.func))
    firsts = ([*call.args, *(keyword.value for keyword in call.keywords)][:1] for call in schedules)
    return sum(ast.dump(optimizer) in map(ast.dump, first) for first in firsts) <= 1


@_condition("function")
def _is_function(context: PlainContext, node: ast.expr) -> bool:
    bindings = context.scopes.reaching(node) if isinstance(node, ast.Name) else []
    is_defined = any(isinstance(binding.node, ast.FunctionDef) for binding in bindings)
    return is_defined or any(isinstance(source, ast.Lambda) for source in origins(context.inference, node))


@_condition("state")
def _is_state(context: PlainContext, node: ast.expr) -> bool:
    return any(method_of(part) == "state_dict" for s in origins(context.inference, node) for part in ast.walk(s))  # type: ignore[arg-type]


@_condition("loaded")
def _is_loaded(context: PlainContext, call: ast.Call) -> bool:
    """Whether the result goes to `load_state_dict`, and so is no data that torch wrote."""
    variables = context.views.variables_for(call)
    uses: list[ast.expr] = [call, *(use for variable in variables for use in context.views.uses(variable, None))]
    return any(method_of(outer) == "load_state_dict" for use in uses for outer in context.scopes.ancestors(use))  # type: ignore[arg-type]


@_condition("on images")
def _gets_images(context: PlainContext, call: ast.Call) -> bool:
    """Whether a transform stands before `ToTensor` in a list, where Paddle's works through Pillow as well."""
    steps = getattr(context.scopes.parent[call], "elts", [call])
    return any(context.names.path(getattr(s, "func", s)).endswith(".ToTensor") for s in steps[steps.index(call) :])


@_condition("simple grid")
def _is_simple_grid(context: PlainContext, call: ast.Call) -> bool:
    return all(keyword.arg in ("tensor", "fp", "format", "nrow", "padding", "normalize") for keyword in call.keywords)


def may_pad_the_same(context: PlainContext) -> bool:
    return bool(_SAME.search(context.scopes.source.text))
