"""Guesses at the range of a random term, from the hypotheses and its form. Whoever uses one must prove it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from ..core.operations import size_bound
from ..core.ops.distributions import DISTRIBUTIONS, TwoPoint
from ..core.ops.norms import norm
from ..core.ops.powers import sqrt
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Term
from .goals import gap_of, smaller_first
from .logic.context import Context
from .logic.polynomials import NIL, Monomial, Poly


class Ball(NamedTuple):
    centre: Term
    radius: Term


def size_of(term: Term) -> Term:
    return norm(term) if term.type.is_array else abs(term)


class Ranges:
    """Bounds are made of terms that are `known`. The `outer` ranges, if any, bound the sizes of those in turn."""

    def __init__(
        self,
        context: Context,
        known: Callable[[Term], bool],
        relations: Callable[[Term], Iterable[Term]],
        outer: Ranges | None = None,
    ) -> None:
        self._context, self._algebra, self._laws = context, context.algebra, context.theory.structures.laws
        self._known, self._relations, self._outer = known, relations, outer

    def simplified(self, term: Term) -> Term:
        return self._algebra.term(self._algebra.normal(term))

    def multiple(self, term: Term, other: Term) -> tuple[Term, Term] | None:
        """The known weight and rest for which the term is weight*other + rest."""
        algebra = self._algebra
        if term == other or term.type.is_array != other.type.is_array:
            return (ONE, ZERO) if term == other else None
        own, theirs = self.unknown(term), self.unknown(other)
        if not own or own.keys() != theirs.keys():
            return None
        above, below = (algebra.term(each[next(iter(own))]) for each in (own, theirs))
        if above.type.is_array or below.type.is_array:
            return None
        weight = self.simplified(above / below)
        rest = self.simplified(term - weight * other)
        return None if self.unknown(rest) else (weight, rest)

    def unknown(self, term: Term) -> dict[Monomial, Poly]:
        """The monomials in what is not known, with their weights."""
        groups = self._algebra.normal(term).grouped(lambda atom: not self._known(self._algebra.atoms[atom]))
        return {monomial: weight for monomial, weight in groups.items() if monomial}

    def stated_above(self, term: Term) -> Iterator[Term]:
        for relation in (each for each in self._relations(term) if each.op == "==" or gap_of(each)):
            small, large = smaller_first(relation)
            if (large - small).type.is_array or not (found := self.multiple(term, large - small)):
                continue
            if relation.op == "==" or self._algebra.is_so(self._algebra.normal(found[0]), "<="):
                yield found[1]

    def above(self, term: Term) -> Term | None:
        if (stated := next(self.stated_above(term), None)) is not None:
            return stated
        return (ball := self.ball(term)) and self.simplified(ball.centre + ball.radius)

    def ball(self, term: Term) -> Ball | None:
        if self._known(term):
            return Ball(term, ZERO)
        return self._stated(term) or self._by_form(term)

    def size(self, term: Term) -> Term | None:
        if self._known(term):
            if self._outer is not None:
                return self._outer.size(term)
            return size_of(term)
        if (ball := self.ball(term)) is None or self._algebra.normal(ball.centre) == NIL:
            return ball and ball.radius
        return None if (far := self.size(ball.centre)) is None else far + ball.radius

    def _stated(self, term: Term) -> Ball | None:
        if not term.type.is_array:
            high, low = next(self.stated_above(term), None), next(self.stated_above(-term), None)
            if high is not None and low is not None:
                return self._between(-low, high)
        for relation in filter(gap_of, self._relations(term)):
            small, large = smaller_first(relation)
            if small.op == "**" and small.parts[1] == Number(2):
                small, large = small.parts[0], sqrt(large)
            elif small.op not in ("Abs", "norm"):
                continue
            subject = small.parts[0] if small.op in ("Abs", "norm") else small
            if self._known(large) and (found := self.multiple(term, subject)):
                weight, radius = self.size(found[0]), self._loosened(large)
                if weight is not None and radius is not None:
                    return Ball(found[1], weight * radius)
        return None

    def _loosened(self, bound: Term) -> Term | None:
        return self.size(bound) if self._context.theory.is_random(bound) else bound

    def _between(self, low: Term, high: Term) -> Ball | None:
        radius = self._loosened(self.simplified((high - low) / 2))
        return None if radius is None else Ball(self.simplified((low + high) / 2), radius)

    def _by_form(self, term: Term) -> Ball | None:
        match term:
            case Apply("+" | "neg", parts):
                balls = [ball for each in parts if (ball := self.ball(each))]
                if len(balls) < len(parts):
                    return None
                centres = [each.centre for each in balls]
                return Ball(term.with_parts(*centres), reduce(Term.__add__, (each.radius for each in balls)))
            case Apply("/", (left, right)) if self._known(right):
                return self._of_product(Apply("*", ONE / right, left))
            case Apply("*" | "inner", (_, _)):
                return self._of_product(term)
            case Apply("Abs" | "norm", (base,)):
                return None if (size := self.size(base)) is None else Ball(size / 2, size / 2)
            case Apply("**", (base, Number(power))) if power > 0 and (size := self.size(base)) is not None:
                is_signed = power % 2 == 0 or self._context.holds(base >= ZERO)
                return Ball(size**power / 2, size**power / 2) if is_signed else Ball(ZERO, size**power)
            case Apply("if", (_, yes, no)) if term.type.is_number and self._known(yes) and self._known(no):
                return None if (size := self.size((yes - no) / 2)) is None else Ball((yes + no) / 2, size)
            case Apply() if (bound := size_bound(term)) is not None and self._known(bound):
                return Ball(ZERO, bound)
            case Name(name) | Item(name) if term.type.is_number and name in self._laws:
                if isinstance(distribution := DISTRIBUTIONS[self._laws[name].op], TwoPoint):
                    return self._between(Number(distribution.other), ONE)
        return self._of_gradient(term)

    def _of_product(self, product: Term) -> Ball | None:
        left, right = product.parts
        for one, other in ((left, right), (right, left)):
            if self._known(one):
                ball, weight = self.ball(other), self.size(one)
                if ball is None or weight is None:
                    return None
                centre = ZERO if self._algebra.normal(ball.centre) == NIL else product.with_parts(one, ball.centre)
                return Ball(centre, weight * ball.radius)
        sizes = [size for each in product.parts if (size := self.size(each)) is not None]
        if len(sizes) < 2:
            return None
        most = sizes[0] * sizes[1]
        is_signed = product.type.is_number and self._context.holds(product >= ZERO)
        return Ball(most / 2, most / 2) if is_signed else Ball(ZERO, most)

    def _of_gradient(self, term: Term) -> Ball | None:
        """A Lipschitz constant bounds a gradient."""
        for each in self._context.theory.statement.randomness.properties if term.op == "grad" else ():
            if each.op == "lipschitz" and each.parts[0].free <= term.free:
                return Ball(ZERO, self._context.theory(each.parts[1]))
        return None
