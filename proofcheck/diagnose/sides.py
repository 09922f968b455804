"""A bound's two sides: their values at a point, and the constant in front of the right one."""

from __future__ import annotations

from fractions import Fraction

from flint import ctx

from ..certify.evaluate import Evaluator, OutOfSteps
from ..certify.numbers import Reals, Undecided, Undefined, enclose, is_uncertain
from ..certify.space import OutcomeSpace
from ..certify.tail_bounds import Bounding
from ..core.linear import constant
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import ONE, Apply, Number, Term

_BITS = 256
_STEPS = 2_000_000


def has_scalar_sides(statement: Statement) -> bool:
    relation = statement.relation
    return relation is not None and not any(side.type.is_array for side in relation.parts)


def bound_of(statement: Statement) -> Apply | None:
    """The goal, if it is an inequality whose right side a factor could change."""
    relation = statement.relation
    is_bound = relation is not None and relation.op[0] in "<>" and all(constant(e) != 0 for e in relation.parts)
    return relation if is_bound else None


def sides_at(statement: Statement, point: Point) -> tuple[float, float] | None:
    """For display and for guesses. No hypothesis is checked. Random sides are taken where the claim fares worst."""
    relation = statement.relation
    if relation is None or not has_scalar_sides(statement):
        return None
    try:
        with ctx.workprec(_BITS):
            outcomes = (
                [Evaluator(statement, point, Reals(_BITS, ties=False), _STEPS)]
                if statement.is_plain
                else OutcomeSpace(statement, point, Bounding(_BITS, ties=False), _STEPS).outcomes
            )
            values = [[each.value(side) for side in relation.parts] for each in outcomes]
            if any(is_uncertain(*each) for each in values):
                return None
            pairs = [(float(enclose(left).mid()), float(enclose(right).mid())) for left, right in values]
    except (Undefined, Undecided, OutOfSteps, RecursionError):
        return None
    return (min if ">" in relation.op else max)(pairs, key=lambda pair: pair[0] - pair[1])


def coefficient(side: Term) -> tuple[Fraction, Term]:
    """The positive number that leads a product or a quotient, and what it multiplies."""
    if not side.free and (value := constant(side)) is not None and value > 0:
        return value, ONE
    match side:
        case Apply("*" | "/" as op, (first, second)):
            number, rest = coefficient(first)
            return number, second if rest == ONE and op == "*" else Apply(op, rest, second)
        case Apply("neg", (operand,)):
            number, rest = coefficient(operand)
            return number, -rest
    return Fraction(1), side


def with_constant(bound: Apply, number: Term) -> Term:
    return Apply(bound.op, bound.parts[0], _times(number, coefficient(bound.parts[1])[1]))


def _times(number: Term, rest: Term) -> Term:
    match rest:
        case Number() if rest == ONE:
            return number
        case Apply("*" | "/" as op, (first, second)):
            return Apply(op, _times(number, first), second)
        case Apply("neg", (operand,)):
            return -_times(number, operand)
    return rest if number == ONE else number * rest
