"""Convert the text of one module."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from pathlib import PurePath
from typing import TypeVar

from ..analysis.modules import Modules
from ..analysis.names import Names
from ..analysis.scopes import Scopes
from ..analysis.source import Source
from ..report.results import Conversion, ShimNeeds
from . import syntax  # noqa: F401  (registers the handlers)
from .context import Context
from .imports import ImportRewriter
from .ledger import earlier_marks
from .mixed import mark_undecided, shows_torch
from .registry import Handler, handlers_for

C = TypeVar("C", bound=Context)
Handlers = Mapping[type[ast.AST], list[Handler]]


def rewrite_module(text: str, tree: ast.Module, modules: Modules, file: PurePath, shown_path: str) -> Conversion:
    """`tree` is the parse of `text`; `file` is its place in `modules`; diagnostics name `shown_path`."""
    names = Names(Scopes(Source(text), tree), modules, file)
    if modules.facts is not None:
        from ..plain.engine import rewrite_plainly

        return rewrite_plainly(names, shown_path)
    return rewrite(Context, names, shown_path, handlers_for(text, modules.handles_tensors(file)))[0]


def rewrite(kind: type[C], names: Names, shown_path: str, handlers: Handlers) -> tuple[Conversion, C]:
    is_mixed = names.has_paddle_code and not names.modules.is_library  # whose back ends each get only their own tensors
    undecided = _undecided(kind(names, shown_path), handlers) if is_mixed else {}
    context = _rewritten(kind(names, shown_path), handlers, undecided)
    while not context.naming.is_settled:
        context = _rewritten(kind(names, shown_path, context.naming.needing_shims), handlers, undecided)
    imports = ImportRewriter(context)
    imports.run()
    context.finish()
    context.ledger.write_comments()
    naming = context.naming
    conversion = Conversion(
        context.text.splicer.result(),
        tuple(sorted([*context.ledger.diagnostics, *earlier_marks(names.scopes.source.text, shown_path)])),
        tuple(sorted(context.ledger.uses, key=lambda use: use.line)),
        ShimNeeds(frozenset(naming.packages), frozenset(naming.adapters)) if imports.imports_shims else None,
        tuple(sorted(context.ledger.notes)),
    )
    return conversion, context


def _rewritten(context: C, handlers: Handlers, undecided: Mapping[ast.AST, str]) -> C:
    for node in reversed(context.scopes.unskipped_nodes()):
        if node in undecided:
            mark_undecided(context, node, undecided[node])
            continue
        for handler in handlers[type(node)]:
            handler(context, node)
    return context


def _undecided(trial: Context, handlers: Handlers) -> dict[ast.AST, str]:
    """The nodes that would change if they were torch's, and that may as well be Paddle's, with what they would be."""
    found, splicer = {}, trial.text.splicer
    for node in reversed(trial.scopes.unskipped_nodes()):
        before = splicer.count
        for handler in handlers[type(node)]:
            handler(trial, node)
        if splicer.count != before and not shows_torch(trial, node):
            found[node] = trial.text.read(node)
    return found
