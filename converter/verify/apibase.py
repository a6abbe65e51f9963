"""Prove a rule: run a torch program and its conversion, in every argument form, and compare them."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..project.convert import convert_text
from ..rules.model import Rule
from ..rules.ruleset import RuleSet, read_document
from .bench import Bench, shared_bench
from .compare import Comparison
from .forms import ALL_KEYWORD, AS_WRITTEN, DEFAULTS_OMITTED, Program
from .runner import Outcome

PathLike = str | os.PathLike[str]
_DOTTED_NAME = re.compile(r"\w+(\.\w+)+(?<!\.py)")  # any other name only labels the test
_EXISTS = "import pkgutil\nfound = bool([pkgutil.resolve_name({!r})])\n"
_WITHOUT_SHIMS = '\nassert "paddle_shims" not in __import__("sys").modules, "an import has loaded the shims"\n'
_UNPATCHED = """
import runpy
import paddle_shims
verdict = runpy.run_path({!r})["run"]({!r}, {!r}, globals(), {})
if verdict != "ran":
    globals().update(dict.fromkeys({!r}))
"""


class _WithoutMirrors(RuleSet):
    """No namespace is bound to the shims, where a use would pass its changed rule by."""

    binds_namespaces = False


class APIBase:
    """Tests of one torch API, such as `APIBase("torch.cat")`.

    `rules` are rule files that extend the built-in ones. `path` holds folders from which both sides can import.
    `plain_output` converts as `--plain` does. The code as written must then do without the shims.
    """

    def __init__(
        self, api: str, *, rules: Iterable[PathLike] = (), path: Iterable[PathLike] = (), plain_output: bool = False
    ) -> None:
        self.api, self._plain_output = api, plain_output
        self._rule_files = tuple(Path(file).resolve() for file in rules)
        self._search_path = tuple(Path(folder).resolve() for folder in path)

    def run(
        self,
        pytorch_code: str,
        compared: Sequence[str] = ("result",),
        *,
        expect_code: str | None = None,
        expect_mark: str | None = None,
        expect_error: bool = False,
        plain: str | None = None,
        forms: bool = True,
        skip_forms: Collection[str] = (),
        check_values: bool = True,
        rtol: float | None = None,
        atol: float | None = None,
        isolated: bool = False,
        timeout: float = 120,
    ) -> list[str]:
        """Raise AssertionError unless the `compared` variables agree. Returns the names of the forms checked.

        docs/rules.md describes the options.
        """
        code = _dedented(pytorch_code)
        texts = tuple(repr(read_document(file)).encode() for file in self._rule_files)
        bench = shared_bench(self._rule_files, self._search_path, texts)
        conversion = convert_text(code, bench.rules, plain=self._plain_output)
        if self._plain_output and conversion._needs and expect_code is None and expect_mark is None:
            raise AssertionError(f"{self.api}: the output needs the shims\n{conversion.code}")
        if expect_code is not None and conversion.code.strip() != _dedented(expect_code).strip():
            raise AssertionError(
                f"{self.api}: the output is\n{conversion.code}\nbut should be\n{_dedented(expect_code)}"
            )
        rule = bench.rules.get(self.api)
        is_unknown_name = rule is None and _DOTTED_NAME.fullmatch(self.api) and not bench.rules.namespace(self.api)
        if is_unknown_name and not self.api.endswith("__") and self.api.rpartition(".")[2] not in code:
            raise AssertionError(f"the code does not use {self.api}")
        if expect_mark is not None:
            if not any(diagnostic.code == expect_mark for diagnostic in conversion.diagnostics):
                raise AssertionError(f"{self.api}: no {expect_mark} mark in\n{conversion.code}")
            return [AS_WRITTEN]
        if not compared and expect_code is None and not expect_error:
            raise ValueError("name a variable to compare, or expect an output, a mark or an error")
        if plain is not None and rule is None:
            raise AssertionError(f"{self.api} has no rule in whose place plain {plain} could run")
        program = Program(code, rule, bench.rules) if rule else None
        if program and not program.uses:
            raise AssertionError(f"the code does not use {self.api}")
        trial = _Trial(
            self.api, bench, tuple(compared), Comparison(check_values, rtol, atol), timeout, self._plain_output
        )
        if not self._plain_output:
            bench.start()
        try:
            if is_unknown_name:
                trial.check_name()
            if expect_error:
                trial.check_error(code)
                return [AS_WRITTEN]
            checked = trial.check(code, program if forms else None, skip_forms)
            if plain is not None and rule:
                trial.check_plain_falls_short(code, rule, plain)
            return checked
        finally:
            if isolated:
                bench.stop()


def _dedented(code: str) -> str:
    return textwrap.dedent(code).strip("\n") + "\n"


@dataclass
class _Trial:
    api: str
    bench: Bench
    variables: tuple[str, ...]
    comparison: Comparison
    timeout: float
    plain_output: bool

    def check(self, code: str, program: Program | None, skipped: Collection[str]) -> list[str]:
        self._agree(AS_WRITTEN, code, self._accepted(AS_WRITTEN, code))
        checked, seen = [AS_WRITTEN], {code}
        if program is None:
            return checked
        if checking := program.checking_result():
            self._accepted("returns", checking)
        for name, variant in (self._forms(program, skipped) | program.aliases()).items():
            base_name = name.partition(",")[0]
            if base_name in skipped:
                continue
            if variant not in seen:
                seen.add(variant)
                outcome = self._on_torch(variant)
                # Without its options a call may be senseless.
                if outcome.status == "error" and base_name == DEFAULTS_OMITTED:
                    continue
                self._agree(name, variant, self._accepted(name, variant, outcome))
            checked.append(name)
        return list(dict.fromkeys(checked))

    def check_error(self, code: str) -> None:
        converted = self._converted(AS_WRITTEN, code)
        for side, text, outcome in (
            ("torch", code, self._on_torch(code)),
            ("Paddle", converted, self._on_paddle(converted)),
        ):
            if outcome.status != "error":
                raise self._failure(
                    AS_WRITTEN, f"no error on {side}" + f": {outcome.content}" * (outcome.status == "died"), text
                )

    def check_name(self) -> None:
        """For an API without a rule of its own, such as an operator."""
        found = self.bench.torch.run(_EXISTS.format(self.api), ["found"], self.timeout)
        if found.status != "values":
            raise AssertionError(f"{self.api} has no rule, and is no name of torch")

    def check_plain_falls_short(self, code: str, rule: Rule, target: str) -> None:
        """Fail once Paddle's own call agrees with torch: the shim can then retire."""
        entry = self.bench.rules.entries[rule.name]
        renamed = {key: entry[key] for key in ("kind", "signature", "aliases") if key in entry} | {"target": target}
        rules = _WithoutMirrors({**self.bench.rules.entries, rule.name: renamed})
        converted = convert_text(code, rules).code
        script, is_called = str(Path(__file__).with_name("unpatched.py")), rule.kind not in ("constant", "property")
        program = _UNPATCHED.format(script, converted, target, is_called, self.variables)
        outcome = self.bench.paddle.run(program, ["verdict", *self.variables], self.timeout)
        if outcome.status == "died":
            return
        verdict = outcome.content["verdict"] if outcome.status == "values" else "raised"
        if verdict in ("absent", "unused"):
            problem = "is no name of Paddle" if verdict == "absent" else "is never called"
            raise self._failure(AS_WRITTEN, f"plain {target} {problem}", converted)
        if verdict == "ran" and not self._difference(self._accepted(AS_WRITTEN, code), outcome.content):
            raise self._failure(AS_WRITTEN, f"plain {target} agrees with torch here", converted)

    def _forms(self, program: Program, skipped: Collection[str]) -> dict[str, str]:
        """The forms of the overload that torch takes the call for: names alone cannot tell overloads apart."""
        candidates = [program.forms(call) for call in program.bindings()]
        for forms in candidates[:-1]:
            if ALL_KEYWORD in skipped or self._on_torch(forms[ALL_KEYWORD]).status == "values":
                return forms
        return candidates[-1] if candidates else {}

    def _on_torch(self, code: str) -> Outcome:
        return self.bench.torch.run(code, self.variables, self.timeout)

    def _on_paddle(self, code: str) -> Outcome:
        if self.plain_output and "paddle_shims" not in code:
            return self.bench.unpatched.run(code + _WITHOUT_SHIMS, self.variables, self.timeout)
        return self.bench.paddle.run(code, self.variables, self.timeout)

    def _accepted(self, form: str, code: str, outcome: Outcome | None = None) -> Any:
        outcome = outcome or self._on_torch(code)
        if outcome.status != "values":
            hint = "" if form == AS_WRITTEN else " (is the rule true to torch?)"
            raise self._failure(form, f"the program fails on torch{hint}: {outcome.content}", code)
        return outcome.content

    def _converted(self, form: str, code: str) -> str:
        conversion = convert_text(code, self.bench.rules, plain=self.plain_output)
        if conversion.diagnostics:
            raise self._failure(form, f"the output is marked: {conversion.diagnostics[0].message}", conversion.code)
        return conversion.code

    def _agree(self, form: str, code: str, wanted: Any) -> None:
        converted = self._converted(form, code)
        outcome = self._on_paddle(converted)
        if outcome.status != "values":
            raise self._failure(form, f"the conversion fails on Paddle: {outcome.content}", converted)
        if difference := self._difference(wanted, outcome.content):
            raise self._failure(form, difference, converted)

    def _difference(self, wanted: dict[str, Any], got: dict[str, Any]) -> str | None:
        return next(filter(None, (self.comparison.difference(wanted[name], got[name], name) for name in wanted)), None)

    def _failure(self, form: str, problem: str, code: str) -> AssertionError:
        return AssertionError(f"{self.api}, {form}: {problem}\n{textwrap.indent(code, '    ')}")
