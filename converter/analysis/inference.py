"""What an expression can be: a tensor, certainly something else, or unknown.

Unknown is always safe, since the rewrite then decides at run time.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from functools import cached_property
from itertools import chain

from ..rules.model import TENSOR as TENSOR_CLASS
from ..rules.model import Rule
from ..rules.signature import literal_value
from . import known
from .kinds import DATA, INT, INTS, NONE, NUMBER, OBJECT, RESULTS, SEQUENCE, TENSOR, TEXT, UNKNOWN, Kind, Sort, join
from .modules import LOCAL, PADDLE_MODULES
from .names import Names
from .scopes import Binding

MAX_DEPTH = 40
MAX_BINDINGS = 60
MODULE_CLASS = "torch.nn.Module"
_WITHOUT_TORCH = known.DATA_MODULES.union(PADDLE_MODULES)  # what Paddle's code makes keeps Paddle's meaning
_REGISTERING = ("register_buffer", "register_parameter")
_CONSTANTS = {type(None): NONE, bool: NUMBER, int: INT, float: NUMBER, complex: NUMBER, str: TEXT, bytes: TEXT}
_DISPLAYS: dict[type, Kind] = {
    **dict.fromkeys((ast.List, ast.ListComp), SEQUENCE),
    **dict.fromkeys((ast.Dict, ast.Set, ast.DictComp, ast.SetComp, ast.GeneratorExp, ast.Lambda, ast.Slice), OBJECT),
    ast.JoinedStr: TEXT,
}


class Inference:
    def __init__(self, names: Names) -> None:
        self.names, self.scopes, self.rules = names, names.scopes, names.rules
        self._kinds: dict[ast.AST, Kind] = {}
        self._attributes: dict[tuple[ast.ClassDef, str], Kind] = {}
        self._depth = 0

    def kind(self, node: ast.expr) -> Kind:
        if node not in self._kinds:
            if self._depth > MAX_DEPTH:
                return UNKNOWN
            self._kinds[node] = UNKNOWN  # ends a cycle through a loop
            self._depth += 1
            self._kinds[node] = self._infer(node)
            self._depth -= 1
        return self._kinds[node]

    def stored(self, target: ast.AST) -> Kind:
        """The kind of value that an assignment, loop or `with` puts into a target."""
        owner = self.scopes.parent[target]
        if isinstance(owner, (ast.Assign, ast.NamedExpr)):
            return self.kind(owner.value)
        if isinstance(owner, ast.AnnAssign):
            assigned = self.kind(owner.value) if owner.value else UNKNOWN
            return self.annotated(owner.annotation) if assigned in (UNKNOWN, NONE) else assigned
        if isinstance(owner, ast.For | ast.comprehension):
            return self.kind(owner.iter).element()
        if isinstance(owner, ast.Tuple | ast.List):
            has_star = any(isinstance(item, ast.Starred) for item in owner.elts)
            return self.stored(owner).element(None if has_star else owner.elts.index(target))  # type: ignore[arg-type]
        if isinstance(owner, ast.withitem):
            return DATA if self.kind(owner.context_expr).is_data else UNKNOWN
        return SEQUENCE if isinstance(owner, ast.Starred) else UNKNOWN

    def annotated(self, annotation: ast.expr) -> Kind:
        """The kind of value that an annotation describes."""
        annotation = self.scopes.quoted.get(annotation, annotation)
        if isinstance(annotation, ast.Constant):
            return NONE if annotation.value is None else UNKNOWN
        if isinstance(annotation, ast.BinOp):
            return join([self.annotated(annotation.left), self.annotated(annotation.right)])
        if isinstance(annotation, ast.Subscript):
            inner = annotation.slice.elts if isinstance(annotation.slice, ast.Tuple) else [annotation.slice]
            if self.names.path(annotation.value) in ("typing.Optional", "typing.Union"):
                return join(map(self.annotated, inner))
            return self.annotated(annotation.value)
        return self._instance_of(annotation)

    def _infer(self, node: ast.expr) -> Kind:
        if isinstance(node, ast.Name):
            return self._outside(node) or self._joined([b.node for b in self._few(self.scopes.reaching(node))])
        if isinstance(node, ast.Attribute):
            return self._outside(node) or self._attribute(node)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.Constant):
            return _CONSTANTS.get(type(node.value), OBJECT)
        if isinstance(node, ast.BinOp):
            return operator_result(self.kind(node.left), node.op, self.kind(node.right))
        if isinstance(node, ast.UnaryOp):
            return NUMBER if isinstance(node.op, ast.Not) else self.kind(node.operand).shared()
        if isinstance(node, ast.Compare):
            return self._comparison(node)
        if isinstance(node, ast.Subscript):
            whole, index = self.kind(node.value), literal_value(node.slice)
            if isinstance(node.slice, ast.Slice) and whole.sort is Sort.SEQUENCE:
                return whole._replace(items=None)
            return whole.element(index if isinstance(index, int) else None)
        if isinstance(node, ast.Tuple):
            has_star = any(isinstance(item, ast.Starred) for item in node.elts)
            return SEQUENCE if has_star else Kind(Sort.SEQUENCE, items=tuple(self.kind(e).shared() for e in node.elts))
        if isinstance(node, ast.IfExp | ast.BoolOp):
            return join(map(self.kind, node.values if isinstance(node, ast.BoolOp) else (node.body, node.orelse)))
        return _DISPLAYS.get(type(node), UNKNOWN)

    @staticmethod
    def _few(bindings: list[Binding]) -> list[Binding]:
        return bindings if len(bindings) <= MAX_BINDINGS else []

    def _outside(self, node: ast.expr) -> Kind | None:
        """The kind of an imported name, unless it could be a variable of another module."""
        path = self.names.path(node)
        if path == LOCAL:
            return None
        if path.startswith("math."):
            return NUMBER
        if path.rpartition(".")[2].isupper() and "." in path and self.names.modules.libraries.gives_tensors(path):
            return UNKNOWN  # a constant of a library
        rule = self.rules.get(path)
        return RESULTS[rule.returns] if rule and rule.kind == "constant" and rule.returns else OBJECT

    def _joined(self, targets: list[ast.AST]) -> Kind:
        """The kind of a variable, from every place that assigns it."""
        if len(targets) == 1 and not isinstance(self.scopes.parent[targets[0]], ast.AugAssign):  # the usual case
            kind = self._bound(targets[0])
            return UNKNOWN if kind is NONE else kind.shared()
        updates = [owner for target in targets if isinstance(owner := self.scopes.parent[target], ast.AugAssign)]
        kind = join(self._bound(t) for t in targets if not isinstance(self.scopes.parent[t], ast.AugAssign))
        for update in updates:
            kind = join([kind, operator_result(kind, update.op, self.kind(update.value)).shared()])
        return kind.shared()

    def _bound(self, node: ast.AST) -> Kind:
        if isinstance(node, ast.arg):
            return self._parameter(node)
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            return Kind(Sort.OBJECT, call=self.annotated(node.returns) if node.returns else None)
        if isinstance(node, ast.ClassDef):
            return Kind(Sort.OBJECT, call=self._own_instance(node))
        if isinstance(node, ast.Call):  # register_buffer
            return TENSOR
        return self.stored(node) if isinstance(node, (ast.Name, ast.Attribute)) else UNKNOWN

    def _parameter(self, parameter: ast.arg) -> Kind:
        spec: ast.arguments = self.scopes.parent[parameter].args  # type: ignore[attr-defined]
        if parameter in (spec.vararg, spec.kwarg):
            return SEQUENCE if parameter is spec.vararg else OBJECT
        if owner := self._class_of_self(parameter):
            return self._own_instance(owner)
        return self.annotated(parameter.annotation) if parameter.annotation else UNKNOWN

    def _class_of_self(self, parameter: ast.AST) -> ast.ClassDef | None:
        if not isinstance(parameter, ast.arg):
            return None
        method = self.scopes.parent[parameter]
        if not isinstance(method, ast.FunctionDef) or (method.args.posonlyargs or method.args.args)[:1] != [parameter]:
            return None
        owner, decorators = self.scopes.parent[method], method.decorator_list
        is_static = decorators and any(getattr(decorator, "id", "") == "staticmethod" for decorator in decorators)
        return owner if isinstance(owner, ast.ClassDef) and not is_static else None

    def _class_behind(self, node: ast.expr) -> ast.ClassDef | None:
        """The class whose `self` an expression is."""
        bindings = self.scopes.reaching(node) if isinstance(node, ast.Name) else []
        return self._class_of_self(bindings[0].node) if len(bindings) == 1 else None

    def _own_instance(self, definition: ast.ClassDef) -> Kind:
        is_tensor = any(self._instance_of(base).is_tensor for base in definition.bases)
        return UNKNOWN if is_tensor else OBJECT

    def _instance_of(self, class_name: ast.expr) -> Kind:
        path = self.names.path(class_name)
        if rule := self.rules.get(path):
            return self._result(rule).shared() if rule.kind == "class" or rule.returns == "tensor" else UNKNOWN
        if path.partition(".")[0] in _WITHOUT_TORCH:
            return DATA
        if path == LOCAL and isinstance(class_name, ast.Name):
            return self.kind(class_name).call or UNKNOWN
        return known.CALLS.get(path, UNKNOWN)

    @staticmethod
    def _result(rule: Rule) -> Kind:
        if rule.kind == "class" and rule.returns is None:
            return Kind(Sort.OBJECT, call=RESULTS[rule.forward] if rule.forward else None)
        return RESULTS[rule.returns]

    @cached_property
    def _attribute_stores(self) -> dict[tuple[ast.ClassDef | None, str], list[ast.AST]]:
        """The places that assign each attribute; under None, those whose object is not a `self`."""
        stores: defaultdict[tuple[ast.ClassDef | None, str], list[ast.AST]] = defaultdict(list)
        for node in chain.from_iterable(self.scopes.attribute_uses.values()):
            if isinstance(node.ctx, ast.Store):
                stores[self._class_behind(node.value), node.attr].append(node)
            elif node.attr in _REGISTERING and isinstance(call := self.scopes.parent[node], ast.Call) and call.args:
                stores[self._class_behind(node.value), str(literal_value(call.args[0]))].append(call)
        return stores

    def stores_of(self, attribute: ast.Attribute) -> list[ast.AST]:
        """The places in its class that assign an attribute of `self`."""
        owner = self._class_behind(attribute.value)
        return self._attribute_stores.get((owner, attribute.attr), []) if owner else []

    def _attribute(self, node: ast.Attribute) -> Kind:
        if owner := self._class_behind(node.value):
            return self._own_attribute(owner, node.attr)
        receiver = self.kind(node.value)
        if node.attr == "shape":
            return INTS
        if receiver.is_data:
            return DATA
        holder = getattr(node.value, "id", getattr(node.value, "attr", ""))
        if holder in known.OPTION_HOLDERS and self.names.modules.attributes.holds_option(node.attr):
            return DATA
        if receiver.call and receiver.call.is_tensor and node.attr in ("weight", "bias"):
            return TENSOR
        rule = self.rules.member(node.attr)
        if rule and rule.kind == "property" and (receiver.is_tensor or rule.returns == "int"):
            return RESULTS[rule.returns]
        return UNKNOWN

    def _own_attribute(self, owner: ast.ClassDef, name: str) -> Kind:
        if (owner, name) not in self._attributes:
            self._attributes[owner, name] = UNKNOWN
            stores = self._attribute_stores.get((owner, name), [])
            elsewhere = self._attribute_stores.get((None, name), [])
            if stores and len(stores) + len(elsewhere) <= MAX_BINDINGS:
                self._attributes[owner, name] = self._joined(stores + elsewhere)
        return self._attributes[owner, name]

    def _comparison(self, node: ast.Compare) -> Kind:
        if isinstance(node.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn):
            return NUMBER
        operands = [self.kind(node.left), *map(self.kind, node.comparators)]
        if any(kind.sort in (Sort.TEXT, Sort.SEQUENCE) for kind in operands):
            return DATA
        if any(kind.is_tensor for kind in operands):
            return TENSOR
        return DATA if all(kind.is_data for kind in operands) else UNKNOWN

    def _call(self, node: ast.Call) -> Kind:
        path = self.names.path(node.func)
        if path != LOCAL:
            return self._library_call(path, node)
        if isinstance(node.func, ast.Attribute) and (result := self._method_call(node.func, node)):
            return result
        callee = self.kind(node.func)
        return DATA if callee.sort is Sort.DATA and self.names.has_paddle_code else callee.call or UNKNOWN

    def _library_call(self, path: str, node: ast.Call) -> Kind:
        if rule := self.rules.get(path):
            result = self._result(rule)
            if any(keyword.arg in ("out", "inplace", None) for keyword in node.keywords):
                return result._replace(fresh=False, call=result.call and result.call.shared())
            return result
        if path.partition(".")[0] in _WITHOUT_TORCH:
            return DATA
        if path == "typing.cast" and node.args:
            return self.annotated(node.args[0])
        if path in known.NUMERIC and node.args:
            kind = join(map(self.kind, node.args))
            return kind if kind.is_number else UNKNOWN
        if path in known.SAME_ITEMS and node.args:
            items = self.kind(node.args[0]).element()
            return known.CALLS.get(path, OBJECT)._replace(item=items if items.is_tensor or items.items else None)
        if path in ("builtins.enumerate", "builtins.zip") and node.args:
            columns = [self.kind(argument).element() for argument in node.args]
            if not any(isinstance(argument, ast.Starred) for argument in node.args):
                row = tuple(columns) if path == "builtins.zip" else (INT, columns[0])
                return Kind(Sort.OBJECT, item=Kind(Sort.SEQUENCE, items=row))
        return known.CALLS.get(path, NUMBER if path.startswith("math.") and path != "math.prod" else UNKNOWN)

    def _method_call(self, method: ast.Attribute, call: ast.Call) -> Kind | None:
        receiver = self.kind(method.value)
        if receiver.is_data:
            return known.METHODS.get(method.attr, DATA)
        if not receiver.is_python and (rule := self.rules.get(f"{TENSOR_CLASS}.{method.attr}")):
            if method.attr == "size":
                return INT if call.args or call.keywords else INTS
            if method.attr == "split" and call.args and self.kind(call.args[0]).sort is Sort.TEXT:
                return DATA
            if receiver.is_tensor and rule.returns:
                return RESULTS[rule.returns]
        if (rule := self.rules.get(f"{MODULE_CLASS}.{method.attr}")) and (rule.returns or "").endswith("tensors"):
            return RESULTS[rule.returns]
        if method.attr in known.SEARCHES and call.args and method.attr not in self.names.modules.attributes.others:
            return None if receiver.is_tensor or self._class_behind(method.value) else DATA
        return None if self._class_behind(method.value) else known.METHODS.get(method.attr)


def operator_result(left: Kind, operator: ast.operator, right: Kind) -> Kind:
    if left.sort is Sort.TEXT:
        return TEXT
    if Sort.SEQUENCE in (left.sort, right.sort) and not (left.is_data and right.is_data):
        return DATA if Sort.DATA in (left.sort, right.sort) else SEQUENCE
    if left.is_tensor or right.is_tensor:
        # The other side may be an object that defines the operator itself.
        return Kind(Sort.UNKNOWN if OBJECT.sort in (left.sort, right.sort) else Sort.TENSOR, fresh=True)
    if left.is_number and right.is_number:
        stays_whole = left == right == INT and not isinstance(operator, ast.Div | ast.Pow)
        return INT if stays_whole else NUMBER
    if right.sort is Sort.TEXT:
        return TEXT
    return DATA if left.is_data and right.is_data else Kind(Sort.UNKNOWN, fresh=True)
