"""Whether a tensor holds booleans, integers or floats, as far as the source shows. Paddle refuses to mix them."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from ..analysis.inference import MAX_BINDINGS, Inference
from ..analysis.origins import method_of
from ..analysis.views import VIEW_METHODS

BOOL, INT, FLOAT = "bool", "int", "float"
UNSURE = "unsure"  # there are signs that it is no float
Category = str | None


def _each(category: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), category)


_GIVES = {
    **_each(BOOL, "bool eq ne lt le gt ge isnan isinf isfinite any all BoolTensor logical_not logical_and logical_or"),
    **_each(INT, "long int short byte argmax argmin argsort nonzero randint randperm one_hot count_nonzero"),
    **_each(INT, "LongTensor IntTensor ByteTensor int64 int32 int16 int8 uint8"),
    **_each(FLOAT, "float double half float16 float32 float64 bfloat16 FloatTensor DoubleTensor Tensor Parameter"),
    **_each(FLOAT, "exp log sqrt rsqrt sin cos tanh sigmoid softmax log_softmax mean std var norm softplus linspace"),
}
_MAKE_FLOATS = frozenset(["zeros", "ones", "empty", "rand", "randn", "eye"])
_KEEPS_NAMES = """
    clone contiguous detach cuda cpu to repeat tile repeat_interleave flip roll abs clamp tril triu gather Variable
    index_select masked_fill cat stack zeros_like ones_like full_like new_zeros new_ones reshape flatten
"""
_KEEPS = VIEW_METHODS | frozenset(_KEEPS_NAMES.split())


class Dtypes:
    def __init__(self, inference: Inference) -> None:
        self.inference, self.scopes, self.names = inference, inference.scopes, inference.names
        self._found: dict[ast.AST, Category] = {}
        self._depth = 0

    def category(self, node: ast.expr) -> Category:
        """None for a Python value, and where nothing shows it."""
        if node not in self._found and self._depth < 40:
            self._found[node] = None  # ends a cycle
            self._depth += 1
            self._found[node] = None if self.inference.kind(node).is_python else self._infer(node)
            self._depth -= 1
        return self._found.get(node)

    def mixes(self, left: ast.expr, right: ast.expr) -> bool:
        """Whether the source suggests two tensors that Paddle would not combine."""
        if self._is_python(left) or self._is_python(right):
            return False
        found = {self.category(left), self.category(right)}
        return UNSURE in found or (len(found) == 2 and not found.isdisjoint((BOOL, INT)))

    def _infer(self, node: ast.expr) -> Category:
        if isinstance(node, ast.Compare):
            return BOOL if self.inference.kind(node).is_tensor else UNSURE
        if isinstance(node, ast.UnaryOp):
            return self.category(node.operand) or (UNSURE if isinstance(node.op, ast.Invert) else None)
        if isinstance(node, ast.Subscript) or getattr(node, "attr", "") in ("T", "data"):
            return self.category(node.value)  # type: ignore[attr-defined]
        if isinstance(node, ast.BinOp):
            return self._operator(node)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.IfExp):
            return _joined(map(self.category, (node.body, node.orelse)))
        if isinstance(node, ast.Name | ast.Attribute):
            is_mask = "mask" in getattr(node, "id", getattr(node, "attr", ""))
            return self._variable(node) or (UNSURE if is_mask else None)
        return None

    def _variable(self, node: ast.Name | ast.Attribute) -> Category:
        is_name = isinstance(node, ast.Name)
        targets = [b.node for b in self.scopes.reaching(node)] if is_name else self.inference.stores_of(node)  # type: ignore[arg-type]
        return _joined(self._assigned(target) for target in targets[:MAX_BINDINGS])

    def _assigned(self, target: ast.AST) -> Category:
        if isinstance(target, ast.Call):  # register_buffer
            return self.category(target.args[1]) if len(target.args) > 1 else None
        owner = self.scopes.parent[target]
        if isinstance(owner, ast.Tuple) and isinstance(
            whole := getattr(self.scopes.parent[owner], "value", 0), ast.Call
        ):
            if method_of(whole) in ("max", "min", "topk", "sort") and owner.elts[1:] == [target]:
                return INT
            return self.category(whole.args[0]) if method_of(whole) == "meshgrid" and whole.args else None
        return self.category(owner.value) if isinstance(owner, ast.Assign) else None

    def _operator(self, node: ast.BinOp) -> Category:
        parts = [self.category(node.left), self.category(node.right)]
        if isinstance(node.op, ast.Div | ast.MatMult) or FLOAT in parts:
            return FLOAT
        if any(isinstance(getattr(side, "value", 0), float) for side in (node.left, node.right)):
            return FLOAT
        if isinstance(node.op, ast.BitAnd | ast.BitOr | ast.BitXor):
            return _joined(parts) or UNSURE
        tensors = [c for c, side in zip(parts, (node.left, node.right), strict=True) if not self._is_python(side)]
        if None in tensors or not tensors:
            return None
        are_ints = all(isinstance(side, ast.Constant) or not self._is_python(side) for side in (node.left, node.right))
        return INT if are_ints and set(tensors) == {INT} else UNSURE

    def _is_python(self, node: ast.expr) -> bool:
        return self.inference.kind(node).is_python

    def _call(self, node: ast.Call) -> Category:
        rule = self.names.rules.get(self.names.path(node.func))
        name = rule.leaf if rule else method_of(node)
        if not rule and (getattr(getattr(node.func, "value", 0), "id", "") == "self" or not name):
            return FLOAT if self.inference.kind(node).is_tensor else None  # a layer
        first = next(iter(node.args), None) if rule else node.func.value  # type: ignore[attr-defined]
        given = [k.value for k in node.keywords if k.arg == "dtype"] + (node.args if name in ("to", "type") else [])
        for value in given:
            if constant := self.names.rules.get(self.names.path(value)):
                if constant.leaf in _GIVES:
                    return _GIVES[constant.leaf]
            elif getattr(value, "attr", "") == "dtype":
                return self.category(value.value)  # type: ignore[attr-defined]
            elif "device" not in ast.unparse(value) and not isinstance(value, ast.Constant):
                return None
        if name in _GIVES or (rule and name in _MAKE_FLOATS):
            return _GIVES.get(name, FLOAT)
        if rule and name in ("arange", "tensor", "as_tensor", "from_numpy"):
            return self._made_from(name, node.args)
        if name == "type_as" and node.args:
            return self.category(node.args[0])
        if isinstance(first, ast.List | ast.Tuple):
            first = next(iter(first.elts), None)
        inner = self.category(first) if first and (name in _KEEPS or name in ("sum", "cumsum")) else None
        return INT if inner == BOOL and name in ("sum", "cumsum") else inner

    def _made_from(self, name: str, arguments: list[ast.expr]) -> Category:
        parts = [part for argument in arguments for part in ast.walk(argument)]
        if any(isinstance(getattr(part, "value", 0), float) or isinstance(part, ast.Div) for part in parts):
            return FLOAT if name == "arange" else None
        return UNSURE if name == "arange" or any(isinstance(part, ast.Constant) for part in parts) else None


def _joined(categories: Iterable[Category]) -> Category:
    found = set(categories)
    if len(found) == 1:
        return found.pop()
    return UNSURE if found - {None, FLOAT} else None
