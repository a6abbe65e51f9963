"""Finding, in one module, the facts that decide how plain the project's layers and optimizers can be."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from ..analysis.inference import MODULE_CLASS, Inference
from ..analysis.modules import LOCAL
from ..analysis.origins import method_of
from ..rules.model import Rule
from ..rules.signature import arguments_of, literal_value
from .facts import ANY, FUNCTION, LAYER, OPTIMIZER, Facts
from .holders import Holders
from .layout import hides_its_layer, suits_any_layout
from .model import plain_of, watched_attributes
from .parameter_loops import uses_in_loop
from .rates import rate_read

_OF_TRAINING = re.compile(r"(?i)optim|sched|^opt(_|$)|_opt$")
_OF_RATES = frozenset({"param_groups", "get_last_lr"})
_SAVED = ("state_dict", "load_state_dict", "state")  # which layers and other objects have too


class Survey:
    def __init__(self, inference: Inference, path: str) -> None:
        self.inference, self.scopes, self.names, self.path = inference, inference.scopes, inference.names, path
        self.facts, self.holders = Facts(), Holders(inference, path)
        self._watched = watched_attributes(self.names.rules)
        module = self.names.rules.get(MODULE_CLASS)
        self._of_modules = frozenset(plain_of(module).foreign if module else ())

    def run(self) -> Facts:
        reads_class_names = bool(re.search(r"(__class__|type\(\w+\))\.__name__", self.scopes.source.text))
        for node in self.scopes.unskipped_nodes():
            if isinstance(node, ast.Attribute):
                self._attribute(node)
            elif isinstance(node, ast.Call):
                self._call(node)
            elif isinstance(node, ast.ClassDef):
                self._class(node)
            elif isinstance(node, ast.For | ast.comprehension):
                for attribute, use, what in uses_in_loop(self.scopes, node):
                    self.note_use(attribute, [ANY], use, what)
            elif isinstance(node, ast.keyword):
                self._keyword(node)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._text(node, node.value, reads_class_names)
        for library in self.names.modules.libraries_of(self.names.file):
            if not library.is_optional:
                self.facts.uses["weight", ANY] = f"{self.path} imports {library.module}, which expects torch's layout"
        return self.facts

    def reason(self, node: ast.AST, what: str) -> str:
        return f"{self.path}:{getattr(node, 'lineno', 1)} {what}"

    def note_use(self, attribute: str, holders: Iterable[str], node: ast.AST, what: str) -> None:
        for holder in holders:
            self.facts.uses.setdefault((attribute, holder), self.reason(node, what))

    def block(self, family: str, node: ast.AST, what: str) -> None:
        self.facts.blocked.setdefault(family, self.reason(node, what))

    def _computes_itself(self, node: ast.AST) -> bool:
        """Whether the enclosing class has a `forward` that leaves nothing to its base, which misses a new setting."""
        if (owner := self.holders.class_around(node)) is None:
            return False
        calls_base = any(getattr(part, "attr", "") == "forward" for part in ast.walk(owner))
        return not calls_base and any(getattr(member, "name", "") == "forward" for member in owner.body)

    def _attribute(self, node: ast.Attribute) -> None:
        parent, is_write = self.scopes.parent[node], not isinstance(node.ctx, ast.Load)
        if is_write:
            self._store(node, parent)
        if self._may_freeze(node, parent):
            self.note_use("frozen", [ANY], node, "may freeze a layer, whose gradient Paddle then gets wrong")
            self.note_use("half frozen", self._half_frozen(node), node, "freezes only a weight or a bias")
        if node.attr in ("mark_dirty", "mark_non_differentiable", "set_materialize_grads"):
            self.block(FUNCTION, node, f"calls `{node.attr}`")
        if node.attr in self._of_modules:
            self._of_module(node, is_write)
        if node.attr == "register_forward_hook":
            self.note_use("hooked", [ANY], node, "lets a hook keep what a layer gives")
        if is_write and node.attr in _OF_RATES and self.holders.class_around(node):
            self.block(OPTIMIZER, node, f"has a `{node.attr}` of its own")
        if rate_read(self.scopes, node):
            return
        if node.attr not in self._watched or self.names.reference_within(node):
            return
        if getattr(parent, "func", None) is node and self.names.rules.member(node.attr):
            return  # `x.stride()`
        if node.attr in _SAVED:
            if _OF_TRAINING.search(getattr(node.value, "attr", getattr(node.value, "id", ""))):
                self.block(OPTIMIZER, node, f"uses `{node.attr}` of an optimizer or a scheduler")
            variables = [holder for holder in self.holders.of(node.value) if re.match(r"name:\w", holder)]
            self.note_use(node.attr, variables, node, f"uses `{node.attr}` of an optimizer or a scheduler")
            return
        if is_write and getattr(node.value, "id", "") == "self" and self._computes_itself(node):
            is_write = node.attr.startswith("running_")
        holders, verb = self.holders.of(node.value), "assigns" if is_write else "reads"
        if node.attr != "weight" or not suits_any_layout(self.names, node):
            self.note_use(
                node.attr + "=" * is_write, holders, node, f"{verb} `{node.attr}` of what may be such an object"
            )
        if node.attr == "weight":
            self.note_use("weight's name", holders, node, "reads `weight` of a layer")

    @staticmethod
    def _may_freeze(node: ast.Attribute, parent: ast.AST) -> bool:
        if node.attr == "requires_grad_" and isinstance(parent, ast.Call):
            values = [*parent.args, *(keyword.value for keyword in parent.keywords)]
        else:
            is_assigned = node.attr == "requires_grad" and isinstance(node.ctx, ast.Store)
            values = [getattr(parent, "value", node)] if is_assigned else []
        return any(literal_value(value) is not True for value in values)

    def _half_frozen(self, flag: ast.Attribute) -> list[str]:
        """The holders of layers of which this may freeze one parameter. A norm of Paddle's then trains neither."""
        if isinstance(flag.value, ast.Attribute):
            return self.holders.of(flag.value.value) if flag.value.attr in ("weight", "bias") else []
        loop = next((outer for outer in self.scopes.ancestors(flag) if isinstance(outer, ast.For)), None)
        return [ANY] if loop and re.search("bias|weight", ast.unparse(loop)) else []

    def _of_module(self, node: ast.Attribute, is_write: bool) -> None:
        is_called = getattr(self.scopes.parent[node], "func", None) is node
        if node.attr in ("train", "backward", "full", "astype", "sublayers", "_apply"):  # Paddle's layers have these
            if is_write and getattr(node.value, "id", "") == "self" and self._is_in_layer(node):
                self.block(LAYER, node, f"assigns `{node.attr}`, which a Paddle layer needs for itself")
        elif node.attr == "compile":
            if is_called and not getattr(self.scopes.parent[node], "args", None):
                self.block(LAYER, node, "calls `compile`, which a Paddle layer lacks")
        elif (is_called or node.attr.startswith("_")) and not self.inference.kind(node.value).is_data:
            self.block(LAYER, node, f"uses `{node.attr}`, which a Paddle layer lacks")

    def _is_in_layer(self, node: ast.AST) -> bool:
        owner = self.holders.class_around(node)
        return owner is not None and self._is_layer(owner)

    def _is_layer(self, definition: ast.ClassDef) -> bool:
        has_forward = any(getattr(member, "name", "") == "forward" for member in definition.body)
        paths = [self.names.path(base) for base in definition.bases]
        return any(path.startswith("torch.nn.") or (has_forward and path == LOCAL) for path in paths)

    def _store(self, target: ast.Attribute, statement: ast.AST) -> None:
        value = getattr(statement, "value", None) if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        if value is None or literal_value(value) is not None:
            is_made = value is not None and (self.holders.is_made(value) or self.inference.kind(value).is_data)
            (self.facts.made if is_made else self.facts.handed).add(f".{target.attr}")
        if self.names.rules.member(target.attr) and getattr(target.value, "id", "") == "self":
            self.facts.defined.add(target.attr)

    def _call(self, node: ast.Call) -> None:
        path = self.names.path(node.func)
        if path in ("builtins.getattr", "builtins.hasattr", "builtins.setattr") and len(node.args) > 1:
            if isinstance(name := literal_value(node.args[1]), str) and name in self._watched:
                name = "weight's name" if name == "weight" and path == "builtins.hasattr" else name
                self.note_use(
                    name + "=" * ("setattr" in path), self.holders.of(node.args[0]), node, f"asks for `{name}`"
                )
        elif path == "builtins.isinstance" and len(node.args) == 2 and any(self._variables(node.args[1])):
            self.note_use("as a class", [ANY], node, "tests for a class that a variable holds")
        elif (rule := self.names.rules.get(path)) and plain_of(rule).inspects:
            self._inspection(node, rule)
        elif method_of(node) == "state_dict" and self._is_written_into(node):
            self.block(LAYER, node, "writes into a tensor of `state_dict()`, which on Paddle is the parameter itself")
        elif method_of(node) in ("to", "type", "half", "double", "bfloat16") and self._casts_layer(node):
            self.block(LAYER, node, "casts a layer")

    def _inspection(self, node: ast.Call, rule: Rule) -> None:
        """A call of a function that looks into layers."""
        call, inspects = rule.bind(arguments_of(node)), plain_of(rule).inspects
        first = call.value(call.signature.positional[0]) if call and call.signature.positional else None
        if inspects == "fans":
            self.note_use("weight", [ANY] * hides_its_layer(first), node, "takes the fans of what may be a weight")
        elif inspects == "all" or first is None:
            self.block(LAYER, node, f"calls {rule.name}, which expects torch's layers")
        else:
            for attribute in ("weight", "weight's name", "flat weights") if inspects == "weight" else (ANY,):
                self.note_use(attribute, self.holders.of(first), node, f"passes a layer to {rule.name}")

    def _is_written_into(self, state: ast.Call) -> bool:
        entry = self.scopes.parent[state]
        part = self.scopes.parent[entry]
        return isinstance(entry, ast.Subscript) and isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store)

    def _casts_layer(self, call: ast.Call) -> bool:
        receiver = call.func.value  # type: ignore[attr-defined]
        name = getattr(receiver, "attr", getattr(receiver, "id", ""))
        is_layer = self.inference.kind(receiver).call is not None or name in ("model", "net", "module", "self")
        return is_layer and (method_of(call) != "to" or bool(re.search("dtype|float|half|double", self._shown(call))))

    @staticmethod
    def _shown(call: ast.Call) -> str:
        return " ".join(map(ast.unparse, (*call.args, *call.keywords)))

    def _variables(self, classes: ast.expr) -> Iterator[ast.expr]:
        for item in getattr(classes, "elts", [classes]):
            if isinstance(item, ast.Attribute) and getattr(item.value, "id", "") == "self":
                yield item
            elif isinstance(item, ast.Name) and self.names.path(item) == LOCAL:
                nodes = (binding.node for binding in self.scopes.reaching(item))
                yield from (item for node in nodes if isinstance(node, ast.Name | ast.arg))

    def _class(self, node: ast.ClassDef) -> None:
        names = {member.name: member for member in node.body if isinstance(member, ast.FunctionDef)}
        self.facts.defined.update(filter(self.names.rules.member, names))
        for base in node.bases:
            if self.names.modules.libraries.gives_tensors(path := self.names.path(base)):
                for family in (LAYER, OPTIMIZER):
                    self.block(family, node, f"extends {path}, which expects torch's layers and optimizers")
        for name in sorted(names.keys() & _OF_RATES):
            self.block(OPTIMIZER, names[name], f"has a `{name}` of its own")
        for name in sorted(names.keys() & {"setup_context", "jvp", "vmap"}):
            self.block(FUNCTION, names[name], f"defines `{name}`")
        for name in sorted(self._of_modules & names.keys() - {"backward", "full", "astype", "compile"}):
            if self._is_layer(node):
                self.block(LAYER, names[name], f"overrides `{name}`, which Paddle does not call as torch does")

    def _keyword(self, node: ast.keyword) -> None:
        call = self.scopes.parent[node]
        if node.arg in ("retain_graph", "create_graph") and literal_value(node.value) not in (False, None):
            self.block(FUNCTION, node, "may run a backward pass twice, which Paddle's own `PyLayer` does not survive")
        if node.arg and isinstance(call, ast.Call) and not self.names.reference(call.func):
            self.facts.options.add((node.arg, _shown(node.value)))
            if node.arg == "params" and self.names.path(call.func) == "builtins.dict":
                self._group(call, [keyword.arg for keyword in call.keywords])

    def _group(self, node: ast.AST, keys: list[object]) -> None:
        if any(key not in ("params", "weight_decay") for key in keys):
            self.block(OPTIMIZER, node, "gives a group of parameters settings that Paddle reads otherwise")

    def _text(self, node: ast.AST, text: str, reads_class_names: bool) -> None:
        holder = self.scopes.parent[node]
        if isinstance(holder, ast.Dict) and node in holder.keys:
            self.facts.options.add((text, _shown(holder.values[holder.keys.index(node)])))
            if text == "params":
                self._group(holder, [literal_value(key) if key else None for key in holder.keys])
        elif isinstance(holder, ast.Subscript) and isinstance(holder.ctx, ast.Store):
            self.facts.options.add((text, ""))
        if text.rpartition(".")[2] in ("running_mean", "running_var", "num_batches_tracked"):
            for attribute in ("running_mean", "running_mean in state"):
                self.note_use(attribute, [ANY], node, f"names `{text.rpartition('.')[2]}`")
        elif reads_class_names and len(text) > 2 and text.isidentifier():
            self.facts.class_words.setdefault(text, self.reason(node, f"may look for `{text}` in the name of a class"))


def _shown(value: ast.expr) -> str:
    return repr(value.value) if isinstance(value, ast.Constant) else ""
