"""Whether a divergence is the program's own: torch then differs from itself, no later than Paddle did."""

from __future__ import annotations

import dataclasses
import math

import numpy as np

from .following import Followed
from .verdict import PADDLE, TORCH, Divergence

_ADVICE = "look for racing workers or threads, the time, the order of files, or a generator seeded by the system"
_COMPARABLE = 0.1  # of Paddle's distance from torch


def unrepeatable(found: Followed, again: Followed) -> Divergence | None:
    """`again` compared two further runs on torch."""
    assert found.verdict.divergence
    if parted := again.verdict.divergence:
        problem = parted.problem.replace(TORCH, "the other").replace(PADDLE, "one")
    elif not again.verdict.failure and again.key == found.key and _differs_from_first_run(found, again):
        parted = found.verdict.divergence
        problem = parted.problem
    else:
        return None
    lines = [line for line in parted.lines if line.side == TORCH]
    error = parted.error if again.verdict.divergence else None
    return dataclasses.replace(parted, problem=problem, lines=lines, error=error, details=[_ADVICE])


def _differs_from_first_run(found: Followed, again: Followed) -> bool:
    """Two runs may win a race alike, and the one that Paddle was held to otherwise."""
    assert found.verdict.divergence
    if found.verdict.witness is None or again.torch.events != found.verdict.divergence.event:
        return False
    index, (first, on_paddle) = found.verdict.witness
    event = again.torch.event
    tensor = next(
        (item for item in (*event.get("tensors", ()), *event.get("buffers", ())) if item["index"] == index), None
    )
    if tensor is None or math.prod(tensor["shape"]) < first.size:
        return True
    own, of_paddle = (_distance(first, values) for values in (again.torch.read(tensor, 0, first.size), on_paddle))
    return bool(own > _COMPARABLE * of_paddle > 0)


def _distance(first: np.ndarray, second: np.ndarray) -> float:
    with np.errstate(invalid="ignore"):
        gaps = np.abs(first.astype(np.complex128) - second)
    return float(np.linalg.norm(np.nan_to_num(gaps, posinf=0)))
