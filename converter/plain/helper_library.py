"""Writing the helpers that a module uses into it. Those in `helpers/` are only read as text, never imported."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.names import Import
from ..analysis.scopes import start_of
from ..analysis.source import Source

if TYPE_CHECKING:
    from .context import PlainContext

FOLDER = Path(__file__).with_name("helpers")
# The shims that the converter writes into code, and the helpers that do their work.
STAND_INS = {
    "iadd": "iadd",
    "isub": "isub",
    "imul": "imul",
    "itruediv": "itruediv",
    "detached": "detached",
    "floordiv": "floordiv",
}
_NAME = re.compile(r"(?<![\w.])(_[A-Za-z]\w*|paddle)\b")


@cache
def definitions() -> dict[str, str]:
    """The source of each helper by its name, without annotations, which would need imports."""
    found = {}
    for path in sorted(FOLDER.glob("*.py")):
        source = Source(path.read_text(encoding="utf-8"))
        for node in ast.parse(source.text).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                found[node.name] = _without_annotations(source, node)
    return found


def _without_annotations(source: Source, definition: ast.FunctionDef | ast.ClassDef) -> str:
    position, end = source.span(definition)
    parts = []
    for start, stop, new in sorted(_annotations(source, definition)):
        parts += [source.text[position:start], new]
        position = stop
    return "".join([*parts, source.text[position:end]])


def _annotations(source: Source, definition: ast.AST) -> Iterator[tuple[int, int, str]]:
    for node in ast.walk(definition):
        if isinstance(node, ast.arg) and node.annotation:
            end = source.end(node.annotation)
            has_default = source.text.startswith(" = ", end)
            yield source.start(node) + len(node.arg), end + 3 * has_default, "=" * has_default
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield source.start(node.returns) - len(" -> "), source.end(node.returns), ""


def _with_dependencies(names: Iterable[str], sources: Mapping[str, str]) -> list[str]:
    """Each helper after those that it uses."""
    ordered: list[str] = []

    def visit(name: str, inside: tuple[str, ...]) -> None:
        if name in sources and name not in (*ordered, *inside):
            for other in _NAME.findall(sources[name]):
                visit(other, (*inside, name))
            ordered.append(name)

    for name in sorted(names):
        visit(name, ())
    return ordered


def write_helpers(context: PlainContext) -> None:
    naming, scopes = context.naming, context.scopes
    if not naming.helpers:
        return
    sources = {**definitions(), **naming.generated}
    names = _with_dependencies(naming.helpers, sources)
    spelled = {name: naming.helper_name(name) for name in names} | {"paddle": naming.roots["paddle"]}
    text = _NAME.sub(lambda name: spelled.get(name[0], name[0]), "\n\n\n".join(sources[name] for name in names))
    body = scopes.tree.body[ast.get_docstring(scopes.tree, clean=False) is not None :]
    earliest = start_of(naming.first_import) if naming.first_import else (0, 0)
    following = next(s for s in body if start_of(s) >= earliest and not isinstance(s, Import))
    line = context.text.line_of_statement(following)
    source = scopes.source
    while line and source.text.startswith("#", above := source.line_start(line - 1)) and naming.first_import:
        line = above  # a comment stays with its statement
    blank = len(re.findall(r"\r\n|\r|\n", source.text[len(source.text[:line].rstrip()) : line])) - 1
    text = "\n" * (2 - min(max(blank, 0), 2) if naming.first_import else 1) + text + "\n\n\n"
    context.text.splicer.insert(line, text.replace("\n", source.newline(line)), rank=1)
