"""Drawing in SVG: marks, lines, axes and legends. It knows nothing of claims.

A plotting library takes a tenth of a second for each picture, and a report has more than a hundred.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

Place = tuple[float, float]  # in points, from the top left
Range = tuple[float, float]
Ticks = Iterable[tuple[float, str]]

WIDTH, HEIGHT = 331.2, 216
INK = "#222222"
HATCHED = "url(#hatch)"

_START = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}pt" height="{HEIGHT}pt" viewBox="0 0 {WIDTH} {HEIGHT}" '
    f'font-family="DejaVu Sans, Arial, sans-serif" font-size="8"><rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>'
)
_HATCH = (
    '<pattern id="hatch" width="3.5" height="3.5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">'
    '<path d="M1 0v3.5" stroke="#000" stroke-width="0.4"/></pattern>'
)
_MARKS = {  # paths from the centre
    "circle": "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0z",
    "square": "m-2.2-2.2h4.4v4.4h-4.4z",
    "triangle": "m0-3l3 5.2h-6z",
    "diamond": "m0-3l2.4 3-2.4 3-2.4-3z",
    "cross": "m0-1.5l1.6-1.6 1.5 1.5-1.6 1.6 1.6 1.6-1.5 1.5-1.6-1.6-1.6 1.6-1.5-1.5 1.6-1.6-1.6-1.6 1.5-1.5z",
    "star": "m0-6l1.4 4.1h4.3l-3.5 2.6 1.3 4.2-3.5-2.6-3.5 2.6 1.3-4.2-3.5-2.6h4.3z",
    "swatch": "m-6-3.5h12v7h-12z",
}
_LETTER_WIDTH = 4.7
_TICK = 3


@dataclass(frozen=True)
class Pen:
    """With no `width` it draws marks alone, and with no `mark` a line alone."""

    colour: str
    width: float = 0.0
    dashes: str = ""
    mark: str = ""
    outline: str = ""  # of the marks

    def drawn(self, *runs: Sequence[Place]) -> str:
        """Each run is one line."""
        return self.lines(runs) + self.marks([place for run in runs for place in run])

    def lines(self, runs: Iterable[Sequence[Place]]) -> str:
        path = "".join("M" + " ".join(map(_pair, run)) for run in runs if len(run) > 1)
        dashes = f' stroke-dasharray="{self.dashes}"' if self.dashes else ""
        line = f'<path d="{path}" fill="none" stroke="{self.colour}" stroke-width="{self.width:g}"{dashes}/>'
        return line if self.width and path else ""

    def marks(self, places: Sequence[Place]) -> str:
        if not (self.mark and places):
            return ""
        path = "".join(f"M{_pair(each)}{_MARKS[self.mark]}" for each in places)
        outline = f' stroke="{self.outline}" stroke-width="0.8"' if self.outline else ""
        return f'<path d="{path}" fill="{self.colour}"{outline}/>'


@dataclass(frozen=True)
class Panel:
    """A rectangle of the picture, and the ranges of the numbers that it shows."""

    left: float
    top: float
    right: float
    bottom: float
    xs: Range
    ys: Range

    def at(self, x: float, y: float) -> Place:
        across, up = _share(x, self.xs), _share(y, self.ys)
        return self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top)

    def drawn(self, pen: Pen, *runs: Iterable[tuple[float, float]]) -> str:
        """Numbers that are not finite are left out."""
        return pen.drawn(*([self.at(x, y) for x, y in run if math.isfinite(y)] for run in runs))

    def cells(self, centres: Iterable[tuple[float, float]], fill: str) -> str:
        """Squares of side 1."""
        corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
        path = "".join(f"M{' '.join(_pair(self.at(x + dx, y + dy)) for dx, dy in corners)}z" for x, y in centres)
        return f'<path d="{path}" fill="{fill}" shape-rendering="crispEdges"/>' if path else ""

    def x_axis(self, ticks: Ticks, title: str = "") -> str:
        places = [(self.at(value, self.ys[0])[0], label) for value, label in ticks]
        marks = ([(x, self.bottom), (x, self.bottom + _TICK)] for x, _ in places)
        labels = "".join(text((x, self.bottom + 12), label, "middle") for x, label in places)
        name = text(((self.left + self.right) / 2, self.bottom + 26), title, "middle", 9)
        return _AXIS.drawn([(self.left, self.bottom), (self.right, self.bottom)], *marks) + labels + name

    def y_axis(self, ticks: Ticks, title: str = "") -> str:
        places = [(self.at(self.xs[0], value)[1], label) for value, label in ticks]
        marks = ([(self.left, y), (self.left - _TICK, y)] for y, _ in places)
        labels = "".join(text((self.left - 6, y + 3), label, "end") for y, label in places)
        name = text((-(self.top + self.bottom) / 2, 11), title, "middle", 9)
        turned = name and f'<g transform="rotate(-90)">{name}</g>'
        return _AXIS.drawn([(self.left, self.top), (self.left, self.bottom)], *marks) + labels + turned

    def legend(self, entries: Sequence[tuple[Pen, str]]) -> str:
        """One row above the panel. Its letters shrink if they would not fit."""
        letters = _LETTER_WIDTH * sum(len(label) for _, label in entries)
        scale = max(0.4, min(1.0, (WIDTH - self.left - 26 * len(entries)) / max(1.0, letters)))
        x, y, parts = self.left, self.top - 10, []
        for pen, label in entries:
            parts += [pen.lines([[(x, y), (x + 14, y)]]), pen.marks([(x + 7, y)])]
            parts.append(text((x + 18, y + 3), label, size=8 * scale))
            x += 26 + scale * _LETTER_WIDTH * len(label)
        return "".join(parts)


_AXIS = Pen(INK, 0.8)


def picture(parts: Iterable[str]) -> str:
    body = "".join(parts)
    return f"{_START}{_HATCH if HATCHED in body else ''}{body}</svg>\n"


def text(place: Place, words: str, anchor: str = "start", size: float = 8) -> str:
    sized = "" if size == 8 else f' font-size="{size:.2g}"'
    start = f'<text x="{place[0]:.4g}" y="{place[1]:.4g}" text-anchor="{anchor}"{sized}>'
    return f"{start}{escape(words, quote=False)}</text>" if words else ""


def range_of(values: Iterable[float], least_room: float = 1e-300) -> Range:
    """One that holds 0 and the finite values, with some room at both ends."""
    finite = [0.0, *(max(-1e307, min(1e307, each)) for each in values if math.isfinite(each))]
    low, high = min(finite), max(finite)
    room = max(0.08 * (high - low), least_room) if low < high else 1.0
    return low - room, high + room


def round_numbers(within: Range, most: int, least_step: float = 0.0) -> list[float]:
    """The multiples of a round step in the range, of which there are at most `most` + 1."""
    wanted = max((within[1] - within[0]) / most, least_step)
    unit = 10.0 ** math.floor(math.log10(wanted))
    step = next((unit * each for each in (1, 2, 5) if unit * each >= wanted), 10 * unit)
    return [step * k for k in range(math.ceil(within[0] / step), math.floor(within[1] / step) + 1)]


def _share(value: float, within: Range) -> float:
    return (max(within[0], min(within[1], value)) - within[0]) / (within[1] - within[0])


def _pair(place: Place) -> str:
    return f"{round(place[0], 1):g} {round(place[1], 1):g}"
