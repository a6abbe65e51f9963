"""Which layers or optimizers an expression can hold. `facts.py` says how a holder is spelled."""

from __future__ import annotations

import ast

from ..analysis import known
from ..analysis.inference import MODULE_CLASS, Inference
from ..analysis.modules import LOCAL
from ..analysis.origins import method_of
from .facts import ANY

_SETTINGS = known.OPTION_HOLDERS | {"config", "cfg", "conf", "hparams", "hp", "params", "settings", "kwargs"}
_GIVE_THEMSELVES = ("to", "cuda", "cpu", "eval", "train", "float", "double", "half")


class Holders:
    def __init__(self, inference: Inference, path: str) -> None:
        self.inference, self.scopes, self.names, self.path = inference, inference.scopes, inference.names, path

    def class_around(self, node: ast.AST) -> ast.ClassDef | None:
        return next((outer for outer in self.scopes.ancestors(node) if isinstance(outer, ast.ClassDef)), None)

    def of_result(self, call: ast.Call, api: str) -> set[str]:
        """Under which holders the object that a constructor makes can come up."""
        holders, node = {f"class:{api}", self._place(call)}, call
        while self._inner(outer := self.scopes.parent[node]) is node or getattr(outer, "attr", "") in _GIVE_THEMSELVES:
            node = outer  # type: ignore[assignment]
        for target in getattr(self.scopes.parent[node], "targets", None) or [getattr(outer, "target", None)]:
            if isinstance(target, ast.Attribute | ast.Name):
                holders.add(f"name:.{target.attr}" if isinstance(target, ast.Attribute) else f"name:{target.id}")
        return holders

    def of(self, node: ast.expr) -> list[str]:
        """What an expression can hold, as narrowly as the source shows it."""
        kind, name = self.inference.kind(node), getattr(node, "attr", getattr(node, "id", ""))
        if kind.is_data or kind.is_tensor or name in _SETTINGS or self.names.reference_within(node):
            return []
        if isinstance(node, ast.Name) and (name in ("self", "cls") or self.names.path(node) != LOCAL):
            return self._bases(node) if name == "self" else []
        if (tested := self._tested_classes(node)) is not None:
            return [f"class:{api}" for api in tested]
        if isinstance(node, ast.Call):
            is_super = self.names.path(node.func) == "builtins.super"
            return self._bases(node) if is_super else [self._place(node) if self.is_made(node) else ANY]
        if isinstance(node, ast.Attribute):
            return [f"name:.{name}"]
        bindings = self.scopes.reaching(node) if isinstance(node, ast.Name) else []
        owners = [self.scopes.parent[binding.node] for binding in bindings]
        is_made = owners and all(isinstance(owner, ast.Assign) and self.is_made(owner.value) for owner in owners)
        return [f"name:{name}" if is_made else ANY]

    def _bases(self, node: ast.AST) -> list[str]:
        """`base:` and each class of torch that the enclosing class extends."""
        owner = self.class_around(node)
        pending, found = [owner] if owner else [], []
        for definition in pending:
            for base in definition.bases:
                bindings = self.scopes.reaching(base) if isinstance(base, ast.Name) else []
                own = [b.node for b in bindings if isinstance(b.node, ast.ClassDef)]
                pending += [other for other in own if other not in pending]
                if rule := self.names.rules.get(path := self.names.path(base)):
                    found.append(f"base:{rule.name}")
                elif path == LOCAL and not own:
                    found.append(f"base:{ANY}")
        return found

    def _place(self, call: ast.Call) -> str:
        return f"call:{self.path}:{call.lineno}:{call.col_offset}"

    @staticmethod
    def _inner(node: ast.AST) -> ast.expr | None:
        """The layer that `layer.to(device)` gives back."""
        if isinstance(node, ast.Call) and method_of(node) in _GIVE_THEMSELVES:
            return node.func
        return node.value if isinstance(node, ast.Attribute) and node.attr in _GIVE_THEMSELVES else None

    def is_made(self, value: ast.expr) -> bool:
        """Whether it is a new instance of a class of torch's or of this module's."""
        while inner := self._inner(value):
            value = inner
        if not isinstance(value, ast.Call):
            return False
        if rule := self.names.rules.get(self.names.path(value.func)):
            return rule.kind == "class"
        bindings = self.scopes.reaching(value.func) if isinstance(value.func, ast.Name) else []
        return bool(bindings) and all(isinstance(binding.node, ast.ClassDef) for binding in bindings)

    def _tested_classes(self, node: ast.expr) -> list[str] | None:
        """The classes of torch that an enclosing `if isinstance(...)` leaves for it; None without such a test."""
        inner: ast.AST = node
        for outer in self.scopes.ancestors(node):
            tests = [outer.test] if isinstance(outer, ast.If) and inner in outer.body else []
            if isinstance(outer, ast.BoolOp) and isinstance(outer.op, ast.And):
                tests = outer.values[: outer.values.index(inner)]  # type: ignore[arg-type]
            for test in tests:
                if (found := self._classes_in(test, ast.dump(node))) is not None:
                    return found
            inner = outer
        return None

    def _classes_in(self, test: ast.expr, subject: str) -> list[str] | None:
        if isinstance(test, ast.BoolOp):
            parts = [self._classes_in(value, subject) for value in test.values]
            if isinstance(test.op, ast.And):
                return next((part for part in parts if part is not None), None)
            return None if None in parts else [api for part in parts for api in part or ()]
        if not isinstance(test, ast.Call) or self.names.path(test.func) != "builtins.isinstance":
            return None
        if len(test.args) != 2 or ast.dump(test.args[0]) != subject:
            return None
        found = []
        for item in getattr(test.args[1], "elts", [test.args[1]]):
            if rule := self.names.rules.get(self.names.path(item)):
                found.append(rule.name)
            elif not self.is_made(ast.Call(item, [], [])):
                return None
        return None if MODULE_CLASS in found else found
