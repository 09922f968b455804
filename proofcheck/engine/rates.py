"""What a refuted order of growth has lost, and the orders that may be right in its place."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from ..certify.families import PARAMETER, Divergence, Family
from ..certify.numbers import Undecided
from ..certify.scales import Scale
from ..core.inlining import Inliner
from ..core.ops import log, sqrt
from ..core.orders import Comparison, Order, orders_in, with_constants
from ..core.points import Point, scalars
from ..core.statement import Statement
from ..core.terms import ONE, Name, Number, Over, Term, addends
from ..core.traverse import replaced, rewrite, subterms
from ..core.types import Type
from ..prove.suggest import as_monomial


class Miss:
    def __init__(self, statement: Statement, point: Point) -> None:
        self._statement, self._order, self._family = statement, Order(statement), Family(statement, point)
        divergence = self._family.divergence()
        assert divergence is not None
        self._divergence: Divergence = divergence
        formulas = (each for value in point.values() for each in scalars(value) if isinstance(each, Term))
        self._parameter = min((name for each in formulas for name in each.free), default="")

    def _loss(self, n: Term) -> Term | None:
        loss = self._divergence.loss
        return None if loss is None or loss.powers is None else _written(loss, n)

    def _measures(self) -> list[Term]:
        """The names that are the parameter, or its reciprocal. Those inside the brackets come first."""
        variables, inside = self._statement.variables, self._order.inside
        names = [variables[name].term for name in sorted(variables, key=lambda name: name not in inside)]
        values = [(each, self._family.values[each.name]) for each in names if each.type.is_number]
        return [e if value == PARAMETER else ONE / e for e, value in values if value in (PARAMETER, 1 / PARAMETER)]

    def described(self) -> str:
        first = self._divergence.start
        shown = str(first) if first <= 10**6 else f"1e{len(str(first)) - 1}"
        start = f"for each integer {self._parameter} from {shown} on" if self._parameter else "there"
        if self._divergence.loss is None:
            return f"the hypotheses hold {start}, and the signs of the sides leave no constant that would do"
        measures = self._measures()
        loss = self._loss(measures[0] if len(measures) == 1 else Name(self._parameter))
        is_lower = all(each.op == "Omega" for each in orders_in(self._divergence.relation))
        side = "left" if orders_in(self._divergence.relation.parts[1]) else "right"
        factor = "an exponential factor" if loss is None else f"a factor of order {loss}"
        return f"the hypotheses hold {start}, and the {side} side is {'smaller' if is_lower else 'larger'} by {factor}"

    def repairs(self) -> Iterator[tuple[str, Statement]]:
        """Each with the words for it. None is known to be true."""
        statement, (order, *others) = self._statement, self._order.orders
        moving = [
            e.term for n, e in statement.variables.items() if self._family.values[n].free and e.term.type.is_number
        ]
        parameters = [each for each in moving if each.type is Type.REAL and each not in self._order.constants]
        brackets = [] if others else list(self._brackets(order))
        for bracket in dict.fromkeys(brackets):
            new = order.with_parts(bracket, *order.parts[1:])
            yield str(new), replace(statement, goal=replaced(statement.goal, order, new))
        if parameters:
            goal = with_constants(statement.goal, [*self._order.constants, *parameters])
            yield f"a constant that may depend on {', '.join(map(str, parameters))}", replace(statement, goal=goal)

    def _brackets(self, order: Term) -> Iterator[Term]:
        bracket, measures = order.parts[0], self._measures()
        for loss in filter(lambda each: each is not None, map(self._loss, measures[:3])):
            assert loss is not None
            product = bracket / loss if order.op == "Omega" else bracket * loss
            yield product if (plain := as_monomial(product)) is None else plain
        with suppress(Undecided):
            if order.op != "Omega" and (missing := self._dominant()) is not None:
                yield missing + bracket

    def _dominant(self) -> Term | None:
        """The largest addend of the other side, with each Min and Max replaced by the case that the family is in."""
        family, statement = self._family, self._statement
        excess = Inliner(statement, ())(Comparison(self._divergence.relation).excess)
        if excess.op != "+" or any(isinstance(each, Over) for each in subterms(excess)):
            return None

        def larger(x: Term, y: Term) -> Term:
            return x if family.along(lambda far: family.meets(far, x >= y)) else y

        def case(term: Term) -> Term | None:
            if term.op not in ("Max", "Min"):
                return None
            parts = [rewrite(each, case) for each in term.parts]
            return reduce(larger if term.op == "Max" else lambda x, y: y if larger(x, y) == x else x, parts)

        return as_monomial(reduce(larger, addends(rewrite(excess, case))))


def _written(scale: Scale, n: Term) -> Term:
    assert scale.powers is not None
    above, below = list[Term](), list[Term]()
    for base, power in zip((n, log(n), log(log(n))), scale.powers, strict=False):
        size = abs(Fraction(int(power.p), int(power.q)))
        factor = base if size == 1 else sqrt(base) if 2 * size == 1 else base ** Number(size)
        (above if power > 0 else below).extend([factor] if power else [])
    top = reduce(Term.__mul__, above) if above else ONE
    return reduce(Term.__truediv__, below, top)
