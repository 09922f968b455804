"""A claim whose hypotheses nobody has confirmed. A counterexample to it is no refutation."""

from __future__ import annotations

from dataclasses import replace

from ..certify.judge import Outcome, judge
from ..claims.premises import Deduction
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Term
from ..engine.decide import decide
from ..engine.job import Job
from ..syntax.conventions import is_parameter
from ..verdicts import FALSE, Finding, Verdict
from .candidates import likely_edits
from .conditions import below_one, signs
from .edits import Edit, Slip
from .fairness import is_explicable

_MOST_TRIED = 5


def decide_unconfirmed(job: Job) -> Finding:
    found, statement = decide(job), job.statement
    if found.verdict not in FALSE or not statement.variables:
        return found
    failing = replace(found, verdict=Verdict.UNSUPPORTED)
    if not job.proves or statement.relation is None:
        return failing
    parameters = frozenset(filter(is_parameter, statement.variables))
    positive = signs(statement.goal, [], parameters)
    signed = _with(job, positive)
    if signed.verdict == Verdict.PROVED:
        return _conditional(signed, positive)
    bounds = [*positive, *below_one(statement.goal)]
    bounded = _with(job, bounds) if len(bounds) > len(positive) else signed
    bounded = _conditional(bounded, bounds) if bounded.verdict == Verdict.PROVED else failing
    if signed.simplest and (
        edit := _edit(job, Deduction(statement.goal, parameters=parameters), signed.simplest.point)
    ):
        return replace(signed, verdict=Verdict.SUSPECT, edit=str(edit), edited=edit.goal, needs=bounded.needs)
    return bounded


def _with(job: Job, conditions: list[Term], goal: Term | None = None) -> Finding:
    old = job.statement
    statement = Statement(
        old.variables, old.definitions, (*old.hypotheses, *conditions), old.goal if goal is None else goal
    )
    return decide(Job(statement, job.budget, job.seed, effort=job.effort))


def _conditional(proved: Finding, conditions: list[Term]) -> Finding:
    """It keeps no proof, since another claim could cite that."""
    used = [str(each) for each in conditions if str(each) in proved.hypotheses_used] or list(map(str, conditions))
    return replace(proved, verdict=Verdict.CONDITIONAL, proof=None, needs=tuple(used))


def _edit(job: Job, deduction: Deduction, witness: Point) -> Edit | None:
    statement, points, tried = job.statement, [witness], 0
    edits = likely_edits(deduction, statement.terms[: len(statement.hypotheses)])
    for edit in (each for each in edits if not is_explicable(deduction, each)):
        edited = replace(statement, goal=edit.goal)
        outcomes = [judge(edited, each) for each in points]
        if all(each.outcome in (Outcome.HOLDS, Outcome.TOO_CLOSE) for each in outcomes):
            if edit.slip == Slip.SIGN and edit.goal.op != "==" and edit.old in statement.goal.parts:
                continue
            found = _with(job, [], edit.goal)
            if found.verdict == Verdict.PROVED:
                return edit
            points += [each.point for each in found.witnesses]
            if (tried := tried + 1) >= _MOST_TRIED:
                break
    return None
