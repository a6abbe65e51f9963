"""Converting again until the project's facts stand still: one module's use of a layer decides how another makes it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..analysis.modules import Modules
from .facts import Facts

T = TypeVar("T")


def settled(modules: Modules, convert: Callable[[], Sequence[T]]) -> Sequence[T]:
    """The results of the first round that finds nothing new. Each has `_facts`, unless it is None."""
    known = Facts()
    while True:
        modules.facts = known
        results: Sequence[Any] = convert()
        found = Facts.joined(result._facts for result in results if result and result._facts)
        # What makes a layer less plain only grows. The classes in use follow from it, and can shrink.
        following = Facts.joined([known, found])
        following.types = found.types
        if following == known:
            return results
        known = following
