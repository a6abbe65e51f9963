"""Rewriting one call of a function, class or method by its rule."""

from __future__ import annotations

import ast
import re

from ..analysis.names import Reference
from ..report.codes import Code
from ..rules.model import Form, Rule
from ..rules.plan import Kept, Plan, idle_parameters, plan_call
from ..rules.signature import BoundCall, arguments_of, is_unpacked, value_of
from .conditions import form_applies
from .context import Context
from .fragments import Operand, inverted, is_pure, is_repeatable, parse_template, transformed_call

_COMMENT = re.compile(r"#[^\r\n]*")


class CallRewriter:
    """Tries the rule's plain Paddle forms in order; failing those, calls what takes torch's signature."""

    def __init__(self, context: Context, node: ast.Call, rule: Rule, reference: Reference | None = None) -> None:
        self.context, self.node, self.rule, self.reference = context, node, rule, reference
        self.text, self.source = context.text, context.scopes.source
        self.receiver = node.func.value if reference is None and isinstance(node.func, ast.Attribute) else None
        self.is_certain = self.receiver is None or context.inference.kind(self.receiver).is_tensor
        self.arguments = arguments_of(node)
        self.is_marked = False

    def rewrite(self) -> None:
        rule = self.rule
        call = rule.bind(self.arguments)
        if call is None and self._drop_retired():
            return
        if call is None and not any(map(is_unpacked, self.arguments)):
            if not self.is_certain:
                return  # some other object's method
            self._mark(
                Code.T103, f"{rule.name} is called with arguments that fit no signature known for it. Check this call."
            )
        self._mark_unsupported_arguments(call)
        if self.reference and self.context.naming.keeps(self.reference):
            self._count("shims")
            return
        # Paddle's context managers are not re-entrant as decorators.
        decorates = self.node in getattr(self.context.scopes.parent[self.node], "decorator_list", ())
        is_replaced = rule.name in self.context.names.modules.replaced
        if call and not self.is_marked and not is_replaced and not (decorates and rule.shim):
            for form in rule.forms:
                if form_applies(self.context, form, call, self.receiver, self.node) and self._apply(form, call):
                    return
        self._fall_back()

    def _drop_retired(self) -> bool:
        """Call the shim without the arguments that torch once took as its last, and that changed no result."""
        retired, signature = self.rule.retired, next(iter(self.rule.signatures), None)
        if not retired or not signature or not self.reference:
            return False
        last = len(signature.positional)
        kept = tuple(
            Kept(position, getattr(argument, "arg", None))
            for position, argument in enumerate(self.arguments)
            if not (
                argument.arg in retired if isinstance(argument, ast.keyword) else 0 <= position - last < len(retired)
            )
        )
        staying = tuple(self.arguments[position] for position, _ in kept)
        gaps, values = self._argument_list()
        dropped = [value_of(argument) for argument in self.arguments if argument not in staying]
        fits = self.rule.bind(staying) or any(map(is_unpacked, staying))
        if not (dropped and fits and all(map(is_pure, dropped))):
            return False
        shim = self.context.naming.value_of(self.rule)
        self._write(shim, gaps, values, Plan(kept, ()))
        self._count(shim)
        return True

    def _mark(self, code: Code, message: str) -> None:
        self.context.ledger.mark(code, self.rule.name, self.node, message)
        self.is_marked = True

    def _mark_unsupported_arguments(self, call: BoundCall | None) -> None:
        keywords = {keyword.arg for keyword in self.node.keywords}
        for name, advice in self.rule.unsupported_arguments.items():
            if not call.has_default(name) if call else name in keywords:
                self._mark(Code.T102, f"`{name}` of {self.rule.name} is not converted. {advice}")

    def _count(self, written: str) -> None:
        if not self.is_marked and (self.is_certain or "shims" in written):
            self.context.count(self.rule.name, written, self.node)

    def _fall_back(self) -> None:
        rule = self.rule
        if (
            self.receiver
            and not rule.shim
            and (rule.patch or (rule.is_plain_rename and rule.target == f".{rule.leaf}"))
        ):
            if self.is_certain:
                self._count(rule.target or "shims")
            return
        value = self.context.naming.value_of(rule)
        self._write_call(value)
        self._count(value)

    def _apply(self, form: Form, call: BoundCall) -> bool:
        """Rewrite by a form, unless that would lose a comment or change what is evaluated."""
        idle = idle_parameters(self.rule, form)
        dropped = [value_of(a) for a, name in zip(call.arguments, call.names, strict=True) if name in idle]
        if not all(map(is_pure, dropped)):
            return False
        if form.template:
            return self.is_certain and self._apply_template(form.template, call)
        plan = plan_call(self.rule, form, call)
        if plan is None or form.target is None:
            return False
        changes_values = any(name in form.invert or name in form.values for name in call.names)
        if self._keeps_arguments(plan) and not changes_values:
            if not self.is_certain and form.target != f".{self.rule.leaf}":
                return False
            self._write_call(form.target)
        else:
            if not self.is_certain or (dropped and "#" in "".join(self._argument_list()[0])):
                return False
            if any(self.context.shadows_builtin(text, call.signature.names) for text in form.values.values()):
                return False
            self._write_planned(form.target, form, call, plan)
        self._count(form.target)
        return True

    def _keeps_arguments(self, plan: Plan) -> bool:
        written = [argument.arg if isinstance(argument, ast.keyword) else None for argument in self.arguments]
        return not plan.added and [kept.keyword for kept in plan.kept] == written

    def _argument_list(self) -> tuple[list[str], list[str]]:
        """The text around the argument values, from `(` to `)`, and the values."""
        position, end = self.source.next_token(self.source.end(self.node.func)), self.source.end(self.node)
        values = [value_of(argument) for argument in self.arguments]
        if values and self.source.end(values[0]) == end:  # a generator that shares the call's parentheses
            return ["(", ")"], [self.text.read(values[0])]
        gaps = []
        for value in values:
            gaps.append(self.source.text[position : self.source.start(value)])
            position = self.source.end(value)
        return [*gaps, self.source.text[position:end]], [self.text.read(value) for value in values]

    def _write_planned(self, target: str, form: Form, call: BoundCall, plan: Plan) -> None:
        gaps, values = self._argument_list()
        for index, (argument, name) in enumerate(zip(call.arguments, call.names, strict=True)):
            if name in form.invert:
                values[index] = negated(self.context, value_of(argument)).text
            elif name in form.values:
                values[index] = self._fill(form.values[name], {name: self.text.operand(value_of(argument))}).text
        added = tuple((keyword, self._fill(text, {}).text) for keyword, text in plan.added)
        self._write(target, gaps, values, plan._replace(added=added))

    def _fill(self, template: str, operands: dict[str, Operand]) -> Operand:
        return self.context.fill(template, operands, self.node, self.reference)

    def _apply_template(self, text: str, call: BoundCall) -> bool:
        template, signature = parse_template(text), call.signature
        if {signature.variadic, signature.keywords} & {*call.names, *template.uses}:
            return False
        given = {"self": self.receiver} if self.receiver else {}
        given.update(zip(call.names, map(value_of, call.arguments), strict=True))
        if self.text.comments_outside(self.node, list(given.values())):
            return False
        if self.context.shadows_builtin(text, {"self", *signature.names}):
            return False
        if any(template.uses.count(name) > 1 and not is_repeatable(value) for name, value in given.items()):
            return False
        if not all(map(is_pure, given.values())):
            ordered = [name for name, value in given.items() if not isinstance(value, ast.Constant)]
            if template.is_lazy or [name for name in template.uses if name in ordered] != ordered:
                return False
        operands = {name: self.text.operand(value) for name, value in given.items()}
        for name in template.required.keys() & signature.parameters.keys() - given.keys():
            operands[name] = self._fill(
                self.context.rules.converted_defaults(signature.parameters[name].default or "None"), {}
            )
        self.text.replace(self.node, self._fill(text, operands))
        self._count(text)
        return True

    def _write_call(self, target: str) -> None:
        """Call another function or method, with the arguments as they are."""
        if self.receiver is None or target.startswith("."):
            self._write(target, ["()"], [], None)
        else:
            self._write(target, *self._argument_list(), None)

    def _write(self, target: str, gaps: list[str], values: list[str], plan: Plan | None) -> None:
        func, end = self.node.func, self.source.end(self.node)
        opening = self.source.next_token(self.source.end(func))
        stays_method = target.startswith(".")
        if not stays_method:
            target = self.context.naming.spell(target, self.node, self.reference)
        if self.receiver is not None and not stays_method:
            receiver, comments = self.text.argument(self.receiver), self._comments_around_dot(self.receiver, opening)
            self.text.replace(self.node, "".join(transformed_call(target, gaps, values, plan, receiver, comments)))
            return
        callee, arguments = transformed_call(target, gaps, values, plan, "" if stays_method else None)
        if plan is not None:
            self.text.splicer.replace(opening, end, arguments)
        if not stays_method:
            replace_name(self.context, func, callee)
        elif isinstance(func, ast.Attribute):
            self.text.rename_attribute(func, callee[1:])

    def _comments_around_dot(self, receiver: ast.expr, opening: int) -> str:
        start, (first, last) = self.source.start(self.node), self.source.span(receiver)
        comments = _COMMENT.findall(self.source.text[start:first] + "\n" + self.source.text[last:opening])
        newline = self.source.newline(last) + self.source.indentation(opening)
        return "  " * bool(comments) + "".join(comment + newline for comment in comments)


def replace_name(context: Context, node: ast.expr, name: str) -> None:
    """Replace a dotted name, keeping any comment that is written between its parts."""
    source = context.scopes.source
    written = source.segment(node)
    if comments := _COMMENT.findall(written):
        newline = source.newline(source.start(node)) + source.indentation(source.end(node))
        name = f"({name}  {newline.join(comments)}{newline})"
    if name != written:
        context.text.replace(node, name)


def negated(context: Context, node: ast.expr) -> Operand:
    return inverted(context.text.operand(node), node, "bool" not in context.scopes.all_bindings)
