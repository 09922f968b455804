"""The plain statement that stands in for a claim, its worst-case searches, and the best spots that they found."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from ..certify.judge import Outcome, judge
from ..core.points import Point
from ..core.statement import Statement
from ..core.types import Type
from ..meter import MILLISECOND, Meter
from ..search.candidate_checks import WORK_PER_STEP, CandidateChecks
from ..search.equations import UNSOLVABLE
from ..search.explorer import NOISE
from ..search.models.designs import Design, designs
from ..search.models.finite_model import Model
from ..search.models.models import model_for, outcome_count
from ..search.ordinary import ordinary_point
from ..search.repair import Repairer
from ..search.simplify import Simplifier
from .inquiry import Inquiry
from .worst_case import SATURATED, SOON_CERTIFIED, Spot, WorstCaseSearch

_EXPLORING = 120 * MILLISECOND
_MOST_OUTCOMES = 9
_SIMPLIFYING = 60 * MILLISECOND
_MOST_SIMPLIFYING = 350 * MILLISECOND
_STEPS = 100_000
_CLIMB = 3 * MILLISECOND
_MOST_STARTS = 10
_FEW_NUMBERS = 48
_FEW_STEPS = 20_000  # of the kernel
_DEFINED = (Outcome.BREAKS, Outcome.HOLDS, Outcome.TOO_CLOSE)


class WorstCaseModel:
    """Of the first few finite models of the random names and functions, the one where the claim fares worst."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.meter, self.statement = inquiry, Meter(), inquiry.statement
        witnesses = inquiry.finding.witnesses
        dimension = max((_dimension(self.statement, each.point) for each in witnesses), default=0)
        self._dimensions = dimensions = [dimension] if dimension else [1, 2] if self.statement.has_vectors else [1]
        self.spots: list[Spot] = []
        self._model: Model | None = None
        self._design: Design | None = None
        self._searches: dict[frozenset[str], WorstCaseSearch] = {}
        # A kernel has numbers of its own for these, which a witness does not give.
        is_coded = any(each.type in (Type.SUBSET, Type.NORM) for each in self.statement.variables.values())
        for design, model in self._models():
            search = WorstCaseSearch(model.statement if model else self.statement, self.meter, inquiry.seed)
            spots = search.anywhere(dimensions, _EXPLORING * inquiry.effort / (2 if model else 1))
            for each in () if model or is_coded else witnesses:
                start = Spot.of(each.point, each.violation, _dimension(self.statement, each.point))
                spots += filter(None, [search.at({}, [start], 5 * MILLISECOND, afresh=False)])
            spots.sort(key=lambda each: -each.score)
            if (
                spots
                and (not self.spots or spots[0].score > self.spots[0].score + 1e-3)
                and self._is_sound(model, spots[0])
            ):
                self.spots, self._design, self._model, self._searches = spots, design, model, {frozenset(): search}
                if spots[0].score >= SATURATED:  # no other model can fare worse
                    break

    def _models(self) -> Iterator[tuple[Design | None, Model | None]]:
        if self.statement.is_plain:
            yield None, None
            return
        trees = (each for each in designs(self.statement) if not each.is_repeated)
        forms = (each for each in trees if outcome_count(self.statement, each) <= _MOST_OUTCOMES)
        models = ((each, model) for each in forms if (model := model_for(self.statement, each)))
        yield from islice(takewhile(lambda each: not each[1].has_draws, models), 2 + int(self.inquiry.effort))

    def _is_sound(self, model: Model | None, spot: Spot) -> bool:
        """A model that only probes a hypothesis can fare worst where the hypothesis fails."""
        if model is None or model.is_exact:
            return True
        outcomes = (judge(self.statement, each, steps=_STEPS).outcome for each in _lifted(model, spot))
        return any(each in _DEFINED for each in outcomes)

    @property
    def whole(self) -> WorstCaseSearch:
        return self._searches[frozenset()]

    def holding(self, *names: str) -> WorstCaseSearch:
        """The search with these names held. Sizes are always held, and each other choice of names compiles a kernel."""
        key = frozenset(names).difference(self.whole.prepared.sizes)
        if key not in self._searches:
            plain = self._model.statement if self._model else self.statement
            self._searches[key] = WorstCaseSearch(plain, self.meter, self.inquiry.seed, sorted(key))
        return self._searches[key]

    def exact_points(self, spot: Spot) -> Iterator[Point]:
        """Points of the statement itself, for the certifier to judge."""
        return _lifted(self._model, spot)

    def worst_points(self, changed: Statement, like: Sequence[Spot]) -> Iterator[Point]:
        """Points at which a changed claim fails in floats. It mostly does so near a spot where the claim did."""
        model = None if self._design is None else model_for(changed, self._design)
        if not like or (model is None and not changed.is_plain):
            return
        search = WorstCaseSearch(model.statement if model else changed, self.meter, self.inquiry.seed + 1)
        usable = (e for e in like if e.steps <= SOON_CERTIFIED and search.prepared.variables.keys() <= e.values.keys())
        by_size = {each.size: each for each in sorted(usable, key=lambda each: each.score)}

        def spots() -> Iterator[Spot | None]:
            yield from (search.at({}, [by_size[size]], _CLIMB) for size in sorted(by_size)[:_MOST_STARTS])
            yield from search.anywhere(self._dimensions, _EXPLORING / 2)[:2]

        failing = (each for each in spots() if each and each.score > NOISE and each.steps <= SOON_CERTIFIED)
        for spot in islice(failing, 3):
            yield from _lifted(model, spot)

    def short_points(self, spots: Iterable[Spot], most: int) -> Iterator[Point]:
        """Admissible points near spots that are soon judged, spread evenly over them."""
        short = [each for each in spots if each.size <= _FEW_NUMBERS and each.steps <= _FEW_STEPS]
        for spot in short[:: max(1, math.ceil(len(short) / most))]:
            # One digit would lose what makes the spot the worst.
            finer = islice(self.exact_points(spot), 1, 3)
            yield from islice((e for e in finer if judge(self.statement, e, steps=_STEPS).outcome in _DEFINED), 1)

    def plainer(self, statement: Statement, witness: Point, tries: int = 0) -> Point:
        """A counterexample to a statement about the same names, in simpler numbers.

        A long one gets the work for this many `tries`, within limits.
        """
        if not statement.is_plain:
            return ordinary_point(statement, witness)
        checks, sizes = CandidateChecks(statement, self.meter), self.whole.prepared.sizes

        def breaks(point: Point) -> bool:
            return checks.judge(point).counterexample is not None

        repairer = Repairer(statement, sizes, self.meter)
        needed = tries * WORK_PER_STEP * checks.judge(witness).steps if tries else 0
        work = max(_SIMPLIFYING * self.inquiry.effort, min(needed, _MOST_SIMPLIFYING))
        return Simplifier(witness, sizes, breaks, repairer).run_within(self.meter, work)


def _lifted(model: Model | None, spot: Spot) -> Iterator[Point]:
    assert spot.found is not None
    for point in spot.found[0].exact_points(spot):
        with suppress(*UNSOLVABLE):
            yield model.lifted(point) if model else point


def _dimension(statement: Statement, point: Point) -> int:
    for name, each in statement.variables.items():
        value: Any = point[name]
        if each.type == Type.VECTOR and not each.shape and not each.is_random and value:
            return len(value if each.length is None else value[0])
    return 1
