"""A verdict as one HTML page that runs no script and loads nothing."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from pathlib import Path

from ...version import __version__
from . import charts, wording
from .verdict import Verdict

STYLE = Path(__file__).with_name("page.css")


def as_html(verdict: Verdict) -> str:
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>torch2paddle verify</title>\n<style>\n{STYLE.read_text(encoding='utf-8')}</style>\n<main>",
            *_finding(verdict),
            *_losses(verdict),
            *_errors(verdict),
            f"<footer>torch2paddle {__version__}</footer>\n</main>\n</html>\n",
        ]
    )


def _finding(verdict: Verdict) -> Iterator[str]:
    mood = "agrees" if verdict.agrees else "diverges" if verdict.divergence else "open"
    yield f'<header class="{mood}"><h1>{escape(wording.headline(verdict))}</h1>'
    yield f"<code>{escape(verdict.command)}</code></header>"
    if findings := list(wording.findings(verdict)):
        yield "<ul>" + "".join(f"<li>{escape(finding)}</li>" for finding in findings) + "</ul>"
    if lines := wording.lines(verdict):
        yield "<table>"
        for line in lines:
            yield f"<tr><th>{line.side}, {line.role}</th><td>{escape(str(line))}</td><td>{escape(line.text)}</td></tr>"
        yield "</table>"
    if verdict.failure and verdict.failure.output:
        yield f"<pre>{escape(verdict.failure.output)}</pre>"
    yield from (f"<p>{escape(sentence)}</p>" for sentence in wording.summary(verdict))


def _losses(verdict: Verdict) -> Iterator[str]:
    if any(verdict.losses.values()):
        yield "<h2>Loss</h2>"
        yield _legend(list(verdict.losses))
        yield from charts.loss_curves(verdict)
        after = " After the divergence each side runs on by itself." if verdict.divergence else ""
        yield f'<p class="quiet">While the sides agree, each step starts from the same parameters.{after}</p>'


def _errors(verdict: Verdict) -> Iterator[str]:
    if verdict.errors:
        yield "<h2>Largest relative error by layer</h2>"
        yield _legend(list(charts.PHASES))
        yield from charts.errors_by_layer(verdict)
        yield '<p class="quiet">In the order of their first call. A ring marks an error above the limit.</p>'


def _legend(names: list[str]) -> str:
    return (
        '<p class="legend">' + "".join(f'<span><i class="{name.lower()}"></i>{name}</span>' for name in names) + "</p>"
    )
