"""Passing a write on: between a view and its base, and in a static graph from a value to the variables that hold it."""

from __future__ import annotations

import weakref
from collections.abc import Callable

import paddle
from paddle import Tensor
from paddle.jit.dy2static.parameter_recorder import _global_inplace_map

from .tensors import is_eager, is_tracked

Store = Callable[[Tensor], object]
# Values take no attributes, so their links are kept here, for the program that is being built.
_static_links: dict[int, dict[int, tuple[Tensor, Store]]] = {}


def _links_of_program() -> dict[int, tuple[Tensor, Store]]:
    program = id(paddle.static.default_main_program())
    if program not in _static_links:
        _static_links.clear()
    return _static_links.setdefault(program, {})


def link(view: Tensor, store: Store) -> Tensor:
    """Have `store` called with the view after each write of which its memory does not tell the base everything."""
    if is_eager(view):
        view._store = store
    else:
        _links_of_program()[id(view)] = (view, store)
    return view


def follow(view: Tensor, base: Tensor, view_of: Callable[[Tensor], Tensor]) -> None:
    """Have an eager view taken afresh after each write to its base, so that its history includes the write."""
    living = [entry for entry in getattr(base, "_views", ()) if entry[0]() is not None]
    base._views = [*living, (weakref.ref(view), view_of)]


def write_back(tensor: Tensor) -> None:
    """To be called after a write to an eager tensor."""
    if (store := getattr(tensor, "_store", None)) and is_tracked(tensor):
        store(tensor)
    elif hasattr(tensor, "_views") and is_tracked(tensor):
        _renew_views(tensor)


def _renew_views(base: Tensor) -> None:
    for reference, view_of in getattr(base, "_views", ()):
        if (view := reference()) is not None and (fresh := view_of(base)).shape == view.shape:
            view.reconstruct_from_(fresh)
            _renew_views(view)


def succeed(old: Tensor, new: Tensor, changes_elements: bool = True) -> Tensor:
    """In a static graph, make the variables that hold `old`, and the base that it is linked to, go on with `new`."""
    if is_eager(old) or is_eager(new):
        return new
    if not new.is_same(old):
        _global_inplace_map.add(paddle.static.default_main_program(), old, new)
    if changes_elements and (found := _links_of_program().get(id(old))):
        found[1](link(new, found[1]))
    return new


def latest(tensor: Tensor) -> Tensor:
    """What stands for a tensor after the writes so far."""
    found = None if is_eager(tensor) else _global_inplace_map.get(paddle.static.default_main_program(), tensor)
    return tensor if found is None else found
