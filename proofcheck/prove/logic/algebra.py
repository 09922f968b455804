"""Terms as polynomials in atoms, equal to them wherever the context's assumptions hold.

An atom is a term that is not a sum or a product. A vector is a polynomial with one vector atom in each monomial.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING

from ...core.signatures import RELATIONS, Kind
from ...core.terms import ONE, ZERO, Apply, Call, Item, Name, Number, Over, Term
from . import means, powers, sums
from .polynomials import NIL, UNIT, Poly, Rational, factorised, total
from .recursion import STEP
from .theory import WHOLE

if TYPE_CHECKING:
    from .context import Context

_MOST_UNFOLDED = 6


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
    def __init__(self, context: Context, atoms: Atoms) -> None:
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
        has_whole_atoms = all(self.theory.kind(self.atoms[each]) in WHOLE for each in poly.degrees)
        return has_whole_atoms and all(weight.q == 1 for weight in poly.terms.values())

    def is_vector(self, atom: int) -> bool:
        return self.theory.kind(self.atoms[atom]) == Kind.VECTOR

    def normal(self, term: Term) -> Poly:
        if (outer := self.context.owner(term)) is not self.context:
            return outer.algebra.normal(term)
        if term not in self._known:
            self.context.spend(1)
            self._known[term] = NIL if self.theory.kind(term) == Kind.ZERO else self._normal(term)
        return self._known[term]

    def _normal(self, term: Term) -> Poly:
        match term:
            case Number(value):
                return Poly.number(value)
            case Name():
                return self._rewritten(term)
            case Item(name, index):
                return self._item(name, self.index(index))
            case Over():
                return sums.over(self, term)
            case Call(name, (point,)):
                return self.atom(Name(name)(self.term(self.normal(point))))
            case Apply("grad", (function, point)):
                return self._rewritten(term.with_parts(function, self.term(self.normal(point))))
            case Apply("E", (random,)):
                return means.mean(self, random)
            case Apply("if", (test, yes, no)):
                chosen = self.indicator(test)
                branches = ((chosen, yes), (UNIT - chosen, no))
                return total(self.product(weight, self.normal(part)) for weight, part in branches if weight)
            case Apply("/", (left, right)):
                return self.product(self.normal(left), self._reciprocal(right))
        assert isinstance(term, Apply)
        return self._applied(term.op, [self.normal(part) for part in term.parts])

    def _reciprocal(self, term: Term) -> Poly:
        """Factor by factor, since multiplying out could hide a factor behind the square of a root."""
        match term:
            case Apply("*", (left, right)):
                return self.product(self._reciprocal(left), self._reciprocal(right))
            case Apply("**", (base, Number(n))) if n.denominator == 1 and 0 < n <= 4:
                return self.product(*[self._reciprocal(base)] * int(n))
        return self.inverse(self.normal(term))

    def _applied(self, op: str, values: list[Poly]) -> Poly:
        match op, values:
            case "+", _:
                return total(values)
            case "neg", [x]:
                return -x
            case "*", _:
                return self.product(*values)
            case "Max", _:
                return reduce(self._maximum, values)
            case "Min", _:
                return reduce(lambda x, y: x + y - self._maximum(x, y), values)
            case "floor", [x]:
                return self._floor(x)
            case "ceiling", [x]:
                return -self._floor(-x)
            case "inner", [u, v]:
                return self.inner(u, v)
            case "norm", [v]:
                return self._norm(v)
            case "clip", [v, radius]:
                length, limit = self.term(self._norm(v)), self.term(radius)
                return self.product(v, self.normal(Apply("if", length <= limit, ONE, limit / length)))
        return powers.applied(self, op, values)

    def _rewritten(self, atom: Term) -> Poly:
        value = self.context.rewrites.get(atom)
        return self.atom(atom) if value is None else self.normal(value)

    def index(self, term: Term) -> Poly:
        return self._floor(self.normal(term))

    def _floor(self, x: Poly) -> Poly:
        whole = Poly.number(x.offset.floor())
        if self.is_integer(x - Poly.number(x.offset)):
            return x - Poly.number(x.offset) + whole
        return self.atom(Apply("floor", self.term(x - whole))) + whole

    def beyond_anchor(self, index: Poly) -> int | None:
        """How far the index is past the one in terms of which its neighbours are written, if there is one."""
        anchor = self.context.anchors.get(self.term(index - Poly.number(index.offset)))
        return None if anchor is None else int(index.offset) - anchor

    def _item(self, name: str, index: Poly) -> Poly:
        if name in self.theory.unfoldable:
            sequence, at = self.theory.recurrences[name], index.constant
            if at is not None and int(at) in sequence.bases:
                return self.normal(sequence.bases[int(at)])
            steps = (self.beyond_anchor(index) or 0) if at is None else int(at) - min(sequence.bases)
            past_bases = at is not None or (steps > 0 and self.is_so(index - Poly.number(max(sequence.bases)), ">"))
            if sequence.rule is not None and 0 < steps <= _MOST_UNFOLDED and past_bases:
                return self.normal(self.theory.substitute(sequence.rule, {STEP.name: self.term(index)}))
        return self._rewritten(Name(name)[self.term(index)])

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
            case Apply("and" | "or" | "not", parts):
                return condition.with_parts(*map(self._canonical, parts))
        return condition

    def _maximum(self, x: Poly, y: Poly) -> Poly:
        if sign := self.sign(x - y, strict=False):
            return x if sign > 0 else y
        return self.atom(Apply("Max", *map(self.term, sorted((x, y), key=lambda each: sorted(each.terms.items())))))

    def inner(self, u: Poly, v: Poly) -> Poly:
        left, right = u.grouped(self.is_vector), v.grouped(self.is_vector)
        return total(
            self.product(x, y, self.atom(Apply("inner", self.atoms[min(i, j)], self.atoms[max(i, j)])))
            for ((i, _),), x in left.items()
            for ((j, _),), y in right.items()
        )

    def _norm(self, v: Poly) -> Poly:
        content, factors = self.factors(v)
        scalars = [(factor, n) for factor, n in factors if not any(map(self.is_vector, factor.degrees))]
        lengths = (self.atom(Apply("norm", self.term(each))) for each, n in factors if (each, n) not in scalars)
        return self.product(powers.absolute(self, content, scalars), *lengths)

    def product(self, *factors: Poly) -> Poly:
        return reduce(lambda x, y: self.tidy(x * y), factors, UNIT)

    def raised(self, x: Poly, n: int) -> Poly:
        return self.product(*[x if n > 0 else self.inverse(x)] * abs(n)) if n else UNIT

    def divisor(self, atom: int) -> Poly | None:
        """The x of an atom 1/x."""
        term = self.atoms[atom]
        return self.normal(term.parts[1]) if isinstance(term, Apply) and term.op == "/" else None

    def relation_of(self, atom: int) -> tuple[int, Poly] | None:
        """n and the atom's nth power, for an atom that is not negative and is a root of a polynomial."""
        match self.atoms[atom]:
            case Apply("Abs", (x,)):
                return 2, self.product(self.normal(x), self.normal(x))
            case Apply("norm", (v,)):
                return 2, self.inner(self.normal(v), self.normal(v))
            case Apply("if"):
                return 2, Poly.atom(atom)
        root = powers.as_root(self.atoms[atom])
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
