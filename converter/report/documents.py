"""The reports for programs: torch2paddle's own JSON, and SARIF 2.1.0."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..version import __version__
from .results import FATES, Diagnostic, FileResult, ProjectResult
from .tables import ApiRow, api_rows, file_counts, meaning_of

FORMAT_VERSION = 1


def json_report(result: ProjectResult) -> str:
    return _dumped(
        {
            "version": FORMAT_VERSION,
            "torch2paddle": __version__,
            "ok": result.ok,
            "totals": {"files": file_counts(result), "uses": result.counts},
            "files": [
                {
                    "path": file.path.as_posix(),
                    "status": file.status,
                    "uses": {fate: sum(use.fate == fate for use in file.uses) for fate in FATES},
                }
                for file in result.files
            ],
            "apis": [*map(_api_entry, api_rows(result))],
            "diagnostics": [_place_entry(file, found) for file in result.files for found in file.diagnostics],
            "notes": [_place_entry(file, note) for file in result.files for note in file.notes],
            "libraries": result.libraries,
        }
    )


def _place_entry(file: FileResult, diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "path": file.path.as_posix(),
        "line": diagnostic.line,
        "column": diagnostic.column,
        "cell": diagnostic.cell and {"number": diagnostic.cell[0], "line": diagnostic.cell[1]},
        "code": diagnostic.code,
        "api": diagnostic.api or None,
        "message": diagnostic.message,
    }


def _api_entry(row: ApiRow) -> dict[str, Any]:
    entry: dict[str, Any] = {"api": row.api, **{str(fate): row.counts[fate] for fate in FATES}, "limits": row.limits}
    return {**entry, "patch": row.patch} if row.patch else entry


def sarif_report(result: ProjectResult) -> str:
    codes = sorted({diagnostic.code for diagnostic in result.diagnostics})
    rules = [*map(_sarif_rule, codes)]
    run = {
        "tool": {"driver": {"name": "torch2paddle", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(diagnostic, codes) for diagnostic in result.diagnostics],
    }
    return _dumped({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _sarif_rule(code: str) -> dict[str, Any]:
    meaning = meaning_of(code)
    return {
        "id": code,
        "shortDescription": {"text": meaning.partition(". ")[0].rstrip(".") + "."},
        "fullDescription": {"text": meaning},
        "help": {"text": f"{meaning} The message of each result says what to do; docs/diagnostics.md has more."},
    }


def _sarif_result(diagnostic: Diagnostic, codes: list[str]) -> dict[str, Any]:
    path = Path(diagnostic.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {"startLine": diagnostic.line, "startColumn": diagnostic.column}
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": codes.index(diagnostic.code),
        "level": "error" if diagnostic.code.startswith("T0") else "warning",
        "message": {"text": diagnostic.message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _dumped(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2) + "\n"
