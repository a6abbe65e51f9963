"""A verdict in words, for the terminal and for the page."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator

from .verdict import Error, Line, Verdict

_NAMES_SHOWN = 5
_ORDER = (
    "initial tensor",
    "batch tensor",
    "module input",
    "module output",
    "buffer",
    "loss",
    "gradient",
    "updated parameter",
)


def headline(verdict: Verdict) -> str:
    of_rank = "" if verdict.rank is None else f" of rank {verdict.rank}"
    if failure := verdict.failure:
        return f"No verdict: in step {failure.step}{of_rank} the {failure.side} side {failure.cause}"
    if found := verdict.unrepeatable or verdict.divergence:
        where = f", in {found.module}" if found.module else ""
        when = "before the first use" if found.phase == "start" else found.phase
        lead = (
            "No verdict: the program is not repeatable. Two runs on torch part"
            if verdict.unrepeatable
            else "Divergence"
        )
        return f"{lead} at step {found.step}{of_rank}, {when}{where}: {found.problem}"
    if not verdict.agrees:
        return "No verdict: nothing was compared, as the program called no module and ran no backward pass"
    on_ranks = f" on {counted(verdict.ranks, 'rank')}" * (verdict.ranks > 1)
    return (
        f"Agreement over {counted(verdict.steps, 'step')}{on_ranks}"
        if verdict.steps
        else "Agreement, before any step ended"
    )


def findings(verdict: Verdict) -> Iterator[str]:
    if found := verdict.unrepeatable or verdict.divergence:
        if found.error and math.isfinite(found.error.size):
            yield f"relative error {number(found.error)}"
        yield from found.details


def lines(verdict: Verdict) -> list[Line]:
    if verdict.failure:
        return [verdict.failure.line] if verdict.failure.line else []
    return found.lines if (found := verdict.unrepeatable or verdict.divergence) else []


def summary(verdict: Verdict) -> Iterator[str]:
    parts = [counted(verdict.compared[kind], kind) for kind in _ORDER if verdict.compared[kind]]
    if parts:
        lead = "Compared" if verdict.agrees else "Agreed until then"
        yield f"{lead}: {', '.join(parts)} ({verdict.numbers:,} numbers)."
    if verdict.agrees:
        if (largest := verdict.largest) and largest.error.size:
            yield f"Largest relative error: {number(largest.error)}, in {largest.subject} at step {largest.step}."
        else:
            yield "Largest relative error: 0."
        if verdict.steps < verdict.steps_wanted:
            yield f"The program ended before {counted(verdict.steps_wanted, 'step')}."
        if not verdict.updates:
            missing = "update" if verdict.compared["loss"] else "backward pass and no update"
            yield f"There was no {missing} to compare."
    for what, names in verdict.unpaired.items():
        yield f"Not compared, {what}: {_listed(names)}."
    for side, names in verdict.files.items():
        yield f"Files that only {side} wrote: {_listed(names)}."
    yield from verdict.notes


def _listed(names: list[str]) -> str:
    distinct = sorted(set(names))
    rest = f" and {len(distinct) - _NAMES_SHOWN} more" if len(distinct) > _NAMES_SHOWN else ""
    return ", ".join(distinct[:_NAMES_SHOWN]) + rest


def as_text(verdict: Verdict) -> str:
    told = [headline(verdict), *(f"  {finding}" for finding in findings(verdict))]
    told += [f"  {line.side:6} {line.role} {line}: {line.text}" for line in lines(verdict)]
    if verdict.failure and verdict.failure.output:
        told += ["  Its output ends:", textwrap.indent(verdict.failure.output, "    ")]
    return "\n".join([*told, *summary(verdict)])


def number(error: Error) -> str:
    return f"{error.size:.2g} (limit {error.limit:.2g})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")
