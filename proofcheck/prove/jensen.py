"""A goal about a convex function's value at an average, as one about the average of its values."""

from __future__ import annotations

from ..core.terms import Term
from ..core.traverse import replaced
from .functions import Functions, is_value
from .goals import gap_of, inside, is_mean
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover


def by_jensen(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    session = prover.session
    values = dict.fromkeys(filter(is_value, inside(goal))) if gap_of(goal) else {}
    for value in (each for each in values if each.parts[1].type.is_array):
        is_averaged = any(value in inside(each) for each in inside(goal) if is_mean(each))
        own = context.sure if is_averaged else context
        for fact in Functions(session, own, value.parts[0]).at_average(value.parts[1]):
            if proved := prover.prove(context, replaced(goal, value, fact.statement.parts[1]), depth):
                return session.closed(context, goal, [proved, rules.averaged(fact) if is_averaged else fact])
    return None
