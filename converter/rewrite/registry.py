"""The rewrites that run on each type of node. A module in `syntax/` joins by decorating a function."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from .context import Context

Handler = Callable[[Context, Any], None]
HandlerT = TypeVar("HandlerT", bound=Handler)
HANDLERS: defaultdict[type[ast.AST], list[Handler]] = defaultdict(list)


def rewrites(*node_types: type[ast.AST]) -> Callable[[HandlerT], HandlerT]:
    """Call the function for every node of these types, after its children are rewritten."""

    def register(handler: HandlerT) -> HandlerT:
        for node_type in node_types:
            HANDLERS[node_type].append(handler)
        return handler

    return register
