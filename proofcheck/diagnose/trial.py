"""Running a changed claim as a claim of its own, and remembering what broke the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ..certify.judge import PRECISIONS, Outcome, judge
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Term
from ..engine.decide import decide, replayed
from ..engine.job import Job
from ..verdicts import Finding, Verdict
from .inquiry import restated
from .worst_case import Spot
from .worst_case_model import WorstCaseModel

_STEPS = 10_000
_BRIEF = 0.1


class Trial:
    def __init__(self, model: WorstCaseModel, spots: Sequence[Spot]) -> None:
        """A changed claim is first searched from the `spots`, where the claim itself fares worst."""
        self.inquiry, self._model, self._spots = model.inquiry, model, [*model.spots, *spots]
        self.suspects: list[Point] = []
        self._quick: list[Point] = []  # those that are soon judged, with the one that last told first
        self._verdicts: dict[tuple[Term, ...], Verdict] = {}
        for each in self.inquiry.finding.witnesses:
            self.add_suspect(each.point)

    def add_suspect(self, point: Point) -> None:
        if point not in self.suspects:
            self.suspects.append(point)
            self._quick.append(point)

    def is_plausible(self, goal: Term, *more: Term) -> bool:
        """Whether no short counterexample that is known breaks the changed claim or makes it undefined."""
        statement = restated(self.inquiry.statement, goal, *more)
        return not any(self._tells_against(statement, each) for each in self._quick[:])

    def _tells_against(self, statement: Statement, point: Point) -> bool:
        found = judge(statement, point, steps=_STEPS, precisions=PRECISIONS[:2])
        if found.outcome in (Outcome.BREAKS, Outcome.UNDEFINED):
            self._quick.remove(point)
            self._quick.insert(0, point)
            return True
        if found.steps > _STEPS / 2 and len(self._quick) > 1:
            self._quick.remove(point)
        return False

    def verdict(self, goal: Term, *more: Term, is_searched: bool = False) -> Verdict:
        """`is_searched` says that the worst cases of this claim have been looked for already."""
        if (key := (goal, *more)) not in self._verdicts:
            statement = restated(self.inquiry.statement, goal, *more)
            worst = () if is_searched else self._model.worst_points(statement, self._spots)
            replays = (replayed(statement, [each]) for each in chain(self.suspects, worst))
            finding = next(filter(None, replays), None) or self._decided(statement, more, is_searched)
            if finding.simplest:
                self.add_suspect(finding.simplest.point)
            self._verdicts[key] = finding.verdict
        return self._verdicts[key]

    def _decided(self, statement: Statement, more: Sequence[Term], is_searched: bool) -> Finding:
        inquiry = self.inquiry
        request = replace(inquiry.request, statement=restated(inquiry.request.statement, statement.goal, *more))
        job = Job(statement, seed=inquiry.seed, request=request, effort=min(1.0, inquiry.effort / 2))
        if inquiry.is_thorough:
            return decide(job)
        # Worst cases are within one family of laws and functions, so they cannot stand in for a search of the others.
        if is_searched or (self._spots and statement.is_plain):
            return decide(replace(job, effort=_BRIEF))
        # Many candidates are false, and the prover would spend all of its work on those.
        if (searched := decide(replace(job, proves=False))).verdict != Verdict.UNREFUTED:
            return searched
        tried = decide(replace(job, effort=_BRIEF))
        return searched if tried.verdict == Verdict.UNTESTED else tried
