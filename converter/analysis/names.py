"""What a name, and the chain of attributes on it, refers to."""

from __future__ import annotations

import ast
import builtins
from bisect import bisect_left
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from ..rules.model import TENSOR, Rule
from .attributes import split_chain
from .modules import LOCAL, PADDLE_MODULES, Modules
from .scopes import START, Binding, Scopes, bound_name, start_of
from .summary import bound_by

Import = ast.Import | ast.ImportFrom
_MANY_BINDINGS = 4
_ALWAYS_BOUND = frozenset({*dir(builtins), "__file__", "__path__", "__class__", "__builtins__", "display"})


class Reference(NamedTuple):
    """A use of torch by name. With neither a rule nor a namespace, it has no conversion."""

    node: ast.expr  # the part of the attribute chain that names the API
    path: str
    rule: Rule | None
    namespace: str | None
    aliases: tuple[ast.alias, ...]  # the imports that the first name of the chain comes from


class Meaning(NamedTuple):
    """The paths that a name can have at one use."""

    paths: frozenset[str]
    aliases: tuple[ast.alias, ...] = ()
    can_be_none: bool = False  # as after `except ImportError: torch = None`

    @property
    def path(self) -> str:
        return next(iter(self.paths)) if len(self.paths) == 1 else LOCAL


_LOCAL_MEANING = Meaning(frozenset({LOCAL}))


class Names:
    def __init__(self, scopes: Scopes, modules: Modules, file: PurePath) -> None:
        self.scopes, self.modules, self.file, self.rules = scopes, modules, file, modules.rules
        self.imported = {
            alias: LOCAL if scopes.is_skipped(statement) else modules.resolve(file, bound_by(statement, alias))
            for statement in scopes.imports
            for alias in statement.names
        }
        at_top = (path for alias, path in self.imported.items() if scopes.scope[alias] is scopes.module)
        self.has_paddle_code = any(path.partition(".")[0] in PADDLE_MODULES for path in at_top)
        self._stars = sorted((alias for alias in self.imported if alias.name == "*"), key=start_of)
        self._at_top = {binding for group in scopes.module.bindings.values() for binding in group if self._stars}
        self._meanings: dict[ast.Name, Meaning] = {}
        self._shared_meanings: dict[tuple[Binding, Binding, int], Meaning] = {}
        self._references: dict[ast.Name, Reference | None] = {}
        outside = {name for name, value in scopes.copies if self._is_rooted_in_import(value)}
        self._only_local = scopes.all_bindings.keys() - outside - set(map(bound_name, self.imported)) - _ALWAYS_BOUND
        self._torch_names = {bound_name(alias) for alias, path in self.imported.items() if self._may_be_in_torch(path)}
        self._torch_names |= {name for name, _ in scopes.copies} - self._only_local

    def path(self, node: ast.expr) -> str:
        """The path of a name or attribute chain; builtins are `builtins.len` and so on."""
        start, attributes = split_chain(node)
        if not isinstance(start, ast.Name) or not self._may_lead_outside(start.id):
            return LOCAL
        path = self.meaning(start).path
        for attribute in attributes if path != LOCAL else ():
            path = self.modules.attribute(path, attribute)
        return path

    def reference(self, node: ast.expr) -> Reference | None:
        """The use of torch that this very expression is."""
        found = self.reference_within(node)
        return found if found and found.node is node else None

    def reference_within(self, node: ast.expr) -> Reference | None:
        """The use of torch that starts the attribute chain of this expression."""
        while isinstance(node, ast.Attribute):
            node = node.value
        if not isinstance(node, ast.Name) or not self.may_be_torch(node.id):
            return None
        if node not in self._references:
            meaning = self.meaning(node)
            found = self.follow(node, meaning.path, meaning.aliases)
            is_presence_test = found and meaning.can_be_none and found.node is node and not self._is_called(node)
            self._references[node] = None if is_presence_test or isinstance(node.ctx, ast.Del) else found
        return self._references[node]

    def follow(self, name: ast.Name, path: str, aliases: tuple[ast.alias, ...] = ()) -> Reference | None:
        """The longest part of the attribute chain on a name that has a rule, given the name's path."""
        if not self._may_be_in_torch(path):
            return None
        chain: list[tuple[ast.expr, str]] = [(name, path)]
        while isinstance(parent := self.scopes.parent[chain[-1][0]], ast.Attribute):
            chain.append((parent, self.modules.attribute(chain[-1][1], parent.attr)))
        for node, path in reversed(chain):
            rule = self.rules.get(path) if self.rules.covers(path) else None
            if rule and (not rule.is_member or self._is_unbound_method(rule, node)):
                return Reference(node, path, rule, None, aliases)
        # What every module has is no part of the name, and nor is what follows it, as in `nn.__dict__.items`.
        own = takewhile(lambda link: link[1].rpartition(".")[2] not in ("__dict__", "__name__"), chain[1:])
        node, path = [chain[0], *own][-1]
        return Reference(node, path, None, self.rules.namespace(path), aliases) if self.rules.covers(path) else None

    def meaning(self, name: ast.Name) -> Meaning:
        if name not in self._meanings:
            self._meanings[name] = _LOCAL_MEANING  # ends a cycle of assignments
            if self._may_lead_outside(name.id):
                self._meanings[name] = self._meaning(name)
        return self._meanings[name]

    def may_be_torch(self, name: str) -> bool:
        """False if no use of the name in this module leads to torch, which is so for most."""
        return name in self._torch_names or bool(self._stars)

    def _may_be_in_torch(self, path: str) -> bool:
        return path[0] == "@" or path.partition(".")[0] in self.rules.top_names

    def _is_called(self, node: ast.expr) -> bool:
        return getattr(self.scopes.parent[node], "func", None) is node

    @staticmethod
    def _is_unbound_method(rule: Rule, node: ast.expr) -> bool:
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        return rule.kind == "method" and rule.owner == TENSOR and is_read

    def _may_lead_outside(self, name: str) -> bool:
        """A quick test that spares most local variables the search for reaching bindings."""
        return name not in self._only_local or bool(self._stars)

    def _is_rooted_in_import(self, value: ast.expr) -> bool:
        bindings = self.scopes.all_bindings.get(getattr(split_chain(value)[0], "id", ""))
        return bindings is not None and any(isinstance(first.node, ast.alias) for first in bindings[:1])

    def _assigned(self, binding: Binding) -> ast.expr | None:
        statement = self.scopes.parent[binding.node]
        return statement.value if isinstance(statement, ast.Assign) else None

    def _meaning(self, name: ast.Name) -> Meaning:
        bindings = self.scopes.reaching(name)
        if len(bindings) < _MANY_BINDINGS or self.scopes.scope[name] is self.scopes.module:
            return self._meaning_by(name, bindings)
        # Every function sees all bindings of a global name, so they share the answer.
        key = (bindings[0], bindings[-1], len(bindings))
        if key not in self._shared_meanings:
            self._shared_meanings[key] = self._meaning_by(name, bindings)
        return self._shared_meanings[key]

    def _meaning_by(self, name: ast.Name, bindings: list[Binding]) -> Meaning:
        if starred := self._from_stars(name, bindings):
            return starred
        if not bindings:
            return Meaning(frozenset({f"builtins.{name.id}"})) if name.id in _ALWAYS_BOUND else _LOCAL_MEANING
        aliases = tuple(binding.node for binding in bindings if isinstance(binding.node, ast.alias))
        paths = {self.imported[alias] for alias in aliases}
        can_be_none = False
        for binding in bindings:
            if isinstance(binding.node, ast.alias):
                continue
            value = self._assigned(binding)
            if aliases and isinstance(value, ast.Constant) and value.value is None:
                can_be_none = True
            else:
                # `F = torch.nn.functional` is as good as an import. Other values are converted where assigned.
                path = self.path(value) if value else LOCAL
                paths.add(path if self.rules.namespace(path) else LOCAL)
        return Meaning(frozenset(paths), aliases, can_be_none)

    def _from_stars(self, name: ast.Name, bindings: list[Binding]) -> Meaning | None:
        if not self._stars:
            return None
        if not self._at_top.issuperset(bindings):
            return None
        is_at_top = self.scopes.scope[name] is self.scopes.module
        first = bisect_left(self._stars, max((binding.at for binding in bindings), default=START), key=start_of)
        last = bisect_left(self._stars, start_of(name), key=start_of) if is_at_top else None
        for star in reversed(self._stars[first:last]):
            path = self.modules.from_star(self.imported[star], name.id)
            # torch's `__all__` lists leave out its sub-modules, so those replace no earlier binding.
            if path and not (bindings and self.rules.covers(self.imported[star]) and self.rules.namespace(path)):
                return Meaning(frozenset({path}), (star,))
        modules = [self.imported[star] for star in self._stars]
        if not bindings and name.id not in _ALWAYS_BOUND and all(m[0] == "@" or self.rules.covers(m) for m in modules):
            # Only a name of torch that has no rule is left to explain this one.
            for star in reversed(self._stars):
                if self.rules.covers(self.imported[star]):
                    return Meaning(frozenset({f"{self.imported[star]}.{name.id}"}), (star,))
        return None
