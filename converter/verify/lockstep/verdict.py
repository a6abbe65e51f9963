"""What a run found."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Phase = Literal["start", "forward", "backward", "update"]
TORCH, PADDLE = "torch", "Paddle"


class Line(NamedTuple):
    """`role` says what happens there, such as "called at"."""

    side: str
    role: str
    file: str
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class Error(NamedTuple):
    """A relative error, and the largest that counts as rounding noise."""

    size: float
    limit: float


@dataclass
class Divergence:
    step: int
    phase: Phase
    module: str
    problem: str
    lines: list[Line]
    error: Error | None = None
    details: list[str] = field(default_factory=list)
    event: int = 0  # how many torch had announced


@dataclass
class Failure:
    """A side crashed or hung."""

    side: str
    step: int
    cause: str
    line: Line | None
    output: str


class Largest(NamedTuple):
    error: Error
    step: int
    phase: Phase
    subject: str


@dataclass
class Verdict:
    command: str
    steps_wanted: int
    steps: int = 0
    updates: int = 0
    compared: Counter[str] = field(default_factory=Counter)
    numbers: int = 0
    largest: Largest | None = None
    errors: dict[str, dict[Phase, Error]] = field(default_factory=dict)
    losses: dict[str, list[float]] = field(default_factory=lambda: {TORCH: [], PADDLE: []})
    losses_agreed: int = 0
    unpaired: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    files: dict[str, list[str]] = field(default_factory=dict)  # that only this side wrote
    notes: list[str] = field(default_factory=list)
    divergence: Divergence | None = None
    witness: tuple[int, tuple[Any, Any]] | None = None  # the tensor that diverged: its number, and both sides' values
    failure: Failure | None = None
    unrepeatable: Divergence | None = None  # where two runs on torch differ
    rank: int | None = None  # in which the divergence or the failure lies
    ranks: int = 0
    is_plain: bool = False  # the output of --plain, which may differ in the ways that it states

    @property
    def agrees(self) -> bool:
        """Equal weights and batches alone show nothing."""
        has_computed = any(self.compared[kind] for kind in ("module output", "loss", "gradient"))
        return has_computed and not self.divergence and not self.failure and not self.unrepeatable

    def absorb(self, other: Verdict) -> None:
        """Add what another rank compared."""
        self.compared += other.compared
        self.numbers += other.numbers
        self.largest = max(filter(None, (self.largest, other.largest)), default=None)
        self.notes += [note for note in other.notes if note not in self.notes]
        for what, names in other.unpaired.items():
            self.unpaired[what] += names

    def record(self, module: str, phase: Phase, subject: str, error: Error) -> None:
        if module:
            row = self.errors.setdefault(module, {})
            row[phase] = max(error, row.get(phase, error))
        if self.largest is None or error.size > self.largest.error.size:
            self.largest = Largest(error, self.steps + 1, phase, subject)


class Diverged(Exception):
    """Ends the comparison."""

    def __init__(self, divergence: Divergence) -> None:
        self.divergence = divergence
