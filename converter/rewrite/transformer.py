"""The libcst transformer that applies a rule to one fragment.

A fragment is a call, an attribute or a template whose operands are replaced by holes. It is therefore shallow however
deep the real expression is, and uses of the same shape share one result.
"""

from __future__ import annotations

from functools import lru_cache

import libcst as cst

from .fragments import Change, Result

_NOTHING = cst.SimpleWhitespace("")
_TIGHT = cst.AssignEqual(whitespace_before=_NOTHING, whitespace_after=_NOTHING)
_COMMA = cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))
_OPPOSITES = {"True": "False", "False": "True"}
_code = cst.Module([]).code_for_node


class RuleTransformer(cst.CSTTransformer):
    """Keeps the layout and the comments of what it changes."""

    def __init__(self, change: Change, fragment: cst.BaseExpression) -> None:
        super().__init__()
        self.change, self.fragment = change, fragment
        self._operands = dict(change.operands)
        self._labels: set[cst.Name | None] = set()  # of attributes and keywords, which are no parameters

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        """No method here is for a single field, so libcst need not look for one."""

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        """Likewise."""

    def visit_Attribute(self, node: cst.Attribute) -> None:
        self._labels.add(node.attr)

    def visit_Arg(self, node: cst.Arg) -> None:
        self._labels.add(node.keyword)

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
        if original_node.value not in self._operands or original_node in self._labels:
            return updated_node
        hole, needs_parentheses = self._operands[original_node.value]
        if needs_parentheses and not updated_node.lpar:
            return cst.Name(hole, [cst.LeftParen()], [cst.RightParen()])
        return updated_node.with_changes(value=hole)

    def leave_Attribute(self, original_node: cst.Attribute, updated_node: cst.Attribute) -> cst.BaseExpression:
        target = self.change.target
        if original_node is not self.fragment or target is None:
            return updated_node
        if target.startswith("."):
            return updated_node.with_changes(attr=cst.Name(target[1:]))
        arguments = [updated_node.value, *(cst.Name(hole) for _, hole in self.change.added)]
        return cst.Call(_dotted(target), [cst.Arg(argument) for argument in arguments])

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        call, target = updated_node, self.change.target
        if original_node is not self.fragment or target is None:
            return call
        if self.change.kept is not None:
            call = self._with_planned_arguments(call)
        if not isinstance(call.func, cst.Attribute):
            return call.with_changes(func=_dotted(target))
        if target.startswith("."):
            return call.with_changes(func=call.func.with_changes(attr=cst.Name(target[1:])))
        return self._as_function(call, call.func.value).with_changes(func=_dotted(target))

    def leave_Expr(self, original_node: cst.Expr, updated_node: cst.Expr) -> cst.Expr:
        return updated_node.with_changes(value=_negated(updated_node.value)) if self.change.inverts else updated_node

    def _as_function(self, call: cst.Call, receiver: cst.BaseExpression) -> cst.Call:
        """The receiver becomes the first argument. The comments that stood around its dot follow it."""
        space = call.whitespace_before_args
        if self.change.comments:
            space = _line_break(self.change.comments + _code(space))
        elif not call.args and "#" not in _code(space):
            return call.with_changes(args=[cst.Arg(receiver)], whitespace_before_args=_NOTHING)
        first = cst.Arg(receiver, comma=_COMMA if space.empty else cst.Comma(whitespace_after=space))
        return call.with_changes(args=[first, *call.args], whitespace_before_args=_NOTHING)

    def _with_planned_arguments(self, call: cst.Call) -> cst.Call:
        """Renames, drops and adds arguments."""
        written, kept = call.args, self.change.kept or ()
        arguments = [_with_keyword(written[position], keyword) for position, keyword in kept]
        arguments += [cst.Arg(cst.Name(hole), cst.Name(keyword), _TIGHT) for keyword, hole in self.change.added]
        if not arguments or not written:
            return call.with_changes(args=arguments, whitespace_before_args=_NOTHING)
        # The last argument owns the trailing comma and the space before `)`; the others need a separator.
        separator = written[-2].comma if len(written) > 1 else _COMMA
        if isinstance(separator, cst.Comma) and "#" in _code(separator):
            separator = _COMMA
        for index in range(len(arguments) - 1):
            if index >= len(kept) or kept[index].position == len(written) - 1:
                arguments[index] = arguments[index].with_changes(comma=separator, whitespace_after_arg=_NOTHING)
        arguments[-1] = arguments[-1].with_changes(
            comma=written[-1].comma, whitespace_after_arg=written[-1].whitespace_after_arg
        )
        return call.with_changes(args=arguments)


def _dotted(name: str) -> cst.BaseExpression:
    owner, _, leaf = name.rpartition(".")
    return cst.Attribute(_dotted(owner), cst.Name(leaf)) if owner else cst.Name(leaf)


def _line_break(text: str) -> cst.BaseParenthesizableWhitespace:
    """Comments and white space. After a first line that ends in LF, libcst records each other ending."""
    return cst.ensure_type(_statement(_parsed(f"\nf({text})")).value, cst.Call).whitespace_before_args


def _negated(value: cst.BaseExpression) -> cst.BaseExpression:
    if isinstance(value, cst.Name) and value.value in _OPPOSITES:
        return cst.Name(_OPPOSITES[value.value])
    if isinstance(value, cst.UnaryOperation):
        is_inverted_property = isinstance(value.expression, cst.Attribute)
        return value.expression if is_inverted_property else cst.Call(cst.Name("bool"), [cst.Arg(value.expression)])
    return cst.UnaryOperation(cst.Not(), value)


def _with_keyword(argument: cst.Arg, keyword: str | None) -> cst.Arg:
    if keyword is None:
        return argument
    return argument.with_changes(keyword=cst.Name(keyword), equal=argument.equal if argument.keyword else _TIGHT)


def _statement(module: cst.Module) -> cst.Expr:
    return cst.ensure_type(cst.ensure_type(module.body[0], cst.SimpleStatementLine).body[0], cst.Expr)


@lru_cache(maxsize=4096)
def _parsed(fragment: str) -> cst.Module:
    return cst.parse_module(fragment)  # parse_expression would turn CRLF into LF


@lru_cache(maxsize=8192)
def transform(fragment: str, change: Change) -> Result:
    module = _parsed(fragment)
    statement = _statement(module)
    result = cst.ensure_type(statement.visit(RuleTransformer(change, statement.value)), cst.Expr).value
    text = module.code_for_node(result)
    return Result(text, module.code_for_node(result.func) if isinstance(result, cst.Call) else text)
