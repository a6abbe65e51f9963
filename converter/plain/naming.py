"""How a plain conversion spells its helpers, and to what it binds the imports of torch."""

from __future__ import annotations

import ast
from functools import cached_property
from itertools import count

from ..analysis.names import Names, Reference
from ..analysis.scopes import start_of
from ..rewrite.naming import Naming
from ..rules.model import Rule
from .helper_library import STAND_INS
from .model import HELPERS, plain_of


class PlainNaming(Naming):
    imports_patches = False

    def __init__(self, names: Names) -> None:
        self.known = (names.modules.facts or {})[names.file]  # of the whole program, from the round before
        super().__init__(names)
        self.roots["patches"] = self.roots["shims"]
        self.helpers: set[str] = set()
        self.generated: dict[str, str] = {}  # helpers that are made from a rule, with their source

    def spell(self, dotted: str, at: ast.AST, reference: Reference | None = None) -> str:
        root, _, name = dotted.partition(".")
        if root == "shims" and name in STAND_INS and self.can_use_helpers(at):
            root, name = HELPERS, STAND_INS[name]
        if root != HELPERS:
            return super().spell(dotted, at, reference)
        self.root("paddle", self.first_import or at, ())
        self.helpers.add(f"_{name}")
        return self.helper_name(f"_{name}")

    def helper_name(self, name: str) -> str:
        names = (name + "_" * length for length in count())
        return next(free for free in names if free not in self.scopes.all_bindings and free not in self.scopes.loads)

    def can_use_helpers(self, at: ast.AST) -> bool:
        """They stand at the top level, so a module in which torch is lazy or optional can have none."""
        if self.first_import is None:
            return not self.aliases
        return start_of(self.first_import) <= start_of(at)

    @cached_property
    def first_import(self) -> ast.stmt | None:
        statements = (self.scopes.statement(node) for node, alias in self.aliases.items() if not alias.is_indirect)
        return min((s for s in statements if self.scopes.parent[s] is self.scopes.tree), key=start_of, default=None)

    def value_of(self, rule: Rule) -> str:
        """Paddle's own class, if it takes every call and has every attribute."""
        plain = plain_of(rule)
        is_whole = plain.base and plain.base == plain.type and all(form.takes_torchs_call for form in plain.forms)
        return str(plain.base) if is_whole and not self.known.blocked else super().value_of(rule)

    def _holds(self, origin: ast.alias, dotted: str) -> bool:
        return False

    def _namespace_home(self, namespace: str) -> str | None:
        home = self.rules.paddle_namespace(namespace)
        return None if home == "paddle" else home

    def _leaf_home(self, rule: Rule, node: ast.alias) -> str | None:
        plain = plain_of(rule)
        homes = [plain.type, rule.type, *(form.target for form in plain.forms)]
        home = next((home for home in homes if home and home.startswith("paddle.")), None)
        return home if home and (node.asname or home.endswith(f".{node.name}")) else None
