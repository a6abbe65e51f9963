"""What a plain rewrite of one module works with, beside what every rewrite does."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping
from functools import cached_property

from ..analysis.names import Names, Reference
from ..report.codes import Code
from ..report.results import Diagnostic, Use
from ..rewrite.context import Context
from ..rewrite.fragments import Operand
from ..rules.model import Rule
from .dtypes import Dtypes
from .facts import ANY, OPTIMIZER
from .helper_library import write_helpers
from .model import HELPERS, plain_of
from .naming import PlainNaming
from .survey import Survey

DIFFERENCES = {
    "random": "Random numbers are Paddle's: their distribution is torch's, but a seed gives other values.",
    "device": "New tensors and layers lie on Paddle's default device, which is the accelerator if there is one.",
    "state": "State has Paddle's names and layout. `torch2paddle weights --model` converts a checkpoint.",
    "variance": "BatchNorm keeps the biased variance of each batch as its running variance; torch keeps the unbiased.",
}
_NO_PLAIN_FORM = "it has no plain translation for this use"
_NAME_IN_TEMPLATE = re.compile(rf"\b({HELPERS}\.\w+|paddle\.nn(\.\w+)+|paddle\.optimizer(\.\w+)+)")


class PlainContext(Context):
    naming: PlainNaming

    def __init__(self, names: Names, path: str, needing_shims: Collection[ast.alias] = ()) -> None:
        super().__init__(names, path)
        self.naming, self.path = PlainNaming(names), path
        self.known = self.naming.known
        self.survey = Survey(self.inference, path)
        self._reasons: dict[tuple[int, str], str] = {}
        self._differences: dict[str, ast.expr | ast.stmt] = {}

    @cached_property
    def dtypes(self) -> Dtypes:
        return Dtypes(self.inference)

    def fill(
        self, template: str, operands: Mapping[str, Operand], at: ast.AST, reference: Reference | None = None
    ) -> Operand:
        """Also spells helpers, and Paddle's namespaces through the user's names for them."""
        spelled: dict[str, Operand] = {}

        def placeholder(name: re.Match[str]) -> str:
            key = f"_name_{len(spelled)}"
            spelled[key] = Operand(self.naming.spell(name[0], at, reference))
            return key

        return super().fill(_NAME_IN_TEMPLATE.sub(placeholder, template), {**operands, **spelled}, at, reference)

    def placeholder(self, api: str, at: ast.AST, reference: Reference | None = None) -> str:
        """As a base class, a decorator or a type, it takes the shims to put off the error until it matters."""
        call = self.scopes.parent[at]
        is_called = getattr(call, "func", None) is at
        if (
            is_called
            and call not in getattr(self.scopes.parent[call], "decorator_list", ())
            and self.naming.can_use_helpers(at)
        ):
            return self.naming.spell(f"{HELPERS}.unsupported", at) + self.text.quoted(f'("{api}")', at)
        return super().placeholder(api, at, reference)

    def shadows_builtin(self, template: str, parameters: set[str]) -> bool:
        return super().shadows_builtin(template, {*parameters, HELPERS})

    def note_plain(self, rule: Rule, node: ast.expr | ast.stmt) -> None:
        for difference in plain_of(rule).differs:
            self._differences[difference] = node

    def give_up(self, api: str, node: ast.expr | ast.stmt, reason: str | None = None) -> None:
        """Leave a use to the default conversion, which counts on the patches."""
        self._reasons[node.lineno, api] = reason or _NO_PLAIN_FORM
        self.naming.root("patches", node, ())

    def finish(self) -> None:
        """After the imports are rewritten."""
        write_helpers(self)
        self._note_imports()
        lines = {getattr(node, "lineno", 1) for root in ("shims", "patches") for node, _ in self.naming.demands[root]}
        uses = [u if u.fate != "shim" or u.line in lines else Use(u.api, "native", u.line) for u in self.ledger.uses]
        self.ledger.uses = [Use(u.api, "shim", u.line) if self._was_given_up(u) else u for u in uses]
        marked = {use.line for use in uses if use.fate == "marked"}
        reasons = {(use.line, use.api): _NO_PLAIN_FORM for use in uses if use.fate == "shim"} | self._reasons
        for line in lines - {line for line, _ in reasons} - marked:
            reasons[line, ""] = "Paddle gives it another meaning"
        for (line, api), reason in reasons.items():
            self._note(Code.T303, line, f"{api or 'This line'} needs the shims: {reason}.", api)
        for difference, node in self._differences.items():
            self._note(Code.T304, node.lineno, DIFFERENCES[difference])

    def _note_imports(self) -> None:
        """An import that others take over, or whose uses are not all seen, keeps torch's signature."""
        for node, alias in self.naming.aliases.items():
            if alias.is_kept and (alias.home or "").startswith("shims"):
                self._reasons[node.lineno, alias.path] = (
                    "other modules, or lines that stay as they are, use this import"
                )
                self.survey.facts.types.update([(ANY, "")] * alias.path.startswith("torch.nn"))
                if alias.path.startswith("torch.optim"):
                    self.survey.block(OPTIMIZER, node, f"hands on {alias.path}")

    def _was_given_up(self, use: Use) -> bool:
        return use.fate == "native" and (use.line, use.api) in self._reasons

    def _note(self, code: Code, line: int, message: str, api: str = "") -> None:
        self.ledger.notes.append(Diagnostic(self.path, line, 1, code.name, message, api))
