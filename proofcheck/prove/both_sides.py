"""An inequality after a rising function is applied to both sides: the square, the logarithm or the exponential."""

from __future__ import annotations

from ..core.terms import ZERO, Term
from .goals import gap_of, smaller_first
from .logic.context import Context, Theorem
from .logic.polynomials import Poly
from .session import Prover


def squaring(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """The law that compares the sides by their squares, if those have no roots where the sides do."""
    if (sign := gap_of(goal)) is None:
        return None
    algebra, sides = context.algebra, smaller_first(goal)

    def roots(*terms: Term) -> bool:
        atoms = (atom for each in terms for atom in algebra.normal(each).degrees)
        return any(algebra.atoms[each].op in ("sqrt", "norm") and algebra.atoms[each].depth > 3 for each in atoms)

    if (
        ZERO in sides
        or not roots(*sides)
        or any(each.op == "+" for each in sides)
        or roots(*(each**2 for each in sides))
    ):
        return None
    return prover.session.law(context, "strict-squaring" if sign[1] else "squaring", x=sides[0], y=sides[1])


def by_logarithms(prover: Prover, context: Context, goal: Term, gap: Term, strict: bool, depth: int) -> Theorem | None:
    algebra = context.algebra
    poly = algebra.numerator(algebra.normal(gap))
    groups = poly.grouped(lambda atom: algebra.atoms[atom].op in ("**", "exp"))
    if len(groups) != 2:
        return None
    sides = [Poly.of(own) * weight for own, weight in groups.items()]
    for larger, smaller in (sides, sides[::-1]):
        if algebra.is_so(larger, ">") and algebra.is_so(-smaller, ">"):
            name = "strictly-taking-logs" if strict else "taking-logs"
            law = prover.session.law(context, name, x=algebra.term(-smaller), y=algebra.term(larger))
            proved = prover.session.applied(context, law, lambda inner, premise: prover.prove(inner, premise, depth))
            return prover.session.linear(context, goal, [proved])
    return None


def by_exponentials(
    prover: Prover, context: Context, goal: Term, gap: Term, strict: bool, depth: int
) -> Theorem | None:
    algebra, poly = context.algebra, context.algebra.normal(gap)
    logs = poly.grouped(lambda atom: algebra.atoms[atom].op == "log")
    if not any(logs) or any(own and (len(own) > 1 or weight.constant is None) for own, weight in logs.items()):
        return None
    law = prover.session.law(context, "strictly-taking-exponentials" if strict else "taking-exponentials", x=gap)
    proved = prover.session.applied(context, law, lambda inner, premise: prover.prove(inner, premise, depth - 1))
    return prover.session.linear(context, goal, [proved])
