"""From the first counterexample to the simplest one, and to the worst."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..certify.judge import Counterexample, Outcome
from ..core.points import Point, scalars
from ..kernels.layout import Stage
from ..meter import MILLISECOND
from .explorer import NOISE, Explorer
from .floats import VISIBLE, Candidate
from .regimes import EVEN, MODERATE, WIDE, plain_plan
from .rounding import exact_point
from .shapes import Shapes
from .simplify import total_awkwardness
from .sizes import Chosen
from .values import PLAIN, awkwardness, is_rational

_PLAIN_POINTS = 4096
_MOST_PLAIN_NUMBERS = 24
_FRESH_STARTS = 6


class Shrinker:
    def __init__(self, explorer: Explorer, shapes: Shapes) -> None:
        self._explorer, self._floats, self._meter = explorer, explorer.floats, explorer.meter
        self._checks, self._prepared, self._shapes = explorer.checks, explorer.prepared, shapes

    def run(self, work: float) -> tuple[Counterexample, Counterexample]:
        """The simplest counterexample and the worst."""
        if self._explorer.breaking:
            with self._meter.allowing(work / 6):
                strongest = max(self._explorer.breaking, key=lambda each: each.score)
                self._explorer.follow_up(self._floats.climbed(strongest, 15 * MILLISECOND, enough=0.99))
            before = self._meter.spent
            self._shapes.shorten(min(self._explorer.breaking, key=_bulk), work / 3)
            work -= min(work / 2, self._meter.spent - before)  # a witness with a shape leaves less to simplify
            smallest = self._smallest(min(self._explorer.breaking, key=_bulk), work)
            with self._meter.allowing(work / 4):
                self._try_plain_numbers(smallest)
        start, visible = self._simplest()

        def breaks(point: Point) -> bool:
            found = self._checks.judge(point)
            return found.outcome == Outcome.BREAKS and found.gap >= visible

        self._explorer.simplified(start.point, breaks, work / 2)  # each counterexample that it meets is kept
        simplest = self._simplest()[0]
        largest = max(each.violation for each in self._checks.witnesses)
        severe = [each for each in self._checks.witnesses if each.violation >= 0.98 * largest]
        worst = min(severe, key=lambda each: total_awkwardness(each.point))
        return simplest, worst if worst.violation > 1.1 * simplest.violation else simplest

    def _simplest(self) -> tuple[Counterexample, float]:
        """The plainest of the smallest witnesses that has a visible gap, and the least gap that counts as visible."""

        def bulk(witness: Counterexample) -> tuple[bool, int, Fraction]:
            numbers = sum(1 for value in witness.point.values() for _ in scalars(value))
            sizes = {name: witness.point[name] for name in self._prepared.whole_sizes}
            return not is_rational(witness.point), numbers, _extent(sizes)  # type: ignore[arg-type]

        bulks = [bulk(each) for each in self._checks.witnesses]
        least = min(bulks)
        smallest = [each for each, own in zip(self._checks.witnesses, bulks, strict=True) if own == least]
        visible = min(VISIBLE / 2, max(each.violation for each in smallest) / 4)
        clear = (each for each in smallest if each.violation >= visible)
        return min(clear, key=lambda each: total_awkwardness(each.point)), visible

    def _smallest(self, first: Candidate, work: float) -> Candidate:
        """Lowers the sizes and the dimension in floating point, and returns the smallest candidate that certifies."""
        trail = [first]
        with self._meter.allowing(work):
            if first.score > NOISE:
                self._descend(trail, work / 40)
            else:
                self._descend_exactly([first])
        with self._meter.allowing(work / 2):
            for candidate in trail[:0:-1]:
                if self._explorer.follow_up(candidate):
                    return candidate
        return first

    def _descend(self, trail: list[Candidate], work: float) -> None:
        def breaks(sizes: Chosen, dimension: int | None = None) -> bool:
            for start in self._starts(trail[-1], sizes, dimension or trail[-1].plan.regime.dimension):
                if (climbed := self._floats.climbed(start, work)).score > NOISE:
                    trail.append(climbed)
                    return True
            return False

        before = 0
        while len(trail) > before:
            before = len(trail)
            any(breaks(trail[-1].plan.sizes, lower) for lower in range(1, min(5, trail[-1].plan.regime.dimension)))
            self._bisect_sizes(trail, breaks)

    def _descend_exactly(self, trail: list[Candidate]) -> None:
        """Lowers the sizes in exact arithmetic, for a violation that floats cannot see."""

        def breaks(sizes: Chosen) -> bool:
            known = len(self._checks.witnesses)
            if moved := self._floats.moved(trail[-1], sizes):
                self._explorer.nominator.probe(moved)
                if len(self._checks.witnesses) > known:
                    trail.append(moved)
            return trail[-1] is moved

        self._bisect_sizes(trail, breaks)

    def _bisect_sizes(self, trail: list[Candidate], breaks: Callable[[Chosen], bool]) -> None:
        """Lowers the integer sizes together, and then one by one. `breaks` appends each success to the trail."""
        whole = [name for name in self._prepared.sizes if name in self._prepared.whole_sizes]
        for group in [*([whole] if len(whole) > 1 else []), *([name] for name in whole)]:
            low, high = 0, int(min(trail[-1].plan.sizes[name] for name in group))
            while high - low > 1:
                middle = (low + high) // 2
                sizes = {n: v - (high - middle) if n in group else v for n, v in trail[-1].plan.sizes.items()}
                low, high = (low, middle) if breaks(sizes) else (middle, high)

    def _starts(self, old: Candidate, sizes: Chosen, dimension: int) -> Iterator[Candidate]:
        if (moved := self._floats.moved(old, sizes, dimension)) is None:
            return
        yield moved
        yield replace(moved, plan=replace(moved.plan, by_ratios=not moved.plan.by_ratios), drawn=None)
        for style in (MODERATE, EVEN, WIDE) if 0 < moved.batch.coordinates <= _MOST_PLAIN_NUMBERS else ():
            plan = plain_plan(self._prepared, sizes, style, dimension)
            if batch := self._floats.batch(plan):
                yield self._floats.best_drawn(plan, batch, MILLISECOND)

    def _try_plain_numbers(self, like: Candidate) -> None:
        """Tries points made only of the numbers in PLAIN, drawing on ever more of them."""
        count = like.batch.coordinates
        costs, floats = np.array([awkwardness(each) for each in PLAIN]), np.array(PLAIN, dtype=float)
        for choices in (3, 5, 8, len(PLAIN)) if 0 < count <= _MOST_PLAIN_NUMBERS else ():
            picks: Any = self._explorer.rng.integers(choices, size=(count, min(_PLAIN_POINTS, 8 * choices**count)))
            picks = like.batch.symmetrised(picks)
            scores = self._floats.scores(like.batch, Stage.EVALUATE, floats[picks])
            breaking = np.flatnonzero(scores > max(0, min(VISIBLE, like.score) / 2))
            for k in breaking[costs[picks[:, breaking]].sum(axis=0).argsort(kind="stable")[:_FRESH_STARTS]]:
                if self._checks.judge(exact_point(like, [PLAIN[each] for each in picks[:, k]])).counterexample:
                    break


def _extent(sizes: Chosen) -> Fraction:
    """A length of zero or less counts as large: an empty sum is a counterexample of last resort."""
    return sum((Fraction(value if value > 0 else 3 - value) for value in sizes.values()), Fraction(0))


def _bulk(candidate: Candidate) -> tuple[int, Fraction, float]:
    return candidate.batch.coordinates, _extent(candidate.plan.sizes), -candidate.score
