"""Small charts as inline SVG. Their colours come from the page's style sheet."""

import math
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

COLOURS = 8
_DASHES = ("none", "6 3", "2 3")
_LONGEST_LABEL = 17


class Series(NamedTuple):
    """`colour` is the same for one system in every chart of a page."""

    name: str
    colour: int
    values: Sequence[float]


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span the range."""
    if high - low < 1e-6:
        high = low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 4))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5)
    return [step * index for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(start + (end - start) * (value - low) / (high - low), 1)


def _label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _figure(title: str, width: int, height: int, shapes: list[str], legend: str = "") -> str:
    return (
        f'<figure style="max-width:{width * 1.15:.0f}px"><figcaption>{escape(title)}</figcaption>'
        f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(title)}">'
        f"{''.join(shapes)}</svg>{legend}</figure>"
    )


def _shortened(names: list[str]) -> list[str]:
    """A long name keeps its end; or, where others end alike, the last part that sets it apart."""
    room = _LONGEST_LABEL - 1
    labels = []
    for name in names:
        if len(name) <= _LONGEST_LABEL:
            labels.append(name)
            continue
        others = [other for other in names if other != name]
        shared = sum(any(o.endswith(name[start:]) for o in others) for start in range(len(name)))
        if shared < room:
            labels.append("…" + name[-room:])
        else:
            start = max(len(name) - shared - room // 2, 0)
            labels.append("…" * bool(start) + name[start : start + room - 1] + "…")
    return labels


def interval_plot(title: str, rows: Sequence[Series], *, mark_zero: bool = False) -> str:
    """A row for each series, whose values are a mean and the ends of its interval."""
    values = [value for row in rows for value in row.values] + [0.0] * mark_zero
    ticks = _ticks(min(values), max(values))
    names = _shortened([row.name for row in rows])
    left, width, bottom = 14 + 7 * max(map(len, names)), 320, 26 * len(rows) + 6
    x = _scale(ticks[0], ticks[-1], left, width - 16)
    shapes = []
    for tick in ticks:
        kind = "zero" if mark_zero and tick == 0 else "grid"
        shapes.append(f'<path class="{kind}" d="M{x(tick)} 0V{bottom}"/>')
        shapes.append(_label(x(tick), bottom + 16, f"{tick:g}"))
    for index, (row, name) in enumerate(zip(rows, names, strict=True)):
        mean, low, high = row.values
        y = 26 * index + 16
        shapes += [
            f'<g class="c{row.colour % COLOURS}">',
            f"<title>{escape(row.name)}: {mean:.2f} [{low:.2f}, {high:.2f}]</title>",
            _label(left - 10, y + 4, name, "end"),
            f'<path d="M{x(low)} {y}H{x(high)}"/><circle cx="{x(mean)}" cy="{y}" r="4"/></g>',
        ]
    return _figure(title, width, bottom + 22, shapes)


def line_plot(title: str, x_label: str, lines: Sequence[Series]) -> str:
    """Each series' values at 1, 2, 3, …"""
    count = max(len(line.values) for line in lines)
    ticks = _ticks(0, max(value for line in lines for value in line.values))
    width, height = 620, 250
    x = _scale(0.5, count + 0.5, 40, width - 8)
    y = _scale(ticks[0], ticks[-1], height - 44, 10)
    shapes = [_label(width / 2 + 16, height - 6, x_label)]
    for tick in ticks:
        shapes.append(f'<path class="grid" d="M40 {y(tick)}H{width - 8}"/>')
        shapes.append(_label(32, y(tick) + 4, f"{tick:g}", "end"))
    for place in range(1, count + 1, math.ceil(count / 15)):
        shapes.append(_label(x(place), height - 26, str(place)))
    legend = []
    for line in lines:
        points = [(x(place), y(value)) for place, value in enumerate(line.values, 1)]
        group = (
            f'<g class="c{line.colour % COLOURS}" '
            f'stroke-dasharray="{_DASHES[line.colour // COLOURS % len(_DASHES)]}">'
        )
        shapes += [
            f"{group}<title>{escape(line.name)}</title>",
            f'<path d="M{"L".join(f"{px} {py}" for px, py in points)}"/>',
            *(f'<circle cx="{px}" cy="{py}" r="2.5"/>' for px, py in points),
            "</g>",
        ]
        swatch = f'<svg viewBox="0 0 22 8" aria-hidden="true">{group}<path d="M0 4H22"/></g></svg>'
        legend.append(f"<li>{swatch}{escape(line.name)}</li>")
    return _figure(title, width, height, shapes, f'<ul class="legend">{"".join(legend)}</ul>')
