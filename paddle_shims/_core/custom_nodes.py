"""Nodes with a backward in Python, which more than one backward pass can go through.

Paddle takes the context from a `PyLayer` once it has run, even under `retain_graph`, and the next pass aborts the
process. So each context is handed back when its pass ends.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .. import _private as private
from .tensors import is_eager
from .threads import Stack

_passes = Stack()  # for each run of Paddle's engine: whether it retains the graph, and the contexts that have run


class CustomNode(paddle.autograd.PyLayer):
    """Called by `run`. As in torch, one that has saved anything serves only until a pass frees the graph."""

    def __init_subclass__(cls) -> None:
        own = cls.backward

        def backward(ctx: Any, *gradients: Any) -> Any:
            if _passes.items:
                _passes.items[-1][1].append(ctx)
            if hasattr(ctx, "is_spent"):
                raise RuntimeError("this graph was freed by an earlier backward pass; give that one retain_graph=True")
            results = own(ctx, *gradients)
            if not pass_retains_graph() and hasattr(ctx, "has_saved"):
                home = ctx.home
                vars(ctx).clear()
                ctx.container, ctx.home, ctx.is_spent = (), home, True
            return results

        cls.backward = staticmethod(backward)

    @classmethod
    def run(cls, *args: Any) -> Any:
        results = cls.apply(*args)
        for result in results if isinstance(results, tuple | list) else (results,):
            if is_eager(result) and not result.is_leaf:
                home = private.home_of_context(private.node_of(result))
                private.context_at(home).home = home
                break
        return results


def save(ctx: Any, *tensors: Any) -> None:
    """In place of `save_for_backward`."""
    ctx.save_for_backward(*tensors)
    if tensors:
        hold_until_freed(ctx)


def hold_until_freed(ctx: Any) -> None:
    """For a context with tensors among its attributes."""
    ctx.has_saved = True


def pass_retains_graph() -> bool:
    return not _passes.items or _passes.items[-1][0]


def handing_contexts_back(retain_position: int, engine: Callable[..., Any]) -> Callable[..., Any]:
    """For an entrance to Paddle's engine. Its first argument has the outputs."""

    def run(*args: Any) -> Any:
        roots, contexts = [*map(private.twin, args[0])], list[Any]()  # the roots keep every node of the pass alive
        _passes.items.append((args[retain_position], contexts))
        try:
            return engine(*args)
        finally:
            _passes.items.pop()
            for context in contexts:
                private.put_context_back(context, context.home)
            del roots

    return run
