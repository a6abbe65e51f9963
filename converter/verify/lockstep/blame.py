"""Of all the gradients that differ, the one that the backward pass reaches first."""

from __future__ import annotations

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from .measuring import Deviation, Pair
from .side import Event
from .verdict import PADDLE, TORCH, Error

Calls = tuple[Event, Event]


class Wrong(NamedTuple):
    """The gradient of a parameter."""

    pair: Pair
    deviation: Deviation
    error: Error


class Finding(NamedTuple):
    module: str
    problem: str
    error: Error
    details: list[str]
    calls: Calls | None


def first(wrong: list[Wrong], torch_trail: list[Event], paddle_trail: list[Event]) -> Finding:
    """A trail lists the calls of modules as they returned, with samples of the gradient that reached each output."""
    on_paddle = _numbered(paddle_trail)
    calls = [(call, on_paddle[key]) for key, call in _numbered(torch_trail).items() if key in on_paddle]
    completed: dict[str, int] = {}  # a parameter's gradient is complete at the earliest call below its module
    for position, (call, _) in enumerate(calls):
        parts = call["key"].split(".")
        for length in range(1, len(parts) + 1):
            completed.setdefault(".".join(parts[:length]), position)
    culprit = max(wrong, key=lambda item: completed.get(item.pair.either["owner"], -1))
    described = culprit.pair.either
    agreeing: list[str] = []
    for wanted, got in reversed(calls[max(completed.get(described["owner"], 0), 0) :]):
        if not (wanted["is_own"] and got["is_own"]):
            continue
        error = Error(_sampled_error(wanted, got), culprit.error.limit)
        if error.size > error.limit:
            problem = _problem("the gradient of the output", "gradient" in wanted, "gradient" in got)
            effect = f"the gradient of {described['label']}.{described['name']} is the first that this changes"
            return Finding(wanted["label"], problem, error, [*agreeing, effect], (wanted, got))
        if "gradient" in wanted:
            agreeing = [f"the gradient still agrees at the output of {wanted['label']}"]
    problem = _problem(f"the gradient of {described['name']}", bool(culprit.pair.wanted), bool(culprit.pair.got))
    own = next((both for both in calls if both[0]["key"] == described["owner"]), None)
    return Finding(described["label"], problem, culprit.error, [culprit.deviation.example(described["shape"])], own)


def _numbered(trail: list[Event]) -> dict[tuple[str, int], Event]:
    counts: Counter[str] = Counter()
    numbered = {}
    for call in trail:
        counts[call["key"]] += 1
        numbered[call["key"], counts[call["key"]]] = call
    return numbered


def _sampled_error(wanted: Event, got: Event) -> float:
    on_torch, on_paddle = (np.frombuffer(call.get("gradient", bytes(8))) for call in (wanted, got))
    if 1 not in (on_torch.size, on_paddle.size) and on_torch.size != on_paddle.size:
        return 0.0
    on_torch, on_paddle = np.broadcast_arrays(on_torch, on_paddle)
    distance, size = float(np.linalg.norm(on_paddle - on_torch)), float(np.linalg.norm(on_torch))
    if math.isnan(distance):
        return 0.0 if math.isnan(size) else math.inf
    return distance / size if size else math.inf if distance else 0.0


def _problem(subject: str, on_torch: bool, on_paddle: bool) -> str:
    return (
        f"{subject} differs" if on_torch and on_paddle else f"{subject} is missing on {PADDLE if on_torch else TORCH}"
    )
