"""Cutting the operands out of a fragment, and putting them back once it is transformed."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..rules.plan import Plan
from .precedence import Precedence, precedence_of, required_for

_HOLE = re.compile(r"_t2p_hole_(\d+)_")
_KEYWORD = re.compile(r"([\s(),]*)\w+(\s*=[\s(]*)")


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
    if renamed := _with_keywords_renamed(gaps, plan):
        return "".join(gap + value for gap, value in zip(renamed, [*values, ""], strict=True))
    from .transformer import transform_arguments  # libcst takes longer to load than most files take to convert

    fragment = "f" + "".join(gap + hole(index) for index, gap in enumerate(gaps[:-1])) + gaps[-1]
    added = tuple((keyword, hole(len(values) + index)) for index, (keyword, _) in enumerate(plan.added))
    return _filled(transform_arguments(fragment, plan.kept, added)[1:], [*values, *(text for _, text in plan.added)])


def _with_keywords_renamed(gaps: Sequence[str], plan: Plan) -> list[str] | None:
    """None unless the plan only changes the names of keywords, which needs no tree."""
    if plan.added or len(plan.kept) != len(gaps) - 1:
        return None
    renamed = list(gaps)
    for position, keyword in plan.kept:
        if keyword is not None:
            if not (found := _KEYWORD.fullmatch(gaps[position])):
                return None
            renamed[position] = found[1] + keyword + found[2]
    return renamed


@dataclass(frozen=True)
class Template:
    """A Python expression over the parameters of a rule, `paddle`, `shims` and builtins."""

    text: str
    uses: tuple[str, ...]  # its free names, in the order in which Python evaluates them
    required: Mapping[str, Precedence]
    precedence: Precedence
    is_lazy: bool  # whether it may skip or repeat the evaluation of a name

    def fill(self, operands: Mapping[str, Operand]) -> Operand:
        from .transformer import transform_template

        names = [name for name in self.required if name in operands]
        fragment = transform_template(self.text, tuple((name, hole(index)) for index, name in enumerate(names)))
        return Operand(
            _filled(fragment, [operands[name].within(self.required[name]) for name in names]), self.precedence
        )


@cache
def parse_template(text: str) -> Template:
    tree = ast.parse(text, mode="eval")
    required: dict[str, Precedence] = {}
    names = []
    for parent in ast.walk(tree):
        for child in ast.iter_child_nodes(parent):
            if isinstance(child, ast.Name):
                names.append(child)
                required[child.id] = max(required.get(child.id, Precedence.BARE), required_for(child, parent))
    is_lazy = any(isinstance(node, ast.IfExp | ast.BoolOp | ast.Lambda | ast.comprehension) for node in ast.walk(tree))
    uses = tuple(name.id for name in sorted(names, key=lambda name: name.col_offset))
    return Template(text, uses, required, precedence_of(tree.body), is_lazy)


def is_pure(node: ast.expr) -> bool:
    """Whether evaluating it never, or later, makes no difference."""
    effects = (ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.comprehension, ast.Starred)
    return not any(isinstance(part, effects) for part in ast.walk(node))


def is_repeatable(node: ast.expr) -> bool:
    """Whether writing it twice costs nothing."""
    while isinstance(node, ast.Attribute | ast.UnaryOp):
        node = node.value if isinstance(node, ast.Attribute) else node.operand
    return isinstance(node, ast.Name | ast.Constant)
