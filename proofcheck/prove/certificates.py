"""A goal that is linear in inner products and values of functions, or a polynomial one, by a sum of squares."""

from __future__ import annotations

from contextlib import suppress

from ..core.terms import Term
from ..errors import IllFormed
from .interpolation import Polynomials, facts_for
from .logic.certificates import Summand, by_certificate, signed
from .logic.context import Context, Theorem
from .semidefinite.finding import certificates
from .session import Session


def by_squares(session: Session, context: Context, goal: Term) -> Theorem | None:
    if signed(context, goal) is None:
        return None
    facts = session.once(("interpolation", context, goal), lambda: facts_for(session, context, [goal]), [])
    if (wanted := signed(context, goal)) is None:
        return None
    polynomials = Polynomials(session, context, [wanted[0]], facts)
    for multiplier, pieces in certificates(polynomials.setting, polynomials.formal(wanted[0]), session.meter):
        summands = [
            Summand(polynomials.actual(weight), tuple(each.source for each in own), (root,))
            for weight, own, root in pieces
            if all(each.source for each in own)
        ]
        with suppress(IllFormed):
            theorem = by_certificate(context, goal, multiplier, summands)
            session.memo["certificate", theorem] = multiplier, summands
            return theorem
    return None
