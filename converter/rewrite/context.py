"""Everything that a rewrite of one module works with."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping
from functools import cached_property

from ..analysis.aliasing import Aliasing
from ..analysis.inference import Inference
from ..analysis.names import Names, Reference
from ..analysis.views import Views
from ..report.codes import Code
from ..rules.model import Rule
from .fragments import Operand, parse_template
from .ledger import Ledger
from .naming import ROOT_MODULES, Naming
from .text import Text

DEFAULT_ADVICE = "Write it with Paddle's API, or add a rule for it."
_NARROW_INTEGERS = [  # each starts with fixed text, which is quick to search for
    re.compile(sign) for sign in (r"int(8|16)\b", "ByteTensor", "CharTensor", "ShortTensor", r"\.(byte|char|short)\b")
]


class Context:
    def __init__(self, names: Names, path: str, needing_shims: Collection[ast.alias] = ()) -> None:
        self.names, self.scopes, self.rules = names, names.scopes, names.rules
        self.inference = Inference(names)
        self.aliasing = Aliasing(self.inference)
        self.naming = Naming(names, needing_shims)
        self.text = Text(self.scopes)
        self.ledger = Ledger(self.text, path)
        self.made_variables: dict[str, bool] = {}  # by name: whether the module asks for the gradient of such a tensor

    @cached_property
    def views(self) -> Views:
        return Views(self.inference)

    @cached_property
    def names_narrow_integers(self) -> bool:
        """Whether the module mentions an integer dtype of 8 or 16 bits, so that any of its tensors may have one."""
        return any(sign.search(self.scopes.source.text) for sign in _NARROW_INTEGERS)

    def shim(self, name: str, at: ast.AST) -> str:
        """The spelling of `shims.<name>` at a node."""
        return self.naming.spell(f"shims.{name}", at)

    def count(self, api: str, dotted: str, node: ast.expr | ast.stmt) -> None:
        """Count a use by what it leads to: a dotted name or a template."""
        self.ledger.count(api, "shim" if dotted == "shims" or "shims." in dotted else "native", node)

    def fill(
        self, template: str, operands: Mapping[str, Operand], at: ast.AST, reference: Reference | None = None
    ) -> Operand:
        """A rule's expression with its parameters, `paddle` and `shims` filled in."""
        parsed = parse_template(self.text.quoted(template, at))
        origins = reference.aliases if reference else ()
        roots = {root: Operand(self.naming.root(root, at, origins)) for root in ROOT_MODULES if root in parsed.required}
        self.naming.note_packages(template)
        return parsed.fill({**roots, **operands})

    def shadows_builtin(self, template: str, parameters: set[str]) -> bool:
        free = parse_template(template).required.keys() - parameters - ROOT_MODULES.keys()
        return any(name in self.scopes.all_bindings for name in free)

    def placeholder(self, api: str, at: ast.AST, reference: Reference | None = None) -> str:
        """An expression that raises when it is used."""
        return self.naming.spell("shims.unsupported", at, reference) + self.text.quoted(f'("{api}")', at)

    def finish(self) -> None:
        """Called once the imports are rewritten."""

    def mark_unsupported(self, api: str, rule: Rule | None, node: ast.expr | ast.stmt) -> None:
        advice = rule.unsupported if rule and rule.unsupported else DEFAULT_ADVICE
        self.ledger.mark(Code.T101, api, node, f"{api} is not converted. {advice}")
