"""The values at which a parameter is tried: evenly spread on a scale that suits its admissible range."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from ..search.values import simplest_between

_SHARES = (1e-4, 1e-3, 0.01, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.99, 0.999, 0.9999)
_DISTANCES = (1e-4, 1e-3, 0.01, 0.1, 0.3, 0.5, 1, 2, 3, 10, 100, 1e3, 1e4)
_COUNTS = (1, 2, 3, 4, 6, 8, 16, 32, 64, 256, 1024, 4096)
_FAR = 1e5  # a range that reaches this far is taken to have no end


@dataclass(frozen=True)
class PlotAxis:
    name: str
    values: tuple[float, ...]
    is_integer: bool
    ends: tuple[float | None, float | None]  # None is infinity


def axis_for(name: str, seen: tuple[float, float], marked: float, is_integer: bool, is_witness: bool) -> PlotAxis:
    """`seen` is the range of the admissible points so far. The axis reaches `marked`, and has a witness's."""
    low, high = min(seen[0], marked), max(seen[1], marked)
    if is_integer:
        return _integer_axis(name, low, marked)
    axis = _real_axis(name, low, high, marked)
    if not is_witness or not math.isfinite(marked):
        return axis
    others = (each for each in axis.values if not math.isclose(each, marked, rel_tol=1e-7))
    return replace(axis, values=tuple(sorted({*others, marked})))


def _integer_axis(name: str, low: float, marked: float) -> PlotAxis:
    near = [low + step for step in range(3)] if abs(low) < _FAR else [-each for each in (0, *_COUNTS[::2])]
    counts = [each for each in (*_COUNTS, *(low * 4**k for k in range(1, 4) if low > 64)) if each >= low]
    return PlotAxis(name, tuple(sorted({*map(float, (*near, *counts, marked))})), True, (None, None))


def _real_axis(name: str, low: float, high: float, marked: float) -> PlotAxis:
    # A sample's range is too narrow, and a value that turns out not to be admissible costs little.
    slack = min(high - low, max(1.0, min(abs(low), abs(high)))) / 7
    start = None if low < -_FAR else _plain(low - slack, low + slack / 1e3)
    end = None if high > _FAR or high > 100 * max(1, abs(low)) else _plain(high - slack / 1e3, high + slack)
    if start is not None and end is not None:
        values = [start + (end - start) * share for share in _SHARES]
    elif start is not None or end is not None:
        values = [start + each if start is not None else (end or 0) - each for each in _DISTANCES]
    else:
        values = [0.0, *(sign * each for sign in (1, -1) for each in (0.01, 0.1, 0.5, 1, 3, 10, 100, 1e3))]
    values = [float(f"{each:.8g}") for each in values]
    if not min(values) <= marked <= max(values) and math.isfinite(marked):
        values.append(marked)
    return PlotAxis(name, tuple(sorted(set(values))), False, (start, end))


def _plain(low: float, high: float) -> float:
    return float(simplest_between(Fraction(low), Fraction(high)))
