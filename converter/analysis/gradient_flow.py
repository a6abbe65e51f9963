"""Whether a value takes part in a backward pass, as far as the source shows."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from ..rules.signature import literal_value
from .inference import MAX_BINDINGS, MAX_DEPTH, Inference
from .modules import LOCAL
from .writes import MAX_USES, is_written, uses_of

_MODES_WITHOUT = ("torch.no_grad", "torch.inference_mode")
_ATTRIBUTES_WITHOUT = frozenset(("data", "grad", "shape", "dtype", "device"))
# Functions and methods whose result is outside the graph of their arguments.
_START_AFRESH = """
    arange argmax argmin argsort bool byte detach empty empty_like eye from_numpy full full_like int linspace long new
    new_empty new_full new_ones new_tensor new_zeros nonzero ones ones_like rand rand_like randint randn randn_like
    randperm tensor zeros zeros_like
"""
_FACTORIES = frozenset(_START_AFRESH.split())


class GradientFlow:
    def __init__(self, inference: Inference) -> None:
        self.inference, self.scopes, self.names = inference, inference.scopes, inference.names
        self._known: dict[ast.AST, bool] = {}
        self._depth = 0

    def is_recorded(self, node: ast.AST) -> bool:
        """False inside `no_grad`, be it a block or a decorator."""
        for ancestor in self.scopes.ancestors(node):
            modes = [item.context_expr for item in ancestor.items] if isinstance(ancestor, ast.With) else []
            for mode in (*modes, *getattr(ancestor, "decorator_list", ())):
                name = self._api(mode.func if isinstance(mode, ast.Call) else mode)
                if name in ("torch.enable_grad", "torch.set_grad_enabled", *_MODES_WITHOUT):
                    return name not in _MODES_WITHOUT
            if isinstance(ancestor, ast.FunctionDef):
                break
        return True

    def of(self, *nodes: ast.AST) -> bool:
        """Whether any of these expressions, or assignment targets, can carry a gradient."""
        for node in nodes:
            if node not in self._known:
                if self._depth > MAX_DEPTH:
                    return True
                self._known[node] = False  # a cycle adds nothing
                self._depth += 1
                self._known[node] = self._find(node)
                self._depth -= 1
        found = any(self._known[node] for node in nodes)
        if not self._depth:
            self._known.clear()  # what was found inside a cycle holds for this question only
        return found

    def _api(self, node: ast.expr) -> str:
        rule = self.names.rules.get(self.names.path(node))
        return rule.name if rule else ""

    def _find(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.expr):
            return self.of(*node.args[1:]) if isinstance(node, ast.Call) else True
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return self._assigned(node)
        if isinstance(node, ast.Compare) or self.inference.kind(node).is_data or self._api(node):
            return False
        if isinstance(node, ast.Name):
            bindings = [binding.node for binding in self.scopes.reaching(node)]
            return self.of(*bindings) if 0 < len(bindings) <= MAX_BINDINGS else True
        if isinstance(node, ast.Attribute):
            return self._attribute(node)
        if isinstance(node, ast.Call):
            return self._call(node)
        return self.of(node.value) if isinstance(node, ast.Subscript) else self.of(*_operands(node))

    def _assigned(self, target: ast.expr) -> bool:
        """What a target gets, and what is written into it afterwards."""
        owner = self.scopes.parent[target]
        while isinstance(owner, ast.Tuple | ast.List):
            owner = self.scopes.parent[owner]
        value = getattr(owner, "iter", None) or getattr(owner, "value", None)
        if value is None:
            return True
        uses = uses_of(self.scopes, target) if isinstance(target, ast.Name) else []
        if len(uses) > MAX_USES:
            return True
        if any(getattr(self.scopes.parent[use], "attr", "").startswith("requires_grad") for use in uses):
            return True
        written = [self.scopes.statement(use) for use in uses if is_written(self.scopes, use)]
        return self.of(value, *(getattr(statement, "value", None) or statement for statement in written))

    def _attribute(self, node: ast.Attribute) -> bool:
        if node.attr in _ATTRIBUTES_WITHOUT:
            return False
        return not self.inference.kind(node.value).is_tensor or self.of(node.value)

    def _call(self, node: ast.Call) -> bool:
        func, api = node.func, self._api(node.func)
        flags = [literal_value(keyword.value) for keyword in node.keywords if keyword.arg == "requires_grad"]
        method = func.attr if isinstance(func, ast.Attribute) and self.names.path(func) == LOCAL else ""
        if flags not in ([], [False]) or (api == "torch.nn.Parameter" and not flags) or method == "requires_grad_":
            return True
        if (api.removeprefix("torch.") or method) in _FACTORIES:
            return False
        arguments = self.of(*node.args, *(keyword.value for keyword in node.keywords))
        if api:
            return arguments
        if isinstance(func, ast.Attribute) and self.names.rules.member(method):
            return arguments or self.of(func.value)
        return True


def _operands(node: ast.expr) -> Iterable[ast.AST]:
    return (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr | ast.comprehension))
