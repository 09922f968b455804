"""What goes wrong without a hypothesis, found by moving one name of a tight point. No kernel is compiled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from operator import mul

from ..certify.judge import Outcome
from ..core.definitions import reachable
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Term
from ..meter import MILLISECOND, Meter
from ..search.candidate_checks import CandidateChecks
from ..search.ordinary import ordinary_point
from ..search.repair import Repairer
from ..search.simplify import Simplifier
from ..search.values import mapped, paths
from .explanation import Need
from .trajectory import shortened

_NUDGING = 25 * MILLISECOND
_SIMPLIFYING = 40 * MILLISECOND
_FACTORS = tuple(map(Fraction, ("2", "0", "-1", "1/2", "10", "1/10")))
_NEEDS = {Outcome.BREAKS: Need.NEEDED, Outcome.UNDEFINED: Need.DEFINING}


def nudged_past(without: Statement, condition: Term, points: Sequence[Point]) -> tuple[Need, Point] | None:
    """`without` is the statement that lacks the condition, and the `points` meet all of the hypotheses."""
    meter = Meter()
    checks = CandidateChecks(without, meter)
    integers = [name for name, value in points[0].items() if type(value) is int] if points else []
    repairer = Repairer(without, integers, meter)
    names = sorted(reachable(condition.free, without.definitions) & without.variables.keys())
    found: dict[Outcome, Point] = {}
    with meter.allowing(_NUDGING):
        for name, point in ((n, moved) for each in points for n in names for moved in _moves(without, each, n)):
            if without.is_plain and repairer.is_needed:
                point = repairer.repaired(point, keep=paths({name: point[name]}, ()))
            found.setdefault(checks.judge(point, thorough=False).outcome, point)
            if Outcome.BREAKS in found:
                break
    if (outcome := next((each for each in _NEEDS if each in found), None)) is None:
        return None
    if not without.is_plain:
        return _NEEDS[outcome], ordinary_point(without, found[outcome]) if outcome == Outcome.BREAKS else found[outcome]
    simplifier = Simplifier(
        found[outcome], integers, lambda each: checks.judge(each, thorough=False).outcome == outcome, repairer
    )
    return _NEEDS[outcome], simplifier.run_within(meter, _SIMPLIFYING)


def _moves(statement: Statement, point: Point, name: str) -> Iterator[Point]:
    value = point[name]
    if type(value) is int:
        yield from (shortened(statement, point, name, value + step) for step in (-1, 1, -2, 2))
    elif isinstance(value, Fraction):
        values = [*(value * each for each in _FACTORS), Fraction(1), Fraction(2), Fraction(-1), (1 + value) / 2]
        yield from ({**point, name: each} for each in dict.fromkeys(values) if each != value)
    elif type(value) is tuple:
        yield from ({**point, name: mapped(value, partial(mul, each))} for each in _FACTORS)
