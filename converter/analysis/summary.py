"""What one module imports, defines and assigns: all that the other modules need to know of it."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .attributes import Attributes, split_chain
from .skipping import is_skipped

_IMPORTS = (ast.Import, ast.ImportFrom)
_STORES = (ast.Assign, ast.AugAssign, ast.AnnAssign)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Imported(NamedTuple):
    """`import module`, or `from module import name` with `level` leading dots."""

    level: int
    module: str
    name: str | None = None


def bound_by(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> Imported:
    """What an import binds its name to: `import a.b` binds `a`."""
    if isinstance(statement, ast.ImportFrom):
        return Imported(statement.level, statement.module or "", None if alias.name == "*" else alias.name)
    return Imported(0, alias.name if alias.asname else alias.name.partition(".")[0])


def loaded_by(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> Imported:
    return bound_by(statement, alias) if isinstance(statement, ast.ImportFrom) else Imported(0, alias.name)


@dataclass
class Summary:
    """Small, so that trees need not be kept."""

    imports: list[Imported] = field(default_factory=list)
    names: dict[str, list[Imported | None]] = field(default_factory=dict)  # None: defined here
    stars: list[Imported] = field(default_factory=list)
    public: set[str] | None = None  # `__all__`
    is_script: bool = False
    assigned: set[str] = field(default_factory=set)  # attributes of imported names, as in `torch.load = mine`
    operator_spaces: set[str] = field(default_factory=set)  # the `a` of each `a::b` that it may define
    attributes: Attributes = field(default_factory=Attributes)

    @classmethod
    def of(cls, tree: ast.Module, skipped_lines: Collection[int] = ()) -> Summary:
        summary = cls(is_script=any(map(_runs_as_script, tree.body)))
        stack: list[tuple[ast.AST, bool]] = [(statement, True) for statement in reversed(tree.body)]
        imported: dict[str, Imported] = {}
        while stack:
            node, at_top = stack.pop()
            if isinstance(node, _STORES):
                summary.attributes.note_store(node)
            elif isinstance(node, ast.ClassDef):
                summary.attributes.note_class(node)
            if isinstance(node, ast.Assign):
                if type(node.targets[0]) is not ast.Name or len(node.targets) > 1:
                    summary.assigned.update(_attributes_among(node.targets, imported))
            elif isinstance(node, _IMPORTS):
                imported.update({a.asname or a.name.partition(".")[0]: bound_by(node, a) for a in node.names})
                if not is_skipped(node, skipped_lines):
                    summary._add_import(node, at_top)
                continue
            if at_top:
                summary._add_definition(node)
            for name in _blocks_of(type(node)):  # type: ignore[arg-type]
                is_inside_top = at_top and not isinstance(node, _DEFINITIONS)
                stack += [(child, is_inside_top) for child in reversed(getattr(node, name))]
        return summary

    def _add_import(self, statement: ast.Import | ast.ImportFrom, at_top: bool) -> None:
        for alias in statement.names:
            self.imports.append(loaded_by(statement, alias))
            if alias.name == "*":
                self.stars.append(bound_by(statement, alias))
            elif at_top:
                name = alias.asname or alias.name.partition(".")[0]
                self.names.setdefault(name, []).append(bound_by(statement, alias))

    def _add_definition(self, node: ast.AST) -> None:
        if isinstance(node, _DEFINITIONS):
            self.names.setdefault(node.name, []).append(None)
        targets = node.targets if isinstance(node, ast.Assign) else filter(None, [getattr(node, "target", None)])
        for part in (part for target in targets for part in _parts_of(target)):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                self.names.setdefault(part.id, []).append(None)
                if part.id == "__all__":
                    listed = {str(item.value) for item in ast.walk(node) if isinstance(item, ast.Constant)}
                    self.public = (self.public or set()) | listed


def _parts_of(target: ast.expr) -> Iterable[ast.AST]:
    return (target,) if isinstance(target, ast.Name) else ast.walk(target)


def _attributes_among(targets: list[ast.expr], imported: Mapping[str, Imported]) -> Iterator[str]:
    for target in targets:
        if isinstance(target, ast.Tuple | ast.List):
            yield from _attributes_among(target.elts, imported)
        start, attributes = split_chain(target)
        if attributes and (source := imported.get(getattr(start, "id", ""))) and not source.level:
            yield ".".join([*filter(None, source[1:]), *attributes])


@cache
def _blocks_of(statement: type[ast.AST]) -> tuple[str, ...]:
    """The fields that hold statements, last first."""
    return tuple(name for name in ("finalbody", "orelse", "handlers", "cases", "body") if name in statement._fields)


def _runs_as_script(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return any(isinstance(node, ast.Constant) and node.value == "__main__" for node in ast.walk(statement.test))
    is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    return is_call or isinstance(statement, ast.For | ast.While | ast.With)
