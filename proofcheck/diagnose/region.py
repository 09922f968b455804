"""How the margin depends on each parameter, and on the two that matter most, with the rest at their worst."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, product

from ..core.types import Type
from ..meter import MILLISECOND
from ..search.explorer import NOISE
from .axes import PlotAxis, axis_for
from .explanation import Region
from .worst_case import Spot, best_of
from .worst_case_model import WorstCaseModel

_PROFILING = 600 * MILLISECOND
_AFRESH_EVERY = 4  # values
_CLIMB = 1.5 * MILLISECOND
_DOUBTING = 20  # climbs, for a cell that seems to hold beside one that fails
_MATTERS = 0.02
_LARGEST_IN_PLANE = 256
_FEW_IN_PLANE = 7

Cell = tuple[int, ...]  # a place on each axis


def _neighbours(cell: Cell) -> Iterator[Cell]:
    for step in product((-1, 0, 1), repeat=len(cell)):
        if any(step):
            yield tuple(map(sum, zip(cell, step, strict=True)))


@dataclass(frozen=True)
class Profile:
    axis: PlotAxis
    spots: dict[float, Spot]  # by value, in order
    failing: frozenset[float]

    @property
    def weight(self) -> float:
        scores = [each.score for each in self.spots.values()]
        return max(scores) - min(scores) + (1 if self.is_mixed else 0)

    @property
    def is_mixed(self) -> bool:
        """Whether the claim fails at some values and not at others."""
        return 0 < len(self.failing) < len(self.spots)


class Profiler:
    def __init__(self, model: WorstCaseModel) -> None:
        self._model, self._inquiry = model, model.inquiry
        self._work = _CLIMB * max(1.0, self._inquiry.effort)
        self.profiles: list[Profile] = []
        self.spots: list[Spot] = []  # all that were found
        if not model.spots:
            return
        statement, simplest = model.statement, self._inquiry.finding.simplest
        names = [
            name
            for name, each in statement.variables.items()
            if each.type in (Type.INT, Type.REAL) and each.length is None and not each.is_random
        ]
        witness = simplest and Spot.of({name: simplest.point[name] for name in names}, simplest.violation, 1)
        self._mark = {name: (witness or model.spots[0])[name] for name in names}
        end = model.meter.spent + _PROFILING * self._inquiry.effort
        for axis in self._axes():
            is_wanted = not self.profiles or (model.meter.spent < end and self._may_be_shown(axis))
            if is_wanted and (profile := self._profile(axis)):
                self.profiles.append(profile)
        self.profiles.sort(key=lambda each: -round(each.weight, 2))

    def _may_be_shown(self, axis: PlotAxis) -> bool:
        """Each name but a size takes a kernel, and a name with no bounds seldom says more than those before it."""
        sizes = self._model.whole.prepared.sizes
        if self._inquiry.is_thorough or axis.name in sizes:
            return True
        others = [each for each in self.profiles if each.axis.name not in sizes]
        if None not in axis.ends:
            return not any(each.is_mixed for each in others)
        if not self._inquiry.is_false or any(each.is_mixed for each in self.profiles):
            return not others
        # Failures near both ends leave little room for a boundary.
        failing = [each[axis.name] for each in (*self._model.spots, *self.spots) if each.score > NOISE]
        quarter = len(axis.values) // 4
        return not failing or min(failing) > axis.values[quarter] or max(failing) < axis.values[-1 - quarter]

    def _axes(self) -> list[PlotAxis]:
        """Sizes come first, then names with a bounded range. The others are mostly scales, which change nothing."""
        whole, axes = self._model.whole, []
        ranges = whole.floats.tally.coverage().ranges
        for name, marked in self._mark.items():
            values = [*ranges.get(name, ()), *(each[name] for each in self._model.spots)]
            is_integer = whole.prepared.is_integer(name) or name in whole.prepared.whole_sizes
            if min(values) < max(values):
                axes.append(axis_for(name, (min(values), max(values)), marked, is_integer, self._inquiry.is_false))
        return sorted(axes, key=lambda each: (each.name not in whole.prepared.sizes, None in each.ends))

    def _profile(self, axis: PlotAxis) -> Profile | None:
        """The worst spot at each value. It goes up the axis and down again, starting each ascent from a neighbour."""
        name, search, cells = axis.name, self._model.holding(axis.name), dict[Cell, Spot]()
        leaders, upwards = self._model.spots[:8], list(enumerate(axis.values))
        is_thorough = self._inquiry.is_thorough
        for values, is_first in ((upwards, True), (upwards[::-1], False)):
            last: Spot | None = None
            for at, value in values:
                nearest = min(leaders, key=lambda each: abs(each[name] - value))
                # In a hurry, most ascents go on from the last one, and a value is left alone unless that beats it.
                is_new = is_first and (is_thorough or at % _AFRESH_EVERY == 0 or last is None)
                known = None if is_thorough else cells.get((at,))
                near = [each for each in (last, is_new and leaders[0], is_first and nearest) if each]
                above = known.score if known else -math.inf
                found = search.at({name: value}, near, self._work, afresh=is_new, above=above)
                if best := best_of([cells.get((at,)), found]):
                    cells[at,] = last = best
        self._spread({name: axis.values}, cells)
        spots = {axis.values[at]: spot for (at,), spot in sorted(cells.items())}
        failing = frozenset(value for value, spot in spots.items() if self._fails({name: value}, spot))
        return Profile(axis, spots, failing) if len(spots) > 1 else None

    def _fails(self, held: Mapping[str, float], spot: Spot) -> bool:
        is_marked = all(value == self._mark[name] for name, value in held.items())
        return self._inquiry.is_false and (spot.score > NOISE or is_marked)

    def _spread(self, axes: Mapping[str, Sequence[float]], spots: dict[Cell, Spot]) -> None:
        """Retries each cell of a false claim that seems to hold, from its failing neighbours and then afresh."""
        search = self._model.holding(*axes)

        def fails(cell: Cell) -> bool:
            return cell in spots and spots[cell].score > NOISE

        pending = deque(cell for cell in spots if self._inquiry.is_false and not fails(cell))
        searched: set[Cell] = set()
        while pending:
            if fails(cell := pending.popleft()):
                continue
            held = {name: values[at] for (name, values), at in zip(axes.items(), cell, strict=True)}
            near = [spots[each] for each in _neighbours(cell) if fails(each)]
            found = [spots[cell], *(search.at(held, [each], 2 * self._work, afresh=False) for each in near)]
            best = best_of(found) or spots[cell]
            if best.score <= NOISE and near and cell not in searched:
                searched.add(cell)
                best = best_of([best, search.searched(held, best, _DOUBTING * self._work, NOISE)]) or best
            spots[cell] = best
            if fails(cell):
                pending.extend(each for each in _neighbours(cell) if each in spots and each not in pending)
        self.spots += spots.values()

    def region(self) -> Region | None:
        if not self.profiles:
            return None
        first, *others = self.profiles
        if others and others[0].weight > _MATTERS and (plane := self._plane(first, others[0])):
            return plane
        name = first.axis.name
        margins = tuple(self._margin({name: value}, spot) for value, spot in first.spots.items())
        return Region({name: tuple(first.spots)}, margins, {name: self._mark[name]})

    def _plane(self, across: Profile, up: Profile) -> Region | None:
        x, y = across.axis.name, up.axis.name
        xs, ys = self._thinned(across), self._thinned(up)
        search, spots = self._model.holding(x, y), dict[Cell, Spot]()
        cells: list[Cell] = list(product(range(len(ys)), range(len(xs))))
        held = {cell: {x: xs[cell[1]], y: ys[cell[0]]} for cell in cells}
        for number, cell in enumerate(cells):
            neighbours = [spots.get(cells[number - back]) for back in (1, len(xs)) if back <= number]
            near = [each for each in (*neighbours, across.spots[held[cell][x]], up.spots[held[cell][y]]) if each]
            if spot := search.at(held[cell], near, self._work, afresh=False):
                spots[cell] = spot
        if len(spots) < len(cells) / 4:
            return None
        self._spread({y: ys, x: xs}, spots)
        margins = {cell: self._margin(held[cell], spot) for cell, spot in spots.items()}
        settled = tuple(None if _is_doubtful(margins, cell) else margins.get(cell) for cell in cells)
        return Region({x: xs, y: ys}, settled, {x: self._mark[x], y: self._mark[y]})

    def _thinned(self, profile: Profile) -> tuple[float, ...]:
        """The profile's values for the plane. Long horizons are left out unless the witness is there."""
        values = list(profile.spots)
        reach = max(_LARGEST_IN_PLANE, 4 * self._mark[profile.axis.name])
        short = [each for each in values if each <= reach] if profile.axis.is_integer else values
        values = short if len(short) > 1 else values
        if self._inquiry.is_thorough or len(values) <= _FEW_IN_PLANE:
            return tuple(values)
        # Both sides of a boundary stay, so that it is drawn where the sentence about it says.
        edges = [pair for pair in pairwise(values) if len(profile.failing.intersection(pair)) == 1]
        spread = (values[round(k * (len(values) - 1) / (_FEW_IN_PLANE - 1))] for k in range(_FEW_IN_PLANE))
        marked = (each for each in values if self._inquiry.is_false and each == self._mark[profile.axis.name])
        return tuple(sorted({*spread, *chain(*edges[:2]), *marked}))

    def _margin(self, held: Mapping[str, float], spot: Spot) -> float:
        """Minus the score, but negative only where the claim fails, so that rounding errors cannot set its sign."""
        margin = float(f"{-spot.score:.4g}")
        return min(margin, -NOISE) if self._fails(held, spot) else max(margin, 0.0) + 0.0


def _is_doubtful(margins: Mapping[Cell, float], cell: Cell) -> bool:
    """A cell that seems to hold, with failures on most sides, is likelier an ascent that fell short."""
    near = [margins[each] for each in _neighbours(cell) if each in margins]
    return margins.get(cell, 0) >= 0 and sum(each < 0 for each in near) > max(2, 0.7 * len(near))
