"""Facts about a goal's sums as they are printed, whatever their limits and the factors and means around them."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.terms import ONE, Apply, Number, Over, Term
from ..core.traverse import substitute, subterms
from .goals import gap_of, inside, smaller_first
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover
from .weighting import by_weights

_MOST_BOUNDS = 6


def by_printed_sums(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """Bounds the square of a sum by the sum of squares, and adds up the hypotheses on its terms."""
    session = prover.session
    has_means = any(each.op == "E" for each in subterms(goal))
    own = context.sure if has_means else context
    facts = list(filter(None, (*_of_squares(prover, own, goal), *_added_up(prover, own, goal))))
    if not facts:
        return None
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
                body = substitute(total.body, {total.index: rules.SLOT})
                values = {"a": ONE, "b": Apply("norm", body) ** 2, "g": body, "lo": total.low, "hi": total.high}
                law = prover.session.law(context, "weighted-cauchy-schwarz-for-vectors", **values)
                yield prover.session.applied(context, law, prover.briefly)


def _added_up(prover: Prover, context: Context, goal: Term) -> Iterator[Theorem | None]:
    session = prover.session
    spans = {(each.low, each.high) for each in inside(goal) if isinstance(each, Over) and each.op == "Sum"}
    stated = [
        over
        for fact in session.facts(context)
        if isinstance(over := fact.statement, Over) and over.op == "ForAll" and (over.low, over.high) in spans
    ]
    for over in stated[:_MOST_BOUNDS]:
        relation = over.body.parts[-1] if over.body.op == "or" else over.body
        if gap_of(relation) is None or not over.has_whole_limits:
            continue
        small, large = (substitute(each, {over.index: rules.SLOT}) for each in smaller_first(relation))
        if small.op == "norm" and any(each.op == "**" and each.parts[0].op == "norm" for each in subterms(goal)):
            small, large = small**2, large**2
        law = session.law(context, "termwise", a=small, b=large, lo=over.low, hi=over.high)
        yield session.applied(context, law, prover.briefly)
