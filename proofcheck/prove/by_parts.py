"""Means of a function at the end of a step whose length is an exponential draw."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ..core.terms import ZERO, Call, Term
from ..errors import IllFormed
from .goals import inside
from .logic.by_parts import along_a_ray, rate_of
from .logic.context import Context, Theorem
from .logic.polynomials import NIL
from .session import Session


def by_parts(session: Session, context: Context, goal: Term) -> Iterator[Callable[[], Theorem | None]]:
    if any(law.op == "Exponential" for law in session.theory.structures.laws.values()):
        yield partial(_with_equations, session, context, goal)


def _with_equations(session: Session, context: Context, goal: Term) -> Theorem | None:
    sure = context.sure
    bounds = [each.statement.parts for each in session.facts(sure) if each.statement.op == "lipschitz"]
    facts = []
    for function, point in dict.fromkeys(_points(session, context, goal)):
        for bound in [bound for own, bound in bounds if own == function][:1]:
            for start, stride, draw in _steps(sure, point):
                with suppress(IllFormed):
                    facts.append(session.applied(sure, along_a_ray(sure, function, bound, start, stride, draw)))
    found = [each for each in facts if each]
    return (session.linear(context, goal, found) or session.closed(context, goal, found)) if found else None


def _points(session: Session, context: Context, goal: Term) -> Iterator[tuple[Term, ...]]:
    """Each function whose value or gradient is taken under a mean, with the point."""
    for atom in (context.atoms.terms[each] for each in sorted(session.atoms_of(context, goal))):
        for part in inside(atom) if atom.op == "E" else ():
            if (isinstance(part, Call) or part.op in ("value", "grad")) and len(part.parts) == 2:
                yield part.parts


def _steps(context: Context, point: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The ways to write it as start + draw*stride."""
    algebra = context.algebra
    poly = algebra.normal(point)
    for atom, degree in poly.degrees.items():
        if degree == 1 and rate_of(context.theory, algebra.atoms[atom]) is not None:
            by_power = poly.coefficients(atom)
            stride = algebra.term(by_power[1])
            start = by_power.get(0, NIL)
            yield algebra.term(start) if start else ZERO * stride, stride, algebra.atoms[atom]
