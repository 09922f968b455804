"""How far a sequence moves. Distances add up from round to round, and their squares do not."""

from __future__ import annotations

from ..core.terms import ONE, ZERO, Apply, Item, Number, Term
from ..core.traverse import replaced
from .goals import gap_of, inside
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover


def by_distance(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """For one squared norm, with a bound that is a perfect square and grows with the horizon."""
    session, algebra, sign = prover.session, context.algebra, gap_of(goal)
    squares = {
        each for each in inside(goal) if each.op == "**" and each.parts[0].op == "norm" and each.parts[1] == Number(2)
    }
    if sign is None or sign[1] or len(squares) != 1:
        return None
    (square,), gap = squares, sign[0]
    size, rest = square.parts[0], replaced(gap, square, ZERO)
    indices = frozenset().union(*(each.index.free for each in inside(size) if isinstance(each, Item)))
    if indices.isdisjoint(rest.free) or not rest.free.isdisjoint(session.theory.unfoldable):
        return None
    root = algebra.normal(Apply("sqrt", rest / (rest - replaced(gap, square, ONE))))
    if any(algebra.atoms[each].op == "sqrt" for each in root.degrees):
        return None
    law = session.law(context, "larger-base", x=size, y=algebra.term(root), r=2)
    premises = [prover.prove(context, each, depth) for each in law.statement.parts[:-1]]
    proved = [each for each in premises if each]
    return session.closed(context, goal, [rules.detached(context, law, proved)]) if proved == premises else None
