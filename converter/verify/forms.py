"""From one call in a program, the same program with that call in every argument form."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import PurePath

from ..analysis.inference import Inference
from ..analysis.modules import Modules
from ..analysis.names import Names
from ..analysis.scopes import Scopes
from ..analysis.source import Source, parse
from ..analysis.summary import Summary
from ..rules.model import TENSOR, Rule
from ..rules.ruleset import RuleSet
from ..rules.signature import BoundCall, arguments_of, bind, value_of

AS_WRITTEN = "as written"
ALL_KEYWORD = "all keyword"
DEFAULTS_OMITTED = "defaults omitted"
OUT_FORMS = ("out=", "out= resized")


class Program:
    """A torch program, and its place that uses the API under test: the call with most arguments, else the last."""

    def __init__(self, code: str, rule: Rule, rules: RuleSet) -> None:
        self.code, self.rule, self.source = code, rule, Source(code)
        tree, file = parse(code), PurePath("case.py")
        self.names = Names(Scopes(self.source, tree), Modules({file: Summary.of(tree)}, rules), file)
        inference = Inference(self.names)
        self.uses = [node for node in self.names.scopes.nodes if self._is_use(node, inference)]
        parents = [(use, self.names.scopes.parent[use]) for use in self.uses]
        calls = [parent for use, parent in parents if isinstance(parent, ast.Call) and parent.func is use]
        if rule.kind == "method":
            calls = [call for call in calls if not self.names.reference(call.func) and rule.bind(arguments_of(call))]
        self.call = max(calls, key=lambda call: (len(arguments_of(call)), self.source.end(call)), default=None)

    def _is_use(self, node: ast.AST, inference: Inference) -> bool:
        if not isinstance(node, ast.Name | ast.Attribute):
            return False
        if reference := self.names.reference(node):
            return reference.rule is not None and reference.rule.name == self.rule.name
        is_named = self.rule.is_member and getattr(node, "attr", None) == self.rule.leaf
        return (
            is_named
            and isinstance(node, ast.Attribute)
            and not (self.rule.owner == TENSOR and inference.kind(node.value).is_python)
        )

    def bindings(self) -> list[BoundCall]:
        """The call, bound to each overload that it fits."""
        arguments = arguments_of(self.call) if self.call else ()
        return [bound for s in self.rule.signatures if self.call and (bound := bind(s, arguments))]

    def checking_result(self) -> str | None:
        """The program, asserting on torch that the call returns what the rule says."""
        if self.call is None or self.rule.returns is None:
            return None
        return self._replacing(self.call, f"_check_result({self.source.segment(self.call)}, {self.rule.returns!r})")

    def aliases(self) -> dict[str, str]:
        """The program with the API under each of its other names."""
        use = self.call.func if self.call else self.uses[-1]
        forms = {}
        for alias in self.rule.aliases:
            owner, _, leaf = alias.rpartition(".")
            if self.rule.is_member and isinstance(use, ast.Attribute):
                forms[f"alias {alias}"] = self._replacing(use, f"({self.source.segment(use.value)}).{leaf}")
            else:
                while owner.rpartition(".")[2][:1].isupper():
                    owner = owner.rpartition(".")[0]
                first, _, rest = alias[len(owner) + 1 :].partition(".")
                # A function can hide the module of the same name, and some namespaces are only attributes.
                if owner.startswith(("torch.backends.", "torch._C")):
                    forms[f"alias {alias}"] = f"import torch\n{self._replacing(use, alias)}"
                else:
                    renamed = self._replacing(use, f"_alias.{rest}" if rest else "_alias")
                    forms[f"alias {alias}"] = f"from {owner} import {first} as _alias\n{renamed}"
        return forms

    def forms(self, call: BoundCall) -> dict[str, str]:
        """The programs by the name of their form."""
        assert self.call is not None
        forms = {}
        for suffix, callee in self._callees(self.call.func):
            for name, arguments in _argument_lists(call, self.source):
                if not suffix or name in (AS_WRITTEN, ALL_KEYWORD, "defaults spelled out"):
                    forms[name + suffix] = self._replacing(self.call, f"{callee}({', '.join(arguments)})")
            if "out" in call.signature.parameters and "out" not in call.names and not suffix:
                arguments = [self.source.segment(argument) for argument in call.arguments]
                plain, into = (f"{callee}({', '.join([*arguments, *out])})" for out in ([], ["out=_out"]))
                for name, resize in zip(OUT_FORMS, (False, True), strict=True):
                    forms[name] = self._replacing(
                        self.call, f"_call_with_out(lambda: {plain}, lambda _out: {into}, {resize})"
                    )
        if self.rule.owner == TENSOR:
            return {name: f"import typing, torch\n{code}" for name, code in forms.items()}
        return forms

    def _callees(self, func: ast.expr) -> Iterator[tuple[str, str]]:
        """A tensor method converts differently when its receiver is known to be a tensor."""
        if self.rule.owner == TENSOR and isinstance(func, ast.Attribute):
            receiver = self.source.segment(func.value)
            yield "", f"typing.cast(torch.Tensor, ({receiver})).{func.attr}"
            yield ", unknown receiver", f"[({receiver})][0].{func.attr}"
        else:
            yield "", self.source.segment(func)

    def _replacing(self, node: ast.AST, text: str) -> str:
        start, end = self.source.span(node)
        return self.code[:start] + text + self.code[end:]


def _argument_lists(call: BoundCall, source: Source) -> Iterator[tuple[str, list[str]]]:
    signature = call.signature
    values: dict[str, str] = {}
    extra_positional, extra_keywords = [], {}
    for argument, name in zip(call.arguments, call.names, strict=True):
        if name == signature.variadic:
            extra_positional.append(source.segment(argument))
        elif name == signature.keywords and isinstance(argument, ast.keyword):
            extra_keywords[str(argument.arg)] = source.segment(argument.value)
        else:
            values[name] = source.segment(value_of(argument))
    defaults = {name: parameter.default or "" for name, parameter in signature.parameters.items()}
    leading = signature.positional
    most = max((index + 1 for index, name in enumerate(leading) if name in values), default=0)
    least = sum(not signature.parameters[name].keyword for name in leading[:most])
    if extra_positional:
        least = most = len(leading)

    def split(chosen: dict[str, str], count: int) -> tuple[list[str], dict[str, str]]:
        """The first `count` parameters by position, the others by keyword."""
        keywords = {
            name: chosen[name] for name in signature.parameters if name in chosen and name not in leading[:count]
        }
        return [
            chosen.get(name, defaults[name]) for name in leading[:count]
        ] + extra_positional, keywords | extra_keywords

    def written(positional: list[str], keywords: dict[str, str]) -> list[str]:
        return positional + [f"{name}={value}" for name, value in keywords.items()]

    all_positional, all_keyword = split(values, most), split(values, least)
    required = {name: value for name, value in values.items() if not defaults[name]}
    yield AS_WRITTEN, [source.segment(argument) for argument in call.arguments]
    yield "all positional", written(*all_positional)
    yield ALL_KEYWORD, written(*all_keyword)
    yield "keywords shuffled", written(all_keyword[0], dict(reversed(all_keyword[1].items())))
    yield "mixed", written(*split(values, max(least, (most + 1) // 2)))
    yield "defaults spelled out", written(*split(defaults | values, len(leading)))
    yield (
        DEFAULTS_OMITTED,
        written(*split(required, len(leading) if extra_positional else sum(name in required for name in leading))),
    )
    yield "*args", written([f"*[{', '.join(all_positional[0])}]"], all_positional[1])
    yield (
        "**kwargs",
        [*all_keyword[0], "**{" + ", ".join(f"{name!r}: {value}" for name, value in all_keyword[1].items()) + "}"],
    )
