"""A certificate as a paper would give it: these inequalities, with these weights, and these squares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from ..core.terms import ONE, ZERO, Apply, Item, Number, Term
from ..core.traverse import rewrite, subterms
from .goals import smaller_first
from .logic.certificates import Summand, signed
from .logic.context import Context, Theorem
from .logic.polynomials import NIL, UNIT, Poly

_NAMED = 7  # terms of each recurrence


class Weights:
    def __init__(self, theorem: Theorem, multiplier: Poly, summands: Sequence[Summand]) -> None:
        self._context, self._algebra, self._summands = theorem.context, theorem.context.algebra, summands
        self._divisor = multiplier * self._cleared(theorem.statement)
        self._names = _names(self._context, theorem.statement)

    def _cleared(self, relation: Term) -> Poly:
        """What its gap as written was multiplied by."""
        small, large = smaller_first(relation)
        found, gap = signed(self._context, relation), self._algebra.normal(large - small)
        numerator, denominators = self._algebra.cleared(gap)
        product = reduce(Poly.__mul__, (each**n for each, n in denominators), UNIT)
        return -product if found and found[0] == -numerator else product

    def parts(self) -> Iterator[tuple[Term, Theorem | None, Term]]:
        """Each weight, with its fact and that fact's statement, or else with a square."""
        weights: dict[Theorem, Poly] = defaultdict(lambda: NIL)
        squares = []
        for weight, facts, (root,) in self._summands:
            polys = {each: found[0] for each in facts if (found := signed(self._context, each.statement))}
            main = max(facts, key=lambda each: len(polys[each].degrees), default=None)
            if any(map(self._algebra.is_vector, root.degrees)):
                main, square = None, Apply("norm", self._algebra.term(root)) ** 2
            elif main is None or not any(self._algebra.atoms[each].parts for each in polys[main].degrees):
                main, square = None, self._algebra.term(root) ** 2 if root.degrees else ONE
            others = [polys[each] for each in facts if each is not main]
            weight = reduce(Poly.__mul__, others, weight)
            if main is None:
                squares.append((self._divided(weight), None, self._named(square)))
            else:
                weights[main] += weight * root * root * self._cleared(main.statement)
        yield from ((self._divided(weight), fact, self._named(fact.statement)) for fact, weight in weights.items())
        yield from squares

    def _divided(self, weight: Poly) -> Term:
        (top, above), (bottom, below) = map(self._algebra.factors, (weight, self._divisor))
        powers: dict[Poly, int] = defaultdict(int)
        for factor, n in (*above, *((factor, -n) for factor, n in below)):
            powers[factor] += n
        number = Fraction(str(top / bottom))

        def side(whole: int, sign: int) -> Term:
            own = [(self._algebra.term(factor), sign * n) for factor, n in powers.items() if sign * n > 0]
            factors = [each if n == 1 else each ** Number(n) for each, n in own]
            return reduce(Term.__mul__, factors if factors and whole == 1 else [Number(whole), *factors])

        upper, lower = side(number.numerator, 1), side(number.denominator, -1)
        return upper if lower == ONE else Apply("/", upper, lower)

    def _named(self, term: Term) -> Term:
        return rewrite(term, self._names.get)


def _names(context: Context, goal: Term) -> dict[Term, Term]:
    """The terms of the recurrences, by their normal forms."""
    theory, algebra = context.theory, context.algebra
    indices = [
        *map(Number, range(_NAMED)),
        *(e.index for e in subterms(goal) if isinstance(e, Item) and e.free <= goal.free),
    ]
    last = max(
        (int(e.index.value) for e in subterms(goal) if isinstance(e, Item) and isinstance(e.index, Number)), default=-1
    )
    found: dict[Term, Term] = {}
    for name in sorted(theory.unfoldable):
        for index in indices if not theory.recurrences[name].axes else ():
            if not isinstance(index, Number) or min(theory.recurrences[name].bases) <= index.value <= max(last, 2):
                form = algebra.term(algebra.normal(item := theory.names[name][index]))
                found |= {form: item} if form.op == "+" and form not in found and form != ZERO else {}
    return found
