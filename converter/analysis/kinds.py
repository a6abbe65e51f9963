"""The kinds of value that inference tells apart."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple


class Sort(Enum):
    UNKNOWN = auto()
    TENSOR = auto()
    NONE = auto()
    INT = auto()
    NUMBER = auto()
    TEXT = auto()
    DATA = auto()  # holds no tensor at any depth: an array, a file, a path
    SEQUENCE = auto()
    OBJECT = auto()  # not a tensor, though it may hold some

    __hash__ = object.__hash__  # Enum's own is written in Python


_TENSOR, _MAY_BE_TENSOR = Sort.TENSOR, (Sort.UNKNOWN, Sort.TENSOR)  # members are slow to look up
_NUMBERS = (Sort.INT, Sort.NUMBER)
_DATA = (*_NUMBERS, Sort.TEXT, Sort.DATA)


class Kind(NamedTuple):
    sort: Sort
    fresh: bool = False  # if it is a tensor, it was just allocated and nothing else refers to it
    item: Kind | None = None  # what iterating or indexing gives
    items: tuple[Kind, ...] | None = None  # the same by position, for a tuple
    call: Kind | None = None  # what calling gives

    @property
    def is_tensor(self) -> bool:
        return self.sort is _TENSOR

    @property
    def is_python(self) -> bool:
        """Certainly not a tensor."""
        return self.sort not in _MAY_BE_TENSOR

    @property
    def is_number(self) -> bool:
        return self.sort in _NUMBERS

    @property
    def is_data(self) -> bool:
        return self.sort in _DATA

    def shared(self) -> Kind:
        return Kind(self.sort, False, self.item, self.items, self.call) if self.fresh else self

    def element(self, position: int | None = None) -> Kind:
        if self.items and position is not None and -len(self.items) <= position < len(self.items):
            return self.items[position]
        if self.is_tensor or self.sort in (Sort.TEXT, Sort.DATA):
            return self.shared()
        return self.item or UNKNOWN


UNKNOWN = Kind(Sort.UNKNOWN)
TENSOR = Kind(Sort.TENSOR)
NEW_TENSOR = Kind(Sort.TENSOR, fresh=True)
NONE = Kind(Sort.NONE)
INT = Kind(Sort.INT)
NUMBER = Kind(Sort.NUMBER)
TEXT = Kind(Sort.TEXT)
DATA = Kind(Sort.DATA)
SEQUENCE = Kind(Sort.SEQUENCE)
INTS = Kind(Sort.SEQUENCE, item=INT)
OBJECT = Kind(Sort.OBJECT)

# The values of `returns` and `forward` in a rule.
RESULTS = {
    None: UNKNOWN,
    "tensor": TENSOR,
    "new tensor": NEW_TENSOR,
    "tensors": Kind(Sort.OBJECT, item=TENSOR),
    "named tensors": Kind(Sort.OBJECT, item=Kind(Sort.SEQUENCE, items=(TEXT, TENSOR))),
    "int": INT,
    "number": NUMBER,
    "data": DATA,
    "object": OBJECT,
}


def join(kinds: Iterable[Kind]) -> Kind:
    """The most that can be said of a value that has one of these kinds.

    None is left out: code that uses a value which may be None has ruled that out, or fails on torch too.
    """
    kinds = list(kinds)
    if len(kinds) == 1:  # the usual case
        return UNKNOWN if kinds[0].sort is Sort.NONE else kinds[0]
    distinct = set(kinds) - {NONE}
    if len(distinct) <= 1:
        return distinct.pop() if distinct else UNKNOWN
    if all(kind.is_tensor for kind in distinct):
        return TENSOR
    if all(kind.is_number for kind in distinct):
        return NUMBER
    if all(kind.is_data for kind in distinct):
        return DATA
    if all(kind.sort is Sort.SEQUENCE for kind in distinct):
        return SEQUENCE
    return OBJECT if all(kind.is_python for kind in distinct) else UNKNOWN
