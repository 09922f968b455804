"""Arithmetic on polynomials in atoms, which is exact wherever the context's assumptions hold.

An atom is a term that is not a sum or a product. An array is a polynomial with one array atom in each monomial.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Protocol

from ...core.ops.logic import RELATIONS
from ...core.terms import ONE, ZERO, Apply, Name, Number, Term
from ...core.types import Type
from .dependence import Dependence
from .polynomials import NIL, UNIT, Poly, Rational, factorised, total
from .theory import Theory

HIGHEST_ROOT = 6


class Assumptions(Protocol):
    """What normal forms need of a context."""

    theory: Theory
    dependence: Dependence
    algebra: Algebra
    anchors: Mapping[Term, int]
    rewrites: dict[Term, Term]
    is_sure: bool
    by_coordinates: bool
    spend: Callable[[float], None]

    @property
    def sure(self) -> Assumptions: ...
    def owner(self, term: Term) -> Assumptions: ...
    def ranging(self, index: Name, low: Term, high: Term) -> Assumptions: ...
    def holds(self, condition: Term) -> bool: ...

    def about_law(self, term: Term) -> list[Term]: ...
    def unused(self, stem: str, *terms: Term, start: int = 0) -> Name: ...


def as_root(term: Term) -> tuple[int, Term] | None:
    match term:
        case Apply("sqrt", (x,)):
            return 2, x
        case Apply("**", (x, Number(power))) if power.numerator == 1 and 1 < power.denominator <= HIGHEST_ROOT:
            return power.denominator, x
    return None


class Atoms:
    """The numbering of atoms, which all contexts of one proof share."""

    def __init__(self) -> None:
        self.terms: list[Term] = []
        self._numbers: dict[Term, int] = {}
        self._written: dict[Poly, Term] = {}

    def poly(self, atom: Term) -> Poly:
        if atom not in self._numbers:
            self._numbers[atom] = len(self.terms)
            self.terms.append(atom)
        return Poly.atom(self._numbers[atom])

    def term(self, poly: Poly) -> Term:
        if poly not in self._written:
            parts = []
            for monomial, weight in sorted(poly.terms.items()):
                factors = [self.terms[atom] if n == 1 else self.terms[atom] ** n for atom, n in monomial]
                part = reduce(
                    Term.__mul__, factors if factors and abs(weight) == 1 else [Number(abs(weight)), *factors]
                )
                parts.append(part if weight > 0 else -part)
            self._written[poly] = ZERO if not parts else parts[0] if len(parts) == 1 else Apply("+", *parts)
        return self._written[poly]


class Algebra:
    def __init__(self, context: Assumptions, atoms: Atoms, normalise: Callable[[Algebra, Term], Poly]) -> None:
        self._normalise = normalise
        self.context, self.theory, self.atoms = context, context.theory, atoms.terms
        self.atom, self.term = atoms.poly, atoms.term
        self._known: dict[Term, Poly] = {}

    def forget(self) -> None:
        """More may be provable now, which gives simpler forms."""
        self._known.clear()

    def is_so(self, poly: Poly, op: str) -> bool:
        """Whether `poly op 0` has been proved."""
        if (value := poly.constant) is not None:
            return int(value > 0) - int(value < 0) in RELATIONS[op]
        return self.context.holds(Apply(op, self.term(poly), ZERO))

    def sign(self, poly: Poly, *, strict: bool) -> int:
        """1 or -1 if that times the polynomial is proved positive, or not negative. Otherwise 0."""
        op = ">" if strict else ">="
        return 1 if self.is_so(poly, op) else -1 if self.is_so(-poly, op) else 0

    def is_nonzero(self, poly: Poly) -> bool:
        return bool(self.sign(poly, strict=True)) or self.is_so(poly, "!=")

    def is_integer(self, poly: Poly) -> bool:
        has_whole_atoms = all(self.atoms[each].type.is_whole for each in poly.degrees)
        return has_whole_atoms and all(weight.q == 1 for weight in poly.terms.values())

    def is_vector(self, atom: int) -> bool:
        return self.atoms[atom].type.is_array

    def normal(self, term: Term) -> Poly:
        if (outer := self.context.owner(term)) is not self.context:
            return outer.algebra.normal(term)
        if term not in self._known:
            self.context.spend(1)
            self._known[term] = NIL if self.theory.admit(term).type is Type.ZERO else self._normalise(self, term)
        return self._known[term]

    def rewritten(self, atom: Term) -> Poly:
        """The atom, or what the context says that it equals."""
        value = self.context.rewrites.get(atom)
        return self.atom(atom) if value is None else self.normal(value)

    def index(self, term: Term) -> Poly:
        return self.floor(self.normal(term))

    def floor(self, x: Poly) -> Poly:
        whole = Poly.number(x.offset.floor())
        if self.is_integer(x - Poly.number(x.offset)):
            return x - Poly.number(x.offset) + whole
        return self.atom(Apply("floor", self.term(x - whole))) + whole

    def beyond_anchor(self, index: Poly) -> int | None:
        """How far the index is past the one in terms of which its neighbours are written, if there is one."""
        anchor = self.context.anchors.get(self.term(index - Poly.number(index.offset)))
        return None if anchor is None else int(index.offset) - anchor

    def indicator(self, condition: Term) -> Poly:
        if self.context.holds(condition):
            return UNIT
        return NIL if self.context.holds(~condition) else self.atom(Apply("if", self._canonical(condition), ONE, ZERO))

    def _canonical(self, condition: Term) -> Term:
        match condition:
            case Apply("<" | "<=" as op, (left, right)):
                return Apply(op.replace("<", ">"), self.term(self.normal(right - left)), ZERO)
            case Apply(op, (left, right)) if op in RELATIONS:
                return Apply(op, self.term(self.normal(left - right)), ZERO)
            case Apply("and", parts) if self.theory.has_sizes:  # such as that a member of a subset is in range
                open = [self._canonical(each) for each in parts if not self.context.holds(each)] or [condition]
                return open[0] if len(open) == 1 else Apply("and", *open)
            case Apply("and" | "or" | "not", parts):
                return condition.with_parts(*map(self._canonical, parts))
        return condition

    def inner(self, u: Poly, v: Poly) -> Poly:
        if self.theory.has_sizes:
            return self.normal(Apply("inner", self.term(u), self.term(v)))
        left, right = u.grouped(self.is_vector), v.grouped(self.is_vector)
        return total(
            self.product(x, y, self.atom(Apply("inner", self.atoms[min(i, j)], self.atoms[max(i, j)])))
            for ((i, _),), x in left.items()
            for ((j, _),), y in right.items()
        )

    def product(self, *factors: Poly) -> Poly:
        return reduce(lambda x, y: self.tidy(x * y), factors, UNIT)

    def raised(self, x: Poly, n: int) -> Poly:
        return self.product(*[x if n > 0 else self.inverse(x)] * abs(n)) if n else UNIT

    def divisor(self, atom: int) -> Poly | None:
        """The x of an atom 1/x."""
        term = self.atoms[atom]
        return self.normal(term.parts[1]) if term.op == "/" else None

    def relation_of(self, atom: int) -> tuple[int, Poly] | None:
        """n and the atom's nth power, for an atom that is not negative and is a root of a polynomial."""
        match self.atoms[atom]:
            case Apply("Abs", (x,)):
                return 2, self.product(self.normal(x), self.normal(x))
            case Apply("norm", (v,)):
                return 2, self.inner(self.normal(v), self.normal(v))
            case Apply("if"):
                return 2, Poly.atom(atom)
        root = as_root(self.atoms[atom])
        return (root[0], self.normal(root[1])) if root and self.is_so(self.normal(root[1]), ">=") else None

    def tidy(self, poly: Poly) -> Poly:
        """Reduce the powers of roots, and cancel x/x where x is not zero."""
        self.context.spend(len(poly.terms) / 8)
        for atom, degree in poly.degrees.items():
            if degree > 1 and (relation := self.relation_of(atom)) and degree >= relation[0]:
                order, value = relation
                by_power = poly.coefficients(atom).items()
                return self.tidy(total(c * Poly.atom(atom) ** (n % order) * value ** (n // order) for n, c in by_power))
            if (divisor := self.divisor(atom)) and divisor.degrees.keys() <= poly.degrees.keys():
                cancelled = total(self._cancelled(poly, atom, divisor))
                if cancelled != poly and self.is_nonzero(divisor):
                    return self.tidy(cancelled)
        return poly

    def _cancelled(self, poly: Poly, atom: int, divisor: Poly) -> Iterable[Poly]:
        for n, coefficient in poly.coefficients(atom).items():
            is_single = len(divisor.terms) == 1
            for part in [Poly({m: w}) for m, w in coefficient.terms.items()] if is_single else [coefficient]:
                quotient = part.quotient(divisor) if n else None
                yield part * Poly.atom(atom) ** n if quotient is None else quotient * Poly.atom(atom) ** (n - 1)

    def cleared(self, poly: Poly) -> tuple[Poly, list[tuple[Poly, int]]]:
        """The polynomial times powers of its denominators, as far as these are not zero, and those powers."""
        for atom, degree in reversed(poly.degrees.items()):
            if (divisor := self.divisor(atom)) and atom not in divisor.degrees and self.is_nonzero(divisor):
                parts = (c * divisor ** (degree - n) for n, c in poly.coefficients(atom).items())
                numerator, denominators = self.cleared(self.tidy(total(parts)))
                return numerator, [(divisor, degree), *denominators]
        return poly, []

    def numerator(self, poly: Poly) -> Poly:
        """A polynomial of the same sign, with fewer denominators."""
        numerator, denominators = self.cleared(poly)
        for divisor, degree in denominators:
            if degree % 2:
                sign = self.sign(divisor, strict=True)
                numerator = numerator.scaled(sign) if sign else self.product(numerator, divisor)
        return numerator

    def factors(self, poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
        """A number and powers whose product is the polynomial. A negative power is one of 1/x."""
        numerator, denominators = self.cleared(poly)
        content, above = factorised(numerator)
        factors = []
        for factor, n in above:
            divisor = None if factor.lone_atom is None else self.divisor(factor.lone_atom)
            factors.append((factor, n) if divisor is None else (divisor, -n))
        return content, [*factors, *((divisor, -n) for divisor, n in denominators)]

    def inverse(self, poly: Poly) -> Poly:
        if not poly:
            return NIL
        content, factors = self.factors(poly)
        parts = (self._inverse_of_factor(x) if n > 0 else x for x, n in factors for _ in range(abs(n)))
        return self.product(*parts).scaled(1 / content)

    def _inverse_of_factor(self, x: Poly) -> Poly:
        if x.lone_atom is not None and (relation := self.relation_of(x.lone_atom)):
            order, value = relation
            return x if value == x else self.product(*[x] * (order - 1), self.inverse(value))
        return self.atom(ONE / self.term(x))
