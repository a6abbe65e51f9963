"""The parameters and buffers of the running program, and how far a step moves them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from . import places
from .naming import Name, Names
from .offer import Offer


class Member(NamedTuple):
    owner: Name
    name: str
    tensor: Any
    is_parameter: bool
    is_transposed: bool = False
    module: Any = None
    defined_at: places.Place | None = None

    def offered(self, offer: Offer, tensor: Any = None, **facts: Any) -> dict[str, Any]:
        """Describe the member, or another tensor of its layout such as its gradient."""
        facts |= {"owner": self.owner.key, "label": self.owner.label, "name": self.name, "defined_at": self.defined_at}
        return offer.add(self.tensor if tensor is None else tensor, self.is_transposed, **facts)


class State:
    def __init__(self, framework: Any, names: Names, optimizers: Iterable[Any]) -> None:
        self._framework, self._names, self._optimizers = framework, names, optimizers

    def of(self, modules: Iterable[Any]) -> list[Member]:
        """A tied weight goes by its first name."""
        found: dict[int, Member] = {}
        for module in modules:
            known = self._names.note(module)
            assert known.name
            for name, tensor, is_parameter, is_transposed in self._framework.members(module):
                member = Member(known.name, name, tensor, is_parameter, is_transposed, module, known.made_at)
                found.setdefault(id(tensor), member)
        return list(found.values())

    def parameters(self, optimizer: Any = None) -> list[Member]:
        """Those of one optimizer, or all. A tensor outside any module is known by its place in an optimizer."""
        owned = self.of(module for _, module in self._names.named())
        found = {id(member.tensor): member for member in owned if member.is_parameter}
        for number, holder in enumerate(list(self._optimizers), 1):
            owner = Name(f"optimizer {number}", type(holder).__name__)
            for index, tensor in enumerate(self._framework.optimized(holder)):
                found.setdefault(id(tensor), Member(owner, f"parameter {index}", tensor, True))
        wanted = found if optimizer is None else set(map(id, self._framework.optimized(optimizer)))
        return [member for identity, member in found.items() if identity in wanted]


class Baseline:
    """The parameters before a step. An update is judged against its own size, which is far below theirs.

    Only the reference side keeps this copy.
    """

    def __init__(self, framework: Any, is_reference: bool) -> None:
        self._framework, self._is_reference = framework, is_reference
        self._copies: dict[int, tuple[Any, np.ndarray]] = {}
        self.since: places.Place | None = None

    def keep(self, members: Iterable[Member]) -> None:
        for member in members if self._is_reference else ():
            if id(member.tensor) not in self._copies and self._framework.gradient_of(member.tensor) is not None:
                self._copies[id(member.tensor)] = member.tensor, self._framework.array_of(member.tensor)

    def watch(self, members: Iterable[Member], place: places.Place | None) -> None:
        self.keep(members)
        self.since = place

    def has_changed(self) -> bool:
        return any(
            not np.array_equal(self._framework.array_of(tensor), before, equal_nan=True)
            for tensor, before in self._copies.values()
        )

    def change(self, member: Member) -> tuple[float, float]:
        """The root mean square of the change, and its largest element."""
        now = self._framework.array_of(member.tensor) if id(member.tensor) in self._copies else np.zeros(0)
        if not now.size or now.shape != (before := self._copies[id(member.tensor)][1]).shape:
            return 0.0, 0.0
        moved = np.nan_to_num(np.abs(now - before), posinf=0).reshape(-1)
        return float(np.sqrt(np.einsum("i,i", moved, moved, dtype=np.float64) / moved.size)), float(moved.max())

    def forget(self) -> None:
        self._copies.clear()
