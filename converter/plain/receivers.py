"""Whether the receiver of a method is a tensor, beyond what inference proves: a plain call cannot ask at run time."""

from __future__ import annotations

import ast

from ..analysis.origins import origins
from .context import PlainContext

# What arrays, data frames, images, queues and Python's own types have too.
_SHARED_NAMES = """
    abs all any argmax argmin argsort clip conj corr cov cummax cummin cumprod cumsum diagonal diff div divide dot eq
    flatten ge gt histogram index le lt max mean median min mod mode mul multiply ne nonzero norm pow prod put
    quantile ravel repeat reshape resize round select size sort split squeeze std sub subtract sum swapaxes take trace
    transpose unique values var view where new log storage apply_ to cpu cuda
"""
_SHARED = frozenset(_SHARED_NAMES.split())
_PANDAS_ALONE = frozenset(
    ["abs", "div", "eq", "ge", "gt", "le", "lt", "mul", "ne", "pow", "sub", "where", "median", "mode", "norm"]
)
_TORCH_KEYWORDS = ("dim", "keepdim", "unbiased", "descending", "alpha", "non_blocking")


def is_tensor(context: PlainContext, call: ast.Call) -> bool:
    assert isinstance(call.func, ast.Attribute)
    name, receiver = call.func.attr, call.func.value
    is_discarded = isinstance(context.scopes.parent[call], ast.Expr)
    if is_discarded and not name.endswith("_") and name not in ("backward", "register_hook", "retain_grad"):
        return False  # as in `seen.add(key)`
    if any(keyword.arg in _TORCH_KEYWORDS for keyword in call.keywords):
        return True
    is_own = name in context.known.defined
    is_shared = name in _SHARED and (name not in _PANDAS_ALONE or "pandas" in context.scopes.source.text)
    if not is_own and not is_shared:
        return True
    sources = list(origins(context.inference, receiver, _operands))
    if any(context.inference.kind(source).is_tensor or getattr(source, "attr", "") == "data" for source in sources):
        return not any(context.inference.kind(source).is_data for source in sources if isinstance(source, ast.Call))
    is_held = isinstance(receiver, ast.Attribute | ast.Subscript) or _is_loop_variable(context, receiver)
    return not (is_own and is_held) and _is_in_layer(context, call) and not any(map(_mentions_numpy, sources))


def _operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    return [node.value] if isinstance(node, ast.Subscript) else []


def _mentions_numpy(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and any(word in ast.unparse(node.func) for word in ("numpy", "np."))


def _is_loop_variable(context: PlainContext, node: ast.expr) -> bool:
    bindings = context.scopes.reaching(node) if isinstance(node, ast.Name) else []
    return any(isinstance(context.scopes.parent[b.node], ast.For | ast.comprehension) for b in bindings)


def _is_in_layer(context: PlainContext, node: ast.AST) -> bool:
    """In a class with `forward`, but not while it is being built."""
    functions = [outer.name for outer in context.scopes.ancestors(node) if isinstance(outer, ast.FunctionDef)]
    classes = (outer for outer in context.scopes.ancestors(node) if isinstance(outer, ast.ClassDef))
    has_forward = any(getattr(member, "name", "") == "forward" for owner in classes for member in owner.body)
    return has_forward and "__init__" not in functions
