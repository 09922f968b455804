"""An explanation's pictures, as SVG. Failure is shown by hatching and by markers as well as by colour."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..audit.results import Result
from ..diagnose.explanation import Region, Trajectory
from ..syntax.greek import LETTERS
from .evidence import printable, short
from .svg import HATCHED, INK, Panel, Pen, Ticks, picture, range_of, round_numbers, text

_RED, _BLUE = "#c0392b", "#2166ac"
_REDS, _BLUES = ("#f9c6ac", "#ec9374", "#d05548"), ("#c0dceb", "#7eb8d7", "#3c8abe")  # from 0 outwards
_TERMS = (
    Pen("#1f77b4", 1.3, mark="circle"),
    Pen("#ff7f0e", 1.3, "5 2", "square"),
    Pen("#2ca02c", 1.3, "1.5 2", "triangle"),
    Pen("#9467bd", 1.3, "7 2 1.5 2", "diamond"),
)
_LEFT, _TOP, _RIGHT, _BOTTOM = 58, 22, 318, 182
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_TICKS = 7
_MOST_MARKED = 40
_MOST_DRAWN = 400

Line = tuple[Pen, str, Sequence[tuple[float, float]]]  # with its label


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    svg: str


def plots_of(result: Result) -> list[Plot]:
    plots = []
    if result.explanation and (region := result.explanation._region):
        over = " and ".join(map(_label, region.axes))
        caption = (
            f"The relative margin over {over}, with all else at the worst that was found. "
            "Below 0 the claim fails. Above 0 no failure was found, which does not show that it holds."
        )
        parts = (_line if len(region.axes) == 1 else _plane)(region, "witness" if result.fault else "closest")
        plots.append(Plot("region", caption, picture(parts)))
    if result.explanation and (trajectory := result.explanation._trajectory):
        caption = f"A counterexample with {_label(trajectory.time)} = {trajectory.witness[trajectory.time]}"
        caption += ", and both sides over time." if len(trajectory.sides) > 1 else "."
        plots.append(Plot("course", caption, picture(_trajectory(trajectory))))
    return plots


def _line(region: Region, mark: str) -> Iterator[str]:
    ((name, values),) = region.axes.items()
    points = [(place, margin) for place, margin in enumerate(region.margins) if margin is not None]
    panel = Panel(_LEFT, _TOP, _RIGHT, _BOTTOM, (-0.5, len(values) - 0.5), range_of((y for _, y in points), 1e-4))
    at = _place(values, region.mark[name])
    lines: list[Line] = [
        (Pen(_BLUE, mark="circle"), "no failure found", [each for each in points if each[1] >= 0]),
        (Pen(_RED, mark="cross"), "fails", [each for each in points if each[1] < 0]),
        (Pen(INK, 1, "1 2"), mark, [(at, y) for y in panel.ys]),
    ]
    yield panel.drawn(Pen(INK, 0.8), [(x, 0) for x in panel.xs])
    yield panel.drawn(Pen("#888888", 1), points)
    yield from _labelled(panel, lines)
    yield panel.x_axis(_ticks(values), _label(name))
    yield panel.y_axis(_numbers(panel, 7), "margin")


def _plane(region: Region, mark: str) -> Iterator[str]:
    (across, xs), (up, ys) = region.axes.items()
    panel = Panel(_LEFT, _TOP, _RIGHT - 34, _BOTTOM, (-0.5, len(xs) - 0.5), (-0.5, len(ys) - 0.5))
    cells = zip(product(range(len(ys)), range(len(xs))), region.margins, strict=True)
    margins = {(x, y): margin for (y, x), margin in cells if margin is not None}
    failing = [cell for cell, margin in margins.items() if margin < 0]
    for colour in (*_REDS, *_BLUES):
        yield panel.cells((cell for cell, margin in margins.items() if _shade(margin) == colour), colour)
    yield panel.cells(failing, HATCHED)
    edges = [
        [(x + dx / 2 - dy / 2, y + dy / 2 - dx / 2), (x + 0.5, y + 0.5)]
        for (x, y), margin in margins.items()
        for dx, dy in ((1, 0), (0, 1))
        if (margins.get((x + dx, y + dy), margin) < 0) != (margin < 0)
    ]
    boundary, star = Pen(INK, 1.5), Pen("#ffd34d", mark="star", outline=INK)
    yield panel.drawn(boundary, *edges)
    yield panel.x_axis(_ticks(xs), _label(across))
    yield panel.y_axis(_ticks(ys), _label(up))
    yield panel.drawn(star, [(_place(xs, region.mark[across]), _place(ys, region.mark[up]))])
    entries = (
        (Pen(HATCHED, mark="swatch"), "fails", bool(failing)),
        (Pen(_BLUES[1], mark="swatch"), "none found", len(failing) < len(margins)),
        (boundary, "boundary", bool(edges)),
        (star, mark, True),
    )
    yield panel.legend([(pen, label) for pen, label, is_drawn in entries if is_drawn])
    yield from _colour_scale()


def _shade(margin: float) -> str:
    shades = _REDS if margin < 0 else _BLUES
    return shades[min(len(shades) - 1, int(abs(margin) * len(shades)))]


def _colour_scale() -> Iterator[str]:
    colours = (*_REDS[::-1], *_BLUES)
    bar = Panel(_RIGHT - 20, _TOP, _RIGHT - 12, _BOTTOM, (-0.5, 0.5), (-0.5, len(colours) - 0.5))
    yield from (bar.cells([(0, place)], colour) for place, colour in enumerate(colours))
    for y, label in ((_BOTTOM, "-1"), ((_TOP + _BOTTOM) / 2, "0"), (_TOP, "1")):
        yield text((bar.right + 4, y + 3), label)


def _trajectory(trajectory: Trajectory) -> Iterator[str]:
    groups: list[list[Line]] = [[]]
    for (label, terms), pen in zip(trajectory.terms.items(), _TERMS, strict=False):
        points = list(enumerate(terms, 1))[:: 1 + len(terms) // _MOST_DRAWN]
        groups[0].append((pen if len(terms) <= _MOST_MARKED else replace(pen, mark=""), _label(label), points))
    if len(sides := trajectory.sides) > 1:
        left, right = [(t, each) for t, each, _ in sides], [(t, each) for t, _, each in sides]
        groups.append([(Pen(_RED, 1.5), "left side", left), (Pen(_BLUE, 1.5, "5 2"), "right side", right)])
    last = max(x for lines in groups for *_, points in lines for x, _ in points)
    room = max(0.5, last / 25)
    times = round_numbers((1, last + room), 7, least_step=1)
    heights = [(_TOP, _BOTTOM)] if len(groups) == 1 else [(_TOP, 88), (116, _BOTTOM)]
    for lines, (top, bottom) in zip(groups, heights, strict=True):
        ys = range_of(y for *_, points in lines for _, y in points)
        panel = Panel(_LEFT, top, _RIGHT, bottom, (1 - room, last + room), ys)
        yield panel.drawn(Pen("#bbbbbb", 0.6), [(x, 0) for x in panel.xs])
        yield from _labelled(panel, lines)
        yield panel.y_axis(_numbers(panel, 5))
        if bottom == _BOTTOM:
            yield panel.x_axis(((each, f"{each:.0f}") for each in times), _label(trajectory.time))
        else:
            yield panel.x_axis((each, "") for each in times)


def _labelled(panel: Panel, lines: Sequence[Line]) -> Iterator[str]:
    yield from (panel.drawn(pen, points) for pen, _, points in lines)
    yield panel.legend([(pen, label) for pen, label, points in lines if points])


def _place(values: Sequence[float], value: float) -> float:
    """The position of a value on an axis on which the values that were tried are evenly spaced."""
    after = bisect_left(values, value)
    if after in (0, len(values)):
        return min(after, len(values) - 1)
    return after - (values[after] - value) / (values[after] - values[after - 1])


def _numbers(panel: Panel, most: int) -> Ticks:
    return ((each, f"{each:.3g}") for each in round_numbers(panel.ys, most))


def _ticks(values: Sequence[float]) -> Ticks:
    return ((each, _tick(values[each])) for each in range(0, len(values), math.ceil(len(values) / _MOST_TICKS)))


def _tick(value: float) -> str:
    return plain if len(plain := f"{value:.10g}") <= 6 else short(value).replace(" ", "")


def _label(name: str) -> str:
    lettered = re.sub("[A-Za-z]+", lambda word: LETTERS.get(word[0], word[0]), printable(name).lstrip("_"))
    return re.sub(r"_(\d+)", lambda digits: digits[1].translate(_SUBSCRIPTS), lettered)
