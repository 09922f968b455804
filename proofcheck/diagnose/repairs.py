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
from .edits import outside, relations, shifts, simple_conditions
from .explanation import Constant, Repair, Threshold
from .inquiry import restated
from .sides import bound_of, with_constant
from .trial import Trial

_SCREENING = 80 * MILLISECOND
_ALL_SCREENING = 700 * MILLISECOND
_MOST_CANDIDATES = 150
_FAIR_SHARE = 0.15  # of the sampled points, which a further hypothesis has to keep
_LONG = 100  # terms
_UNTRIED = Verdict.UNTESTED


class RepairFinder:
    def __init__(self, trial: Trial, samples: Sequence[Point]) -> None:
        self._trial, self._inquiry, self._statement = trial, trial.inquiry, trial.inquiry.statement
        judged = [(point, judge(self._statement, point, steps=50_000).outcome) for point in samples]
        self._holding = [point for point, outcome in judged if outcome == Outcome.HOLDS]
        trial.suspects += [point for point, outcome in judged if outcome == Outcome.BREAKS][:12]
        # A short search would not have broken the claim itself, so it says nothing of a repair.
        witness = self._inquiry.finding.simplest
        is_long = witness is not None and any(type(e) is tuple and len(e) > _LONG for e in witness.point.values())
        self._offered = [Verdict.PROVED] if is_long else [Verdict.PROVED, Verdict.UNREFUTED]
        self._screening = _ALL_SCREENING * self._inquiry.effort

    def repairs(self, best: Constant | None, thresholds: Sequence[Threshold]) -> list[Repair]:
        """At most one repair of each kind, with the proved ones first."""
        kinds = [
            (Repair("relation", each, _UNTRIED) for each in relations(self._statement)),
            self._constants(best),
            (Repair("index", goal, _UNTRIED) for goal in shifts(self._statement)),
            self._conditions(thresholds),
        ]
        found: list[Repair] = []
        for candidates in kinds:
            if len(found) < 1 + self._inquiry.effort and (repair := self._first(candidates)):
                found.append(repair)
                if repair.kind == "relation" and repair.verdict == Verdict.PROVED and self._inquiry.effort <= 1:
                    break
        return sorted(found, key=lambda each: each.verdict != Verdict.PROVED)

    def _first(self, candidates: Iterable[Repair]) -> Repair | None:
        allowed = self._screening / 2
        for each in islice(candidates, _MOST_CANDIDATES):
            claim = (each.show, *([] if each.assume is None else [each.assume]))
            if allowed > 0 and self._trial.is_plausible(*claim):
                search = search_for(restated(self._statement, *claim), self._inquiry.seed + 1)
                search.run(_SCREENING)
                allowed -= search.meter.spent
                self._trial.suspects += [witness.point for witness in search.checks.witnesses[:1]]
                if not search.is_settled and search.checks.example is not None:
                    if (verdict := self._trial.verdict(*claim)) in self._offered:
                        return replace(each, verdict=verdict)
                    allowed -= 4 * _SCREENING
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
        edges = [each for threshold in thresholds for each in outside(threshold)]
        shares = {each: self._share(each) for each in islice(simple_conditions(self._statement), _MOST_CANDIDATES)}
        shares = {each: share for each, share in shares.items() if share >= _FAIR_SHARE}
        shares |= {each: self._share(each) + Fraction(1, 4) for each in edges}
        for each in sorted(shares, key=lambda each: -shares[each]):
            yield Repair("hypothesis", self._statement.goal, _UNTRIED, assume=each)

    def _share(self, condition: Term) -> Fraction:
        statement = replace(self._statement, hypotheses=(), goal=condition)
        kept = sum(judge(statement, point).outcome == Outcome.HOLDS for point in self._holding)
        return Fraction(kept, max(1, len(self._holding)))
