"""What a mean may use of its σ-field, and of finer ones. docs/conditioning.md says why this is sound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...core.ops.conditioning import at_time, known
from ...core.ops.distributions import DISTRIBUTIONS, Continuous, UniformInt
from ...core.ops.probability import E
from ...core.randomness import depends_on_law
from ...core.terms import Item, Name, Over, Term
from ...core.traverse import replaced, subterms
from ...core.types import Type
from . import moments
from .algebra import Algebra
from .dependence import Read
from .fields import generators
from .integrable import evidence, growth, order
from .polynomials import NIL, UNIT


class Given:
    """A field, in a context whose assumptions hold at every outcome. None is the trivial field."""

    def __init__(self, algebra: Algebra, field: Term | None) -> None:
        self.algebra, self._theory, self._context = algebra, algebra.theory, algebra.context
        self.field = None if field is None else self._normal(field)

    def _normal(self, field: Term) -> Term:
        if self._theory.fields.filtration is None:
            return field
        return at_time(field.parts[0], self.algebra.term(self.algebra.index(field.parts[1])))

    def mean(self, term: Term) -> Term:
        return E(term, given=self.field)

    def knows(self, term: Term) -> bool:
        if not self._theory.is_random(term):
            return True
        return self.field is not None and self._context.holds(known(term, self.field))

    def may_refine(self, field: Term, others: Sequence[Term]) -> bool:
        """Whether the field holds this one, and knows the other factors."""
        conditions = self._theory.fields.order(self.field, field)
        finer = Given(self.algebra, field)
        return conditions is not None and all(map(self._context.holds, conditions)) and all(map(finer.knows, others))

    def means_of(self, part: Term) -> Iterator[tuple[Term, Term]]:
        """Fields, each with the part's mean given that field."""
        for fact in self._context.about_law(part):
            for mean, value in (fact.parts, fact.parts[::-1]) if fact.op == "==" else ():
                if mean.op == "E_given" and (solved := self._solved(part, mean, value)) is not None:
                    yield self._normal(mean.parts[1]), solved
        x = moments.only_random_part(self._theory, part)
        if x is not None and (fields := list(self._independent_fields(x))) and self._is_integrable(part, x):
            yield from ((each, E(part)) for each in fields)

    def _solved(self, part: Term, mean: Term, value: Term) -> Term | None:
        """From E(c*part + rest, given=G) == value, for a number c and a rest that G knows."""
        algebra, finer = self.algebra, Given(self.algebra, mean.parts[1])
        groups = algebra.normal(mean.parts[0]).grouped(lambda atom: not finer.knows(algebra.atoms[atom]))
        rest, own = groups.pop((), NIL), algebra.normal(part).terms
        if len(own) != 1 or groups.keys() != own.keys() or part in set(subterms(value)):
            return None
        ((monomial, unit),) = own.items()
        if not (weight := groups[monomial].constant):
            return None
        return (value - algebra.term(rest)) * algebra.term(UNIT.scaled(unit / weight))

    def _independent_fields(self, x: Name | Item) -> Iterator[Term]:
        for fact in self._context.about_law(x):
            is_of_a_value = fact.op == "independent_of" and fact.parts[0].type.fits(Type.VALUE)
            if is_of_a_value and self.algebra.normal(fact.parts[0]) == self.algebra.normal(x):
                yield self._normal(fact.parts[1])
        if self.field is not None and self.field.op == "generated":
            values = generators(self.field)
            if all(each.type is not Type.FIELD for each in values) and is_apart(self.algebra, x, *values):
                yield self.field

    def _is_integrable(self, part: Term, x: Name | Item) -> bool:
        if isinstance(x, Item) and not moments.is_in_range(self.algebra, x):
            return False
        if (law := self._theory.structures.laws.get(x.name)) is not None:
            return not isinstance(DISTRIBUTIONS[law.op], Continuous) or growth(part, x) < float("inf")
        own = self._theory.moments if isinstance(x, Name) else []
        return growth(part, x) <= order(own, x.name, self._context.holds) or self._has_a_mean(part, x)

    def _has_a_mean(self, part: Term, x: Name | Item) -> bool:
        """Whether a hypothesis on a range of terms has a mean that shows it to exist. Other terms may have none."""
        for each in self._theory.hypotheses if isinstance(x, Item) and x.index.type.is_whole else ():
            if isinstance(each, Over) and each.op == "ForAll" and each.has_whole_limits:
                assert isinstance(x, Item)
                body = self._theory.substitute(each.body, {each.index: x.index})
                is_about_x = all(e == x for e in subterms(body) if isinstance(e, Item) and e.name == x.name)
                found = evidence(body, True, self._theory.is_random) if is_about_x else ()
                if growth(part, x) <= order(found, x.name, self._context.holds) and self._context.holds(
                    (each.low <= x.index) & (x.index <= each.high)
                ):
                    return True
        return False

    def averaged(self, monomial: Term) -> Term | None:
        """The mean as an average over a uniform index that is independent of all else in it."""
        theory, context = self._theory, self._context
        for index in subterms(monomial):
            law = theory.structures.laws.get(index.name) if isinstance(index, Name | Item) else None
            if law is None or law.op != UniformInt.name or not index.type.is_number or not index.free <= monomial.free:
                continue
            assert isinstance(index, Name | Item)
            if isinstance(index, Item) and not moments.is_in_range(self.algebra, index):
                continue
            low, high = (theory.whole(theory(each)) for each in law.parts)
            k = context.unused("#k", self.mean(monomial), low, high)
            inner = context.ranging(k, low, high).algebra
            if (body := replaced(monomial, index, k, depends_on_law)) == monomial:
                continue
            body = inner.term(inner.normal(body))
            if self._is_independent(Given(inner, self.field), index, body):
                return Over("Sum", k.name, self.mean(body), low, high) / (high - low + 1)
        return None

    def _is_independent(self, inner: Given, index: Name | Item, body: Term) -> bool:
        if not self._theory.fields:
            return is_apart(inner.algebra, index, body)
        if self.field is None and not self._theory.is_random(body):
            return True
        return any(inner.may_refine(each, [body]) for each in self._independent_fields(index))


def is_apart(algebra: Algebra, x: Name | Item, *terms: Term) -> bool:
    dependence, holds = algebra.context.dependence, algebra.context.holds
    if isinstance(x, Item) and not x.index.type.is_whole:
        return False
    pivot = Read(x.name, x.index, x.index) if isinstance(x, Item) else Read(x.name)
    if dependence.reads(x, holds) != [pivot]:  # a learner is a function of other names
        return False
    return all(dependence.is_apart(pivot, read, holds) for each in terms for read in dependence.reads(each, holds))
