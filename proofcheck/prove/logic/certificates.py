"""An inequality from an exact identity: a positive multiple of its gap is a sum of terms that are not negative."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...core.terms import Term
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .polynomials import Poly, total

CERTIFICATE = "a certificate"


class Summand(NamedTuple):
    """The product of a weight, the gaps of some facts, and squares. A vector's square is that of its norm."""

    weight: Poly  # a positive number, unless one of the facts is an equation
    facts: tuple[Theorem, ...]
    squares: tuple[Poly, ...] = ()


def signed(context: Context, relation: Term) -> tuple[Poly, str] | None:
    """A polynomial, and the comparison with 0 that holds just where the relation does."""
    formula = context.translator.formula(relation)
    return (formula.polys[0], formula.op) if formula.polys else None


def by_certificate(context: Context, goal: Term, multiplier: Sequence[Summand], summands: Sequence[Summand]) -> Theorem:
    algebra, wanted = context.algebra, signed(context, goal)
    (factor, is_positive), (whole, is_strict) = (added(context, each) for each in (multiplier, summands))
    if wanted is None or wanted[1] == "==" or (wanted[1] == ">" and not is_strict):
        raise IllFormed(goal)
    if algebra.numerator(algebra.tidy(factor * wanted[0] - whole)) or not (is_positive or algebra.is_so(factor, ">")):
        raise IllFormed(goal)
    facts = (fact for each in (*summands, *multiplier) for fact in each.facts)
    return conclude(context, goal, CERTIFICATE, dict.fromkeys(facts))


def added(context: Context, summands: Sequence[Summand]) -> tuple[Poly, bool]:
    """Their sum, which is not negative, and whether one of them is positive."""
    values = [_value(context, each) for each in summands]
    return total(value for value, _ in values), any(sign == ">" for _, sign in values)


def _value(context: Context, summand: Summand) -> tuple[Poly, str]:
    """With how it compares with 0."""
    value, signs = summand.weight, set[str]()
    for fact in summand.facts:
        if (own := signed(context, context.check(fact).statement)) is None:
            raise IllFormed(fact.statement)
        value, signs = value * own[0], signs | {own[1]}
    for each in summand.squares:
        value *= _square(context, each)
        signs.add(">" if each.constant else ">=")
    if _has_a_vector(context, summand.weight) or not ("==" in signs or (summand.weight.constant or 0) > 0):
        raise IllFormed("a weight that may be negative")
    return value, "==" if "==" in signs else ">=" if ">=" in signs else ">"


def _square(context: Context, poly: Poly) -> Poly:
    algebra = context.algebra
    if not _has_a_vector(context, poly):
        return poly * poly
    if context.theory.has_sizes:  # two vectors may then have different sizes
        raise IllFormed("a square of arrays")
    if any(sum(n for atom, n in monomial if algebra.is_vector(atom)) != 1 for monomial in poly.terms):
        raise IllFormed("a sum of a number and a vector")
    return algebra.inner(poly, poly)


def _has_a_vector(context: Context, poly: Poly) -> bool:
    return any(map(context.algebra.is_vector, poly.degrees))
