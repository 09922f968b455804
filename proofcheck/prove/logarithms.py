"""The tangent of the logarithm, for several logarithms taken as one and for the logarithm of a sum."""

from __future__ import annotations

from functools import reduce

from ..core.terms import ONE, Over, Term
from ..core.traverse import subterms
from .logic.context import Context, Theorem
from .logic.polynomials import Poly
from .session import Session


def merged_tangent(session: Session, context: Context, gap: Poly, atom: int) -> Theorem | None:
    """log(p/q) >= 1 - q/p, for all the gap's logarithms that have this one's weight or the opposite."""
    algebra = context.algebra
    weights = {
        each: gap.coefficients(each)[1] for each, n in gap.degrees.items() if n == 1 and algebra.atoms[each].op == "log"
    }
    if atom not in weights or len(weights) < 3 or not (sign := algebra.sign(weights[atom], strict=False)):
        return None
    above, below = (
        [algebra.atoms[each].parts[0] for each, weight in weights.items() if weight == weights[atom].scaled(side)]
        for side in (sign, -sign)
    )
    if len(above) + len(below) < 3:
        return None
    p, q = (reduce(Term.__mul__, each or [ONE]) for each in (above, below))
    return session.law(context, "log-tangent", x=q, y=p)


def without_log_of_sum(session: Session, context: Context, gap: Term) -> tuple[Term, Theorem] | None:
    """A smaller gap that is linear in the sum, by log(x) <= x - 1, and that law."""
    algebra = context.algebra
    poly = algebra.normal(gap)
    logs = [each for each in poly.degrees if algebra.atoms[each].op == "log"]
    if len(logs) != 1 or poly.degrees[logs[0]] != 1:
        return None
    (x,), weight = algebra.atoms[logs[0]].parts, poly.coefficients(logs[0])[1]
    if not any(isinstance(each, Over) for each in subterms(x)) or not algebra.is_so(-weight, ">="):
        return None
    law = session.applied(context, session.law(context, "log-tangent", x=x, y=1))
    smaller = poly + algebra.product(weight, algebra.normal(x - 1) - Poly.atom(logs[0]))
    return (algebra.term(smaller), law) if law else None
