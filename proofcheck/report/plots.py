"""An explanation's pictures, as SVG. Failure is shown by hatching and by markers as well as by colour."""

from __future__ import annotations

import io
import math
import re
import warnings
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from matplotlib import rc_context, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..audit.results import Result
from ..core.points import Point
from ..diagnose.explanation import Region, Trajectory
from ..diagnose.worst_case import Spot
from ..syntax.greek import LETTERS
from .evidence import short

_RED, _BLUE, _INK = "#c0392b", "#2166ac", "#222222"
_STYLE = {
    "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 10, "text.parse_math": False, "hatch.linewidth": 0.4,
    "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False, "lines.markersize": 4,
    "font.sans-serif": ["DejaVu Sans", "Arial"], "axes.unicode_minus": False,
}  # fmt: skip
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_TICKS = 7
_LETTERS_ACROSS = 42
_LONGEST_LABEL = 22
_MOST_DRAWN = 400
_VISIBLE = 0.1  # a smaller change is not worth a plot
_BANDS = (-1, -0.5, -0.1, 0, 0.1, 0.5, 1)  # of the margin
_SHADES = ("#d6604d", "#f4a582", "#fddbc7", "#d1e5f0", "#92c5de", "#4393c3")
_LINES = (("o-", _INK), ("s--", "#1b7837"), ("^:", "#762a83"), ("d-.", "#b35806"))  # unlike the sides' colours


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    svg: str


def plots_of(result: Result) -> list[Plot]:
    """Drawn with Matplotlib's defaults, whatever the user's own settings are."""
    defaults = {key: value for key, value in rcParamsDefault.items() if key != "backend"}
    with rc_context({**defaults, **_STYLE}), warnings.catch_warnings():  # type: ignore[dict-item,unused-ignore]
        warnings.filterwarnings("ignore", "Glyph")  # the reader's fonts draw the text
        return list(_plots(result))


def _plots(result: Result) -> Iterator[Plot]:
    if result.explanation is None:
        return
    witness = result._finding.simplest.point if result._finding.simplest else None
    region, trajectory = result.explanation._region, result.explanation._trajectory
    if region and _varies(region) and (witness is None or _shows(region, witness)):
        yield _region_plot(region, is_false=witness is not None)
    if trajectory and trajectory.witness == witness and (plot := _course_plot(trajectory)):
        yield plot


def _varies(region: Region) -> bool:
    margins = [each for each in region.margins if each is not None]
    if not margins:
        return False
    low, high = min(margins), max(margins)
    has_two_shades = len(region.axes) == 1 or bisect(_BANDS[1:-1], low) != bisect(_BANDS[1:-1], high)
    return low < 0 <= high or (high - low >= _VISIBLE and has_two_shades)


def _shows(region: Region, witness: Point) -> bool:
    """Whether the mark is this witness, at a place that is drawn as failing."""
    at = 0
    for name, values in reversed(list(region.axes.items())):
        stated = Spot.of({name: witness[name]}, 0, 1)[name]
        if stated != region.mark[name] or stated not in values:
            return False
        at = at * len(values) + values.index(stated)
    return (region.margins[at] or 0) < 0


def _region_plot(region: Region, is_false: bool) -> Plot:
    figure = _figure()
    (_line if len(region.axes) == 1 else _plane)(figure.add_subplot(), region, is_false)
    _legend(figure)
    sentences = [
        f"The margin over {' and '.join(map(_label, region.axes))}, with all else at the worst that was found.",
        "It is the gap between the sides over the sum of their sizes, and the claim fails where it is below 0.",
    ]
    if len(region.axes) > 1:
        sentences.append("Darker cells are further from 0.")
    if None in region.margins:
        sentences.append("In a white cell no admissible point was found, or the search did not settle.")
    if any(each is not None and each >= 0 for each in region.margins):
        sentences.append("Where no failure was found, the claim need not hold.")
    if is_false:
        marked = " and ".join(f"{_label(name)} {_equals(region.mark[name])}" for name in region.axes)
        sentences.append(f"The witness has {marked}.")
    return Plot("region", " ".join([*sentences, "The values that were tried are drawn evenly spaced."]), _svg(figure))


def _line(axes: Axes, region: Region, is_false: bool) -> None:
    ((name, values),) = region.axes.items()
    margins, places = np.array(region.margins, dtype=float), np.arange(len(values))
    axes.axhline(0, color=_INK, linewidth=0.8)
    axes.plot(places, margins, color="#888888", linewidth=1)
    kinds = (margins < 0, "X", _RED, "fails"), (margins >= 0, "o", _BLUE, "no failure found")
    for where, style, colour, label in kinds:
        if where.any():
            axes.plot(places[where], margins[where], style, color=colour, label=label, markersize=6)
    if is_false:
        axes.axvline(values.index(region.mark[name]), color=_INK, linestyle=":", linewidth=1.2, label="witness")
    low, high = min(0.0, np.nanmin(margins)), max(0.0, np.nanmax(margins))
    room = max(0.08 * (high - low), 1e-4)
    axes.set(ylabel="margin", ylim=(low - room, high + room))
    _numbers(axes.yaxis, 5)
    _ticks(axes.xaxis, name, values, _LETTERS_ACROSS)


def _plane(axes: Axes, region: Region, is_false: bool) -> None:
    (across, xs), (up, ys) = region.axes.items()
    margins = np.array(region.margins, dtype=float).reshape(len(ys), len(xs))
    rows, columns = np.nonzero(np.isfinite(margins))
    corners = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    cells, inside = np.stack([columns, rows], axis=1)[:, None] + corners, margins[rows, columns]
    bands = BoundaryNorm(_BANDS, len(_SHADES), clip=True)
    shaded = PolyCollection(list(cells), array=inside, cmap=ListedColormap(_SHADES), norm=bands, linewidths=0)
    axes.add_collection(shaded)
    if (inside < 0).any():
        axes.add_collection(PolyCollection(list(cells[inside < 0]), facecolors="none", hatch="////", linewidths=0))
        axes.fill([], [], facecolor=_SHADES[1], hatch="////", linewidth=0, label="fails")
    if (inside >= 0).any():
        axes.fill([], [], facecolor=_SHADES[-2], label="no failure found")
    if len(inside) < margins.size:
        axes.fill([], [], facecolor="white", edgecolor=_INK, linewidth=0.5, label="no result")
    if is_false:
        where = xs.index(region.mark[across]), ys.index(region.mark[up])
        axes.plot(*where, "*", color="#ffd34d", markeredgecolor=_INK, markersize=12, label="witness", zorder=5)
    axes.set(xlim=(-0.5, len(xs) - 0.5), ylim=(-0.5, len(ys) - 0.5))
    _ticks(axes.xaxis, across, xs, _LETTERS_ACROSS - 10)
    _ticks(axes.yaxis, up, ys)
    scale = axes.figure.colorbar(shaded, label="margin", fraction=0.06, pad=0.02)
    scale.set_ticks(_BANDS, labels=[f"{each:g}" for each in _BANDS])


def _course_plot(trajectory: Trajectory) -> Plot | None:
    """A panel is left out if all its lines are level."""
    times, *sides = zip(*trajectory.sides, strict=True) if len(trajectory.sides) > 2 else [()]
    has_terms, has_sides = (any(map(_moves, each)) for each in (trajectory.terms.values(), sides))
    if not (has_terms or has_sides):
        return None
    figure, time = _figure(), _label(trajectory.time)
    panels = figure.subplots(has_terms + has_sides, sharex=True, squeeze=False)[:, 0]
    for (label, terms), (style, colour) in zip(trajectory.terms.items() if has_terms else (), _LINES, strict=False):
        every = 1 + len(terms) // _MOST_DRAWN
        shown = style if len(terms) <= 40 else style[1:]
        panels[0].plot(range(1, len(terms) + 1, every), terms[::every], shown, color=colour, label=_label(label))
    if has_sides:
        panels[-1].plot(times, sides[0], "-", color=_RED, label="left side")
        panels[-1].plot(times, sides[1], "--", color=_BLUE, label="right side")
    for each in panels:
        _numbers(each.yaxis, 6 // len(panels))
    panels[-1].xaxis.set_major_locator(MaxNLocator(5, integer=True))
    panels[-1].set_xlabel(f"round, up to {time}")
    _legend(figure)
    parts = {"its sequences": has_terms, "both sides if it is stopped at an earlier round": has_sides}
    shows = ", and ".join(part for part, is_drawn in parts.items() if is_drawn)
    return Plot("course", f"The witness, with {time} = {trajectory.witness[trajectory.time]}: {shows}.", _svg(figure))


def _moves(values: Sequence[float]) -> bool:
    return max(values) - min(values) > _VISIBLE * max(map(abs, values))


def _figure() -> Figure:
    return Figure(figsize=(4.6, 3), layout="constrained")


def _legend(figure: Figure) -> None:
    """Above the plot, in as many columns as fit."""
    count = sum(len(each.get_legend_handles_labels()[0]) for each in figure.axes)
    for columns in sorted({math.ceil(count / rows) for rows in range(1, count + 1)}, reverse=True):
        legend = figure.legend(loc="outside upper center", ncols=columns, columnspacing=1, handletextpad=0.4)
        if columns == 1 or legend.get_window_extent().width < 0.97 * figure.bbox.width:
            return
        legend.remove()


def _numbers(axis: Axis, most: int) -> None:
    axis.set_major_locator(MaxNLocator(most))
    axis.set_major_formatter(lambda value, _: f"{value + 0.0:.4g}")


def _ticks(axis: Axis, name: str, values: Sequence[float], letters: int | None = None) -> None:
    """`letters` is how many fit along the axis, if the labels stand side by side."""
    labels = [_tick(each) for each in values]
    most = _MOST_TICKS if letters is None else min(_MOST_TICKS, letters // (1 + max(map(len, labels))))
    every = math.ceil(len(values) / max(1, most))
    axis.set_ticks(range(0, len(values), every), labels[::every])
    axis.set_label_text(_label(name))


def _tick(value: float) -> str:
    return text if len(text := f"{value:.10g}") <= 6 else short(value).replace(" ", "")


def _equals(value: float) -> str:
    plain = Fraction(value).limit_denominator(1000)
    return (
        f"= {plain}" if float(plain) == value else f"= {value}" if float(f"{value:.10g}") == value else f"≈ {value:.6g}"
    )


def _label(text: str) -> str:
    lettered = re.sub("[A-Za-z]+", lambda word: LETTERS.get(word[0], word[0]), text.lstrip("_"))
    label = re.sub(r"_(\d+)", lambda digits: digits[1].translate(_SUBSCRIPTS), lettered)
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    for each in figure.findobj():
        each.set_clip_on(False)  # nothing leaves its axes, and each clipped shape would be longer
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    drawing = text.getvalue()[text.getvalue().index("<svg") :]
    return re.sub(r"\s+", " ", re.sub(r"(?<=[ (\"])(-?\d+\.\d\d)\d+(?=[ )\"])", r"\1", drawing)) + "\n"
