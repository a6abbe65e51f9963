"""Whether anything else can see a tensor that is about to be changed in place."""

from __future__ import annotations

import ast
from bisect import bisect_left

from .inference import MAX_BINDINGS, Inference
from .scopes import end_of, start_of

_READS_ONLY = frozenset(f"builtins.{name}" for name in ("print", "len", "float", "int", "bool", "isinstance", "str"))
_JOIN_COPIES = ("torch.tensor", "torch.stack", "torch.cat")
_COPIES = ("new tensor", "int", "number")


class Aliasing:
    def __init__(self, inference: Inference) -> None:
        self.inference, self.scopes, self.names = inference, inference.scopes, inference.names
        self._escapes: dict[str, list[ast.Name]] = {}

    def is_unshared(self, node: ast.expr) -> bool:
        """Whether the value is a Python value, or a fresh tensor that at most this one variable refers to."""
        if not isinstance(node, ast.Name):
            kind = self.inference.kind(node)
            return kind.fresh or kind.is_python
        scope, bindings = self.scopes.scope[node], self.scopes.reaching(node)
        if not 0 < len(bindings) <= MAX_BINDINGS or node.id in scope.declared or scope.remote.get(node.id):
            return False
        if not all(self.scopes.scope.get(b.node) is scope and self._starts_unshared(b.node) for b in bindings):
            return False
        first = min(binding.at for binding in bindings)
        loop = self.scopes.enclosing_loop(node, scope, first)
        last = end_of(loop) if loop else start_of(node)
        escapes = self._escaping_uses(node.id)
        following = bisect_left(escapes, first, key=start_of)
        return following == len(escapes) or start_of(escapes[following]) >= last

    def is_running_total(self, target: ast.Attribute) -> bool:
        """Whether an attribute of `self` starts as a Python value, and nothing keeps what it holds in between."""
        stores, parent = self.inference.stores_of(target), self.scopes.parent
        uses = self.scopes.attribute_uses[target.attr]
        starts = [use for use in uses if isinstance(use.ctx, ast.Store) and not isinstance(parent[use], ast.AugAssign)]
        reads = [use for use in uses if isinstance(use.ctx, ast.Load) and getattr(parent[use], "func", None) is not use]
        return (
            any(store in starts for store in stores)
            and not any(isinstance(store, ast.Call) for store in stores)
            and all(self.inference.stored(start).is_data for start in starts)
            and not any(self._can_escape(read) or isinstance(parent[read], ast.Return) for read in reads)
            and not self.names.modules.is_read_elsewhere(self.names.file, target.attr)
        )

    def _starts_unshared(self, target: ast.AST) -> bool:
        owner = self.scopes.parent[target]
        if isinstance(owner, ast.AugAssign):
            return True
        if not isinstance(target, ast.Name):
            return False
        kind = self.inference.stored(target)
        return kind.is_python or (kind.fresh and isinstance(owner, ast.Assign) and len(owner.targets) == 1)

    def _escaping_uses(self, name: str) -> list[ast.Name]:
        if name not in self._escapes:
            self._escapes[name] = sorted(filter(self._can_escape, self.scopes.loads.get(name, ())), key=start_of)
        return self._escapes[name]

    def _can_escape(self, use: ast.expr) -> bool:
        """Whether this use can leave behind another reference to the value, or a view of it."""
        parent = self.scopes.parent[use]
        if isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Compare | ast.AugAssign | ast.Return | ast.FormattedValue):
            return False
        if isinstance(parent, ast.Attribute):
            rule = self.names.rules.member(parent.attr)
            return parent.attr not in ("shape", "size", "dtype", "device") and not (rule and rule.returns in _COPIES)
        if isinstance(parent, ast.List | ast.Tuple) and isinstance(call := self.scopes.parent[parent], ast.Call):
            return self.names.path(call.func) not in _JOIN_COPIES
        if isinstance(parent, ast.Call):
            is_format = isinstance(parent.func, ast.Attribute) and parent.func.attr == "format"
            return not (is_format or self.inference.kind(parent).fresh or self.names.path(parent.func) in _READS_ONLY)
        return not isinstance(parent, ast.If | ast.While)
