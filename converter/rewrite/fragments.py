"""Cutting the operands out of a fragment, and putting them back once it is transformed."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..analysis.source import Source
from ..rules.plan import Kept, Plan
from .precedence import Precedence, precedence_of, required_for

_HOLE = re.compile(r"_t2p_hole_(\d+)_")


class Operand(NamedTuple):
    """Converted source text of an expression."""

    text: str
    precedence: Precedence = Precedence.ATOM

    def within(self, required: Precedence) -> str:
        return f"({self.text})" if self.precedence < required else self.text


class Change(NamedTuple):
    """What the transformer does to a fragment."""

    target: str | None = None  # `.name` stays on the receiver; a function takes that as its first argument
    kept: tuple[Kept, ...] | None = None  # None leaves the arguments as they are
    added: tuple[tuple[str, str], ...] = ()  # keyword, hole
    comments: str = ""
    operands: tuple[tuple[str, tuple[str, bool]], ...] = ()  # parameter, its hole, whether that needs parentheses
    inverts: bool = False


class Result(NamedTuple):
    text: str
    head: str  # of a call, what is called


def hole(index: int) -> str:
    return f"_t2p_hole_{index}_"


def _transformed(fragment: str, change: Change, texts: Sequence[str]) -> Result:
    from .transformer import transform  # a run that changes nothing is spared the loading of libcst

    text, head = transform(fragment, change)
    return Result(_as_format(text).format(*texts), _as_format(head).format(*texts))


@lru_cache(maxsize=8192)
def _as_format(text: str) -> str:
    return _HOLE.sub(r"{\1}", text.replace("{", "{{").replace("}", "}}"))


def transformed_call(
    target: str,
    gaps: Sequence[str],
    values: Sequence[str],
    plan: Plan | None,
    receiver: str | None = None,
    comments: str = "",
) -> tuple[str, str]:
    """What is called, and the argument list. That is given as its values and the text around them."""
    added = plan.added if plan else ()
    texts = [*values, *(text for _, text in added), receiver or ""]
    callee = "f" if receiver is None else f"{hole(len(texts) - 1)}.method"
    fragment = callee + "".join(gap + hole(index) for index, gap in enumerate(gaps[:-1])) + gaps[-1]
    holes = tuple((keyword, hole(len(values) + index)) for index, (keyword, _) in enumerate(added))
    result = _transformed(fragment, Change(target, plan.kept if plan else None, holes, comments), texts)
    return result.head, result.text[len(result.head) :]


def transformed_member(receiver: str, target: str, *arguments: str) -> str:
    """A property under another name, or as the call of a function."""
    added = tuple(("", hole(index)) for index in range(1, len(arguments) + 1))
    return _transformed(f"{hole(0)}.member", Change(target, added=added), [receiver, *arguments]).text


def inverted(operand: Operand, node: ast.expr, may_call_bool: bool = True) -> Operand:
    """`not` of the converted text of a node, folded for a literal and for another `not`."""
    text, change = operand.text, Change(inverts=True)
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        return Operand(_transformed(text, change, ()).text)
    if operand.precedence is Precedence.NOT and isinstance(node, ast.Attribute):  # an inverted property
        receiver, _, name = text.removeprefix("not ").rpartition(".")
        return Operand(_transformed(f"not {hole(0)}.{hole(1)}", change, [receiver, name]).text)
    if operand.precedence is Precedence.NOT and isinstance(node, ast.UnaryOp) and may_call_bool:
        return Operand(_transformed(f"not {hole(0)}", change, [text.removeprefix("not").strip()]).text)
    return Operand(_transformed(hole(0), change, [operand.within(Precedence.NOT)]).text, Precedence.NOT)


class Template(NamedTuple):
    """A Python expression over the parameters of a rule, `paddle`, `shims` and builtins."""

    text: str
    uses: tuple[str, ...]  # its free names, in the order in which Python evaluates them
    required: Mapping[str, Precedence]
    precedence: Precedence
    is_lazy: bool  # whether it may skip or repeat the evaluation of a name

    def fill(self, operands: Mapping[str, Operand]) -> Operand:
        names = [name for name in self.required if name in operands]
        holes = ((name, (hole(at), operands[name].precedence < self.required[name])) for at, name in enumerate(names))
        texts = [operands[name].text for name in names]
        return Operand(_transformed(self.text, Change(operands=tuple(holes)), texts).text, self.precedence)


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
    return Template(text, tuple(name.id for name in names), required, precedence_of(tree.body), is_lazy)


def is_pure(node: ast.expr) -> bool:
    """Whether evaluating it never, or later, makes no difference."""
    effects = (ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.comprehension, ast.Starred)
    return not any(isinstance(part, effects) for part in ast.walk(node))


def is_repeatable(node: ast.expr) -> bool:
    """Whether writing it twice costs nothing."""
    while isinstance(node, ast.Attribute | ast.UnaryOp):
        node = node.value if isinstance(node, ast.Attribute) else node.operand
    return isinstance(node, ast.Name | ast.Constant)
