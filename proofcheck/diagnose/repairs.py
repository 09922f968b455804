"""Repairs of a false claim. Each has been run as a claim, and only those that were not refuted are offered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from ..certify.judge import Outcome, judge
from ..core.linear import constant
from ..core.points import Point
from ..core.terms import Apply, Name, Number, Term
from ..engine.decide import search_for
from ..meter import MILLISECOND
from ..verdicts import Verdict
from .constant import rounded_outwards
from .edits import interior, outside, relations, shifts, simple_conditions
from .explanation import Constant, Repair, Threshold
from .sides import bound_of, with_constant
from .trial import Trial

_MOST_CANDIDATES = 150
_MOST_SUSPECTS = 12
_MOST_SAMPLES = 24
_SAMPLING = 50 * MILLISECOND
_FAIR_SHARE = 0.15  # of the sampled points, which a further hypothesis has to keep
_LONG = 100  # terms
_UNTRIED = Verdict.UNTESTED


class RepairFinder:
    def __init__(self, trial: Trial, points: Iterable[Point]) -> None:
        """Those of the `points` that break the claim rule out candidates, which saves running them."""
        self._trial, self._inquiry, self._statement = trial, trial.inquiry, trial.inquiry.statement
        self._sorted_out(points)
        self._edges: list[Term] = []  # of thresholds, beyond which the search found nothing
        # A short search would not have broken the claim itself, so it says nothing of a repair.
        witness = self._inquiry.finding.simplest
        is_long = witness is not None and any(type(e) is tuple and len(e) > _LONG for e in witness.point.values())
        self._offered = [Verdict.PROVED] if is_long else [Verdict.PROVED, Verdict.UNREFUTED]

    def _sorted_out(self, points: Iterable[Point]) -> list[Point]:
        """Gives the points at which the claim holds. Those that break it become suspects."""
        judged = [(point, judge(self._statement, point, steps=50_000).outcome) for point in points]
        for point in [point for point, outcome in judged if outcome == Outcome.BREAKS][:_MOST_SUSPECTS]:
            self._trial.add_suspect(point)
        return [point for point, outcome in judged if outcome == Outcome.HOLDS]

    def repairs(self, best: Constant | None, thresholds: Sequence[Threshold]) -> list[Repair]:
        """One repair. If it was asked for, one of each kind, with the proved ones first."""
        kinds = [
            (Repair("relation", each, _UNTRIED) for each in relations(self._statement)),
            self._constants(best),
            (Repair("index", goal, _UNTRIED) for goal in shifts(self._statement)),
            self._conditions(thresholds),
        ]
        found: list[Repair] = []
        for candidates in kinds:
            if repair := self._first(candidates):
                found.append(repair)
                if not self._inquiry.is_asked_for:
                    break
        if not found:  # wilder guesses may have used up the runs before the edges had theirs
            edges = (Repair("hypothesis", self._statement.goal, _UNTRIED, assume=each) for each in self._edges)
            found += filter(None, [self._first(edges)])
        return sorted(found, key=lambda each: each.verdict != Verdict.PROVED)

    def _first(self, candidates: Iterable[Repair]) -> Repair | None:
        runs = 1 + 2 * self._inquiry.effort
        for each in islice(candidates, _MOST_CANDIDATES):
            claim = (each.show, *([] if each.assume is None else [each.assume]))
            if self._trial.is_plausible(*claim):
                if (verdict := self._trial.verdict(*claim, is_searched=each.assume in self._edges)) in self._offered:
                    return replace(each, verdict=verdict)
                # A run that ends with a counterexample is the shortest.
                if (runs := runs - (1 if verdict == Verdict.REFUTED else 2)) <= 0:
                    break
        return None

    def _constants(self, best: Constant | None) -> Iterator[Repair]:
        if best is None or (bound := bound_of(self._statement)) is None:
            return
        numbers: list[Term] = []
        if best.closed_form is not None and constant(best.closed_form) != best.printed:
            numbers.append(best.closed_form)
            bound = Apply(bound.op[0] + "=", *bound.parts)
        elif best.estimate is not None and best.closed_form is None:
            numbers += [rounded_outwards(best, digits) for digits in (3, 2, 1)]
        elif (growth := best.growth) and growth.towards is None and best.is_least and growth.power in (0.5, 1, 2):
            name = Name(growth.name)
            factor = {0.5: Apply("sqrt", name), 1: name, 2: name**2}[growth.power]
            numbers += [factor if best.printed * k == 1 else Number(best.printed * k) * factor for k in (1, 2, 4)]
        yield from (Repair("constant", with_constant(bound, each), _UNTRIED) for each in dict.fromkeys(numbers))

    def _conditions(self, thresholds: Sequence[Threshold]) -> Iterator[Repair]:
        """Further hypotheses, ordered by the share that they keep of the points at which the claim holds."""
        goal = self._statement.goal
        self._edges = edges = [each for threshold in thresholds for each in outside(threshold)]
        simple = islice(simple_conditions(self._statement), _MOST_CANDIDATES)
        ranked = edges
        # Sampling compiles a kernel, and most often the suspects leave nothing to rank.
        if rivals := [each for each in simple if each not in edges and self._trial.is_plausible(goal, each)]:
            holding = self._sorted_out(self._samples()[:_MOST_SAMPLES])
            shares = {each: self._share(each, holding) for each in rivals if self._leaves_room(each, holding)}
            shares |= {each: self._share(each, holding) + Fraction(1, 4) for each in edges}
            ranked = sorted(shares, key=lambda each: -shares[each])
        yield from (Repair("hypothesis", goal, _UNTRIED, assume=each) for each in ranked)

    def _samples(self) -> tuple[Point, ...]:
        search = search_for(self._statement, self._inquiry.seed)
        if not self._statement.is_plain:
            search.run(_SAMPLING)
        return search.samples()

    def _leaves_room(self, condition: Term, holding: Sequence[Point]) -> bool:
        """Whether a fair share of the points lie strictly within it, and it pins no count that was free."""
        kept = self._kept(interior(condition), holding)
        if not kept or len(kept) < _FAIR_SHARE * len(holding):
            return False
        counts = [name for name, value in kept[0].items() if type(value) is int and name in self._statement.goal.free]
        return not any(_is_pinned(name, kept) and not _is_pinned(name, holding) for name in counts)

    def _share(self, condition: Term, holding: Sequence[Point]) -> Fraction:
        return Fraction(len(self._kept(condition, holding)), max(1, len(holding)))

    def _kept(self, condition: Term, points: Sequence[Point]) -> list[Point]:
        statement = replace(self._statement, hypotheses=(), goal=condition)
        return [each for each in points if judge(statement, each).outcome == Outcome.HOLDS]


def _is_pinned(name: str, points: Sequence[Point]) -> bool:
    return len({each[name] for each in points}) == 1
