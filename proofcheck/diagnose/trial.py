"""Running a changed claim as a claim of its own, and remembering what broke the others."""

from __future__ import annotations

from dataclasses import replace

from ..certify.judge import Outcome, judge
from ..core.points import Point
from ..core.terms import Term
from ..engine.decide import decide, replayed
from ..engine.job import Job
from ..verdicts import Verdict
from .inquiry import Inquiry, restated

_STEPS = 200_000


class Trial:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self.suspects: list[Point] = [each.point for each in inquiry.finding.witnesses]
        self._verdicts: dict[tuple[Term, ...], Verdict] = {}

    def is_plausible(self, goal: Term, *more: Term) -> bool:
        """Whether no known counterexample breaks the changed claim or makes it undefined."""
        statement = restated(self.inquiry.statement, goal, *more)
        return all(
            judge(statement, each, steps=_STEPS).outcome not in (Outcome.BREAKS, Outcome.UNDEFINED)
            for each in self.suspects
        )

    def verdict(self, goal: Term, *more: Term) -> Verdict:
        inquiry, key = self.inquiry, (goal, *more)
        if key not in self._verdicts:
            statement = restated(inquiry.statement, goal, *more)
            request = replace(inquiry.request, statement=restated(inquiry.request.statement, goal, *more))
            job = Job(statement, seed=inquiry.seed, request=request, effort=min(1.0, inquiry.effort / 2))
            finding = replayed(statement, self.suspects) or decide(job)
            if finding.simplest and finding.simplest.point not in self.suspects:
                self.suspects.append(finding.simplest.point)
            self._verdicts[key] = finding.verdict
        return self._verdicts[key]
