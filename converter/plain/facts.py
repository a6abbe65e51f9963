"""What the whole project does with its layers and optimizers, which decides how plain each of them can be."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields

ANY = "*"  # as a holder: one that the source does not show. As an attribute: all of them.
LAYER, OPTIMIZER, FUNCTION = "layers", "optimizers", "functions with a backward"


@dataclass
class Facts:
    """A *holder* stands for some of the project's objects: `class:RULE` for the instances of a class, `base:RULE` for
    those of its subclasses, `name:x` and `name:.x` for what a variable or an attribute holds, `call:PLACE` for one.

    Values are reasons, each with its place.
    """

    uses: dict[tuple[str, str], str] = field(default_factory=dict)  # by attribute (`eps=` for a write) and holder
    blocked: dict[str, str] = field(default_factory=dict)  # families that take the shims as a whole
    class_words: dict[str, str] = field(default_factory=dict)  # text that may be looked for in the name of a class
    made: set[str] = field(default_factory=set)  # attributes that are assigned a constructor's result
    handed: set[str] = field(default_factory=set)  # and those that are assigned something else
    defined: set[str] = field(default_factory=set)  # the project's own attributes that are named like a tensor's
    types: set[tuple[str, str]] = field(default_factory=set)  # a rule, or ANY, and a class that its instances have
    options: set[tuple[str, str]] = field(default_factory=set)  # keywords that may reach torch unseen, with values
    values: set[tuple[str, str]] = field(default_factory=set)  # a class that is handed on as a value, and the file

    @classmethod
    def joined(cls, parts: Iterable[Facts]) -> Facts:
        """The first reason for a thing stays, so that joining again changes nothing."""
        whole = cls()
        for part in parts:
            for name in (item.name for item in fields(cls)):
                mine, theirs = getattr(whole, name), getattr(part, name)
                mine.update(
                    {key: theirs[key] for key in theirs if key not in mine} if isinstance(mine, dict) else theirs
                )
        return whole

    def obstacle(self, holders: Collection[str], lacks: Collection[str], fixed: Collection[str] = ()) -> str | None:
        """Why an object that these hold cannot lack those attributes, or have the `fixed` ones only for reading."""
        wanted = {ANY, *lacks, *(f"{name}=" for name in (*lacks, *fixed))}
        found = (
            reason
            for (attribute, holder), reason in self.uses.items()
            if attribute in wanted and (holder in holders or self._is_unknown(holder))
        )
        return min(found, default=None)

    def _is_unknown(self, holder: str) -> bool:
        name = holder.removeprefix("name:")
        return holder == ANY or (name.startswith(".") and (name in self.handed or name not in self.made))
