"""Rewriting one call by the plain translations of its rule; failing those, as the default conversion does."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import replace

from ..analysis.names import Reference
from ..rewrite.calls import CallRewriter
from ..rewrite.conditions import form_applies
from ..rewrite.fragments import Operand, is_repeatable, parse_template
from ..rules.model import Form, Rule
from ..rules.plan import Plan
from ..rules.signature import BoundCall, is_unpacked
from . import classes
from .conditions import PLAIN_CONDITIONS
from .context import PlainContext
from .folding import folded
from .model import HELPERS, PlainForm, plain_of
from .receivers import is_tensor
from .signatures import function_for, subclass_for


class PlainCall(CallRewriter):
    context: PlainContext

    def __init__(self, context: PlainContext, node: ast.Call, rule: Rule, reference: Reference | None = None) -> None:
        super().__init__(context, node, rule, reference)
        self.plain = plain_of(rule)
        self._values: Mapping[str, ast.expr | None] = {}
        self._spread: tuple[tuple[str, str], ...] = ()
        self._obstacle: str | None = None

    def rewrite(self) -> None:
        context, rule = self.context, self.rule
        is_known, call = self.is_certain, rule.bind(self.arguments)
        self.is_certain = is_known or is_tensor(context, self.node)
        is_hidden = call is None and any(map(is_unpacked, self.arguments))
        is_supported = call and all(map(call.has_default, rule.unsupported_arguments))
        can_be_plain = (is_supported or is_hidden) and rule.name not in context.names.modules.replaced
        if can_be_plain and ((call and self._by_form(call)) or self._by_signature(call)):
            context.note_plain(rule, self.node)
            return
        is_used = rule.patch and not isinstance(context.scopes.parent[self.node], ast.Expr)
        is_likely = is_known or ((self.is_certain or is_used) and (call or is_hidden))
        self.is_certain = is_known
        before = len(context.naming.demands["shims"])
        super().rewrite()
        if (is_likely and not self.is_marked) or len(context.naming.demands["shims"]) > before:
            context.give_up(rule.name, self.node, self._obstacle or self._lacking_form())
            classes.note_shim(context, rule, self.node, self._obstacle)

    def _lacking_form(self) -> str | None:
        if self.plain.forms and not self.is_certain:
            return "no plain translation takes these arguments, on an object that may be a tensor"
        return "no plain translation takes these arguments" if self.plain.forms else "it has no plain translation"

    def _by_form(self, call: BoundCall) -> bool:
        is_decorator = self.node in getattr(self.context.scopes.parent[self.node], "decorator_list", ())
        for form in self.plain.forms:
            if is_decorator and self.rule.shim and not self.rule.plain:
                break
            if self._holds(form, call) and self._is_free(form) and self._apply_plain(form, call):
                classes.note_form(self.context, self.rule, form)
                return True
        return False

    def _by_signature(self, call: BoundCall | None) -> bool:
        """Call something that takes torch's signature: for `*args`, and for a layer whose settings are read."""
        context, rule = self.context, self.rule
        if call is None:
            forms = classes.total_forms(context, rule, any(isinstance(a, ast.Starred) for a in self.arguments))
        else:
            forms = [form for form in self.plain.forms if form.is_total and rule.plain and self._holds(form, call)]
        form = next(filter(self._is_free, forms), None)
        if form and self.receiver is not None and not self.is_certain and not form.any_receiver:
            return call is None and form.target == f".{rule.leaf}" and form.takes_torchs_call
        name = form and function_for(context, rule, form, self.node)
        if form is None and forms and self.plain.subclass:
            form, holders = classes.widest(forms), context.survey.holders.of_result(self.node, rule.name)
            self._obstacle = classes.subclass_obstacle(context, rule, form, holders)
            name = None if self._obstacle else subclass_for(context, rule, form, self.node)
        if not (form and name):
            return False
        self._write_call(name)
        self._count(name)
        classes.note_form(context, rule, form)
        return True

    def _holds(self, form: PlainForm, call: BoundCall) -> bool:
        own = {name: test for name, test in form.when.items() if isinstance(test, str) and test in PLAIN_CONDITIONS}
        for name, test in own.items():
            value = self.node if name == "result" else self.receiver if name == "self" else call.value(name)
            if not PLAIN_CONDITIONS[test](self.context, value):
                return False
        others = {name: test for name, test in form.when.items() if name not in own}
        return form_applies(self.context, Form(when=others), call, self.receiver, self.node)

    def _is_free(self, form: PlainForm) -> bool:
        if f"{HELPERS}." in str(vars(form)) and not self.context.naming.can_use_helpers(self.node):
            self._obstacle = "it needs a helper, and this module does not import torch at its top level"
            return False
        holders = self.context.survey.holders.of_result(self.node, self.rule.name)
        obstacle = classes.obstacle(self.context, self.rule, form, holders)
        self._obstacle = obstacle or self._obstacle
        return obstacle is None

    def _apply_plain(self, form: PlainForm, call: BoundCall) -> bool:
        self._values = {name: call.value(name) for name in call.signature.parameters}
        in_wrap = [name for name in parse_template(form.wrap).uses if name in call.names] if form.wrap else []
        spread = [name for name in form.spread if name in call.names]
        if not all(self._can_repeat(name) for name in (*in_wrap, *spread)):
            return False
        operands = {name: self.text.operand(value) for name, value in self._values.items() if value}
        self._spread = tuple(
            (keyword, self._fill(text, {name: operands[name]}).text)
            for name in spread
            for keyword, text in form.spread[name].items()
        )
        is_certain, self.is_certain = self.is_certain, self.is_certain or form.any_receiver
        applied = self._apply(replace(form, drop={**form.drop, **dict.fromkeys(self._idle(form, call), "")}), call)
        self.is_certain, self._spread = is_certain, ()
        if applied and form.wrap:
            defaults = {name: Operand(item.default or "None") for name, item in call.signature.parameters.items()}
            operands = {**defaults, **operands, "result": self.text.operand(self.node)}
            self.text.replace(self.node, self.context.fill(form.wrap, operands, self.node, self.reference))
        return applied

    def _idle(self, form: PlainForm, call: BoundCall) -> list[str]:
        """Paddle's functions seldom take a None for an option that is left out."""
        is_paddles = self.is_certain and form.target and not form.target.startswith(f"{HELPERS}.")
        options = [name for name in call.names if is_paddles and name in call.signature.parameters]
        return [*form.spread, *(name for name in options if call.literal(name) is None and call.has_default(name))]

    def _can_repeat(self, name: str) -> bool:
        value = self._values[name]
        parts = value.elts if isinstance(value, ast.Tuple | ast.List) else [value]
        return all(part is None or is_repeatable(part) or _is_lookup(part) for part in parts)

    def _fill(self, template: str, operands: dict[str, Operand]) -> Operand:
        name = next(iter(operands), "")
        value = self._values.get(name) if len(operands) == 1 else None
        return (value and folded(self.context, template, name, value)) or super()._fill(template, operands)

    def _write(self, target: str, gaps: list[str], values: list[str], plan: Plan | None) -> None:
        super()._write(target, gaps, values, plan and plan._replace(added=(*self._spread, *plan.added)))


def _is_lookup(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and is_repeatable(node.value) and isinstance(node.slice, ast.Constant)
