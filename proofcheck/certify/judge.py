"""What one point says about a statement."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from flint import arb, ctx

from ..core.arithmetic import coordinates
from ..core.orders import orders_in
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Term
from .display import shown_sides
from .evaluate import Evaluator, OutOfSteps, Result
from .families import Family
from .numbers import Maybe, Reals, Undecided, Undefined, enclose, is_uncertain
from .space import OutcomeSpace
from .symbolic import Symbolic
from .well_formed import is_well_formed

PRECISIONS = (192, 1024, 8192)
DEFAULT_STEPS = 5_000_000
ERROR_PROBABILITY = 1e-9  # of the test in `sampling`

_FAMILY_STEPS = 300
_STEPS_PER_PRODUCT = 20  # of two terms of expansions


class Outcome(Enum):
    BREAKS = auto()
    HOLDS = auto()
    INADMISSIBLE = auto()
    UNDEFINED = auto()  # admissible, but a side has no value
    TOO_CLOSE = auto()  # admissible, and both sides have values, which cannot be told apart
    UNDECIDED = auto()


@dataclass(frozen=True)
class Counterexample:
    """A point that the certifier, or a SampleTest, has confirmed. The sides are for display, and may be empty."""

    point: Point
    left: str
    right: str
    violation: float  # |left - right| / (|left| + |right|)


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    steps: int = 0
    gap: float = 0.0  # |left - right| / (|left| + |right|)
    counterexample: Counterexample | None = None
    reason: str = ""


def judge(
    statement: Statement,
    point: Point,
    *,
    steps: int = DEFAULT_STEPS,
    precisions: tuple[int, ...] = PRECISIONS,
    exact_bits_per_bit: int = 16,
) -> Judgement:
    """Evaluate at rising precision until the outcome is certain, or give up as undecided."""
    if orders_in(statement.goal):
        return _of_family(statement, point)
    if not is_well_formed(statement, point):
        return Judgement(Outcome.INADMISSIBLE)
    used, unsettled = 0, Outcome.UNDECIDED
    for bits in precisions:
        with ctx.workprec(bits):
            exact_bits, ties = bits * exact_bits_per_bit, bits > PRECISIONS[0]
            slowness = 1 + bits // 1024
            allowed = (steps - used) // slowness
            try:
                whole = (
                    Evaluator(statement, point, Reals(exact_bits, ties), allowed)
                    if statement.is_plain
                    else OutcomeSpace(statement, point, Symbolic(exact_bits, ties), allowed)
                )
            except Undecided:
                continue
            except (Undefined, OutOfSteps):
                return Judgement(Outcome.UNDECIDED, used)
            try:
                found = judged(statement, point, whole.outcomes if isinstance(whole, OutcomeSpace) else [whole])
            except Undecided:
                found = None
            except (OutOfSteps, RecursionError):
                found = Judgement(Outcome.UNDECIDED, reason="the evaluation is too long")
            used += (allowed - max(0, whole.steps_left)) * slowness
            if found and found.outcome == Outcome.TOO_CLOSE:
                unsettled = found.outcome
            elif found:
                return replace(
                    found, steps=used, outcome=unsettled if found.outcome == Outcome.UNDECIDED else found.outcome
                )
    return Judgement(unsettled, used)


def _of_family(statement: Statement, point: Point) -> Judgement:
    """No one point says anything about an order of growth."""
    family, found = None, None
    with suppress(Undecided):
        if statement.variables.keys() <= point.keys():
            found = (family := Family(statement, point)).divergence()
    steps = _FAMILY_STEPS + _STEPS_PER_PRODUCT * (family.steps if family else 0)
    if found is None:
        return Judgement(Outcome.UNDECIDED, steps)
    kept = {name: point[name] for name in statement.variables}
    return Judgement(Outcome.BREAKS, steps, 1.0, Counterexample(kept, "", "", 1.0))


def judged(statement: Statement, point: Point, outcomes: Sequence[Evaluator]) -> Judgement:
    """At one precision. A random hypothesis must hold at every outcome, and a random goal fails if it does at one."""

    def needed(condition: Term) -> Sequence[Evaluator]:
        return outcomes if statement.randomness.is_random(condition) else outcomes[:1]

    try:
        for variable in statement.variables.values():
            if not all(each.has_its_type(variable) for each in (outcomes if variable.is_random else outcomes[:1])):
                return Judgement(Outcome.INADMISSIBLE)
    except Undefined:
        return Judgement(Outcome.INADMISSIBLE)
    if refusal := _inadmissible(
        (each, hypothesis) for hypothesis in statement.hypotheses for each in needed(hypothesis)
    ):
        return refusal
    try:
        found = [_of_goal(statement, point, each) for each in needed(statement.goal)]
    except Undefined as why:
        return Judgement(Outcome.UNDEFINED, reason=str(why))
    return min(found, key=lambda each: (Outcome.BREAKS, Outcome.TOO_CLOSE, Outcome.HOLDS).index(each.outcome))


def _inadmissible(checks: Iterable[tuple[Evaluator, Term]]) -> Judgement | None:
    """It has a reason if a hypothesis is undefined and none is false."""
    reason = ""
    for evaluator, hypothesis in checks:
        try:
            if not evaluator.value(hypothesis):
                return Judgement(Outcome.INADMISSIBLE)
        except Undefined as why:
            reason = reason or str(why)
        except (Undecided, OutOfSteps):
            if not reason:
                raise
            return Judgement(Outcome.INADMISSIBLE)
    return Judgement(Outcome.INADMISSIBLE, reason=reason) if reason else None


def _of_goal(statement: Statement, point: Point, evaluator: Evaluator) -> Judgement:
    holds: object
    if (relation := statement.relation) is None:
        sides, holds = [], evaluator.value(statement.goal)
    else:
        sides = [evaluator.value(side) for side in relation.parts]
        holds = evaluator.reals.related(relation.op, *sides)
    if isinstance(holds, Maybe):
        return Judgement(Outcome.TOO_CLOSE)
    sides = [] if is_uncertain(*sides) else sides
    gap = _relative_gap(evaluator, *sides) if sides else arb(1)
    if holds:
        return Judgement(Outcome.HOLDS, gap=float(gap))
    left, right = shown_sides(sides[0], sides[1], gap) if sides else ("", "")
    kept = {name: point[name] for name in statement.variables}
    return Judgement(Outcome.BREAKS, gap=float(gap), counterexample=Counterexample(kept, left, right, float(gap)))


def _relative_gap(evaluator: Evaluator, left: Result, right: Result) -> arb:
    def size(value: Result) -> arb:
        return sum((abs(enclose(each).mid()) for each in coordinates(value)), arb(0))

    difference = evaluator.difference(left, right)
    if all(0 in enclose(each) for each in coordinates(difference)):
        return arb(0)
    return (size(difference) / (size(left) + size(right))).mid()
