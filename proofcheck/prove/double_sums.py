"""Sums that are compared pair of terms by pair of terms, and sums that a named inequality is about."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from ..core.terms import ONE, Apply, Name, Over, Term
from ..core.traverse import substitute
from .goals import gap_of, inside
from .logic import rules
from .logic.context import Context, Theorem
from .session import Prover
from .triggers import slotted


def pairwise(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    """As for Chebyshev's sum inequality: a gap with products of two sums is the sum of f(i, j), so half that of
    f(i, j) + f(j, i)."""
    session, algebra = prover.session, context.algebra
    if (sign := gap_of(goal)) is None or sign[1]:
        return None
    groups = algebra.numerator(algebra.normal(sign[0])).grouped(lambda atom: algebra.atoms[atom].op == "Prefix")
    products = {
        tuple(algebra.atoms[atom] for atom, n in own for _ in range(n)): weight for own, weight in groups.items()
    }
    ends = {each.parts[2] for totals in products for each in totals}
    if len(ends) != 1 or max(map(len, products)) != 2 or any(each.type.is_array for own in products for each in own):
        return None
    (last,), i = ends, context.unused("#u", goal)
    j = context.unused("#u", goal, i)

    def term(*indices: Name) -> Iterator[Term]:
        for totals, weight in products.items():
            factors = (
                substitute(slotted(e), {rules.SLOT.name: k})
                for e, k in zip(totals, indices, strict=False)
                if isinstance(e, Over)
            )
            yield reduce(Term.__mul__, factors, algebra.term(weight)) * last ** len(totals)

    body = Apply("+", *term(i, j), *term(j, i))
    rows = session.law(
        context,
        "termwise",
        a=0,
        b=Over("Sum", j.name, substitute(body, {i.name: rules.SLOT}), ONE, last),
        lo=1,
        hi=last,
    )
    inner = session.assuming(context, Apply("<=", ONE, i), i <= last, fresh=i)
    row = session.law(inner, "termwise", a=0, b=substitute(body, {j.name: rules.SLOT}), lo=1, hi=last)
    if (proved := session.applied(inner, row, partial(prover.prove, depth=depth - 1))) is None:
        return None
    premise = rows.statement.parts[0]
    assert isinstance(premise, Over)
    own = session.linear(inner, substitute(premise.body, {premise.index: i}), [proved])
    if own is None:
        return None
    summed = rules.detached(context, rows, [rules.generalised(context, premise, i, rules.discharged(own, inner))])
    return session.closed(context, goal, [summed])


def by_entropy(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """For a goal with a relative entropy, the sum of p*log(p/q)."""
    session, facts = prover.session, []
    for total in (each for each in inside(goal) if isinstance(each, Over) and each.op == "Sum"):
        match slotted(total):
            case Apply("*", (p, Apply("log", (Apply("/", (top, q)),)))) if top == p and total.has_whole_limits:
                law = session.law(context, "pinsker", a=p, b=q, lo=total.low, hi=total.high)
                facts.append(session.applied(context, law, prover.briefly))
    return session.closed(context, goal, list(filter(None, facts))) if any(facts) else None
