"""A goal that is linear in inner products and values of functions, or a polynomial one, by a sum of squares."""

from __future__ import annotations

from contextlib import suppress

from ..core.definitions import reachable
from ..core.terms import Term
from ..core.traverse import subterms
from ..errors import IllFormed
from .functions import use_in
from .goals import is_mean
from .interpolation import Polynomials, facts_for
from .logic.certificates import Summand, added, by_certificate, signed
from .logic.context import Context, Theorem
from .semidefinite.finding import certificates
from .session import Session


def is_about_a_method(session: Session, context: Context, goal: Term) -> bool:
    return has_gradient_steps(session, goal) and _fits(context, goal)


def has_gradient_steps(session: Session, goal: Term) -> bool:
    """Whether it has no mean, and has points that were reached by a function's gradient or prox."""
    recurrences, statement = session.theory.recurrences, session.theory.statement
    if statement.is_plain or session.theory.has_sizes or any(map(is_mean, subterms(goal))):
        return False
    rules = (
        body for name in reachable(goal.free, recurrences) & recurrences.keys() for body in recurrences[name].bodies
    )
    points = (point for _, point in filter(None, map(use_in, subterms(goal))))
    return any(map(use_in, subterms(*rules, *points)))


def _fits(context: Context, goal: Term) -> bool:
    """A norm that is not squared has no place in a quadratic form."""
    found = signed(context, goal)
    return found is not None and all(context.atoms.terms[each].op != "norm" for each in found[0].degrees)


def by_squares(session: Session, context: Context, goal: Term) -> Theorem | None:
    if not _fits(context, goal):
        return None
    facts = session.once(("interpolation", context, goal), lambda: facts_for(session, context, [goal]), [])
    if (wanted := signed(context, goal)) is None:
        return None
    polynomials = Polynomials(session, context, [wanted[0]], facts)
    for certificate in certificates(polynomials.setting, polynomials.formal(wanted[0]), session.meter):
        multiplier, summands = (
            [
                Summand(polynomials.actual(weight), tuple(each.source for each in own), (root,))
                for weight, own, root in pieces
                if all(each.source for each in own)
            ]
            for pieces in certificate
        )
        with suppress(IllFormed):
            theorem = by_certificate(context, goal, multiplier, summands)
            session.memo["certificate", theorem] = added(context, multiplier)[0], summands
            return theorem
    return None
