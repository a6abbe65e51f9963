"""What a module does with attributes, by their names alone, so that other modules can tell a counter from a tensor."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

# Those that torch's own objects keep tensors in.
_OF_TORCH = re.compile(r"(^|_)(weight|bias|data|grad|running_\w+|num_batches_tracked|loc|scale|logits|probs|loss)(_|$)")
_GIVE_NUMBERS = ("len", "int", "float", "bool", "item", "time", "perf_counter")
_OPTION = re.compile(r"""add_argument\(\s*(?:["']-\w["'],\s*)?["']-{0,2}([\w-]+)["'](?!.*torch\.)""")
_NAMED_BY_TEXT = re.compile(r"""(?:register_buffer|register_parameter|setattr)\((?:\w+,)?\s*["'](\w+)""")
# It starts with the dot, since a pattern that starts with fixed text is ten times as quick to search for.
_READ_FROM_OUTSIDE = re.compile(r"\.(?<!\bself\.)(?<!\bnp\.)(?<!\btorch\.)([A-Za-z_]\w*)\b(?![(.])")


def split_chain(node: ast.expr) -> tuple[ast.expr, list[str]]:
    """`a().b.c` as `a()` and the names `b` and `c`."""
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    attributes.reverse()
    return node, attributes


def _is_number(value: ast.expr | None, name: str) -> bool:
    """By its spelling. None, too, is no tensor."""
    if isinstance(value, ast.BinOp):
        return _is_number(value.left, name) and _is_number(value.right, name)
    if isinstance(value, ast.UnaryOp):
        return _is_number(value.operand, name)
    if isinstance(value, ast.Call):
        return getattr(value.func, "id", getattr(value.func, "attr", "")) in _GIVE_NUMBERS
    return isinstance(value, ast.Constant) or (isinstance(value, ast.Attribute) and value.attr == name)


@dataclass
class Attributes:
    numbers: set[str] = field(default_factory=set)  # given a number somewhere
    options: set[str] = field(default_factory=set)  # parsed from the command line
    others: set[str] = field(default_factory=set)  # given something that may be a tensor; methods and properties
    read: set[str] = field(default_factory=set)  # on an object other than `self`

    def note_class(self, definition: ast.ClassDef) -> None:
        for statement in definition.body:
            if isinstance(statement, ast.FunctionDef):
                self.others.add(statement.name)
            elif isinstance(statement, ast.Assign | ast.AnnAssign):
                self.note_store(statement, is_in_class=True)

    def note_store(self, statement: ast.Assign | ast.AugAssign | ast.AnnAssign, is_in_class: bool = False) -> None:
        for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
            parts = getattr(target, "elts", ())
            self.others.update(part.attr for part in parts if isinstance(part, ast.Attribute))
            name: str = getattr(target, "id" if is_in_class else "attr", "")
            if not name:
                continue
            if isinstance(statement, ast.AnnAssign):
                is_number = getattr(statement.annotation, "id", "") in ("int", "float", "bool")
            else:
                is_number = _is_number(statement.value, name)
            if not is_number:
                self.others.add(name)
            elif not isinstance(statement, ast.AugAssign) and getattr(statement.value, "value", 0) is not None:
                self.numbers.add(name)

    def note_text(self, text: str) -> None:
        self.read = set(_READ_FROM_OUTSIDE.findall(text))
        if "add_argument" in text:
            self.options = {name.replace("-", "_") for name in _OPTION.findall(text)}
        if "register_" in text or "setattr" in text:
            self.others.update(_NAMED_BY_TEXT.findall(text))

    @classmethod
    def joined(cls, parts: Iterable[Attributes]) -> Attributes:
        whole = cls()
        for part in parts:
            whole.numbers |= part.numbers
            whole.options |= part.options
            whole.others |= part.others
        return whole

    def holds_number(self, name: str) -> bool:
        return name in self.numbers and name not in self.others and not _OF_TORCH.search(name)

    def holds_option(self, name: str) -> bool:
        return name in self.options and name not in self.others
