"""The normal form of a mean: a polynomial in the means of monomials whose factors are all random.

Linearity holds by the form alone. A monomial is split where its factors are independent, and vanishes where one is a
martingale difference and the others came before it. Given a field, a factor counts as random only if it is not known
there, and `conditioning` has the further rules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce

from ...core.ops.probability import E
from ...core.terms import ONE, ZERO, Apply, Item, Over, Term
from . import moments
from .algebra import Algebra
from .conditioning import Given
from .dependence import Read
from .polynomials import NIL, Monomial, Poly, total
from .products import linear_parts


def mean(algebra: Algebra, term: Term, field: Term | None = None) -> Poly:
    """What is assumed of one outcome says nothing about the others."""
    if not algebra.context.is_sure:
        return algebra.context.sure.algebra.normal(E(term, given=field))
    given = Given(algebra, field)
    groups = algebra.normal(term).grouped(lambda atom: not given.knows(algebra.atoms[atom]))
    return total(algebra.product(rest, _Mean(given, own).value()) if own else rest for own, rest in groups.items())


class _Mean:
    def __init__(self, given: Given, monomial: Monomial) -> None:
        self._given, self._monomial, algebra = given, monomial, given.algebra
        self._algebra, self._theory, self._holds = algebra, algebra.theory, algebra.context.holds
        self._dependence = algebra.context.dependence
        self._term = algebra.term(Poly.of(monomial))
        self._factors = [algebra.atoms[atom] for atom, n in monomial for _ in range(n)]
        self._read: dict[Term, list[Read]] = {}

    def value(self) -> Poly:
        has_fields = bool(self._theory.fields)  # the finite law then keeps no independence of names
        if not has_fields and self._is_fair():
            return NIL
        for rule in (
            self._past_fixed_matrix,
            self._past_fixed_vector,
            self._by_tower if has_fields else self._split,
            self._by_law,
            self._summed,
        ):
            if (simpler := rule()) is not None:
                return self._algebra.normal(simpler)
        return self._algebra.atom(self._given.mean(self._term))

    def _by_law(self) -> Term | None:
        value = moments.known(self._algebra, self._term) if self._given.field is None else None
        return self._given.averaged(self._term) if value is None else value

    def _by_tower(self) -> Term | None:
        """Where a finer field knows all but one part, that part and its mean given that field can be exchanged."""
        given, atoms = self._given, self._algebra.atoms
        for part, others, rebuilt in self._slots():
            if part.op == "E_given" and given.may_refine(part.parts[1], others):
                return given.mean(rebuilt(part.parts[0], others))
        powers = [
            (atoms[atom] ** n, [each for each in self._factors if each != atoms[atom]], _before)
            for atom, n in self._monomial
            if n > 1
        ]
        for part, others, rebuilt in (*powers, *self._slots()):
            for field, value in given.means_of(part):
                if field == given.field and not others:
                    return value
                if (others or value != given.mean(part)) and given.may_refine(field, others):
                    return given.mean(rebuilt(value, others))
        return None

    def _reads(self, *terms: Term) -> list[Read]:
        for each in terms:
            if each not in self._read:  # `_split` asks again for every pivot
                self._read[each] = self._dependence.reads(each, self._holds)
                self._algebra.context.spend(len(self._read[each]))
        return [read for each in terms for read in self._read[each]]

    def _slots(self) -> Iterator[tuple[Term, list[Term], Callable[[Term, list[Term]], Term]]]:
        """Each part in which the monomial is linear, the other parts, and a way to put some of them together again."""
        for position, factor in enumerate(self._factors):
            others = [*self._factors[:position], *self._factors[position + 1 :]]
            yield factor, others, _before
            for one, other in (factor.parts, factor.parts[::-1]) if _is_inner(factor) else ():
                yield one, [other, *others], lambda value, kept: _product([Apply("inner", value, kept[0]), *kept[1:]])

    def _is_fair(self) -> bool:
        for part, others, _ in self._slots():
            if part.op == "at" and all(map(self._theory.is_fixed, part.parts[1:])):
                part = part.parts[0]
            if isinstance(part, Item) and part.name in self._dependence.structures.fair:
                is_whole = part.index.type.is_whole
                if is_whole and all(
                    self._dependence.is_known_before(part, r, self._holds) for r in self._reads(*others)
                ):
                    return True
        return False

    def _is_vector(self, term: Term) -> bool:
        return term.type.is_array

    def _past_fixed_matrix(self) -> Term | None:
        for array in filter(self._is_vector, self._factors):
            for random, rebuilt in linear_parts(array, self._given.knows):
                return rebuilt(self._given.mean(_product([random, *(e for e in self._factors if e != array)])))
        return None

    def _past_fixed_vector(self) -> Term | None:
        halves = [each for each in self._factors if _is_inner(each) and any(map(self._given.knows, each.parts))]
        if len(halves) != 1 or self._is_vector(self._term):
            return None
        random, fixed = halves[0].parts[:: 1 if self._given.knows(halves[0].parts[1]) else -1]
        rest = [each for each in self._factors if each != halves[0]]
        if not self._given.knows(fixed) or len(rest) + 1 < len(self._factors):
            return None
        return Apply("inner", self._given.mean(_product([random, *rest])), fixed)

    def _split(self) -> Term | None:
        """Average over one name or one term, where each part is a function of that alone or is independent of it."""
        reads = self._reads(*self._factors)
        singles = [each for each in reads if each.low is not None and each.low == each.high]
        for pivot in dict.fromkeys([*(Read(each.name) for each in reads), *singles]):

            def is_own(term: Term, pivot: Read = pivot) -> bool:
                own = self._reads(term)
                return bool(own) and all(each == pivot or Read(each.name) == pivot for each in own)

            for part, others, rebuilt in self._slots():
                # Of several vectors, only one can go into the mean.
                taken = [each for each in others if is_own(each) and not self._is_vector(each)]
                kept = [each for each in others if each not in taken]
                outside = self._reads(*kept) if is_own(part) else []
                if outside and all(self._dependence.is_apart(pivot, each, self._holds) for each in outside):
                    return Apply("E", rebuilt(Apply("E", _product([part, *taken])), kept))
        return None

    def _has_structure(self, read: Read) -> bool:
        return bool(self._theory.fields) or read.name in self._dependence.structures.roots

    def _summed(self) -> Term | None:
        """A product of prefix sums is the sum of its steps. For one sum, that exchanges it with the mean."""
        algebra = self._algebra
        parts = [part for each in self._factors for part in (each.parts if _is_inner(each) else [each])]
        sums = [
            each for each in parts if isinstance(each, Over) and each.op == "Prefix" and self._theory.is_random(each)
        ]
        if not sums:
            return None
        end = sums[0].high
        sums = [each for each in sums if each.high == end]
        if len(sums) > 1 and not any(map(self._has_structure, self._reads(*sums))):
            return None
        k = algebra.context.unused("#k", self._given.mean(self._term))

        def up_to(last: Term, one_more: bool) -> Term:
            def cut(part: Term) -> Term:
                if not isinstance(part, Over) or part not in sums:
                    return part
                shorter = part.with_parts(part.body, ONE, last)
                return shorter + self._theory.substitute(part.body, {part.index: last + 1}) if one_more else shorter

            return _product([e.with_parts(*map(cut, e.parts)) if _is_inner(e) else cut(e) for e in self._factors])

        if not algebra.is_so(algebra.normal(end), ">="):
            return None
        return Over("Sum", k.name, self._given.mean(up_to(k, True) - up_to(k, False)), ZERO, end - 1)


def _is_inner(term: Term) -> bool:
    return term.op == "inner"


def _product(factors: list[Term]) -> Term:
    return reduce(Term.__mul__, factors)


def _before(value: Term, others: list[Term]) -> Term:
    return _product([value, *others])
