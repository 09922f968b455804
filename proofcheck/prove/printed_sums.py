"""Facts about a goal's sums as they are printed, whatever their limits and the factors and means around them."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.terms import ONE, ZERO, Apply, Call, Number, Over, Term
from ..core.traverse import replaced, subterms
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover
from .triggers import slotted
from .weighting import by_weights

_MOST_BOUNDS = 6


def by_printed_sums(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """Bounds the square of a sum by the sum of squares, and adds up the hypotheses on its terms."""
    session = prover.session
    if any(isinstance(e, Over) for each in inside(goal) if isinstance(each, Over) for e in subterms(each.body)):
        return None  # a sum of sums is better compared term by term
    has_means = any(each.op == "E" for each in subterms(goal))
    own = context.sure if has_means else context
    facts = list(filter(None, (*_of_squares(prover, own, goal), *_added_up(prover, own, goal))))
    if not facts:
        return None
    facts += filter(None, _single_squares(prover, own, goal))
    if has_means:
        stated = (each for each in session.facts(own) if gap_of(each.statement) and each.rule == "assumed")
        facts += [rules.averaged(e) for e in (*facts, *stated) if session.theory.is_random(e.statement)]
    at_once = session.linear(context, goal, facts)
    return at_once or by_weights(session, context, goal, facts) or session.closed(context, goal, facts)


def _of_squares(prover: Prover, context: Context, goal: Term) -> Iterator[Theorem | None]:
    for square in dict.fromkeys(inside(smaller_first(goal)[0])):
        is_square = square.op == "**" and square.parts[0].op == "norm" and square.parts[1] == Number(2)
        totals = [each for each in inside(square) if each.op == "Sum"] if is_square else []
        for total in (each for each in totals if isinstance(each, Over) and each.has_whole_limits):
            if total.type.is_array:
                body = slotted(total)
                values = {"a": ONE, "b": Apply("norm", body) ** 2, "g": body, "lo": total.low, "hi": total.high}
                law = prover.session.law(context, "weighted-cauchy-schwarz-for-vectors", **values)
                yield prover.session.applied(context, law, prover.briefly)


def _added_up(prover: Prover, context: Context, goal: Term) -> Iterator[Theorem | None]:
    """A bound on a factor of a sum's terms is put in its place. Any other is summed as it is."""
    session = prover.session
    totals = [each for each in dict.fromkeys(inside(goal)) if isinstance(each, Over) and each.op == "Sum"]
    spans = {(each.low, each.high) for each in totals if each.has_whole_limits}
    stated = [
        (over, bound)
        for over in (each.statement for each in session.facts(context))
        if isinstance(over, Over) and over.op == "ForAll" and (over.low, over.high) in spans
        if (bound := _bound(slotted(over), goal))
    ]
    for over, (small, large) in stated[:_MOST_BOUNDS]:
        bodies = (slotted(each) for each in totals if (each.low, each.high) == (over.low, over.high))
        weighted = [each for each in bodies if each.op in ("*", "/") and small in each.parts[: 1 + (each.op == "*")]]
        for a, b in [(each, replaced(each, small, large)) for each in weighted] or [(small, large)]:
            law = session.law(context, "termwise", a=a, b=b, lo=over.low, hi=over.high)
            yield session.applied(context, law, prover.briefly)


def _single_squares(prover: Prover, context: Context, goal: Term) -> Iterator[Theorem | None]:
    """For the terms that stand outside the sums, as the first often does."""
    for each in prover.session.facts(context):
        if (bound := _bound(each.statement, goal)) and bound[0].op == "**" and bound[0] in set(inside(goal)):
            yield prover.briefly(context, bound[0] <= bound[1])


def _bound(fact: Term, goal: Term) -> tuple[Term, Term] | None:
    """Its smaller and larger sides, squared if the goal has squares. Signs and monotonic sequences are left out."""
    relation = fact.parts[-1] if fact.op == "or" else fact
    if gap_of(relation) is None:
        return None
    small, large = smaller_first(relation)
    if small == ZERO or (isinstance(small, Call) and small.parts[:1] == large.parts[:1]):
        return None
    has_squares = any(each.op == "**" and each.parts[0].op == "norm" for each in subterms(goal))
    return (small**2, large**2) if small.op == "norm" and has_squares else (small, large)
