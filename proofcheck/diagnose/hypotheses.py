"""Which hypotheses a claim needs: each in turn is taken away, and the search looks for what then goes wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from ..certify.judge import Outcome, judge
from ..core.ops.logic import NEGATED
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Name, Term
from ..core.traverse import conjuncts
from ..engine.decide import decide, search_for
from ..engine.job import Job
from ..meter import MILLISECOND
from ..search.ordinary import ordinary_point
from .explanation import Hypothesis, Need
from .inquiry import Inquiry
from .nudges import nudged_past

_SEARCH = 200 * MILLISECOND
_PROVING = 400 * MILLISECOND
_IN_ALL = 750 * MILLISECOND

Shown = tuple[Need, Point]


def needs(inquiry: Inquiry, points: Sequence[Point]) -> list[Hypothesis]:
    """At the `points` the claim holds narrowly."""
    statement, finding = inquiry.statement, inquiry.finding
    conditions = list(dict.fromkeys(part for each in statement.hypotheses for part in conjuncts(each)))
    # A proof by cases names a conjunction as a whole.
    named = (each for each in (*statement.hypotheses, *conditions) if str(each) in finding.hypotheses_used)
    used = {part for each in named for part in conjuncts(each)}
    is_used = {each: finding.proof is None or each in used for each in conditions}
    found, left = {}, _IN_ALL * inquiry.effort * (1 if points else 2)
    # The work may not reach all of them, and a bare sign is of least interest.
    for condition in sorted(conditions, key=lambda each: (not is_used[each], ZERO in each.parts)):
        need, witness = Need.UNKNOWN if is_used[condition] else Need.UNUSED, None
        # Without its law a name has no values to search among that the witness could be read against.
        if getattr(condition, "op", "") != "drawn":
            without = _without(statement, condition, [each for each in conditions if each != condition])
            shown = _confirmed(statement, nudged_past(without, condition, points))
            # For a bound on one name, the nudges have tried most of what a search would find.
            is_hopeful = shown is None and is_used[condition] and not (points and _is_range(statement, condition))
            if left > 0 and (is_hopeful or (inquiry.is_asked_for and not (shown and shown[0] == Need.NEEDED))):
                searched, spent = _searched(inquiry, without)
                shown, left = _confirmed(statement, searched) or shown, left - spent
            need, witness = shown or (need, None)
            if need == Need.UNKNOWN and finding.proof and inquiry.is_asked_for and left > 0:
                others = [each for each in conditions if each != condition]
                need, left = Need.UNUSED if _is_proved_from(inquiry, others) else need, left - _PROVING
        found[condition] = Hypothesis(condition, need, witness)
    return [found[each] for each in conditions]


def _is_range(statement: Statement, condition: Term) -> bool:
    return condition.op in NEGATED and any(
        isinstance(name, Name) and name.name in statement.variables and not limit.free
        for name, limit in permutations(condition.parts)
    )


def _without(statement: Statement, condition: Term, others: list[Term]) -> Statement:
    """About the points where this hypothesis fails and the others hold."""
    if isinstance(condition, Apply) and condition.op[0] in "<>" and not statement.randomness.is_random(condition):
        others = [*others, Apply(NEGATED[condition.op], *condition.parts)]
    return replace(statement, hypotheses=tuple(others))


def _confirmed(statement: Statement, shown: Shown | None) -> Shown | None:
    """A point that meets the hypothesis too says nothing about it."""
    return shown if shown and judge(statement, shown[1]).outcome == Outcome.INADMISSIBLE else None


def _searched(inquiry: Inquiry, without: Statement) -> tuple[Shown | None, float]:
    """What goes wrong, and the work that was used."""
    search = search_for(without, inquiry.seed)
    search.run(_SEARCH / (1 if without.is_plain else 2))
    if search.checks.witnesses:
        point = ordinary_point(without, search.shrunk(min(1.0, inquiry.effort / 8))[0].point)
        return (Need.NEEDED, point), search.meter.spent
    undefined = search.undefined_point()
    return undefined and (Need.DEFINING, undefined[0]), search.meter.spent


def _is_proved_from(inquiry: Inquiry, others: list[Term]) -> bool:
    request = replace(inquiry.request, statement=replace(inquiry.request.statement, hypotheses=tuple(others)))
    statement = replace(inquiry.statement, hypotheses=tuple(others))
    return decide(Job(statement, seed=inquiry.seed, request=request, effort=0.25)).proof is not None
