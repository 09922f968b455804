"""Reading a point as a convex combination."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.terms import Term
from ..core.traverse import substitute
from .goals import as_sum
from .logic import rules
from .logic.context import Context


def share_of(context: Context, point: Term, u: Term, v: Term) -> Term | None:
    """The r for which the point is r*u + (1 - r)*v."""
    algebra = context.algebra
    along, whole = algebra.normal(point - v), algebra.normal(u - v)
    if not whole or not along:
        return None
    share = along.quotient(whole)
    return algebra.term(share) if share and not any(map(algebra.is_vector, share.degrees)) else None


def averages(context: Context, point: Term) -> Iterator[tuple[Term, Term, Term, Term]]:
    """Weights and points in the slot, and limits, for which it is the sum of weight*point."""
    algebra, k = context.algebra, context.unused("#k", point)
    pieces = as_sum(point, k)
    if len(pieces) != 1 or not (total := pieces[0][1]).has_whole_limits:
        return
    body = algebra.normal(pieces[0][0])
    for atom, degree in body.degrees.items():
        own, by_power = algebra.atoms[atom], body.coefficients(atom)
        if degree == 1 and len(by_power) == 1 and k.name in own.free and own.type.is_array == point.type.is_array:
            weight, own = (substitute(each, {k.name: rules.SLOT}) for each in (algebra.term(by_power[1]), own))
            yield weight, own, total.low, total.high
