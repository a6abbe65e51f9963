"""Cutting the operands out of a fragment, and putting them back once it is transformed."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..analysis.source import Source
from ..rules.plan import Plan
from .precedence import Precedence, precedence_of, required_for

_HOLE = re.compile(r"_t2p_hole_(\d+)_")
_KEYWORD = re.compile(r"([\s(),]*)\w+(\s*=[\s(]*)")
_CONVENTIONAL = re.compile(r"\(((\w+=)?@(, (\w+=)?@)*)?\)")


class Operand(NamedTuple):
    """Converted source text of an expression."""

    text: str
    precedence: Precedence = Precedence.ATOM

    def within(self, required: Precedence) -> str:
        return f"({self.text})" if self.precedence < required else self.text


def hole(index: int) -> str:
    return f"_t2p_hole_{index}_"


def _filled(fragment: str, texts: Sequence[str]) -> str:
    return _HOLE.sub(lambda match: texts[int(match[1])], fragment)


def rewrite_arguments(gaps: Sequence[str], values: Sequence[str], plan: Plan) -> str:
    """Apply a plan to an argument list, given as its values and the text around them, parentheses included."""
    # libcst takes longer to load than most projects take to convert, so it is spared where no layout is at stake.
    return (
        _with_keywords_renamed(gaps, values, plan)
        or _written_anew(gaps, values, plan)
        or transformed_arguments(gaps, values, plan)
    )


def transformed_arguments(gaps: Sequence[str], values: Sequence[str], plan: Plan) -> str:
    from .transformer import transform_arguments

    fragment = "f" + "".join(gap + hole(index) for index, gap in enumerate(gaps[:-1])) + gaps[-1]
    added = tuple((keyword, hole(len(values) + index)) for index, (keyword, _) in enumerate(plan.added))
    return _filled(transform_arguments(fragment, plan.kept, added)[1:], [*values, *(text for _, text in plan.added)])


def _with_keywords_renamed(gaps: Sequence[str], values: Sequence[str], plan: Plan) -> str | None:
    """None unless the plan only changes the names of keywords."""
    if plan.added or len(plan.kept) != len(values):
        return None
    renamed = list(gaps)
    for position, keyword in plan.kept:
        if keyword is not None:
            if not (found := _KEYWORD.fullmatch(gaps[position])):
                return None
            renamed[position] = found[1] + keyword + found[2]
    return "".join(gap + value for gap, value in zip(renamed, [*values, ""], strict=True))


def _written_anew(gaps: Sequence[str], values: Sequence[str], plan: Plan) -> str | None:
    """None unless the list is laid out as `(a, b=c)`."""
    if not _CONVENTIONAL.fullmatch("@".join(gaps)):
        return None
    kept = [(keyword, values[position]) for position, keyword in plan.kept]
    return "(" + ", ".join(f"{keyword}={text}" if keyword else text for keyword, text in (*kept, *plan.added)) + ")"


class Template(NamedTuple):
    """A Python expression over the parameters of a rule, `paddle`, `shims` and builtins."""

    text: str
    uses: tuple[str, ...]  # its free names, in the order in which Python evaluates them
    gaps: tuple[str, ...]  # the text around them
    required: Mapping[str, Precedence]
    precedence: Precedence
    is_lazy: bool  # whether it may skip or repeat the evaluation of a name

    def fill(self, operands: Mapping[str, Operand]) -> Operand:
        names = (operands[name].within(self.required[name]) if name in operands else name for name in self.uses)
        return Operand("".join(gap + name for gap, name in zip(self.gaps, [*names, ""], strict=True)), self.precedence)


@cache
def parse_template(text: str) -> Template:
    tree, source = ast.parse(text, mode="eval"), Source(text)
    required: dict[str, Precedence] = {}
    names = []
    for parent in ast.walk(tree):
        for child in ast.iter_child_nodes(parent):
            if isinstance(child, ast.Name):
                names.append(child)
                required[child.id] = max(required.get(child.id, Precedence.BARE), required_for(child, parent))
    is_lazy = any(isinstance(node, ast.IfExp | ast.BoolOp | ast.Lambda | ast.comprehension) for node in ast.walk(tree))
    names.sort(key=source.start)
    edges = [0, *(edge for name in names for edge in source.span(name)), len(text)]
    gaps = tuple(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return Template(text, tuple(name.id for name in names), gaps, required, precedence_of(tree.body), is_lazy)


def is_pure(node: ast.expr) -> bool:
    """Whether evaluating it never, or later, makes no difference."""
    effects = (ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.comprehension, ast.Starred)
    return not any(isinstance(part, effects) for part in ast.walk(node))


def is_repeatable(node: ast.expr) -> bool:
    """Whether writing it twice costs nothing."""
    while isinstance(node, ast.Attribute | ast.UnaryOp):
        node = node.value if isinstance(node, ast.Attribute) else node.operand
    return isinstance(node, ast.Name | ast.Constant)
