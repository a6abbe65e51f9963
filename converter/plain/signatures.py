"""Helpers with torch's signature, written from a rule: for a name used as a value, `**kwargs` and subclasses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from ..rules.adapters import call_arguments
from ..rules.model import Rule
from ..rules.signature import Signature, parse_signature
from .context import PlainContext
from .model import HELPERS, PlainForm, Subclass, plain_of

LINE_LENGTH = 116


def function_for(context: PlainContext, rule: Rule, form: PlainForm, at: ast.AST) -> str | None:
    """The dotted name of Paddle's own function, or of a helper."""
    if form.takes_torchs_call and form.target and not form.target.startswith(f"{HELPERS}."):
        return form.target
    if not context.naming.can_use_helpers(at):
        return None
    if form.takes_torchs_call:
        return form.target
    if len(rule.signatures) != 1 or rule.is_member or rule.unsupported_arguments:
        return None
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", rule.leaf).lower()
    name = f"{'make' if rule.kind == 'class' else 'call'}_{words}"
    signature = _signature(rule)
    result = form.template or _bracketed(str(form.target), _arguments(rule, form, signature))
    ending = [f"layer = {result}", f"return {form.wrap.replace('result', 'layer')}"] if form.wrap else []
    lines = _function(
        f"_{name}", _parameters(signature), [*_checks(form, signature), *(ending or [f"return {result}"])]
    )
    return _register(context, name, lines)


def subclass_for(context: PlainContext, rule: Rule, form: PlainForm, at: ast.AST) -> str | None:
    """The dotted name of a subclass of Paddle's layer that keeps its settings under torch's names."""
    subclass, signature = plain_of(rule).subclass, _signature(rule)
    if subclass is None or not context.naming.can_use_helpers(at) or not (form.target or "").startswith("paddle."):
        return None
    settings = {name: name for name in signature.parameters if name in form.lacks} | subclass.settings
    body = [
        *_checks(form, signature),
        _bracketed("super().__init__", _arguments(rule, form, signature)),
        *(f"self.{name} = {value}" for name, value in settings.items()),
        *([wrap] if (wrap := _wrap_of_subclass(form, subclass)) != "self" else []),
        *(["self.reset_parameters()"] if subclass.members else []),
    ]
    bases = ", ".join(filter(None, [subclass.members, form.target]))
    lines = _function("__init__", ["self", *_parameters(signature)], body)
    lines = [f"class _{rule.leaf}({bases}):", *_indented(lines)]
    if any(word in rule.leaf for word in context.known.class_words):
        lines += ["", "", f'_{rule.leaf}.__name__ = "{rule.leaf}"']
    return _register(context, rule.leaf, lines)


def _wrap_of_subclass(form: PlainForm, subclass: Subclass) -> str:
    """The members draw the weights, so that a further subclass can draw them otherwise."""
    wrap = (form.wrap or "result").replace("result", "self")
    return wrap.replace(f"{HELPERS}.fan_in_init(self)", "self") if subclass.members else wrap


def _register(context: PlainContext, name: str, lines: list[str]) -> str:
    source = context.rules.converted_defaults("\n".join(lines)).replace(f"{HELPERS}.", "_")
    context.naming.generated[f"_{name}"] = source
    return f"{HELPERS}.{name}"


def _signature(rule: Rule) -> Signature:
    return parse_signature(re.sub(r", out=None", "", rule.signatures[0].text).removesuffix(", *"))


def _parameters(signature: Signature) -> list[str]:
    return re.split(r", (?![^()]*\))", signature.text) if signature.text else []


def _checks(form: PlainForm, signature: Signature) -> Iterator[str]:
    names = [name for name, test in form.when.items() if test == "default" and name in signature.parameters]
    if names:
        defaults = [str(signature.parameters[name].default) for name in names]
        given, wanted = (_bracketed("", parts) if len(names) > 1 else parts[0] for parts in (names, defaults))
        yield f"if {given} != {wanted}:".replace("!= None", "is not None")
        yield f'    raise NotImplementedError("only the default of {", ".join(names)} was converted")'


def _arguments(rule: Rule, form: PlainForm, signature: Signature) -> list[str]:
    spread = [f"{keyword}={value}" for values in form.spread.values() for keyword, value in values.items()]
    idle = replace(form, drop={**form.drop, **dict.fromkeys(form.spread, "")})
    return [*call_arguments(rule, idle, signature), *spread]


def _bracketed(head: str, items: list[str]) -> str:
    line = f"{head}({', '.join(items)})"
    return line if len(line) <= LINE_LENGTH - 16 else "\n".join([f"{head}(", *(f"    {item}," for item in items), ")"])


def _function(name: str, parameters: list[str], body: list[str]) -> list[str]:
    return [_bracketed(f"def {name}", parameters) + ":", *_indented(body)]


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for text in lines for line in text.split("\n")]
