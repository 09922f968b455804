"""Further facts about an atom, which are too many to give to the solver every time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import combinations, islice, permutations

from flint import fmpq

from ..core.laws import Occasion
from ..core.ops.binders import MaxOver
from ..core.ops.elementary import REAL_FUNCTIONS
from ..core.ops.logic import RELATIONS
from ..core.terms import ONE, ZERO, Apply, Item, Name, Over, Term
from ..core.types import Type
from ..errors import IllFormed
from .facts import power_facts, simplified, universals
from .functions import function_facts
from .goals import inside, is_mean
from .logarithms import merged_tangent
from .logic import rules
from .logic.algebra import as_root
from .logic.context import Context, Theorem
from .logic.polynomials import NIL, Poly, total
from .matrix_facts import MatrixFacts, well_formed_law
from .quantified import quantified_facts
from .session import Session
from .set_facts import set_facts
from .triggers import MOST_PARTNERS, slotted, triggered

# For each norm, its triangle inequality and the names of that law's two arrays.
_TRIANGLES = {
    "norm": ("triangle", "u", "v"), "any_norm": ("triangle-for-any-norm", "u", "v"),
    "dual": ("triangle-for-any-dual", "u", "v"), "opnorm": ("triangle-for-the-operator-norm", "A", "B"),
    "nuclear": ("triangle-for-the-nuclear-norm", "A", "B"),
}  # fmt: skip


def bounds(session: Session, context: Context, atom: int, gap: Poly, partners: list[Term]) -> list[Theorem]:
    """`gap` is the polynomial that should be positive, and `partners` the terms with which the atom may be compared."""
    term = context.atoms.terms[atom]
    partners = [each for each in dict.fromkeys(partners) if each != term]
    found = _Bounds(session, context, gap, partners).about(atom, term)
    return [kept for each in found if each is not None and (kept := simplified(session, context, each))]


def partners_in(session: Session, context: Context, goal: Term) -> list[Term]:
    """The functions that occur in the goal, as printed and in normal form."""
    atoms = [context.atoms.terms[atom] for atom in sorted(session.atoms_of(context, goal))]
    for fact in session.facts(context) if session.theory.has_sizes else ():
        if fact.rule == "assumed" and not fact.statement.free.isdisjoint(
            goal.free
        ):  # an order of matrices, as in A << B
            own = (context.atoms.terms[atom] for atom in sorted(session.atoms_of(context, fact.statement)))
            atoms += [each for each in own if each.op == "eig_max" and each not in atoms]
    return [*atoms, *(each for each in inside(goal) if each.op in ("**", "exp", "log", "norm", "opnorm"))]


def through_arguments(session: Session, context: Context, goal: Term) -> Theorem | None:
    """With the hypotheses that have the goal's names only inside functions, such as log(x) > 0 for x > 1."""
    connected = session.gathered(context, goal)
    names = goal.free.union(*(each.statement.free for each in connected))
    assumed = (each for each in session.facts(context) if each.rule == "assumed" and each.statement.op in RELATIONS)
    extra = [each for each in assumed if each not in connected and not names.isdisjoint(each.statement.free)]
    atoms = sorted({atom for each in extra for atom in session.atoms_of(context, each.statement)})
    functions = [atom for atom in atoms if context.atoms.terms[atom].op in ("log", "exp", "**", *REAL_FUNCTIONS)]
    if not functions:
        return None
    partners = [*partners_in(session, context, goal), *(context.atoms.terms[each] for each in functions)]
    more = [fact for atom in functions[:MOST_PARTNERS] for fact in bounds(session, context, atom, NIL, partners)]
    return session.closed(context, goal, extra) or session.closed(context, goal, [*extra, *more])


class _Bounds:
    def __init__(self, session: Session, context: Context, gap: Poly, partners: list[Term]) -> None:
        self._session, self._context, self._algebra = session, context, context.algebra
        self._gap, self._partners = gap, partners

    def _law(self, name: str, **values: Term | int) -> Theorem | None:
        return well_formed_law(self._session, self._context, name, values)

    def _arguments(self, *ops: str) -> list[Term]:
        return [each.parts[0] for each in self._partners if each.op in ops][:MOST_PARTNERS]

    def about(self, atom: int, term: Term) -> Iterator[Theorem | None]:
        session, context = self._session, self._context
        if not session.theory.statement.is_plain:
            yield from quantified_facts(session, context, term, self._partners)
            if not is_mean(term):
                yield from function_facts(session, context, term, self._partners)
                yield from set_facts(session, context, term, self._partners)
        for name, values in triggered(Occasion.ON_DEMAND, term, self._partners):
            yield from rules.parts(law) if (law := well_formed_law(session, context, name, values)) else ()
        if session.theory.has_sizes:
            yield from MatrixFacts(session, context, self._partners).bounds(term)
        match term:
            case Apply("**", (base, exponent)) if not as_root(term):
                yield from self._of_power(atom, base, exponent)
            case Apply("log"):
                yield merged_tangent(session, context, self._gap, atom)
            case Apply("inner", (u, v)):
                yield from self._of_inner(atom, u, v)
            case Apply(op) if op in _TRIANGLES:
                yield from self._of_norm(term)
            case Name(name) if term.type is Type.REAL:
                yield from self._from_first_terms(name)
            case Over(MaxOver.name):
                yield from self._attained(term)
            case Item(name) if name in session.theory.unfoldable and session.theory.recurrences[name].rule is not None:
                yield rules.unfolded(context, term)
        if term.type is Type.INT and self._gap.degrees.get(atom, 0) > 1:
            yield from (self._law("integer-gap", n=term), self._law("integer-gap", n=term + 1))

    def _from_first_terms(self, name: str) -> Iterator[Theorem | None]:
        """A bound on every term of a sequence is a bound on the first."""
        for each in universals(self._session, self._context):
            if name in each.statement.parts[0].free:
                with suppress(IllFormed):
                    yield rules.instance(each, each.statement.parts[1])

    def _attained(self, maximum: Over) -> Iterator[Theorem | None]:
        law = self._law("attained-maximum", a=slotted(maximum), lo=maximum.low, hi=maximum.high)
        if attained := law and self._session.applied(self._context, law):
            *within, equation = rules.parts(attained)
            for each in within:
                self._session.learn(each)
            yield equation

    def _of_power(self, atom: int, base: Term, exponent: Term) -> Iterator[Theorem | None]:
        law, algebra = self._law, self._algebra
        pairs = [each.parts for each in self._partners if each.op == "**" and not as_root(each)]
        powers = [(x, y) for x, y in pairs if y.free or algebra.normal(x**y).lone_atom is not None][:MOST_PARTNERS]
        if not self._context.holds(base >= ZERO) and exponent.type is Type.INT:
            yield law("size-of-power", x=base, n=exponent)
            yield from power_facts(self._session, self._context, abs(base), exponent)
        for x, r in [(base, exponent), *((x, r) for x, r in powers if atom in algebra.normal(x**r).degrees)]:
            yield from (law(name, x=x, r=r) for name in ("bernoulli", "strict-bernoulli", "concave-power"))
            if (x, r) != (base, exponent):
                yield from power_facts(self._session, self._context, x, r)
        for one, other in permutations(self._bases_beside(exponent), 2):
            yield law("larger-base", x=one, y=other, r=exponent)
            if self._context.holds(one < other):
                yield law("strictly-larger-base", x=one, y=other, r=exponent)
        for x, r in self._ratios(atom):
            yield from (law(name, x=x, y=0, z=r) for name in ("falling-powers", "rising-powers"))
            yield law("bernoulli", x=x, r=r)
        yield from self._beside(base, exponent, powers)

    def _beside(self, base: Term, exponent: Term, powers: list[tuple[Term, Term]]) -> Iterator[Theorem | None]:
        law = self._law
        for x, r in powers:
            if r != exponent and (x == base or not (r.free or exponent.free)):
                for name in ("falling-powers", "rising-powers"):
                    yield from (law(name, x=x, y=one, z=other) for one, other in ((r, exponent), (exponent, r)))
                yield law("strictly-larger-base", x=base, y=x, r=exponent)
            elif x != base and exponent.type is Type.REAL:
                yield law("young", x=base, y=x, r=exponent)

    def _bases_beside(self, exponent: Term) -> list[Term]:
        """The gap's products of powers with this exponent, each as the base of a single power."""
        atoms = self._algebra.atoms
        alike = self._gap.grouped(lambda atom: atoms[atom].op == "**" and atoms[atom].parts[1] == exponent)
        bases = [reduce(Term.__mul__, (atoms[atom].parts[0] ** n for atom, n in monomial), ONE) for monomial in alike]
        singles = [atoms[atom].parts[0] for monomial in alike for atom, _ in monomial]
        return list(dict.fromkeys([*singles, *bases]))[:MOST_PARTNERS]

    def _ratios(self, atom: int) -> Iterator[tuple[Term, Term]]:
        """x and r, where two of the gap's products of powers differ by x**r and a few more factors x."""
        algebra = self._algebra
        products = self._gap.grouped(
            lambda each: algebra.atoms[each].op == "**" and bool(algebra.atoms[each].parts[1].free)
        )
        for one, other in combinations(list(products)[:4], 2):
            exponents: dict[Term, Poly] = defaultdict(lambda: NIL)
            for monomial, sign in ((one, 1), (other, -1)):
                for each, n in monomial:
                    base, exponent = algebra.atoms[each].parts
                    exponents[base] += algebra.normal(exponent).scaled(sign * n)
            parts = {base: each for base, each in exponents.items() if each}
            if parts and atom in dict(one + other) and all(self._context.holds(base > ZERO) for base in parts):
                yield from self._as_one_power(parts)

    def _as_one_power(self, parts: dict[Term, Poly]) -> Iterator[tuple[Term, Term]]:
        algebra = self._algebra
        unit = min(parts.values(), key=lambda each: max(map(abs, each.terms.values())))
        shares = [each.quotient(unit) for each in parts.values()]
        if all(each and each.constant is not None for each in shares) and (sign := algebra.sign(unit, strict=False)):
            x = reduce(
                Term.__mul__,
                (base ** algebra.term(n.scaled(sign)) for base, n in zip(parts, shares, strict=True) if n),
            )
            least = next((r for k in (2, 1, 0) if algebra.is_so(r := unit.scaled(sign) - Poly.number(k), ">=")), NIL)
            yield x, algebra.term(least)

    def _of_inner(self, atom: int, u: Term, v: Term) -> Iterator[Theorem | None]:
        if u != v:
            yield from (self._law("inner-bound", u=u, v=v), self._law("inner-bound", u=u, v=-v))
            yield from (self._law("vector-square", u=u + v), self._law("vector-square", u=u - v))
        elif (vector := self._completed(atom, u)) is not None:
            yield self._law("vector-square", u=vector)
        vectors = list(
            dict.fromkeys(
                part for each in (*self._partners, Apply("inner", u, v)) if each.op == "inner" for part in each.parts
            )
        )
        if len(vectors) == 3:
            yield self._law("gram", **dict(zip("uvw", vectors, strict=True)))
        compound = [each for each in self._arguments("norm") if len(self._algebra.normal(each).terms) > 1]
        for one in compound if u != v else ():
            yield from (self._law("cauchy-schwarz", u=one, v=other) for other in (*compound, *vectors) if other != one)

    def _completed(self, atom: int, u: Term) -> Term | None:
        """The vector whose square takes up all of the gap's terms in u."""
        algebra = self._algebra
        by_product = self._gap.grouped(
            lambda each: algebra.atoms[each].op == "inner" and u in algebra.atoms[each].parts
        )
        products = [monomial for monomial in by_product if monomial]
        if len(products) < 2 or any(sum(n for _, n in monomial) > 1 for monomial in products):
            return None
        parts = []
        for ((each, _),), weight in (pair for pair in by_product.items() if pair[0]):
            other = next((part for part in algebra.atoms[each].parts if part != u), u)
            parts.append(weight.scaled(fmpq(1, 1 if each == atom else 2)) * algebra.normal(other))
        return algebra.term(total(parts))

    def _of_norm(self, size: Term) -> Iterator[Theorem | None]:
        algebra, (*norm, v), (law, one, other) = self._algebra, size.parts, _TRIANGLES[size.op]
        groups = algebra.normal(v).grouped(algebra.is_vector)
        pieces = [algebra.term(Poly.of(own) * weight) for own, weight in groups.items()]
        alike = (each.parts[-1] for each in self._partners if each.op == size.op and list(each.parts[:-1]) == norm)
        others = [each for each in islice(alike, MOST_PARTNERS) if each != v and self._have_one_shape(each, v)]
        splits = [first for each in others for first in (each, -each)] + (pieces[:1] if len(pieces) > 1 else [])
        sizes = {algebra.normal(size.with_parts(*norm, each)).lone_atom for each in (*others, *pieces)}
        for first in splits:
            if first in pieces or algebra.normal(size.with_parts(*norm, v - first)).degrees.keys() & sizes:
                for pair in ((first, v - first), (v, first - v)):
                    yield self._law(law, **dict(zip((one, other, "N"), (*pair, *norm), strict=False)))
        for each in others if size.op == "norm" else ():
            yield from (self._law("inner-bound", u=v, v=each), self._law("inner-bound", u=v, v=-each))

    def _have_one_shape(self, one: Term, other: Term) -> bool:
        theory = self._session.theory
        return not theory.has_sizes or (ZERO not in (one, other) and theory.shape(one) == theory.shape(other))
