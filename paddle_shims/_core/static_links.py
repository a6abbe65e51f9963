"""Passing a write on in a static graph, where values cannot change: to the variables and the base of a value."""

from __future__ import annotations

from collections.abc import Callable

import paddle
from paddle import Tensor

from .. import _private as private
from .tensors import is_eager

Store = Callable[[Tensor], object]
# Values take no attributes, so their links are kept here, for the program that is being built.
_links: dict[int, dict[int, tuple[Tensor, Store]]] = {}


def _links_of_program() -> dict[int, tuple[Tensor, Store]]:
    program = id(paddle.static.default_main_program())
    if program not in _links:
        _links.clear()
    return _links.setdefault(program, {})


def link(view: Tensor, store: Store) -> Tensor:
    """Have `store` called with a value after each write to it."""
    _links_of_program()[id(view)] = (view, store)
    return view


def succeed(old: Tensor, new: Tensor, changes_elements: bool = True) -> Tensor:
    """Make the variables that hold `old`, and the base that it is linked to, go on with `new`."""
    if is_eager(old) or is_eager(new):
        return new
    if not new.is_same(old):
        private.record_successor(old, new)
    if changes_elements and (found := _links_of_program().get(id(old))):
        found[1](link(new, found[1]))
    return new


def latest(tensor: Tensor) -> Tensor:
    """What stands for a tensor after the writes so far."""
    found = None if is_eager(tensor) else private.successor(tensor)
    return tensor if found is None else found
