"""The report for people: one HTML page that runs no script and loads nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from ..version import __version__
from . import side_by_side
from .results import FATES, Diagnostic, FileResult, ProjectResult
from .tables import Task, api_rows, file_counts, tasks
from .terminal import install_lines

STYLE = Path(__file__).with_name("page.css")
_PLACES_SHOWN = 4
_OPEN_FILES = 3
_FATE_LABELS = {"native": "plain Paddle", "shim": "through a shim", "marked": "marked"}


def html_report(result: ProjectResult) -> str:
    changed = [file for file in result.files if file._change]
    diffs = [
        list(side_by_side.rows(*file._change.texts, f"file-{index}-"))
        for index, file in enumerate(changed)
        if file._change
    ]
    anchors = {d: _anchor(d, index, diffs[index]) for index, file in enumerate(changed) for d in file.diagnostics}
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>torch2paddle report</title>\n<style>\n{STYLE.read_text(encoding='utf-8')}</style>\n<main>",
            *_totals(result),
            *_tasks(result, anchors),
            *_libraries(result),
            *_notes(result),
            *_changes(changed, diffs),
            *_apis(result),
            f"<footer>torch2paddle {__version__}</footer>\n</main>\n</html>\n",
        ]
    )


def _anchor(diagnostic: Diagnostic, index: int, diff: list[str]) -> str:
    """The row of the diagnostic's line if the diff shows it, else the diff."""
    row = f"file-{index}-{diagnostic.line}"
    start = f'<tr id="{row}">'
    return row if not diagnostic.cell and any(text.startswith(start) for text in diff) else f"file-{index}"


def _totals(result: ProjectResult) -> Iterator[str]:
    left = len(result.diagnostics)
    verdict = "Nothing is left to do by hand" if result.ok else f"{_counted(left, 'place')} left to do by hand"
    files = ", ".join(f"{count} {status}" for status, count in file_counts(result).items())
    yield f'<h1>{verdict}</h1>\n<p class="quiet">PyTorch to Paddle: {escape(str(result.output))}. Files: {files}.</p>'
    yield '<div class="bar">'
    yield from (f'<span class="{fate}" style="flex: {count}"></span>' for fate, count in result.counts.items() if count)
    yield '</div>\n<ul class="legend">'
    yield from (f'<li><i class="{f}"></i><b>{count}</b> {_FATE_LABELS[f]}</li>' for f, count in result.counts.items())
    yield "</ul>"


def _tasks(result: ProjectResult, anchors: dict[Diagnostic, str]) -> Iterator[str]:
    if result.ok:
        return
    names = {diagnostic.path: file.path.as_posix() for file in result.files for diagnostic in file.diagnostics}
    yield '<h2>Left by hand</h2>\n<table class="list">\n<tr><th>Code</th><th>What to do</th><th>Where</th></tr>'
    for task in tasks(result):
        advice = task.advice.removeprefix(f"{task.subject} is not converted. ")
        yield f'<tr><td class="code">{escape(task.code)}</td>'
        yield f"<td><b>{escape(task.subject)}</b><br>{_prose(advice)}</td>"
        yield f'<td class="places">{_places(task, names, anchors)}</td></tr>'
    yield "</table>"


def _libraries(result: ProjectResult) -> Iterator[str]:
    if result.libraries:
        *sentences, command = install_lines(result)
        yield "<h2>Libraries</h2>"
        yield from (f"<p>{escape(sentence)}</p>" for sentence in sentences)
        yield f"<p><code>{escape(command)}</code></p>"


def _notes(result: ProjectResult) -> Iterator[str]:
    if result.notes:
        yield "<h2>Notes</h2>"
    for file in result.files:
        yield from (f"<p>{escape(file.path.as_posix())}:{n.line}: {_prose(n.message)}</p>" for n in file.notes)


def _places(task: Task, names: dict[str, str], anchors: dict[Diagnostic, str]) -> str:
    def place(diagnostic: Diagnostic) -> str:
        where = ", cell {}, line {}".format(*diagnostic.cell) if diagnostic.cell else f":{diagnostic.line}"
        text = escape(names[diagnostic.path] + where)
        return f'<a href="#{anchors[diagnostic]}">{text}</a>' if diagnostic in anchors else text

    places = list(dict.fromkeys(map(place, task.places)))
    shown, rest = "<br>".join(places[:_PLACES_SHOWN]), places[_PLACES_SHOWN:]
    return f"{shown}<details><summary>{len(rest)} more</summary>{'<br>'.join(rest)}</details>" if rest else shown


def _changes(changed: list[FileResult], diffs: list[list[str]]) -> Iterator[str]:
    if changed:
        yield "<h2>Changes</h2>"
    for index, file in enumerate(changed):
        counts = ", ".join(f"{n} {fate}" for fate in FATES if (n := sum(use.fate == fate for use in file.uses)))
        yield f'<details class="file"{" open" * (index < _OPEN_FILES)}>'
        yield f'<summary>{escape(file.path.as_posix())}<span class="quiet">{counts}</span></summary>'
        yield f'<table class="diff" id="file-{index}"><col class="number"><col><col class="number"><col>'
        yield from diffs[index]
        yield "</table>\n</details>"


def _apis(result: ProjectResult) -> Iterator[str]:
    if not (rows := api_rows(result)):
        return
    headings = "".join(f'<th class="count">{fate.capitalize()}</th>' for fate in FATES)
    yield f'<h2>APIs in use</h2>\n<table class="list">\n<tr><th>API</th>{headings}'
    yield "<th>Leans on a patch of Paddle</th><th>Known limits</th></tr>"
    for row in rows:
        counts = "".join(f'<td class="count">{row.counts[fate] or ""}</td>' for fate in FATES)
        yield f'<tr><td class="code">{escape(row.api)}</td>{counts}'
        yield f"<td>{_prose(row.patch or '')}</td><td>{_prose(row.limits or '')}</td></tr>"
    yield "</table>"


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
