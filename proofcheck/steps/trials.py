"""The three questions about a goal and some hypotheses: is there a counterexample, an example, or a proof?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..certify.judge import PRECISIONS, Counterexample, Judgement, Outcome, judge
from ..claims.premises import Deduction, names_in, statement_of
from ..core.points import Point
from ..core.terms import ONE, Apply, Term
from ..core.traverse import conjuncts
from ..core.types import Type
from ..meter import SECOND
from ..prove.prover import prove
from ..prove.request import Answer, Request
from .means import has_means, with_one_outcome, with_two_outcomes
from .points import PointFinder

TRUTH = Apply("==", ONE, ONE)

_PROVING_WORK = 0.6 * SECOND
_LONGEST_PROOF_SECONDS = 8.0
_JUDGING_STEPS = 200_000


def judged(goal: Term, hypotheses: Sequence[Term], point: Point) -> Judgement:
    statement = statement_of(with_one_outcome(goal), list(map(with_one_outcome, hypotheses)))
    return judge(statement, point, steps=_JUDGING_STEPS, precisions=PRECISIONS[:2])


class Trials:
    def __init__(self, deduction: Deduction, seed: int, effort: float) -> None:
        self._deduction, self._effort = deduction, effort
        self._finder = PointFinder(deduction.parameters, seed)
        self._counterexamples: dict[tuple[Term, ...], Counterexample | None] = {}

    def counterexample(self, goal: Term, hypotheses: Sequence[Term], tries: int = 2) -> Counterexample | None:
        if (key := (goal, *hypotheses)) not in self._counterexamples:
            conditions = list(map(with_one_outcome, (*hypotheses, ~goal)))
            points = (
                self._point(conditions, attempt, is_free=not hypotheses)
                for attempt in range(tries + 3 * (not hypotheses))
            )
            found = (judged(goal, hypotheses, each).counterexample for each in points if each is not None)
            self._counterexamples[key] = next(filter(None, found), None)
        return self._counterexamples[key]

    def _point(self, conditions: Sequence[Term], attempt: int, is_free: bool) -> Point | None:
        if is_free and attempt < 3:
            return self._finder.drawn(conditions, 1 + attempt % 2)
        return self._finder.found(
            conditions, 1 + (attempt % 2 and any(e.type.is_array or e.type.signature for e in names_in(conditions)))
        )

    def seems_to_follow(self, goal: Term, hypotheses: Sequence[Term]) -> bool:
        return not self.may_all_hold([*hypotheses, ~goal])

    def may_all_hold(self, conditions: Sequence[Term]) -> bool:
        """Quick, and not certified."""
        plain = list(map(with_one_outcome, conditions))
        return not plain or any(self._finder.found(plain, 1, is_generic=False) is not None for _ in range(2))

    def example(self, goal: Term, hypotheses: Sequence[Term]) -> Point | None:
        """A certified point that meets the hypotheses, and at which both sides are defined."""
        defined = [Apply("or", each, ~each) for each in conjuncts(goal)]
        cases = [list(map(with_one_outcome, (*hypotheses, *defined)))]
        if has_means(hypotheses):
            random = {each.name for each in names_in([goal, *hypotheses])} - self._deduction.parameters
            cases.append([part for each in (*hypotheses, *defined) for part in with_two_outcomes(each, random)])
        for attempt in range(6):
            conditions = cases[attempt // 2 % len(cases)]
            point = (
                self._finder.drawn(conditions, 1)
                if not hypotheses and attempt < 2
                else self._finder.found(conditions, 1 + attempt % 2)
            )
            if point is not None and self._admits(conditions, point):
                return point
        return None

    def _admits(self, conditions: Sequence[Term], point: Point) -> bool:
        """A tie that balls cannot decide is let pass only in the test that a side is defined."""
        tests = [each.parts[0] for each in conditions if each.op == "or" and each.parts[-1] == ~each.parts[0]]
        given = [each for each in conditions if not (each.op == "or" and each.parts[-1] == ~each.parts[0])]
        return all(
            judged(each, given, point).outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE, Outcome.BREAKS)
            for each in tests or [TRUTH]
        )

    def proof(
        self,
        goal: Term,
        hypotheses: Sequence[Term],
        fixed: Iterable[str] = (),
        vacuity: bool = False,
        effort: float = 1,
    ) -> Answer:
        """Where there are means, every name is random but the integers and those in `fixed`."""
        names = names_in([goal, *hypotheses]) if has_means([goal, *hypotheses]) else []
        random = {each.name for each in names if each.type is not Type.INT} - {*fixed, *self._deduction.fixed}
        statement = statement_of(goal, hypotheses, random)
        hints = tuple(each for each in self._deduction.hints if each.free <= statement.variables.keys())
        work = _PROVING_WORK * effort * self._effort
        answer = prove(
            Request(statement, hints, vacuity=vacuity, work=work, seconds=_LONGEST_PROOF_SECONDS * max(1, self._effort))
        )
        return replace(answer, warnings=())
