"""Maximises a plain statement's violation in floating point, while some of its names are held fixed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..core.points import Point, scalars
from ..core.statement import Statement
from ..core.terms import Term
from ..kernels.backends.base import Array
from ..kernels.backends.llvm import host
from ..kernels.layout import INADMISSIBLE_SCORE, Mode, Stage
from ..kernels.prepare.prepared import Prepared
from ..meter import MILLISECOND, Meter
from ..search.ascent import Climb
from ..search.equations import closed_value
from ..search.explorer import Explorer
from ..search.floats import Candidate
from ..search.regimes import EVEN, MODERATE, STYLES, WIDE, Plan, Style, draw_plan, plain_plan
from ..search.rounding import to_digits, unrounded
from ..search.sizes import Chosen
from ..search.values import middle
from .inquiry import restated
from .sides import bound_of

SATURATED = 1 - 1e-9
SOON_CERTIFIED = 100_000  # steps of the kernel
_AS_IT_IS = Style(MODERATE.draw, Mode.CLAMPED)
_NOT_NOTHING = Fraction(1, 10**100)
_MOST_STEPS = 1.5e6
_MOST_POLISHED = 300
_ROUNDINGS = ((0.0, to_digits(1)), (0.0, to_digits(3)), (1e-6, to_digits(7)), (1e-10, unrounded), (0.0, unrounded))


@dataclass(frozen=True)
class Spot:
    """An admissible float point. A score s says that one side is (1 + s)/(1 - s) times what the other allows."""

    score: float
    values: Mapping[str, Array]
    dimension: int
    found: tuple[WorstCaseSearch, Candidate] | None = None

    @staticmethod
    def of(point: Point, score: float, dimension: int) -> Spot:
        def numbers(name: str) -> Array:
            exact = (middle(closed_value(x)) if isinstance(x, Term) else x for x in scalars(point[name]))
            return np.array([float(max(-(10**300), min(10**300, each))) for each in exact])

        return Spot(score, {name: numbers(name) for name in point}, dimension)

    def __getitem__(self, name: str) -> float:
        return float(self.values[name][0])

    @property
    def size(self) -> int:
        """How many numbers it has."""
        return sum(map(len, self.values.values()))

    @property
    def steps(self) -> float:
        """Of the kernel at this point, which foretell the certifier's."""
        return self.found[1].batch.steps_per_point if self.found else 0.0


def best_of(spots: Iterable[Spot | None]) -> Spot | None:
    return max(filter(None, spots), key=lambda each: each.score, default=None)


class WorstCaseSearch:
    def __init__(self, statement: Statement, meter: Meter, seed: int, held: Sequence[str] = ()) -> None:
        if (bound := bound_of(statement)) is not None:  # 0 <= 0 would pass for the tightest case
            left, right = bound.parts
            statement = restated(statement, None, (abs(right) > _NOT_NOTHING) | (abs(left) > _NOT_NOTHING))
        self.prepared, self.meter = Prepared(statement, held), meter
        self._explorer = Explorer(self.prepared, meter, host(), seed)
        self.floats, self._sizes, self._rng = self._explorer.floats, self._explorer.sizes, self._explorer.rng
        self.floats.careful = True  # or the ascent would climb rounding errors
        self._shaping = [name for name in self.prepared.sizes if name not in held]
        self._adoptions: dict[int, tuple[Spot, Candidate | None]] = {}  # by id, which the spot beside it keeps in use

    def anywhere(self, dimensions: Sequence[int], work: float) -> list[Spot]:
        end, spots = self.meter.spent + work, []
        smallest = self._explorer.smallest_sizes(3, among=50)
        plans = [plain_plan(self.prepared, s, style, dimensions[0]) for s in smallest for style in (EVEN, MODERATE)]
        while plans or self.meter.spent < end:
            self.meter.spend(MILLISECOND / 2)
            seed = int(self._rng.integers(2**30))
            plan = plans.pop(0) if plans else draw_plan(self._choose, self.prepared, self._sizes, dimensions, seed)
            if plan and (start := self._swept(replace(plan, regime=replace(plan.regime, softness=0.0)))):
                spots.append(self._climbed(start, 3 * MILLISECOND))
        return sorted(filter(None, spots), key=lambda each: -each.score)

    def _choose(self, most: int) -> int:
        return int(self._rng.integers(most + 1))

    def at(
        self,
        held: Mapping[str, float],
        near: Sequence[Spot],
        work: float,
        *,
        afresh: bool = True,
        above: float = -math.inf,
    ) -> Spot | None:
        """The worst spot with these names held. Ascents start from the spots in `near` and, if `afresh`, at random.

        There is none unless a start scores more than `above`.
        """
        starts = [
            start
            for spot in {id(each): each for each in near}.values()
            for sizes in self._sizes_like(spot, held)
            if (start := self._moved(spot, sizes)) and start.batch.steps_per_point < _MOST_STEPS
        ]
        if not (best := max(starts, key=lambda each: each.score, default=None)) or best.score <= above:
            return None
        spots = [self._climbed(best, work)]
        if (afresh or not spots[0]) and best.batch.coordinates and best.score < SATURATED:
            style, seed = (EVEN, MODERATE, WIDE)[self._choose(2)], self._choose(2**30)
            fresh = self._swept(plain_plan(self.prepared, best.plan.sizes, style, near[0].dimension, seed))
            spots.append(self._climbed(fresh, work) if fresh else None)
        return best_of(spots)

    def searched(self, held: Mapping[str, float], like: Spot, work: float, enough: float) -> Spot | None:
        """Ascends from random points until a score exceeds `enough`. An ascent from a neighbour may stall at a tie."""
        end, spots = self.meter.spent + work, list[Spot | None]()
        options = [each for each in self._sizes_like(like, held) if self._sizes.admits(each)]
        while options and self.meter.spent < end and not ((best := best_of(spots)) and best.score > enough):
            self.meter.spend(MILLISECOND / 4)
            sizes, seed = options[self._choose(len(options) - 1)], self._choose(2**30)
            plan = plain_plan(self.prepared, sizes, STYLES[self._choose(len(STYLES) - 1)], like.dimension, seed)
            if start := self._swept(replace(plan, by_ratios=bool(seed % 2))):
                spots.append(self._climbed(start, 2 * MILLISECOND))
                if not start.batch.coordinates:
                    break
        return best_of(spots)

    def _sizes_like(self, spot: Spot, held: Mapping[str, float]) -> Iterator[Chosen]:
        """Sizes to try: those not held stay as in the spot, move with the held one, or go to an end of their range."""
        whole = self.prepared.whole_sizes
        shift = max((round(held[name] - spot[name]) for name in held if name in whole), key=abs, default=0)
        others = [name for name in self.prepared.sizes if name in whole and name not in held]
        kept = {name: self._exact(name, held[name] if name in held else spot[name]) for name in self.prepared.sizes}
        groups = [[], others, *([name] for name in others)] if shift else [[]]
        options: list[Chosen | None] = [{**kept, **{n: kept[n] + shift for n in group}} for group in groups]
        if others:
            fixed = {name: value for name, value in kept.items() if name not in others}
            options += [self._sizes.placed(dict.fromkeys(kept, offset), fixed) for offset in (0, -1)]
        yield from {tuple(each.values()): each for each in options if each is not None}.values()

    def _exact(self, name: str, value: float) -> int | Fraction:
        return round(value) if self.prepared.is_integer(name) else Fraction(repr(value))

    def _moved(self, spot: Spot, sizes: Chosen) -> Candidate | None:
        if spot.found and spot.found[0] is self:
            old: Candidate | None = spot.found[1]
        else:
            if id(spot) not in self._adoptions:
                self._adoptions[id(spot)] = spot, self._adopted(spot)
            old = self._adoptions[id(spot)][1]
        if old is None:
            return None
        if any(sizes[name] != old.plan.sizes[name] for name in self._shaping):
            return self.floats.moved(old, sizes)
        # The sequences keep their lengths, so there are no ways of stretching them to compare.
        regime = replace(old.plan.regime, sizes={name: float(value) for name, value in sizes.items()})
        plan = replace(old.plan, sizes=sizes, regime=regime)
        if not self._sizes.admits(sizes) or (batch := self.floats.batch(plan)) is None:
            return None
        score = float(self.floats.scores(batch, Stage.PLACE, old.raw[:, None])[0])
        return Candidate(plan, batch, old.raw, score, old.drawn)

    def _adopted(self, spot: Spot) -> Candidate | None:
        sizes = {name: self._exact(name, spot[name]) for name in self.prepared.sizes}
        plan = plain_plan(self.prepared, sizes, _AS_IT_IS, spot.dimension)
        if (batch := self.floats.batch(plan)) is None:
            return None
        raw = np.zeros(batch.coordinates)
        for name, (first, count) in batch.spans.items():
            raw[first : first + count] = np.resize(spot.values[name], count)
        return Candidate(plan, batch, raw, spot.score)

    def _swept(self, plan: Plan) -> Candidate | None:
        if (batch := self.floats.batch(plan)) is None or batch.steps_per_point > _MOST_STEPS:
            return None
        return self.floats.best_drawn(plan, batch, MILLISECOND / 3)

    def _climbed(self, start: Candidate, work: float) -> Spot | None:
        return self._spot(self.floats.climbed(start, work, enough=SATURATED))

    def _spot(self, candidate: Candidate) -> Spot | None:
        if candidate.score <= INADMISSIBLE_SCORE or not self.floats.is_admissible(candidate):
            return None
        placed = candidate.placed()
        values = {name: placed[first : first + count] for name, (first, count) in candidate.batch.spans.items()}
        values |= {name: np.array([float(value)]) for name, value in candidate.plan.sizes.items()}
        return Spot(max(-1.0, candidate.score), values, candidate.plan.regime.dimension, (self, candidate))

    def polished(self, spot: Spot, work: float) -> Spot:
        """Ascends on the gain over the starting score, since an ascent stops when it gains little beside its score."""
        assert spot.found is not None
        best = spot.found[1]
        end, count = self.meter.spent + work, best.batch.coordinates
        for step in (0.3, 0.03, 0.003) if 0 < count <= _MOST_POLISHED and spot.score < SATURATED else ():

            def gains(points: Array, start: Candidate = best) -> Array:
                scores = self.floats.scores(start.batch, Stage.PLACE, points)
                return np.where(scores > INADMISSIBLE_SCORE, scores - start.score + 1e-11, scores)

            scale = np.maximum(abs(best.raw), 1e-3 * abs(best.raw).max() + 1e-200)
            climb = Climb(gains, best.raw, np.arange(count), scale, math.inf)
            with self.meter.allowing((end - self.meter.spent) / 2), np.errstate(all="ignore"):
                climb.follow_gradient()
                climb.evolve(self._rng, step)
            if climb.score > 1e-11:
                best = replace(best, raw=climb.best, score=best.score + climb.score - 1e-11)
        return self._spot(best) or spot

    def exact_points(self, spot: Spot) -> Iterator[Point]:
        """Exact points near the spot, the plainest first. They need not be admissible."""
        assert spot.found is not None
        for inset, rounding in _ROUNDINGS:
            yield self._explorer.exact(spot.found[1], inset, rounding)
