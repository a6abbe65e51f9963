"""One walk over a module: parents, scopes, and the bindings that can reach each use of a name."""

from __future__ import annotations

import ast
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

from .skipping import is_skipped, skipped_lines
from .source import Source

Position = tuple[int, int]
START: Position = (0, 0)
END: Position = (1 << 60, 0)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
_NO_CHILDREN = frozenset({"ctx", "op", "ops", "id", "attr", "kind", "type_comment", "arg", "name", "conversion"})
# Common nodes that bind nothing themselves and open no scope. The walk takes a short cut for them.
_PLAIN: dict[type, Callable[[Any], Sequence[Any]] | None] = {  # with their children, where those are quickly listed
    ast.Call: lambda node: (node.func, *node.args, *node.keywords),
    ast.Assign: lambda node: (*node.targets, node.value),
    ast.Compare: lambda node: (node.left, *node.comparators),
    ast.Subscript: attrgetter("value", "slice"),
    ast.BinOp: attrgetter("left", "right"),
    ast.AugAssign: attrgetter("target", "value"),
    **dict.fromkeys((ast.Tuple, ast.List), attrgetter("elts")),
    **dict.fromkeys((ast.Slice, ast.UnaryOp, ast.BoolOp, ast.IfExp, ast.Return, ast.If, ast.For, ast.alias)),
}
_WRAPPERS = frozenset({ast.Attribute, ast.keyword, ast.Expr})  # and these have one child, their `value`
_RUN_LATER = (*FUNCTIONS, ast.GeneratorExp)
_TAKES_EFFECT = attrgetter("at")
_KEPT_BINDINGS = 16  # every function can see every binding of a global name, which would take memory by the square


def start_of(node: Any) -> Position:
    return node.lineno, node.col_offset


def end_of(node: Any) -> Position:
    return node.end_lineno, node.end_col_offset


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


@cache
def _fields_with_children(kind: type[ast.AST]) -> tuple[str, ...]:
    lists_of_text = ("names", "kwd_attrs") if kind in (ast.Global, ast.Nonlocal, ast.MatchClass) else ()
    return tuple(name for name in kind._fields if name not in _NO_CHILDREN and name not in lists_of_text)


@dataclass(eq=False, slots=True)
class Binding:
    """One place that gives a name a value."""

    name: str
    node: ast.AST  # a stored name, a parameter, an import alias, a definition, a handler or a pattern
    at: Position  # where it takes effect
    until: Position  # up to where it has certainly happened; START if nowhere


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: Scope | None
    bindings: defaultdict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    # Bindings made from inner functions through `global` or `nonlocal`: they can happen at any time.
    remote: defaultdict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    declared: dict[str, ast.Global | ast.Nonlocal] = field(default_factory=dict)

    def outward(self) -> Iterator[Scope]:
        """This scope, then the enclosing ones whose names it sees."""
        scope: Scope | None = self
        while scope:
            if scope is self or not isinstance(scope.node, ast.ClassDef):
                yield scope
            scope = scope.parent


class Scopes:
    """The structure of one module."""

    def __init__(self, source: Source, tree: ast.Module) -> None:
        self.source, self.tree = source, tree
        self.module = Scope(tree, None)
        self.nodes: list[ast.AST] = []  # each node before its children
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope: dict[ast.AST, Scope] = {}
        self.block_end: dict[ast.stmt, Position] = {}
        self.loads: defaultdict[str, list[ast.Name]] = defaultdict(list)
        self.attribute_uses: defaultdict[str, list[ast.Attribute]] = defaultdict(list)
        self.all_bindings: defaultdict[str, list[Binding]] = defaultdict(list)
        self.copies: list[tuple[str, ast.expr]] = []  # each `a = b` and `a = b.c`, as the name and the value
        self.imports: list[ast.Import | ast.ImportFrom] = []
        self.annotations: set[ast.AST] = set()  # every node inside one
        self.quoted: dict[ast.AST, ast.expr] = {}  # the expression inside a string annotation
        self._scopes = [self.module]
        self._uses: dict[str, list[ast.Name]] = {}
        self._reaching: dict[ast.Name, list[Binding]] = {}
        self._skipped_lines = skipped_lines(source.text)
        self._walk()
        self._settle()

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        """The innermost statement that holds a node."""
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def is_skipped(self, node: ast.AST) -> bool:
        """Whether a node stands in a statement that the user asks to leave alone."""
        if not self._skipped_lines or node is self.tree:
            return False
        while not isinstance(node, ast.stmt | ast.ExceptHandler):
            node = self.parent[node]
        return is_skipped(node, self._skipped_lines)

    def unskipped_nodes(self) -> list[ast.AST]:
        return [node for node in self.nodes if not self.is_skipped(node)] if self._skipped_lines else self.nodes

    def skipped_loads(self) -> list[ast.Name]:
        loads = self.loads.values() if self._skipped_lines else ()
        return [use for uses in loads for use in uses if self.is_skipped(use)]

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        """The list of statements that a statement stands in."""
        blocks = (getattr(self.parent[statement], name, None) for name in ("finalbody", "orelse", "body"))
        return next(block for block in blocks if block and start_of(block[0]) <= start_of(statement))

    def is_in_pattern(self, node: ast.AST) -> bool:
        """Whether a dotted name stands in a `case` pattern, where only a dotted name can."""
        while isinstance(node := self.parent[node], ast.Attribute):
            pass
        return isinstance(node, ast.pattern)

    def uses_within(self, name: str, scope: Scope) -> list[ast.Name]:
        """The reads and augmented assignments of a name in the text of a scope, in source order."""
        if name not in self._uses:
            targets = (binding.node for binding in self.all_bindings.get(name, ()))
            updates = [t for t in targets if isinstance(t, ast.Name) and isinstance(self.parent[t], ast.AugAssign)]
            self._uses[name] = sorted([*self.loads.get(name, ()), *updates], key=start_of)
        uses = self._uses[name]
        if scope is self.module:
            return uses
        first, last = (bisect_left(uses, edge(scope.node), key=start_of) for edge in (start_of, end_of))
        return uses[first:last]

    @cached_property
    def calls_by_name(self) -> dict[str, list[ast.Call]]:
        """The calls of the module, by the last name of what they call."""
        calls = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Call):
                calls[getattr(node.func, "attr", None) or getattr(node.func, "id", "")].append(node)
        return dict(calls)

    def reaching(self, name: ast.Name) -> list[Binding]:
        """The bindings whose value a use of the name can see. Empty for a builtin or an unbound name."""
        if (found := self._reaching.get(name)) is None:
            found = self._find_reaching(name)
            if len(found) <= _KEPT_BINDINGS:
                self._reaching[name] = found
        return found

    def _find_reaching(self, name: ast.Name) -> list[Binding]:
        own = self.scope[name].bindings.get(name.id)
        if own and len(own) == 1 and not self.scope[name].remote and own[0].at <= start_of(name) < own[0].until:
            return own[:]  # bound once, and certainly by now, as `self` is
        found: list[Binding] = []
        in_order = True  # whether the use runs as part of the scope being searched
        for scope in self.scope[name].outward():
            if scope.declared and isinstance(scope.declared.get(name.id), ast.Global):
                return [*self.module.bindings.get(name.id, ()), *self.module.remote.get(name.id, ())]
            bindings, remote = scope.bindings.get(name.id, []), scope.remote.get(name.id, [])
            if bindings or remote:
                visible, certain = self._in_flow(bindings, name, scope) if in_order else (bindings, True)
                found += [*visible, *remote]
                if certain or not isinstance(scope.node, ast.ClassDef):
                    break
            in_order = in_order and not isinstance(scope.node, _RUN_LATER)
        return found

    def enclosing_loop(self, node: ast.AST, scope: Scope, after: Position) -> ast.AST | None:
        """The outermost loop around a node that starts after a position."""
        loop = None
        for ancestor in self.ancestors(node):
            if ancestor is scope.node or (isinstance(ancestor, ast.stmt) and start_of(ancestor) < after):
                break
            if isinstance(ancestor, LOOPS):
                loop = ancestor
        return loop

    def _in_flow(self, bindings: list[Binding], name: ast.Name, scope: Scope) -> tuple[list[Binding], bool]:
        """The last binding that has certainly happened, those since, and those that a loop brings round."""
        here = start_of(name)
        last = first = bisect_right(bindings, here, key=_TAKES_EFFECT)
        certain = False
        while first and not certain:
            first -= 1
            certain = here < bindings[first].until
        if last < len(bindings) and (
            loop := self.enclosing_loop(name, scope, bindings[first].at if certain else START)
        ):
            last = bisect_right(bindings, end_of(loop), key=_TAKES_EFFECT)
        return bindings[first:last], certain

    def _walk(self) -> None:
        stack: list[tuple[Any, Scope]] = [(self.tree, self.module)]
        nodes, scope_of, parent, annotations = self.nodes, self.scope, self.parent, self.annotations
        while stack:
            node, scope = stack.pop()
            nodes.append(node)
            scope_of[node] = scope
            kind = type(node)
            if kind is ast.Attribute:
                self.attribute_uses[node.attr].append(node)
            if kind is ast.Name:
                if type(node.ctx) is ast.Store:
                    self._stored_name(node, scope)
                else:
                    self.loads[node.id].append(node)
            elif kind in _WRAPPERS and node not in annotations:
                parent[node.value] = node
                stack.append((node.value, scope))
            elif kind in _PLAIN and node not in annotations:
                for child in reversed((_PLAIN[kind] or self._children)(node)):
                    parent[child] = node
                    stack.append((child, scope))
            elif kind is not ast.Constant or node in annotations:
                entered = self._enter(node, scope)
                for child, _ in entered:
                    parent[child] = node
                if node in annotations:
                    annotations.update(child for child, _ in entered)
                stack += reversed(entered)

    def _enter(self, node: Any, scope: Scope) -> list[tuple[ast.AST, Scope]]:
        """Record what a node binds. Returns its children, each with the scope that it is evaluated in."""
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            return self._definition(node, scope)
        if isinstance(node, COMPREHENSIONS):
            inner = self._open(node, scope)
            return [(child, inner) for child in self._children(node)]
        if isinstance(node, ast.comprehension) and self.parent[node].generators[0] is node:  # type: ignore[attr-defined]
            return [
                (child, scope.parent if child is node.iter and scope.parent else scope)
                for child in self._children(node)
            ]
        if isinstance(node, ast.Constant):
            return self._quoted_annotation(node, scope)
        if isinstance(node, ast.JoinedStr):
            holder = self.parent[node]
            if not (isinstance(holder, ast.FormattedValue) and holder.format_spec is node):
                self.source.repair_positions(node)
        elif not isinstance(node, ast.expr):
            self._declare(node, scope)
        return [(child, scope) for child in self._children(node)]

    def _children(self, node: ast.AST) -> list[ast.AST]:
        children: list[ast.AST] = []
        for name in _fields_with_children(type(node)):  # type: ignore[arg-type]
            value = getattr(node, name, None)
            if not value:
                continue
            if type(value) is list:
                children += filter(None, value)  # `**` in a dictionary has the key None
                if isinstance(value[0], ast.stmt):
                    self._note_block(node, value)
            elif isinstance(value, ast.AST):
                children.append(value)
        return children

    def _note_block(self, owner: ast.AST, block: list[ast.stmt]) -> None:
        if isinstance(owner, ast.With | ast.AsyncWith):
            end = self.block_end[owner]
        else:
            end = END if owner is self.tree else end_of(block[-1])
        self.block_end.update(dict.fromkeys(block, end))

    def _declare(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self.imports.append(node)
            for alias in node.names:
                self._bind(scope, bound_name(alias), alias, end_of(node), self.block_end[node])
        elif isinstance(node, ast.Global | ast.Nonlocal):
            scope.declared.update(dict.fromkeys(node.names, node))
        elif isinstance(node, ast.AnnAssign):
            self.annotations.add(node.annotation)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            self._bind(scope, node.name, node, start_of(node.body[0]), end_of(node))
        elif isinstance(node, ast.pattern) and (captured := getattr(node, "name", None) or getattr(node, "rest", None)):
            self._bind(scope, captured, node, start_of(node), START)

    def _definition(self, node: Any, scope: Scope) -> list[tuple[ast.AST, Scope]]:
        inner = self._open(node, scope)
        outside: list[ast.AST] = [*getattr(node, "decorator_list", ()), *getattr(node, "type_params", ())]
        if isinstance(node, ast.ClassDef):
            outside += [*node.bases, *node.keywords]
        else:
            spec = node.args
            parameters = [p for p in (*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg) if p]
            for parameter in parameters:
                self._bind(inner, parameter.arg, parameter, START, END)
                self.parent[parameter] = node
            annotations = [a for a in (*(p.annotation for p in parameters), getattr(node, "returns", None)) if a]
            self.annotations.update(annotations)
            outside += [*annotations, *spec.defaults, *filter(None, spec.kw_defaults)]
        if isinstance(node, ast.Lambda):
            return [*((child, scope) for child in outside), (node.body, inner)]
        self._bind(scope, node.name, node, end_of(node), self.block_end[node])
        self._note_block(node, node.body)
        return [*((child, scope) for child in outside), *((child, inner) for child in node.body)]

    def _quoted_annotation(self, node: ast.Constant, scope: Scope) -> list[tuple[ast.AST, Scope]]:
        if not isinstance(node.value, str) or self.source.segment(node)[1:-1] != node.value:
            return []
        for ancestor in self.ancestors(node):
            if ancestor not in self.annotations:
                break
            if isinstance(ancestor, ast.Call | ast.JoinedStr):
                return []
            if isinstance(ancestor, ast.Subscript) and self.source.segment(ancestor.value).endswith(
                ("Literal", "Annotated")
            ):
                return []
        start, end = self.source.span(node)
        if (inner := self.source.parse_embedded(start + 1, end - 1)) is None:
            return []
        self.quoted[node] = inner
        return [(inner, scope)]

    def _stored_name(self, node: ast.Name, scope: Scope) -> None:
        owner = self.parent[node]
        if type(owner) is ast.Assign and isinstance(owner.value, (ast.Name, ast.Attribute)):
            self.copies.append((node.id, owner.value))
        while isinstance(owner, (ast.Tuple, ast.List, ast.Starred)):
            owner = self.parent[owner]
        if isinstance(owner, ast.Assign) or (isinstance(owner, ast.AnnAssign) and owner.value):
            self._bind(scope, node.id, node, end_of(owner), self.block_end[owner])
        elif isinstance(owner, ast.comprehension):
            self._bind(scope, node.id, node, START, END)
        elif isinstance(owner, ast.For | ast.AsyncFor):
            self._bind(scope, node.id, node, start_of(owner.body[0]), end_of(owner.body[-1]))
        elif isinstance(owner, ast.withitem):
            self._bind(scope, node.id, node, end_of(node), self.block_end[self.statement(owner)])
        else:
            while isinstance(scope.node, COMPREHENSIONS) and scope.parent:
                scope = scope.parent
            self._bind(scope, node.id, node, end_of(owner), START)

    def _open(self, node: ast.AST, parent: Scope) -> Scope:
        self._scopes.append(Scope(node, parent))
        return self._scopes[-1]

    def _bind(self, scope: Scope, name: str, node: ast.AST, at: Position, until: Position) -> None:
        binding = Binding(name, node, at, until)
        scope.bindings[name].append(binding)
        self.all_bindings[name].append(binding)

    def _settle(self) -> None:
        """Hand the bindings of `global` and `nonlocal` names to the scopes that own them."""
        for scope in self._scopes[1:]:
            for name, declaration in scope.declared.items():
                owners = (outer for outer in scope.outward() if name in outer.bindings and name not in outer.declared)
                owner = self.module if isinstance(declaration, ast.Global) else next(owners, self.module)
                owner.remote[name] += scope.bindings.pop(name, [])
        for scope in self._scopes:
            for bindings in scope.bindings.values():
                bindings.sort(key=_TAKES_EFFECT)
