"""The libcst transformer that applies a rule to the arguments of one fragment.

A fragment is a call whose operands are replaced by holes. It is therefore shallow however deep the real
expression is, and calls of the same shape share one result.
"""

from __future__ import annotations

from functools import lru_cache

import libcst as cst

from ..rules.plan import Kept

_TIGHT = cst.AssignEqual(whitespace_before=cst.SimpleWhitespace(""), whitespace_after=cst.SimpleWhitespace(""))
_COMMA = cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))


class ArgumentTransformer(cst.CSTTransformer):
    """Renames, drops and adds the arguments of a call, keeping its layout and comments."""

    def __init__(self, kept: tuple[Kept, ...], added: tuple[tuple[str, str], ...]) -> None:
        super().__init__()
        self.kept, self.added = kept, added

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        written = updated_node.args
        arguments = [_with_keyword(written[kept.position], kept.keyword) for kept in self.kept]
        arguments += [cst.Arg(cst.Name(hole), cst.Name(keyword), _TIGHT) for keyword, hole in self.added]
        if not arguments or not written:
            return updated_node.with_changes(args=arguments, whitespace_before_args=cst.SimpleWhitespace(""))
        # The last argument owns the trailing comma and the space before `)`; the others need a separator.
        separator = written[-2].comma if len(written) > 1 else _COMMA
        if isinstance(separator, cst.Comma) and "#" in cst.Module([]).code_for_node(separator):
            separator = _COMMA
        for index in range(len(arguments) - 1):
            if index >= len(self.kept) or self.kept[index].position == len(written) - 1:
                arguments[index] = arguments[index].with_changes(
                    comma=separator, whitespace_after_arg=cst.SimpleWhitespace("")
                )
        arguments[-1] = arguments[-1].with_changes(
            comma=written[-1].comma, whitespace_after_arg=written[-1].whitespace_after_arg
        )
        return updated_node.with_changes(args=arguments)


def _with_keyword(argument: cst.Arg, keyword: str | None) -> cst.Arg:
    if keyword is None:
        return argument
    return argument.with_changes(keyword=cst.Name(keyword), equal=argument.equal if argument.keyword else _TIGHT)


@lru_cache(maxsize=4096)
def transform_arguments(fragment: str, kept: tuple[Kept, ...], added: tuple[tuple[str, str], ...]) -> str:
    # parse_expression would turn CRLF into LF.
    return cst.parse_module(fragment).visit(ArgumentTransformer(kept, added)).code
