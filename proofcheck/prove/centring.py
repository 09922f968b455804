"""Sums of squares about a mean."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.linear import linear_form
from ..core.terms import ONE, ZERO, Apply, Item, Over, Term
from ..core.traverse import replaced, rewrite, substitute, subterms
from .goals import gap_of, inside, positive, smaller_first
from .logic.context import Context, Theorem
from .session import Prover
from .triggers import slotted


def recentred(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """No centre gives a smaller sum of squares than the mean. So take the point from which all the terms start."""
    session = prover.session
    for total in (
        (e for e in inside(smaller_first(goal)[0]) if isinstance(e, Over) and e.op == "Sum") if gap_of(goal) else ()
    ):
        for mean, centre in _centres(prover, total):
            wider = replaced(total, mean, centre)
            if session.is_false(context, new := replaced(goal, total, wider)):
                continue
            square = [session.law(context, "vector-square", u=mean - centre)] if mean.type.is_array else []
            if (least := session.closed(context, total <= wider, square)) and (
                proved := prover.prove(context, new, depth)
            ):
                return session.linear(context, goal, [least, proved]) or session.closed(context, goal, [least, proved])
    return None


def _centres(prover: Prover, total: Over) -> Iterator[tuple[Term, Term]]:
    """The mean in a sum of squared deviations, with each start that does not depend on the index."""
    if total.body.op != "**" or len(form := linear_form(_without_norm(total.body.parts[0]))) != 2:
        return
    recurrences = prover.session.theory.recurrences
    for own, mean in (tuple(form), tuple(form)[::-1]):
        if isinstance(own, Item) and own.name in recurrences and any(isinstance(e, Over) for e in subterms(mean)):
            sequence = recurrences[own.name]
            yield from ((mean, each) for each in sequence.bases.values() if each.free.isdisjoint(sequence.axis_names))


def _without_norm(term: Term) -> Term:
    return term.parts[0] if term.op in ("norm", "Abs") else term


def centred(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """A quadratic in sequences and their totals is one in their deviations from their means, plus one in these."""
    session, algebra = prover.session, context.algebra
    if (sign := gap_of(goal)) is None:
        return None
    gap, k = algebra.numerator(algebra.normal(sign[0])), context.unused("#k", goal)
    atoms = {algebra.atoms[each]: n for each, n in gap.degrees.items()}
    numbers = gap.grouped(lambda atom: algebra.atoms[atom].op == "Prefix")
    totals = [algebra.atoms[atom] for own in numbers if sum(n for _, n in own) == 2 for atom, _ in own]
    totals += [part for e in atoms if e.op == "inner" and all(p.op == "Prefix" for p in e.parts) for part in e.parts]
    sums = [each for each in dict.fromkeys(totals) if isinstance(each, Over)]
    if len({each.high for each in sums}) != 1 or not context.holds((n := sums[0].high) >= ONE):
        return None
    means = {substitute(each.body, {each.index: k}): each / n for each in sums}
    squares = [
        algebra.term(weight)
        * rewrite(substitute(each.body, {each.index: k}), lambda e: e - means[e] if e in means else None)
        for own, weight in numbers.items()
        if len(own) == 1 and own[0][1] == 1 and isinstance(each := algebra.atoms[own[0][0]], Over) and each not in sums
    ]
    if not squares:
        return None
    total = Over("Sum", k.name, Apply("+", ZERO, *squares), ONE, n)
    law = session.law(context, "termwise", a=0, b=slotted(total), lo=1, hi=n)
    rest = positive(algebra.term(gap - algebra.normal(total)), sign[1])
    if session.is_false(context, rest) or not (spread := session.applied(context, law, prover.briefly)):
        return None
    return session.linear(context, goal, [spread, prover.briefly(context, rest)])
