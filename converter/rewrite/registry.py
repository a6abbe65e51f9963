"""The rewrites that run on each type of node. A module in `syntax/` joins by decorating a function."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from .context import Context

Handler = Callable[[Context, Any], None]
HandlerT = TypeVar("HandlerT", bound=Handler)
T = TypeVar("T")
_PLAIN: list[tuple[Handler, tuple[type[ast.AST], ...], Handler | None]] = []
_REGISTERED: list[tuple[Handler, tuple[type[ast.AST], ...], str, bool]] = []


def rewrites(
    *node_types: type[ast.AST], needs: str = "", without_tensors: bool = False
) -> Callable[[HandlerT], HandlerT]:
    """Call the function for every node of these types, after its children are rewritten.

    A module whose text lacks `needs` is spared the calls, and so is one that meets no tensor, unless `without_tensors`.
    """

    def register(handler: HandlerT) -> HandlerT:
        _REGISTERED.append((handler, node_types, needs, without_tensors))
        return handler

    return register


def rewrites_plainly(*node_types: type[ast.AST], instead_of: Handler | None = None) -> Callable[[T], T]:
    """As `rewrites`, for a plain conversion alone. The function gets a `PlainContext`."""

    def register(handler: Any) -> Any:
        _PLAIN.append((handler, node_types, instead_of))
        return handler

    return register


def plain_handlers_for(text: str, has_tensors: bool) -> defaultdict[type[ast.AST], list[Handler]]:
    handlers = handlers_for(text, has_tensors)
    for handler, node_types, replaced in _PLAIN if has_tensors else ():
        for node_type in node_types:
            others = handlers[node_type]
            handlers[node_type] = [handler if o is replaced else o for o in others] if replaced else [*others, handler]
    return handlers


def handlers_for(text: str, has_tensors: bool = True) -> defaultdict[type[ast.AST], list[Handler]]:
    handlers = defaultdict[type[ast.AST], list[Handler]](list)
    for handler, node_types, needs, without_tensors in _REGISTERED:
        for node_type in node_types if (has_tensors or without_tensors) and needs in text else ():
            handlers[node_type].append(handler)
    return handlers
