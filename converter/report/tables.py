"""A result regrouped by API, as every report shows it."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from ..rules.ruleset import builtin_rules
from .codes import Code
from .results import Diagnostic, Fate, ProjectResult


class ApiRow(NamedTuple):
    api: str
    counts: Counter[Fate]
    limits: str | None  # what is known to differ although the use is converted
    patch: str | None  # what uses that are written as plain Paddle need the shims' patches for


class Task(NamedTuple):
    """One thing to do by hand, and everywhere it applies."""

    code: str
    subject: str
    advice: str
    places: list[Diagnostic]


def api_rows(result: ProjectResult) -> list[ApiRow]:
    """Most used first."""
    counts: defaultdict[str, Counter[Fate]] = defaultdict(Counter)
    for file in result.files:
        for use in file.uses:
            counts[use.api][use.fate] += 1
    rows = [_api_row(api, fates) for api, fates in counts.items()]
    rows = [row._replace(patch=None) if result._is_plain and not row.counts["shim"] else row for row in rows]
    return sorted(rows, key=lambda row: (-row.counts.total(), row.api))


def _api_row(api: str, counts: Counter[Fate]) -> ApiRow:
    rule = builtin_rules().get(api)
    if rule is None:
        return ApiRow(api, counts, None, None)
    return ApiRow(api, counts, rule.limits, rule.patch if counts["native"] or not rule.shim else None)


def tasks(result: ProjectResult) -> list[Task]:
    """Most frequent first."""
    places: defaultdict[tuple[str, str, str], list[Diagnostic]] = defaultdict(list)
    for diagnostic in result.diagnostics:
        subject = diagnostic.api or meaning_of(diagnostic.code).partition(". ")[0].removesuffix(".")
        places[diagnostic.code, subject, diagnostic.message].append(diagnostic)
    return sorted((Task(*key, found) for key, found in places.items()), key=lambda task: (-len(task.places), task[:3]))


def file_counts(result: ProjectResult) -> dict[str, int]:
    counted = Counter(file.status for file in result.files)
    return {status: counted[status] for status in ("converted", "unchanged", "failed")}


def meaning_of(code: str) -> str:
    """A mark in a file may come from a later release."""
    return Code[code].value if code in Code.__members__ else "A mark of another release of torch2paddle."
