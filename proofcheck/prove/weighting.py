"""A gap as a sum of known inequalities, each times a monomial that is not negative. The solver finds the numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from ..core.ops.norms import inner
from ..core.terms import ZERO, Call, Term
from ..core.traverse import subterms
from .logic import rules
from .logic.context import Context, Theorem
from .logic.formulas import Formula
from .logic.polynomials import Monomial, Poly
from .logic.solver import Method
from .session import Session

_ROUNDS = 4
_PRODUCTS_PER_ROUND = 80
_HIGHEST_DEGREE = 7
_MOST_LIMITS, _MOST_SQUARES = 4, 6

_Factors = list[tuple[Poly, Theorem]]  # each with a proof that it is not negative


def by_weights(session: Session, context: Context, goal: Term, extra: Sequence[Theorem]) -> Theorem | None:
    """Each monomial of the gap calls for the products that have it with its sign, and theirs for the opposite."""
    algebra, formula = context.algebra, context.translator.formula(goal)
    if not formula.polys or formula.op == "==":
        return None
    facts = [part for each in session.gathered(context, goal, extra, rounds=2) for part in rules.parts(each)]
    known: dict[Poly, _Factors] = {poly: [(poly, each)] for each in facts for poly in _not_negative(context, each)}
    known |= _times_squares(session, context, known, [goal, *(each.statement for each in facts)])
    gap = formula.polys[0]
    # Those that bring in the fewest new atoms come first.
    order = sorted(known, key=lambda each: len(each.degrees.keys() - gap.degrees.keys()))
    wanted = {(monomial, weight > 0) for monomial, weight in gap.terms.items()}
    seen, products = set(wanted), dict[tuple[Poly, Monomial], Poly]()
    for round in range(1, _ROUNDS + 1):
        pairs = [each for each in dict.fromkeys(_candidates(context, order, sorted(wanted))) if each not in products]
        new = {
            (poly, weight): algebra.product(poly, Poly.of(weight))
            for poly, weight in pairs[: round * _PRODUCTS_PER_ROUND - len(products)]
        }
        if not new:
            return None
        products |= new
        if needed := _needed(session, context, goal, products):
            return session.linear(context, goal, [_product(session, context, known[e[0]], e[1]) for e in needed])
        wanted = {(monomial, weight < 0) for each in new.values() for monomial, weight in each.terms.items()} - seen
        seen |= wanted
    return None


def _needed(
    session: Session, context: Context, goal: Term, products: dict[tuple[Poly, Monomial], Poly]
) -> list[tuple[Poly, Monomial]]:
    """The products that give the goal, if they do. Proving each costs more than asking about them all."""
    fixed, formulas = [context.translator.formula(goal, False)], [Formula(">=", polys=(e,)) for e in products.values()]
    context.spend(sum(len(each.terms) for each in products.values()) / 8)
    is_enough = session.solver.refutes([*fixed, *formulas], Method.LINEAR, 4 * session.effort.steps)
    session.meter.spend(session.solver.steps / 2)
    chosen = session.solver.culprits(fixed, formulas, Method.LINEAR, 8 * session.effort.steps) if is_enough else []
    return [pair for k, pair in enumerate(products) if k in chosen]


def _not_negative(context: Context, fact: Theorem) -> Iterator[Poly]:
    formula = context.translator.formula(fact.statement)
    if formula.polys:
        yield formula.polys[0]
        if formula.op == "==":
            yield -formula.polys[0]


def _candidates(
    context: Context, known: list[Poly], wanted: list[tuple[Monomial, bool]]
) -> Iterator[tuple[Poly, Monomial]]:
    """A fact is matched by its terms that are more than a product of parameters, if it has any."""
    algebra = context.algebra
    context.spend(len(known) * len(wanted) / 100)
    for poly in known:
        own = [each for each in poly.terms if any(_is_unknown(algebra.atoms[atom]) for atom, _ in each)]
        for (monomial, is_positive), term in product(wanted, own or poly.terms):
            weight = _quotient(monomial, term) if (poly.terms[term] > 0) == is_positive else None
            if weight is None or sum(n for _, n in weight) > _HIGHEST_DEGREE:
                continue
            if own and any(_is_unknown(algebra.atoms[atom]) for atom, _ in weight):
                continue
            if all(n % 2 == 0 or algebra.is_so(Poly.atom(atom), ">=") for atom, n in weight):
                yield poly, weight


def _is_unknown(atom: Term) -> bool:
    """As opposed to a parameter, which may be a term of a sequence."""
    return atom.op in ("inner", "norm", "value", "E", "E_given", "Prefix") or isinstance(atom, Call)


def _quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    powers = dict(monomial)
    if any(powers.get(atom, 0) < n for atom, n in divisor):
        return None
    for atom, n in divisor:
        powers[atom] -= n
    return tuple(pair for pair in powers.items() if pair[1])


def _times_squares(
    session: Session, context: Context, known: dict[Poly, _Factors], statements: list[Term]
) -> dict[Poly, _Factors]:
    """A condition such as L*eta <= 1 times a squared distance, which is no monomial."""
    algebra = context.algebra
    limits = [e for e in known if len(e.terms) > 1 and not any(_is_unknown(algebra.atoms[atom]) for atom in e.degrees)]
    vectors = (e.parts[0].parts[0] for e in subterms(*statements) if e.op == "**" and e.parts[0].op == "norm")
    free = frozenset().union(*(each.free for each in statements))
    sums = (each for each in vectors if each.free <= free and len(algebra.normal(each).terms) > 1)
    squares = {algebra.normal(inner(each, each)): each for each in sums} if limits else {}
    return {
        algebra.product(limit, square): [
            *known[limit],
            (square, session.law(context, "vector-square", u=squares[square])),
        ]
        for limit, square in product(limits[:_MOST_LIMITS], sorted(squares, key=lambda e: len(e.terms))[:_MOST_SQUARES])
    }


def _product(session: Session, context: Context, factors: _Factors, weight: Monomial) -> Theorem | None:
    x = context.algebra.term(Poly.of(weight))
    proved = session.side_condition(context, x >= ZERO)
    for poly, fact in factors:
        y = context.algebra.term(poly)
        if not (proved and (given := session.linear(context, y >= ZERO, [fact]))):
            return None
        x, proved = x * y, rules.detached(context, session.law(context, "product", x=x, y=y), [proved, given])
    return proved
