"""A gap as a sum of known inequalities, each times a monomial that is not negative. The solver finds the numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..core.terms import ZERO, Apply, Term
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import Monomial, Poly
from .session import Session

_ROUNDS = 4
_MOST_PRODUCTS = 160
_HIGHEST_DEGREE = 7


def by_weights(session: Session, context: Context, goal: Term, extra: Sequence[Theorem]) -> Theorem | None:
    """Each monomial of the gap calls for the products that have it with its sign, and theirs for the opposite."""
    algebra, formula = context.algebra, context.translator.formula(goal)
    if not formula.polys or formula.op == "==":
        return None
    facts = [part for each in session.gathered(context, goal, extra) for part in rules.parts(each)]
    known = dict(pair for each in facts for pair in _not_negative(context, each))
    wanted = {(monomial, weight > 0) for monomial, weight in formula.polys[0].terms.items()}
    seen, products = set(wanted), dict[tuple[Poly, Monomial], Theorem | None]()
    for _ in range(_ROUNDS):
        new = []
        for poly, weight in _candidates(context, known, sorted(wanted)):
            if (poly, weight) not in products and len(products) < _MOST_PRODUCTS:
                products[poly, weight] = _product(session, context, poly, known[poly], weight) if weight else None
                new.append(algebra.product(poly, Poly.of(weight)))
        found = [each for each in products.values() if each]
        if new and found and (theorem := session.linear(context, goal, [*facts, *found])):
            return theorem
        wanted = {(monomial, weight < 0) for each in new for monomial, weight in each.terms.items()} - seen
        seen |= wanted
    return None


def _not_negative(context: Context, fact: Theorem) -> Iterator[tuple[Poly, Theorem]]:
    formula = context.translator.formula(fact.statement)
    if formula.polys:
        yield formula.polys[0], fact
        if formula.op == "==":
            yield -formula.polys[0], fact


def _candidates(
    context: Context, known: dict[Poly, Theorem], wanted: list[tuple[Monomial, bool]]
) -> list[tuple[Poly, Monomial]]:
    """The lightest first. A fact is matched by its terms that are more than a product of parameters, if it has any."""
    algebra, found = context.algebra, []
    context.spend(len(known) * len(wanted) / 40)
    for poly in known:
        own = [m for m in poly.terms if any(algebra.atoms[atom].parts for atom, _ in m)]
        for monomial, is_positive in wanted:
            for term in own or poly.terms:
                weight = _quotient(monomial, term) if (poly.terms[term] > 0) == is_positive else None
                if weight is None or sum(n for _, n in weight) > _HIGHEST_DEGREE:
                    continue
                if own and any(_is_unknown(algebra.atoms[atom]) for atom, _ in weight):
                    continue
                if all(n % 2 == 0 or algebra.is_so(Poly.atom(atom), ">=") for atom, n in weight):
                    found.append((not own and (len(poly.terms) > 1) * 2, poly, weight))
    return [each[1:] for each in sorted(found, key=lambda each: each[0])]


def _is_unknown(atom: Term) -> bool:
    return atom.op in ("inner", "value", "E", "E_given") or (bool(atom.parts) and not atom.op)


def _quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    powers = dict(monomial)
    if any(powers.get(atom, 0) < n for atom, n in divisor):
        return None
    for atom, n in divisor:
        powers[atom] -= n
    return tuple(pair for pair in powers.items() if pair[1])


def _product(session: Session, context: Context, poly: Poly, fact: Theorem, weight: Monomial) -> Theorem | None:
    x, y = context.algebra.term(Poly.of(weight)), context.algebra.term(poly)
    sign = session.side_condition(context, Apply(">=", x, ZERO))
    given = sign and session.once(
        ("sign", context, fact, poly), lambda: session.linear(context, y >= ZERO, [fact]), None
    )
    return sign and given and rules.detached(context, session.law(context, "product", x=x, y=y), [sign, given])
