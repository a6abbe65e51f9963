"""Loops over all parameters of a model. On Paddle they meet transposed weights, and running statistics."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ..analysis.origins import method_of
from ..analysis.scopes import Scopes

_BY_LAYOUT = frozenset({"shape", "size", "t", "T", "transpose", "permute", "view", "reshape", "flatten", "numpy"})
_LEAVE_VALUES = frozenset(
    {"requires_grad", "requires_grad_", "grad", "numel", "nelement", "device", "dtype", "shape", "size"}
)
_SELECTS = re.compile(r"grad|dim|shape|size|weight|bias")


def uses_in_loop(scopes: Scopes, loop: ast.For | ast.comprehension) -> Iterator[tuple[str, ast.AST, str]]:
    """What the loop needs of every layer: the attribute, the place and the reason."""
    sources = {method_of(part) for part in ast.walk(loop.iter) if isinstance(part, ast.expr)}
    if sources.isdisjoint(("parameters", "named_parameters", "state_dict")):
        return
    variables = {part.id for part in ast.walk(loop.target) if isinstance(part, ast.Name)}
    parts = list(ast.walk(loop if isinstance(loop, ast.For) else scopes.parent[loop]))
    tests = [*getattr(loop, "ifs", ()), *(part.test for part in parts if isinstance(part, ast.If))]
    meets_statistics = "state_dict" not in sources and not any(_SELECTS.search(ast.unparse(test)) for test in tests)
    for use in parts:
        if not isinstance(use, ast.Name) or use.id not in variables or use in ast.walk(loop.target):
            continue
        parent = scopes.parent[use]
        parent = scopes.parent[parent] if getattr(parent, "attr", "") == "data" else parent
        if getattr(parent, "attr", "") in _BY_LAYOUT:
            yield "weight", use, "goes by the shapes of all parameters"
        if meets_statistics and _computes(parent):
            yield "all parameters", use, "computes with all parameters, among which Paddle lists running statistics"


def _computes(parent: ast.AST) -> bool:
    if isinstance(parent, ast.Attribute):
        return parent.attr not in _LEAVE_VALUES and not hasattr(str, parent.attr)
    is_passed = isinstance(parent, ast.Call) and re.match(r"(torch|nn|init|F)\.", ast.unparse(parent.func))
    return bool(is_passed) or isinstance(parent, ast.BinOp | ast.AugAssign)
