"""Reading facts as upper and lower limits on one atom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..core.terms import Apply, Term
from .facts import atom_facts
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import Poly
from .session import Session


@dataclass(frozen=True)
class Limit:
    """`poly` is not negative, or is positive if `strict`. Its leading term in the atom is slope*atom**degree."""

    theorem: Theorem
    poly: Poly
    strict: bool
    slope: Poly
    degree: int


def limits_on(session: Session, context: Context, atom: int, extra: Iterable[Theorem]) -> list[Limit]:
    term = context.atoms.terms[atom]
    extra = list(extra)
    facts = [*extra, *session.facts(context), *atom_facts(session, context, atom)]
    if term.op == "inner" and term.parts[0] == term.parts[1]:
        facts += _squared(session, context, Apply("norm", term.parts[0]), facts)
    elif term.op in ("norm", "Abs", "sqrt"):
        facts += atom_facts(session, context, atom)
    else:
        facts += _squared(session, context, Apply("Abs", term), facts, signed=term)
    return list({each.poly: each for each in _limits(session, context, atom, facts)}.values())


def _limits(session: Session, context: Context, atom: int, facts: Iterable[Theorem]) -> Iterator[Limit]:
    for fact in facts:
        conclusion = fact.statement
        while conclusion.op == "implies":
            conclusion = conclusion.parts[-1]
        if atom not in context.translator.formula(conclusion).atoms or not (plain := session.applied(context, fact)):
            continue
        for part in rules.parts(plain):
            formula = context.translator.formula(part.statement)
            if formula.polys and (degree := formula.polys[0].degrees.get(atom)):
                for poly in [formula.polys[0], *([-formula.polys[0]] if formula.op == "==" else [])]:
                    yield Limit(part, poly, formula.op == ">", poly.coefficients(atom)[degree], degree)


def _squared(
    session: Session, context: Context, size: Term, facts: list[Theorem], signed: Term | None = None
) -> list[Theorem]:
    """From a limit on a norm or an absolute value, limits on what it is the size of."""
    algebra = context.algebra
    found: list[Theorem | None] = []
    if size not in algebra.atoms and signed is not None:
        return []
    if (atom := algebra.normal(size).lone_atom) is None or algebra.atoms[atom] != size:
        return []
    for limit in _limits(session, context, atom, facts):
        if limit.degree == 1 and algebra.sign(limit.slope, strict=True) < 0:
            ceiling = algebra.term(limit.poly - limit.slope * Poly.atom(atom)) / algebra.term(-limit.slope)
            if below := session.linear(context, size <= ceiling, [limit.theorem]):
                law = session.law(context, "larger-base", x=size, y=ceiling, r=2)
                premises = [session.side_condition(context, each) for each in law.statement.parts[:-1:2]]
                if premises[0] and premises[1]:
                    found.append(rules.detached(context, law, [premises[0], below, premises[1]]))
                if signed is not None:
                    found += [session.linear(context, each <= ceiling, [below]) for each in (signed, -signed)]
    return [each for each in found if each is not None]
