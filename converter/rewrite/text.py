"""Reading and replacing the text of nodes."""

from __future__ import annotations

import ast
import re

from ..analysis.scopes import Scopes
from ..analysis.source import LINE_END
from .fragments import Operand
from .precedence import Precedence, precedence_of, required_for
from .splice import Splicer

_OPENING_QUOTE = re.compile(r"""[A-Za-z]*('''|\"\"\"|'|")""")
_LITERAL_OR_COMMENT = re.compile(r"""('{3}|"{3}|'|")(?:\\.|(?!\1)[^\\])*\1|#[^\r\n]*""", re.DOTALL)
_SWAP_QUOTES = str.maketrans("'\"", "\"'")
_BRACKETED = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Text:
    """The text of a module while it is being rewritten. Children are rewritten before their parents."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes, self.source = scopes, scopes.source
        self.splicer = Splicer(self.source.text)
        self._precedence: dict[ast.AST, Precedence] = {}

    def read(self, node: ast.AST) -> str:
        return self.splicer.read(*self.source.span(node))

    def operand(self, node: ast.expr) -> Operand:
        """The converted text of a node, fit to move to another place."""
        text = self.read(node)
        if isinstance(node, ast.Tuple) and self._is_parenthesised_tuple(node):
            return Operand(text)
        if LINE_END.search(text) and self._relies_on_brackets(node, text):
            return Operand(text, Precedence.BARE)
        return Operand(text, self._precedence.get(node, precedence_of(node)))

    def argument(self, node: ast.expr) -> str:
        """The converted text of a node, fit to stand between the parentheses of a call."""
        is_bare = precedence_of(node) is Precedence.BARE
        return self.operand(node).within(Precedence.ARGUMENT) if is_bare else self.read(node)

    def replace(self, node: ast.AST, new: str | Operand) -> None:
        start, end = self.source.span(node)
        new = Operand(new) if isinstance(new, str) else new
        text = new.text
        if new.precedence < Precedence.ATOM and not self._has_parentheses(start, end):
            text = new.within(required_for(node, self.scopes.parent[node]))
        self._precedence[node] = new.precedence if text == new.text else Precedence.ATOM
        if text[0].isalpha() and (self.source.text[start - 1 : start]).isalnum():
            text = f" {text}"  # as in `return(a + b).max(1)`
        self.splicer.replace(start, end, text)

    def rename_attribute(self, node: ast.Attribute, name: str) -> None:
        if name != node.attr:
            end = self.source.end(node)
            self.splicer.replace(end - len(node.attr), end, name)

    def quoted(self, code: str, at: ast.AST) -> str:
        """Generated code, written with double quotes, in the quotes that can stand at a node."""
        if '"' not in code:
            return code
        for ancestor in self.scopes.ancestors(at):
            if isinstance(ancestor, ast.stmt):
                break
            if isinstance(ancestor, ast.JoinedStr | ast.Constant) and self._quote_around(at, ancestor) == '"':
                return code.translate(_SWAP_QUOTES)
        return code

    def _quote_around(self, node: ast.AST, string: ast.expr) -> str | None:
        """The quote of that one of several joined literals which holds a node."""
        if isinstance(self.scopes.parent[string], ast.FormattedValue) and not self._starts_with_quote(string):
            return None  # a format specification
        offset = self.source.start(node)
        literals = _LITERAL_OR_COMMENT.finditer(self.source.text, *self.source.span(string))
        return next((found[1] for found in literals if found.start() < offset < found.end()), None)

    def _starts_with_quote(self, string: ast.expr) -> bool:
        return bool(_OPENING_QUOTE.match(self.source.text, self.source.start(string)))

    def comments_outside(self, node: ast.AST, parts: list[ast.expr]) -> bool:
        """Whether a comment stands in a node but in none of the given parts, which are in source order."""
        edges = [
            self.source.start(node),
            *(edge for part in parts for edge in self.source.span(part)),
            self.source.end(node),
        ]
        return any("#" in self.source.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    def line_of_statement(self, statement: ast.stmt) -> int:
        """The offset of the line above which a comment or a statement can go, for a statement."""
        source = self.source
        start = source.line_start(
            source.start(min([statement, *getattr(statement, "decorator_list", ())], key=source.start))
        )
        while not self._starts_logical_line(statement, start):
            block = self.scopes.block(statement)
            if block[0] is not statement:
                statement = block[block.index(statement) - 1]
            elif (holder := self.scopes.parent[statement]) is self.scopes.tree:
                return 0
            else:
                statement = self.scopes.statement(holder)
            start = source.line_start(source.start(statement))
        return start

    def _starts_logical_line(self, statement: ast.stmt, line_start: int) -> bool:
        text = self.source.text
        previous = text[self.source.line_start(max(line_start - 1, 0)) : line_start].rstrip("\r\n")
        if previous.endswith("\\") and "#" not in previous:
            return False
        before = text[line_start : self.source.start(statement)].strip()
        return not before or before.startswith("@") or bool(re.match(r"(else|try|finally|except)\b", before))

    def _has_parentheses(self, start: int, end: int) -> bool:
        return self.source.text[start - 1 : start] == "(" and self.source.text[end : end + 1] == ")"

    def _is_parenthesised_tuple(self, node: ast.Tuple) -> bool:
        if not self.source.segment(node).startswith("("):
            return False
        try:
            inner = ast.parse(f"f{self.source.segment(node)}", mode="eval").body
        except SyntaxError:
            return False
        return isinstance(inner, ast.Call) and isinstance(inner.func, ast.Name)

    @staticmethod
    def _relies_on_brackets(node: ast.expr, text: str) -> bool:
        if isinstance(node, _BRACKETED):
            return False
        try:
            ast.parse(text, mode="eval")
        except SyntaxError:
            return True
        return False
