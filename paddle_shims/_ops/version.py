"""The version of torch whose behaviour the shims follow, so that version checks take that branch."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

__all__ = ["TORCH_VERSION"]


def _release(version: Any) -> tuple[int, ...]:
    text = ".".join(map(str, version)) if isinstance(version, tuple) else str(version)
    numbers = re.match(r"[\d.]*", text)
    return (*map(int, re.findall(r"\d+", numbers[0] if numbers else "")), 0, 0, 0)[:3]


def _by_release(compare: Callable[[Any, Any], bool]) -> Callable[[str, Any], bool]:
    return lambda self, other: compare(_release(self), _release(other))


class _Version(str):
    """Compares as a version with strings and tuples, as torch's does."""

    __lt__, __le__, __gt__, __ge__ = map(_by_release, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_by_release, (operator.eq, operator.ne))
    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


TORCH_VERSION = _Version("2.13.0")
