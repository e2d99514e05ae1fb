"""A chart's lines as an SVG picture. It has its own light card, so it suits any page."""

import math
import tomllib
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.resources import RESOURCES
from bandit_engine.charts.chart import Chart, Line, thinned, with_extremes
from bandit_engine.charts.scales import Scale, Tick, abbreviated
from bandit_engine.policies.styles import colour_number, marker_shape

WIDTH = 720
_LEFT, _RIGHT, _TOP, _BOTTOM = 78, 690, 48, 328  # The frame of the plot.
_MARGIN, _LEGEND_TOP, _LEGEND_ROW, _SWATCH = 20, 392, 21, 34
_LETTER = 7.0  # About the width of one. The viewer picks the font, so it cannot be measured.
_POINTS, _FEWEST_POINTS = 900, 100  # Shared among the lines.
_MOST_NAMED_MARKS = 4
_FONT = "Inter,system-ui,Segoe UI,Helvetica,Arial,sans-serif"


def chart_svg(chart: Chart) -> str:
    colours, legend = _colours(), list(_legend_places(chart))
    height = max((y for *_, y in legend), default=_LEGEND_TOP - _LEGEND_ROW) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="{_FONT}" font-size="13" '
        f'fill="{colours["muted"]}" stroke-linejoin="round">',
        f'<rect x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="10" '
        f'fill="{colours["card"]}" stroke="{colours["grid"]}"/>',
        _text(
            _MARGIN,
            29,
            _elided(chart.title, 600),
            f'font-size="15" font-weight="600" fill="{colours["text"]}"',
        ),
        *_axes(chart),
        *_marks(chart),
        *_lines(chart),
    ]
    for line, label, x, y in legend:
        parts.append('<g class="legend">')
        parts.append(_stroke(line, np.array([x, x + 26]), np.array([y - 4.5] * 2)))
        parts.append(_marker(line, x + 13, y - 4.5))
        parts.append(_text(x + _SWATCH, y, label, f'fill="{colours["text"]}"') + "</g>")
    return "".join([*parts, "</svg>"])


def _axes(chart: Chart) -> Iterator[str]:
    colours = _colours()
    if chart.y.squeezed_to is not None:
        depth = _down(chart.y, chart.y.high) - _TOP
        yield (
            f'<rect x="{_LEFT}" y="{_TOP}" width="{_RIGHT - _LEFT}" height="{depth:.1f}" '
            f'fill="{colours["well"]}"/>'
        )
        yield _text(_LEFT + 6, _TOP + 16, "log scale", 'font-size="11"')
    for value, label in _ticks(chart.y, 7, longest=6):
        y = float(_down(chart.y, value))
        ink = colours["grid" if value else "muted"]
        yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="{ink}"/>'
        yield _text(_LEFT - 8, y, label, 'class="y" dy="4" font-size="12" text-anchor="end"')
    for value, label in _ticks(chart.x, 8, longest=7):
        x = float(_across(chart.x, value))
        yield f'<path d="M{x:.1f} {_BOTTOM}v5" stroke="{colours["muted"]}"/>'
        yield _text(x, _BOTTOM + 19, label, 'class="x" font-size="12" text-anchor="middle"')
    title = f"{chart.x.title} (log scale)" if chart.x.log else chart.x.title
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 39, _elided(title, 600), 'text-anchor="middle"')
    upright = 'text-anchor="middle" transform="rotate(-90)"'
    yield _text(-(_TOP + _BOTTOM) / 2, _MARGIN + 3, _elided(chart.y.title, 290), upright)


def _ticks(scale: Scale, most: int, longest: int) -> list[Tick]:
    # A log axis may hold no round number.
    ticks = scale.ticks(most) or [(end, f"{end:g}") for end in (scale.low, scale.high)]
    return abbreviated(ticks) if any(len(label) > longest for _, label in ticks) else ticks


def _marks(chart: Chart) -> Iterator[str]:
    places = _across(chart.x, np.array([mark.x for mark in chart.marks]))
    strokes = "".join(f"M{x:.0f} {_TOP}V{_BOTTOM}" for x in np.unique(places.round()))
    if strokes:
        yield f'<path d="{strokes}" stroke="{_colours()["gold"]}" stroke-dasharray="2 4"/>'
    if len(chart.marks) <= _MOST_NAMED_MARKS:
        for row, (mark, x) in enumerate(zip(chart.marks, places, strict=True)):
            side, anchor = (-5, "end") if x > WIDTH / 2 else (5, "start")
            style = f'font-size="11" text-anchor="{anchor}" fill="{_colours()["gold"]}"'
            yield _text(x + side, _TOP + 14 * (row + 1), mark.label, style)


def _lines(chart: Chart) -> list[str]:
    bands, strokes, markers = [], [], []
    count = len(chart.lines)
    for number, line in enumerate(chart.lines):
        kept = thinned(line.x, chart.x, max(_POINTS // max(count, 3), _FEWEST_POINTS))
        kept = with_extremes(kept, line.y)
        x, y = _across(chart.x, line.x[kept]), _down(chart.y, line.y[kept])
        if line.error:
            low, high = (_down(chart.y, edge[kept]) for edge in line.error)
            edge = _points(np.append(x, x[::-1]), np.append(low, high[::-1]))
            fill = f'fill="{_ink(line)}" fill-opacity="{0.25 if count <= 6 else 0.14}"'
            bands.append(f'<polygon class="band" points="{edge}" {fill}/>')
        strokes.append(_stroke(line, x, y, 'class="curve" '))
        # Each line has its markers in other places, so that lines that coincide all show.
        shares = (np.arange(3) + (number + 1) / (count + 1)) / 3
        staggered = x.searchsorted(x[0] + shares * (x[-1] - x[0])).clip(max=len(x) - 1)
        marked = range(len(x)) if line.dotted else sorted(set(staggered))
        markers += [_marker(line, x[i], y[i]) for i in marked]
    return bands + strokes + markers


def _legend_places(chart: Chart) -> Iterator[tuple[Line, str, int, int]]:
    """Each line with its label and its place, in as many equal columns as fit."""
    room = WIDTH - 2 * _MARGIN
    labels = [_elided(line.label, room - _SWATCH) for line in chart.lines]
    column = min(round(max(map(_width, labels), default=0)) + _SWATCH + 16, room)
    for number, (line, label) in enumerate(zip(chart.lines, labels, strict=True)):
        row, place = divmod(number, room // column)
        yield line, label, _MARGIN + place * column, _LEGEND_TOP + row * _LEGEND_ROW


def _stroke(line: Line, x: Floats, y: Floats, more: str = "") -> str:
    pen = 'stroke-width="1.5" stroke-dasharray="6 4"' if line.dashed else 'stroke-width="2"'
    return f'<polyline {more}points="{_points(x, y)}" fill="none" stroke="{_ink(line)}" {pen}/>'


def _marker(line: Line, x: float, y: float) -> str:
    if line.style_index is None or line.dashed:
        return ""
    radii, turn = marker_shape(line.style_index)
    angles = 2 * math.pi * (np.arange(len(radii)) / len(radii) + turn)
    reach = 4 * np.array(radii)
    corners = _points(x + reach * np.sin(angles), y - reach * np.cos(angles))
    return f'<polygon points="{corners}" fill="{_ink(line)}"/>'


def _across(scale: Scale, values: Floats | float) -> Floats:
    return _LEFT + scale.place(values) * (_RIGHT - _LEFT)


def _down(scale: Scale, values: Floats | float) -> Floats:
    shares: Floats = scale.place(values).clip(0, 1)
    return _BOTTOM - shares * (_BOTTOM - _TOP)


def _points(x: Floats, y: Floats) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))


def _text(x: float, y: float, words: str, attributes: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in words)  # As XML needs.
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(shown)}</text>'


def _width(words: str) -> float:
    def letters(letter: str) -> float:
        return 2 if east_asian_width(letter) in "WF" else 1.35 if letter.isupper() else 1

    return _LETTER * sum(map(letters, words))


def _elided(words: str, room: float) -> str:
    """Cut short in the middle, since labels often differ only at their ends."""
    if (width := _width(words)) <= room:
        return words
    half = int(len(words) * room / width) // 2 - 1
    return f"{words[:half]}…{words[-half:]}"


def _ink(line: Line) -> str:
    colours = _colours()
    players = colours["players"] + colours["more_players"]
    style = line.style_index
    return str(colours["muted"] if style is None else players[colour_number(style)])


@cache
def _colours() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "themes" / "light.toml").read_text("utf-8"))
