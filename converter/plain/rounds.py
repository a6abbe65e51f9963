"""Converting again until the project's facts stand still: one module's use of a layer decides how another makes it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any, TypeVar

from ..analysis.modules import Modules
from .facts import Facts

T = TypeVar("T")


def settled(modules: Modules, files: Sequence[PurePath], convert: Callable[[], Sequence[T]]) -> Sequence[T]:
    """The results of the first round that finds nothing new. There is one for each file, with `_facts` or None."""
    groups = modules.programs()
    known = defaultdict[PurePath, Facts](Facts)
    while True:
        modules.facts = {file: known[groups.get(file, file)] for file in files}
        results: Sequence[Any] = convert()
        found = defaultdict[PurePath, list[Facts]](list)
        for file, result in zip(files, results, strict=True):
            found[groups.get(file, file)] += filter(None, [result and result._facts])
        following = {group: _following(known[group], Facts.joined(parts)) for group, parts in found.items()}
        if following == known:
            return results
        known.update(following)


def _following(known: Facts, found: Facts) -> Facts:
    """What makes a layer less plain only grows. The classes in use follow from it, and can shrink."""
    facts = Facts.joined([known, found])
    facts.types = found.types
    return facts
