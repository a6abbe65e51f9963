"""Which imports are libraries built on torch. What they give can be a tensor, and they have to be converted too."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..rules.ruleset import RuleSet

_NAMED_AFTER_TORCH = re.compile(r"^(?!torch2paddle\b)\w*torch|\.(?:py)?torch\b", re.IGNORECASE)


class Library(NamedTuple):
    module: str
    requirement: str | None  # what to install; None if it cannot be converted
    is_guess: bool = False  # the requirement is only the name of the module
    is_optional: bool = False  # it touches torch only where the program does


class Libraries:
    """Knows the rules, and goes by names beyond them. `project/libraries.py` adds what a machine and a project tell."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self._found: dict[str, Library | None] = {}

    def find(self, module: str) -> Library | None:
        """The library that a dotted name from outside the project lies in."""
        if module not in self._found:
            is_converted = module.partition(".")[0] in self.rules.top_names
            self._found[module] = None if is_converted and not self.rules.library(module) else self._find(module)
        return self._found[module]

    def gives_tensors(self, module: str) -> bool:
        library = self.find(module)
        return library is not None and not library.is_optional

    def _find(self, module: str) -> Library | None:
        top = module.partition(".")[0]
        if rule := self.rules.library(module):
            requirement = None if rule.unsupported else rule.distribution or normalised(top)
            return Library(rule.name, requirement, is_optional=rule.optional)
        return Library(top, normalised(top), is_guess=True) if _NAMED_AFTER_TORCH.search(module) else None


def normalised(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).strip("-").lower()
