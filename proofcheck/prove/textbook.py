"""A standard bound put into a goal as it is printed. Normal forms would hide the shape that calls for it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from ..core.terms import ONE, ZERO, Apply, Number, Term
from ..core.traverse import replaced
from ..errors import IllFormed
from ..meter import MILLISECOND
from .goals import gap_of
from .logic.context import Context, Theorem
from .printed_shapes import Bound
from .session import Prover
from .standard_bounds import standard_bounds

_WORK = 150 * MILLISECOND  # for one bound, with all that follows it
_MOST_BOUNDS = 4
_MOST_IN_A_ROW = 3


def by_standard_bounds(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """Only a goal in which a bound's shape is printed costs any work."""
    key = ("standard bounds", context, goal, prover.session.effort)
    return prover.session.once(key, partial(_in_a_row, prover, context, goal, _MOST_IN_A_ROW), None)


def _in_a_row(prover: Prover, context: Context, goal: Term, most: int) -> Theorem | None:
    session, sign = prover.session, gap_of(goal)
    is_equation = goal.op == "==" and all(each.type.is_number for each in goal.parts)
    if not is_equation and (sign is None or sign[1]):
        return None
    gaps = [sign[0]] if sign else [goal.parts[0] - goal.parts[1], goal.parts[1] - goal.parts[0]]
    bounds = [
        each for each in standard_bounds(prover, context, goal, most < _MOST_IN_A_ROW) if sign or each.is_equation
    ]
    for bound in bounds[:_MOST_BOUNDS]:
        with suppress(IllFormed), session.meter.allowing(_WORK):
            first = _through(prover, context, gaps[0], bound, most)
            proofs = [first, *(first and _through(prover, context, each, bound, most) for each in gaps[1:])]
            if theorem := session.linear(context, goal, proofs):
                return theorem
    return None


def _through(prover: Prover, context: Context, gap: Term, bound: Bound, most: int) -> Theorem | None:
    """The gap is a multiple of the bound's own, plus what is left once the bound is put in."""
    session, algebra = prover.session, context.algebra
    at_zero, at_one, at_two, left = (replaced(gap, bound.old, each) for each in (ZERO, ONE, Number(2), bound.new))
    if algebra.normal(at_zero + at_two - 2 * at_one):
        return None
    small, large = (bound.old, bound.new) if bound.is_upper else (bound.new, bound.old)
    factor = algebra.term(algebra.normal(at_zero - at_one if bound.is_upper else at_one - at_zero))
    signs = [] if bound.is_equation else [session.side_condition(context, factor >= ZERO)]
    if not all(signs) or session.is_false(context, left >= ZERO) or not (fact := bound.proof()):
        return None
    goal = left >= ZERO
    rest = session.linear(context, goal, []) or (_in_a_row(prover, context, goal, most - 1) if most > 1 else None)
    if not (rest := rest or _plainly(prover, context, goal)):
        return None
    known = {
        Apply("==" if bound.is_equation else "<=", small, large): fact,
        gap >= factor * (large - small): rest,
    }

    def premise(context: Context, condition: Term) -> Theorem | None:
        if condition in known:
            return session.linear(context, condition, [known[condition]])
        return session.side_condition(context, condition)

    name = "by-an-equation" if bound.is_equation else "by-a-bound"
    return session.applied(context, session.law(context, name, x=small, y=large, z=gap, r=factor), premise)


def _plainly(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    prover.session.memo.setdefault(("standard bounds", context, goal, prover.session.effort), None)
    return prover.briefly(context, goal)
