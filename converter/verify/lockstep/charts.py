"""The two plots of the page, as inline SVG."""

from __future__ import annotations

import math
from collections.abc import Iterator
from html import escape

from .verdict import TORCH, Error, Phase, Verdict

_WIDTH, _HEIGHT = 900, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 20, 24, 40
_ROW, _LABELS, _LONGEST_LABEL = 20, 330, 44
_LOWEST, _HIGHEST = -9, 1  # powers of ten
_MARKED_POINTS = 100
PHASES: tuple[Phase, ...] = ("forward", "backward", "update")


def loss_curves(verdict: Verdict) -> Iterator[str]:
    values = [loss for curve in verdict.losses.values() for loss in curve if math.isfinite(loss)] or [0.0]
    count = max(map(len, verdict.losses.values()))
    ticks = _ticks(min(values), max(values))

    def x(index: float) -> float:
        return round(_LEFT + (_WIDTH - _LEFT - _RIGHT) * (index + 0.5) / count, 1)

    def y(loss: float) -> float:
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (ticks[-1] - loss) / (ticks[-1] - ticks[0]), 1)

    yield f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The loss on both sides">'
    for tick in ticks:
        yield f'<path class="grid" d="M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}"/>'
        yield f'<text x="{_LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:.6g}</text>'
    for index in range(0, count, math.ceil(count / 20)):
        yield f'<text x="{x(index)}" y="{_HEIGHT - _BOTTOM + 17}" text-anchor="middle">{index + 1}</text>'
    yield f'<text x="{(_LEFT + _WIDTH) / 2}" y="{_HEIGHT - 4}" text-anchor="middle">backward pass</text>'
    if verdict.divergence:
        edge = x(verdict.losses_agreed - 0.5)
        is_late = edge > _WIDTH / 2
        yield f'<path class="parting" d="M{edge} {_TOP - 16}V{_HEIGHT - _BOTTOM}"/>'
        yield f'<text class="wrong" x="{edge + (-6 if is_late else 6)}" y="{_TOP - 8}"'
        yield f' text-anchor="{"end" if is_late else "start"}">divergence</text>'
    for side, curve in verdict.losses.items():
        points = [(index, loss) for index, loss in enumerate(curve) if math.isfinite(loss)]
        yield f'<g class="{side.lower()}"><polyline points="{" ".join(f"{x(i)},{y(loss)}" for i, loss in points)}"/>'
        for index, loss in points if count <= _MARKED_POINTS else ():
            yield f'<circle cx="{x(index)}" cy="{y(loss)}" r="{5 if side == TORCH else 2.5}">'
            yield f"<title>{side}: {loss:.7g}</title></circle>"
        yield "</g>"
    yield "</svg>"


def errors_by_layer(verdict: Verdict) -> Iterator[str]:
    height = _TOP + _ROW * len(verdict.errors)
    culprit = verdict.divergence.module if verdict.divergence else None
    yield f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="The largest error of each module">'
    for power in range(_LOWEST, _HIGHEST + 1):
        label = {_LOWEST: f"≤1e{power}", _HIGHEST: "≥10", 0: "1"}.get(power, f"1e{power}")
        yield f'<path class="grid" d="M{_error_x(10.0**power)} {_TOP - 4}V{height}"/>'
        yield f'<text x="{_error_x(10.0**power)}" y="{_TOP - 10}" text-anchor="middle">{label}</text>'
    for row, (module, errors) in enumerate(verdict.errors.items()):
        top = _TOP + row * _ROW
        shown = module if len(module) <= _LONGEST_LABEL else "…" + module[1 - _LONGEST_LABEL :]
        band = "culprit" if module == culprit else "even" if row % 2 == 0 else "odd"
        yield f'<rect class="{band}" y="{top}" width="{_WIDTH}" height="{_ROW}"/>'
        yield f'<text class="name" x="6" y="{top + 14}">{escape(shown)}<title>{escape(module)}</title></text>'
        yield from (
            _mark(phase, errors[phase], top + 6 + 4 * lane) for lane, phase in enumerate(PHASES) if phase in errors
        )
    yield "</svg>"


def _mark(phase: Phase, error: Error, y: int) -> str:
    style = phase + " beyond" * (error.size > error.limit)
    title = f"<title>{phase}: {error.size:.2g} (limit {error.limit:.2g})</title>"
    return f'<circle class="{style}" cx="{_error_x(error.size)}" cy="{y}" r="3.5">{title}</circle>'


def _error_x(size: float) -> float:
    power = min(max(math.log10(size), _LOWEST), _HIGHEST) if size else _LOWEST
    return round(_LABELS + (_WIDTH - _LABELS - _RIGHT) * (power - _LOWEST) / (_HIGHEST - _LOWEST), 1)


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the range."""
    span = max(high - low, abs(high) * 1e-4) or 1.0
    unit = 10.0 ** math.floor(math.log10(span / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if span / (unit * factor) <= 5)
    first = math.floor(low / step)
    return [index * step for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
