"""A known inequality put into a goal as it is written, before normal forms take its sides apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..core.terms import Over, Term
from ..core.traverse import replaced, substitute, subterms
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .logic.folding import are_alike
from .session import Session

_ORDERS = ("<", "<=", "==", ">=", ">")
_SMALLEST_SIDE = 3  # its depth


def by_transitivity(
    session: Session,
    context: Context,
    goal: Term,
    facts: Sequence[Theorem],
    prove: Callable[[Term, list[Theorem]], Theorem | None],
) -> Theorem | None:
    """`prove` gets the goal with a fact's other side in place of one, and the facts that are left."""
    for fact in facts if gap_of(goal) else ():
        for new in _moved(context, goal, fact.statement):
            if session.is_false(context, new) or session.is_false(context, ~new | goal):
                continue
            if proved := prove(new, [each for each in facts if each is not fact]):
                used = [fact, proved]
                if theorem := session.linear(context, goal, used) or session.closed(context, goal, used):
                    return theorem
    return None


def _moved(context: Context, goal: Term, fact: Term) -> Iterator[Term]:
    if fact.op not in _ORDERS:
        return
    for k, (side, other) in enumerate((smaller_first(fact), smaller_first(fact)[::-1])):
        is_wrong_way = fact.op != "==" and are_alike(context.theory, side, smaller_first(goal)[1 - k])
        if side.depth >= _SMALLEST_SIDE and side.free and not is_wrong_way:
            alike = (each for each in inside(goal) if each.free == side.free and are_alike(context.theory, each, side))
            yield from (replaced(goal, each, other) for each in dict.fromkeys(alike))


def summed(session: Session, context: Context, goal: Term, fact: Theorem) -> Iterator[Theorem]:
    """An inequality for each index, added up over the range of one of the goal's sums that has a side of it."""
    universal = fact.statement
    if not isinstance(universal, Over) or universal.op != "ForAll" or not gap_of(universal.body):
        return
    a, b = (substitute(each, {universal.index: rules.SLOT}) for each in smaller_first(universal.body))
    for total in dict.fromkeys(each for each in inside(goal) if isinstance(each, Over) and each.op == "Sum"):
        parts = subterms(substitute(total.body, {total.index: rules.SLOT}))
        if total.has_whole_limits and any(
            are_alike(context.theory, each, side) for each in parts for side in (a, b) if rules.SLOT.name in side.free
        ):
            law = session.law(context, "termwise", a=a, b=b, lo=total.low, hi=total.high)
            every = law.statement.parts[0]
            assert isinstance(every, Over)
            k = context.unused("#k", every, universal)
            inner = context.ranging(k, total.low, total.high)
            own = session.applied(inner, rules.instance(fact, k))
            if own := session.linear(inner, substitute(every.body, {every.index: k}), [own]):
                yield rules.detached(context, law, [rules.generalised(context, every, k, rules.discharged(own, inner))])
