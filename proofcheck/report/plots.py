"""An explanation's pictures, as SVG. Failure is shown by hatching and by markers as well as by colour."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import rc_context, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..audit.results import Result
from ..diagnose.explanation import Region, Trajectory
from ..syntax.greek import LETTERS
from .evidence import short

_RED, _BLUE, _INK = "#c0392b", "#2166ac", "#222222"
_STYLE = {
    "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9, "text.parse_math": False, "hatch.linewidth": 0.4,
    "axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False, "lines.markersize": 4,
    "font.sans-serif": ["DejaVu Sans", "Arial"], "axes.unicode_minus": False,
}  # fmt: skip
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_TICKS = 7
_MOST_DRAWN = 400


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
    if region := result.explanation._region:
        figure = Figure(figsize=(4.6, 3))
        figure.subplots_adjust(0.17, 0.16, 0.96, 0.9)
        mark = "witness" if result.fault else "closest"
        (_line if len(region.axes) == 1 else _plane)(figure.add_subplot(), region, mark)
        over = " and ".join(map(_label, region.axes))
        yield Plot(
            "region",
            f"The relative margin over {over}, with all else at the worst that was found. "
            "Below 0 the claim fails. Above 0 no failure was found, which does not show that it holds.",
            _svg(figure),
        )
    if trajectory := result.explanation._trajectory:
        figure = Figure(figsize=(4.6, 3))
        figure.subplots_adjust(0.17, 0.16, 0.97, 0.9, hspace=0.45)
        _trajectory(figure, trajectory)
        caption = f"A counterexample with {_label(trajectory.time)} = {trajectory.witness[trajectory.time]}"
        caption += ", and both sides over time." if len(trajectory.sides) > 1 else "."
        yield Plot("course", caption, _svg(figure))


def _line(axes: Axes, region: Region, mark: str) -> None:
    ((name, values),) = region.axes.items()
    margins, places = np.array(region.margins, dtype=float), np.arange(len(values))
    axes.axhline(0, color=_INK, linewidth=0.8)
    axes.plot(places, margins, color="#888888", linewidth=1)
    kinds = (margins >= 0, "o", _BLUE, "no failure found"), (margins < 0, "X", _RED, "fails")
    for where, style, colour, label in kinds:
        if where.any():
            axes.plot(places[where], margins[where], style, color=colour, label=label, markersize=5)
    at = _place(values, region.mark[name])
    axes.axvline(at, color=_INK, linestyle=":", linewidth=1, label=mark)
    low, high = min(0.0, margins.min()), max(0.0, margins.max())
    room = max(0.08 * (high - low), 1e-4)
    axes.set(ylabel="margin", ylim=(low - room, high + room))
    _ticks(axes.xaxis, name, values)
    _legend(axes)


def _plane(axes: Axes, region: Region, mark: str) -> None:
    (across, xs), (up, ys) = region.axes.items()
    margins = np.array(region.margins, dtype=float).reshape(len(ys), len(xs))
    rows, columns = np.nonzero(np.isfinite(margins))
    corners = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    cells, inside = np.stack([columns, rows], axis=1)[:, None] + corners, margins[rows, columns]
    shades = np.sign(inside) * (0.15 + 0.6 * abs(inside))
    bar = axes.add_collection(PolyCollection(list(cells), array=shades, cmap="RdBu", clim=(-1, 1), linewidths=0))
    if (inside < 0).any():
        hatched = PolyCollection(list(cells[inside < 0]), facecolors="none", hatch="////", linewidths=0, label="fails")
        axes.add_collection(hatched)
    if (inside >= 0).any():
        axes.plot([], [], "s", color=_BLUE, alpha=0.4, label="none found")
    edges = [
        [(x + dx / 2 - dy / 2, y + dy / 2 - dx / 2), (x + 0.5, y + 0.5)]
        for y, x in zip(rows, columns, strict=True)
        for dx, dy in ((1, 0), (0, 1))
        if y + dy < len(ys) and x + dx < len(xs) and np.isfinite(beside := margins[y + dy, x + dx])
        if (beside < 0) != (margins[y, x] < 0)
    ]
    if edges:
        axes.add_collection(LineCollection(edges, colors=_INK, linewidths=1.5, label="boundary"))
    where = _place(xs, region.mark[across]), _place(ys, region.mark[up])
    axes.plot(*where, "*", color="#ffd34d", markeredgecolor=_INK, markersize=12, label=mark, clip_on=False, zorder=5)
    axes.set(xlim=(-0.5, len(xs) - 0.5), ylim=(-0.5, len(ys) - 0.5))
    _ticks(axes.xaxis, across, xs)
    _ticks(axes.yaxis, up, ys)
    _legend(axes)
    steps = [-0.75, -0.55, -0.35, -0.15, 0.15, 0.35, 0.55, 0.75]
    scale = axes.figure.colorbar(bar, boundaries=steps, spacing="uniform", drawedges=False, fraction=0.06)
    scale.set_ticks([-0.75, 0, 0.75], labels=["-1", "0", "1"])


def _trajectory(figure: Figure, trajectory: Trajectory) -> None:
    panels = figure.subplots(2 if len(trajectory.sides) > 1 else 1, sharex=True, squeeze=False)[:, 0]
    for (label, terms), style in zip(trajectory.terms.items(), ("o-", "s--", "^:", "d-."), strict=False):
        every = 1 + len(terms) // _MOST_DRAWN
        shown = style if len(terms) <= 40 else style[1:]
        panels[0].plot(range(1, len(terms) + 1, every), terms[::every], shown, label=_label(label), markersize=3)
    if len(panels) > 1:
        times, left, right = zip(*trajectory.sides, strict=True)
        panels[1].plot(times, left, "-", color=_RED, label="left side")
        panels[1].plot(times, right, "--", color=_BLUE, label="right side")
    for each in panels:
        each.axhline(0, color="#bbbbbb", linewidth=0.6, zorder=0)
        each.yaxis.set_major_locator(MaxNLocator(3))
        each.yaxis.set_major_formatter(lambda value, _: f"{value + 0.0:.3g}")
        _legend(each)
    panels[-1].xaxis.set_major_locator(MaxNLocator(6, integer=True))
    panels[-1].set_xlabel(_label(trajectory.time))


def _legend(axes: Axes) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0, fontsize=8, columnspacing=1)


def _place(values: Sequence[float], value: float) -> float:
    """The position of a value on an axis on which the values that were tried are evenly spaced."""
    return float(np.interp(value, values, range(len(values))))


def _ticks(axis: Axis, name: str, values: Sequence[float]) -> None:
    places = range(0, len(values), math.ceil(len(values) / _MOST_TICKS))
    axis.set_ticks(places, [_tick(values[each]) for each in places], fontsize=8)
    axis.set_label_text(_label(name))


def _tick(value: float) -> str:
    return text if len(text := f"{value:.10g}") <= 6 else short(value).replace(" ", "")


def _label(text: str) -> str:
    lettered = re.sub("[A-Za-z]+", lambda word: LETTERS.get(word[0], word[0]), text.lstrip("_"))
    return re.sub(r"_(\d+)", lambda digits: digits[1].translate(_SUBSCRIPTS), lettered)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    for each in figure.findobj():
        each.set_clip_on(False)  # nothing leaves its axes, and each clipped shape would be longer
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    drawing = text.getvalue()[text.getvalue().index("<svg") :]
    return re.sub(r"\s+", " ", re.sub(r"(?<=[ (\"])(-?\d+\.\d\d)\d+(?=[ )\"])", r"\1", drawing)) + "\n"
