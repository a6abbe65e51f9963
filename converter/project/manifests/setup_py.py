"""`setup.py`, as far as its lists are written out. It is never run."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from ...analysis.source import Source, parse
from .listing import Item, Listing, Role

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("install_requires", "setup_requires", "tests_require", "extras_require"), "requirements"),
    "packages": "packages",
    "include": "include",
    "py_modules": "py_modules",
}
_ADDING_METHODS = ("append", "extend", "update")


def listings(text: str) -> list[Listing]:
    tree, source = parse(text), Source(text)
    values = _values_by_name(tree)
    found = []
    seen: set[ast.expr] = set()
    for name, role in _ROLES.items():
        pending = list(values[f"{name}="])
        while pending:
            if (node := pending.pop()) in seen:
                continue
            seen.add(node)
            parts = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
            strings = [part for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
            found.append(Listing(role, [Item(*source.span(part), str(part.value)) for part in strings]))
            seen.update(strings)
            pending += values[node.id] if isinstance(node, ast.Name) else _contributors(node)
    return found


def _values_by_name(tree: ast.Module) -> defaultdict[str, list[ast.expr]]:
    """What goes into each variable; under `name=`, what is given for that keyword or dictionary key."""
    values: defaultdict[str, list[ast.expr]] = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword):
            values[f"{node.arg}="].append(node.value)
        elif isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                values[f"{getattr(key, 'value', '')}="].append(value)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                values[getattr(target.value if isinstance(target, ast.Subscript) else target, "id", "")] += [node.value]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _ADDING_METHODS:
            values[getattr(node.func.value, "id", "")] += node.args
    return values


def _contributors(node: ast.expr) -> Iterator[ast.expr]:
    """The parts of an expression whose items become its own."""
    if isinstance(node, ast.List | ast.Tuple):
        yield from node.elts
    elif isinstance(node, ast.Dict):
        yield from node.values
    elif isinstance(node, ast.Starred):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):  # of lists, not of strings
        yield from (side for side in (node.left, node.right) if not isinstance(side, ast.Constant))
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict":
        yield from (keyword.value for keyword in node.keywords)
