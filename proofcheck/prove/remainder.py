"""What is left of an open goal, in the terms in which it was written. Nothing is expanded or written out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from ..core.linear import linear_form
from ..core.ops.logic import RELATIONS
from ..core.terms import ONE, ZERO, Apply, Number, Term
from ..core.traverse import conjuncts
from .account import spoken
from .logic.polynomials import Poly
from .session import Session

_LONGEST = 400
_RISING = ("sqrt", "exp", "log")

_Signed = list[tuple[int, Term]]  # addends with their signs, or factors with the exponents 1 and -1


def what_is_left(session: Session) -> str:
    """Nothing, if that would only repeat the goal."""
    goal, root = session.theory.statement.goal, session.root
    parts = [each for each in conjuncts(goal) if not session.memo.get(("proved", root, session.theory(each)))]
    left = [_reduced(session, each) for each in parts]
    if not left or left == list(conjuncts(goal)):
        return ""
    text = spoken(left[0] if len(left) == 1 else Apply("and", *left))
    return text if len(text) <= _LONGEST else ""


def _reduced(session: Session, goal: Term) -> Term:
    if goal.op not in RELATIONS:
        return goal
    for way in (_without_addends, _without_factor, _without_function):
        if (simpler := way(session, goal)) is not None:
            return _reduced(session, simpler)
    return goal


def _without_addends(session: Session, goal: Term) -> Term | None:
    """Addends are alike if their normal forms are proportional, however they are spelled."""
    sides = [list(_addends(each)) for each in goal.parts]
    alike: dict[Poly, list[tuple[int, int, Fraction]]] = defaultdict(list)
    for side, addends in enumerate(sides):
        for place, (sign, term) in enumerate(addends):
            if poly := session.root.algebra.normal(session.theory(term)):
                lead = poly.terms[min(poly.terms)]
                alike[poly.scaled(1 / lead)].append((side, place, sign * Fraction(int(lead.p), int(lead.q))))
    shares: dict[tuple[int, int], Fraction] = {}
    for members in alike.values():
        net = sum(-weight if side else weight for side, _, weight in members)
        if not net or len({side for side, _, _ in members}) == 2:
            shares |= {(side, place): Fraction(0) for side, place, _ in members}
            side, place, weight = max(members, key=lambda each: abs(each[2]))
            shares[side, place] = (-net if side else net) / weight
    if not shares:
        return None
    kept = (
        [_scaled(sign * share, term) for k, (sign, term) in enumerate(own) if (share := shares.get((side, k), 1))]
        for side, own in enumerate(sides)
    )
    return goal.with_parts(*map(_sum, kept))


def _scaled(share: Fraction | int, term: Term) -> tuple[int, Term]:
    if abs(share) != 1 and len(form := linear_form(term)) == 1:
        ((term, weight),) = form.items()
        share *= weight
    size = Number(abs(share))
    return 1 if share > 0 else -1, term if size == ONE else size if term == ONE else size * term


def _without_factor(session: Session, goal: Term) -> Term | None:
    """One that each addend has, and that is known to be positive."""
    sides = [[(sign, list(_factors(term))) for sign, term in _addends(each)] for each in goal.parts]
    products = [factors for side in sides for _, factors in side]
    for factor in products[0] if products else ():
        is_shared = factor[1].type.is_number and all(factor in each for each in products)
        if is_shared and session.root.holds(session.theory(factor[1]) > ZERO):
            for each in products:
                each.remove(factor)
            return goal.with_parts(*(_sum([(sign, _product(each)) for sign, each in side]) for side in sides))
    return None


def _without_function(session: Session, goal: Term) -> Term | None:
    left, right = goal.parts
    return goal.with_parts(left.parts[0], right.parts[0]) if left.op == right.op and left.op in _RISING else None


def _addends(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op in ("+", "neg"):
        for part in term.parts:
            yield from _addends(part, sign if term.op == "+" else -sign)
    elif term != ZERO:
        yield sign, term


def _factors(term: Term, power: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op in ("*", "/") and sum(each.type.is_array for each in term.parts) < 2:
        yield from _factors(term.parts[0], power)
        yield from _factors(term.parts[1], power if term.op == "*" else -power)
    elif term != ONE:
        yield power, term


def _sum(addends: _Signed) -> Term:
    terms = [term if sign > 0 else -term for sign, term in addends]
    return ZERO if not terms else terms[0] if len(terms) == 1 else Apply("+", *terms)


def _product(factors: _Signed) -> Term:
    above, below = ([term for own, term in factors if own == power] for power in (1, -1))
    top = reduce(Term.__mul__, above or [ONE])
    return top / reduce(Term.__mul__, below) if below else top
