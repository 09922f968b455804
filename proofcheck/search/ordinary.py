"""From any counterexample to one in ordinary numbers, with the certifier alone. No kernel is compiled."""

from __future__ import annotations

import math
from dataclasses import replace

from ..certify.judge import Counterexample
from ..core.ops.logic import ALWAYS
from ..core.points import Drawn, Point, Rounds, scalars
from ..core.statement import Statement
from ..core.types import Type
from ..meter import MILLISECOND, Meter
from .candidate_checks import CandidateChecks
from .extremes import HARDLY_ODD, oddness
from .floats import VISIBLE
from .repair import Repairer
from .simplify import Simplifier

_WORK = 120 * MILLISECOND
_MOST_ROUNDS = 4
_VERY_ODD = 10.0
_MOST_NUMBERS = 300


def ordinary_pair(
    statement: Statement, simplest: Counterexample, worst: Counterexample
) -> tuple[Counterexample, Counterexample]:
    """The gaps that must stay are round numbers, so that witnesses which are stored do not drift from run to run."""
    decade = 10.0 ** math.floor(math.log10(simplest.violation)) if simplest.violation > 0 else 0.0
    plain = _ordinary(statement, simplest, min(VISIBLE / 2, decade), _MOST_ROUNDS)
    if worst.point == simplest.point:
        return plain, plain
    gap = min(0.99, math.floor(100 * worst.violation) / 100 or worst.violation)
    for _ in range(_MOST_ROUNDS):  # a worst case is expected to lie near an edge, so less is asked of it
        if oddness(worst.point) <= _VERY_ODD or (simpler := _ordinary(statement, worst, gap, 1)) is worst:
            break
        worst = simpler
    return plain, worst if worst.violation > plain.violation else plain


def ordinary_point(statement: Statement, point: Point) -> Point:
    """For a counterexample whose gap does not matter."""
    return _ordinary(statement, Counterexample(point, "", "", 0.0), 0.0, 1).point


def _ordinary(statement: Statement, witness: Counterexample, gap: float, rounds: int) -> Counterexample:
    """A certified counterexample with at least this gap. It is the same one unless another is clearly less odd."""
    odd, numbers = oddness(witness.point), sum(1 for value in witness.point.values() for _ in scalars(value))
    if odd <= HARDLY_ODD or numbers > _MOST_NUMBERS:
        return witness
    best = _simplified(statement, witness, gap)
    if oddness(best.point) > 0.8 * odd:
        return witness
    for _ in range(rounds - 1):
        if (simpler := _simplified(statement, best, gap)) is best or oddness(simpler.point) > oddness(best.point):
            break
        best = simpler
    return best


def _simplified(statement: Statement, witness: Counterexample, gap: float) -> Counterexample:
    meter, best = Meter(), [witness]
    checks = CandidateChecks(statement, meter)

    def breaks(point: Point) -> bool:
        found = checks.judge(point).counterexample
        if found is None or found.violation < gap:
            return False
        best.append(found)
        return True

    fixed = [
        name
        for name, each in statement.variables.items()
        if each.type in (Type.FILTRATION, Type.INT) or isinstance(witness.point[name], Drawn | Rounds)
    ]
    repaired = statement if statement.is_plain else replace(statement, hypotheses=(), goal=ALWAYS)
    Simplifier(witness.point, fixed, breaks, Repairer(repaired, fixed, meter)).run_within(meter, _WORK)
    return best[-1]
