"""Which hypotheses a claim needs: each in turn is taken away, and the search looks for what then goes wrong."""

from __future__ import annotations

from dataclasses import replace

from ..certify.judge import Outcome, judge
from ..core.ops.logic import NEGATED
from ..core.points import Point
from ..core.terms import ZERO, Apply, Term
from ..core.traverse import conjuncts
from ..engine.decide import decide, search_for
from ..engine.job import Job
from ..meter import MILLISECOND
from .explanation import Hypothesis, Need
from .inquiry import Inquiry

_SEARCH = 200 * MILLISECOND
_PROVING = 400 * MILLISECOND
_IN_ALL = 1500 * MILLISECOND


def needs(inquiry: Inquiry) -> list[Hypothesis]:
    statement, finding = inquiry.statement, inquiry.finding
    conditions = list(dict.fromkeys(part for each in statement.hypotheses for part in conjuncts(each)))
    is_used = {each: finding.proof is None or str(each) in finding.hypotheses_used for each in conditions}
    found, left = {}, _IN_ALL * inquiry.effort
    # The work may not reach all of them, and a bare sign is of least interest.
    for condition in sorted(conditions, key=lambda each: (not is_used[each], ZERO in each.parts)):
        need, witness = Need.UNKNOWN if is_used[condition] else Need.UNUSED, None
        # Without its law a name has no values to search among that the witness could be read against.
        if left > 0 and getattr(condition, "op", "") != "drawn":
            others = [each for each in conditions if each != condition]
            worse, witness, spent = _without(inquiry, condition, others)
            need, left = worse or need, left - spent
            if need == Need.UNKNOWN and finding.proof and inquiry.effort > 1:
                need, left = Need.UNUSED if _is_proved_from(inquiry, others) else need, left - _PROVING
        found[condition] = Hypothesis(condition, need, witness)
    return [found[each] for each in conditions]


def _without(inquiry: Inquiry, condition: Term, others: list[Term]) -> tuple[Need | None, Point | None, float]:
    """Searches where this hypothesis fails and the others hold. Returns the need, its witness and the work used."""
    statement = inquiry.statement
    if isinstance(condition, Apply) and condition.op[0] in "<>" and not statement.randomness.is_random(condition):
        others = [*others, Apply(NEGATED[condition.op], *condition.parts)]
    search = search_for(replace(statement, hypotheses=tuple(others)), inquiry.seed)
    search.run(_SEARCH * min(1.0, inquiry.effort) / (1 if statement.is_plain else 2))
    need, point = None, None
    if search.checks.witnesses:
        need, point = Need.NEEDED, search.shrunk(min(1.0, inquiry.effort / 4))[0].point
    elif undefined := search.undefined_point():
        need, point = Need.DEFINING, undefined[0]
    # A point that meets the hypothesis too says nothing about it.
    if point is not None and judge(statement, point).outcome != Outcome.INADMISSIBLE:
        need, point = None, None
    return need, point, search.meter.spent


def _is_proved_from(inquiry: Inquiry, others: list[Term]) -> bool:
    request = replace(inquiry.request, statement=replace(inquiry.request.statement, hypotheses=tuple(others)))
    statement = replace(inquiry.statement, hypotheses=tuple(others))
    return decide(Job(statement, seed=inquiry.seed, request=request, effort=0.25)).proof is not None
