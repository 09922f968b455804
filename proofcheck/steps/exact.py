"""A step with an order, a limit or an integral: which of its two readings gives the verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..claims.premises import Exact, Premise, statement_of
from ..core.orders import orders_in
from ..engine.decide import decide
from ..engine.job import Job
from ..verdicts import SETTLED, Finding, Verdict
from .attempts import Attempts
from .formulas import Formula, following
from .job import StepJob
from .orders import OrderStep


def decide_exactly(job: StepJob, attempts: Attempts, as_opaque: Callable[[], Finding]) -> Finding:
    if (exact := job.deduction.exact) is None:
        return as_opaque()
    if orders_in(exact.goal):
        return OrderStep(job, exact, attempts).finding() or as_opaque()
    first = as_opaque()
    if first.verdict in (Verdict.PROVED, Verdict.VACUOUS) or not job.proves:
        return first
    found = OrderStep(job, exact, attempts).limit() if exact.growing else _by_calculus(job, exact)
    if found and found.verdict == Verdict.UNSUPPORTED and not exact.goal.free:
        return found  # no condition on its opaque parts can be met
    if found is None or (first.verdict in SETTLED and found.verdict not in SETTLED):
        return first
    return min(found, first, key=lambda each: len(each.needs)) if first.verdict in SETTLED else found


def _by_calculus(job: StepJob, exact: Exact) -> Finding | None:
    """Never an accusation, since a number in the body may be a function of the variable."""
    formula, found = Formula(job.deduction, exact.goal), None

    def decided(premises: Sequence[Premise]) -> Finding:
        statement = statement_of(formula.goal, [each.term for each in premises])
        return decide(Job(statement, job.budget and job.budget / 3, job.seed, effort=job.effort))

    for premises in dict.fromkeys(map(tuple, (formula.firm, [*formula.plain, *formula.signs]))):
        found = decided(premises)
        if found.verdict == Verdict.PROVED:
            used = [each for each in premises if formula.is_used(each, found.hypotheses_used)]
            # A premise that the proof does not name may still be what makes the formula defined.
            if len(used) < len(premises) and decided(used).verdict != Verdict.PROVED:
                used = list(premises)
            needs = [*exact.doubts, *formula.dependence]
            return following(formula.with_definitions(used), found.proof_lines, needs)
    if found and found.verdict == Verdict.REFUTED:
        return replace(found, verdict=Verdict.UNSUPPORTED, warnings=())
    return found if found and found.verdict == Verdict.UNREFUTED else None
