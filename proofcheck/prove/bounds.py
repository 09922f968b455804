"""Further facts about an atom, which are too many to give to the solver every time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import combinations, permutations

from flint import fmpq

from ..core.randomness import is_expectation
from ..core.signatures import Kind
from ..core.terms import ONE, ZERO, Apply, Item, Name, Over, Term
from .facts import power_facts, simplified, slotted, universals
from .functions import function_facts
from .goals import inside
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import NIL, Poly, total
from .logic.powers import as_root
from .logic.theory import IllFormed
from .session import Session

_MOST_PARTNERS = 5


def bounds(session: Session, context: Context, atom: int, gap: Poly, partners: list[Term]) -> list[Theorem]:
    """`gap` is the polynomial that should be positive, and `partners` the terms with which the atom may be compared."""
    term = context.atoms.terms[atom]
    partners = [each for each in dict.fromkeys(partners) if each != term]
    found = _Bounds(session, context, gap, partners).about(atom, term)
    return [kept for each in found if each is not None and (kept := simplified(session, context, each))]


def partners_in(session: Session, context: Context, goal: Term) -> list[Term]:
    """The functions that occur in the goal, as printed and in normal form."""
    atoms = [context.atoms.terms[atom] for atom in sorted(session.atoms_of(context, goal))]
    return [*atoms, *(each for each in inside(goal) if getattr(each, "op", "") in ("**", "exp", "log", "norm"))]


class _Bounds:
    def __init__(self, session: Session, context: Context, gap: Poly, partners: list[Term]) -> None:
        self._session, self._context, self._algebra = session, context, context.algebra
        self._gap, self._partners = gap, partners

    def _law(self, name: str, **values: Term | int) -> Theorem:
        return self._session.law(self._context, name, **values)

    def _arguments(self, *ops: str) -> list[Term]:
        return [each.parts[0] for each in self._partners if getattr(each, "op", "") in ops][:_MOST_PARTNERS]

    def about(self, atom: int, term: Term) -> Iterator[Theorem | None]:
        law = self._law
        if not is_expectation(term):
            yield from function_facts(self._session, self._context, term, self._partners)
        match term:
            case Apply("log", (x,)):
                for y in (ONE, *self._arguments("log")):
                    for one, other in ((x, y), (y, x)):
                        yield from (law(name, x=one, y=other) for name in ("log-tangent", "strict-log-tangent"))
                yield from (law("log-tangent", x=ONE / y, y=x) for y in self._arguments("log") if y.free != x.free)
            case Apply("exp", (x,)):
                for y in (ZERO, *self._arguments("exp")):
                    for one, other in ((x, y), (y, x)):
                        yield from (law(name, x=one, y=other) for name in ("exp-tangent", "strict-exp-tangent"))
                for one, other in permutations(self._arguments("exp"), 2):
                    yield law("exp-tangent", x=one, y=other)
            case Apply("**", (base, exponent)) if not as_root(term):
                yield from self._of_power(atom, base, exponent)
            case Apply("sqrt", (x,)):
                yield from (
                    law("square", x=term - Apply("sqrt", y)) for y in self._arguments("sqrt") if y.free != x.free
                )
            case Apply("sin" | "cos" as op, (x,)):
                name = {"sin": "sine", "cos": "cosine"}[op]
                yield from (law(f"{name}-is-lipschitz", x=x, y=y) for y in self._arguments(op))
            case Apply("factorial", (n,)) if self._session.theory.kind(n) == Kind.INT:
                yield law("next-factorial", n=n - 1)
            case Apply("Abs", (x,)):
                yield from rules.parts(law("absolute-value", x=x))
            case Apply("inner", (u, v)):
                yield from self._of_inner(atom, u, v)
            case Apply("norm", (v,)):
                yield from self._of_norm(v)
            case Name(name):  # a bound on every term of a sequence is a bound on the first
                for each in universals(self._session, self._context):
                    if name in each.statement.parts[0].free and self._session.theory.kind(term) == Kind.REAL:
                        with suppress(IllFormed):
                            yield rules.instance(each, each.statement.parts[1])
            case Over("Product", _, _, low, high):
                yield from (law(name, a=slotted(term), lo=low, hi=high) for name in ("last-factor", "empty-product"))
            case Over("MaxOver"):
                if attained := self._session.applied(self._context, rules.attained(self._context, term)):
                    *within, equation = rules.parts(attained)
                    for each in within:
                        self._session.learn(each)
                    yield equation
        for item in [term] if isinstance(term, Item) else ():
            if (
                item.name in self._session.theory.unfoldable
                and self._session.theory.recurrences[item.name].rule is not None
            ):
                yield rules.unfolded(self._context, item)
        if self._session.theory.kind(term) == Kind.INT and self._gap.degrees.get(atom, 0) > 1:
            yield from (law("integer-gap", n=term), law("integer-gap", n=term + 1))

    def _of_power(self, atom: int, base: Term, exponent: Term) -> Iterator[Theorem | None]:
        law, algebra = self._law, self._algebra
        pairs = [each.parts for each in self._partners if getattr(each, "op", "") == "**" and not as_root(each)]
        powers = [(x, y) for x, y in pairs if y.free or algebra.normal(x**y).lone_atom is not None][:_MOST_PARTNERS]
        if not self._context.holds(base >= ZERO) and self._session.theory.kind(exponent) == Kind.INT:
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
        for x, r in powers:
            if r != exponent and (x == base or not (r.free or exponent.free)):
                for name in ("falling-powers", "rising-powers"):
                    yield from (law(name, x=x, y=one, z=other) for one, other in ((r, exponent), (exponent, r)))
                yield law("strictly-larger-base", x=base, y=x, r=exponent)
            elif x != base and self._session.theory.kind(exponent) == Kind.REAL:
                yield law("young", x=base, y=x, r=exponent)

    def _bases_beside(self, exponent: Term) -> list[Term]:
        """The gap's products of powers with this exponent, each as the base of a single power."""
        atoms = self._algebra.atoms
        alike = self._gap.grouped(
            lambda atom: getattr(atoms[atom], "op", "") == "**" and atoms[atom].parts[1] == exponent
        )
        bases = [reduce(Term.__mul__, (atoms[atom].parts[0] ** n for atom, n in monomial), ONE) for monomial in alike]
        singles = [atoms[atom].parts[0] for monomial in alike for atom, _ in monomial]
        return list(dict.fromkeys([*singles, *bases]))[:_MOST_PARTNERS]

    def _ratios(self, atom: int) -> Iterator[tuple[Term, Term]]:
        """x and r, where two of the gap's products of powers differ by x**r and a few more factors x."""
        algebra = self._algebra
        products = self._gap.grouped(
            lambda each: getattr(algebra.atoms[each], "op", "") == "**" and bool(algebra.atoms[each].parts[1].free)
        )
        for one, other in combinations(list(products)[:4], 2):
            exponents: dict[Term, Poly] = defaultdict(lambda: NIL)
            for monomial, sign in ((one, 1), (other, -1)):
                for each, n in monomial:
                    base, exponent = algebra.atoms[each].parts
                    exponents[base] += algebra.normal(exponent).scaled(sign * n)
            parts = {base: each for base, each in exponents.items() if each}
            if (
                not parts
                or atom not in dict(one + other)
                or not all(self._context.holds(base > ZERO) for base in parts)
            ):
                continue
            unit = min(parts.values(), key=lambda each: max(map(abs, each.terms.values())))
            shares = [each.quotient(unit) for each in parts.values()]
            if all(each and each.constant is not None for each in shares) and (
                sign := algebra.sign(unit, strict=False)
            ):
                x = reduce(
                    Term.__mul__,
                    (base ** algebra.term(n.scaled(sign)) for base, n in zip(parts, shares, strict=True) if n),
                )
                least = next(
                    (r for k in (2, 1, 0) if algebra.is_so(r := unit.scaled(sign) - Poly.number(k), ">=")), NIL
                )
                yield x, algebra.term(least)

    def _of_inner(self, atom: int, u: Term, v: Term) -> Iterator[Theorem]:
        if u != v:
            yield from (self._law("inner-bound", u=u, v=v), self._law("inner-bound", u=u, v=-v))
            yield from (self._law("vector-square", u=u + v), self._law("vector-square", u=u - v))
        elif (vector := self._completed(atom, u)) is not None:
            yield self._law("vector-square", u=vector)
        vectors = list(
            dict.fromkeys(
                part
                for each in (*self._partners, Apply("inner", u, v))
                if getattr(each, "op", "") == "inner"
                for part in each.parts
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
            lambda each: getattr(algebra.atoms[each], "op", "") == "inner" and u in algebra.atoms[each].parts
        )
        if any(sum(n for _, n in monomial) > 1 for monomial in by_product) or len(by_product) <= 2 - (
            () not in by_product
        ):
            return None
        parts = []
        for ((each, _),), weight in (pair for pair in by_product.items() if pair[0]):
            other = next((part for part in algebra.atoms[each].parts if part != u), u)
            parts.append(weight.scaled(fmpq(1, 1 if each == atom else 2)) * algebra.normal(other))
        return algebra.term(total(parts))

    def _of_norm(self, v: Term) -> Iterator[Theorem]:
        algebra, vector = self._algebra, self._algebra.normal(v)
        pieces = [algebra.term(Poly.of(own) * weight) for own, weight in vector.grouped(algebra.is_vector).items()]
        others = [each for each in self._arguments("norm") if each != v]
        splits = [first for each in others for first in (each, -each)] + pieces[: len(pieces) > 1]
        sizes = {algebra.normal(Apply("norm", each)).lone_atom for each in (*others, *pieces)}
        for first in splits:
            if first in pieces or algebra.normal(Apply("norm", v - first)).degrees.keys() & sizes:
                yield self._law("triangle", u=first, v=v - first)
                yield self._law("triangle", u=v, v=first - v)
        for one, other in combinations([v, *others], 2):
            if one == v:
                yield from (self._law("inner-bound", u=one, v=other), self._law("inner-bound", u=one, v=-other))
