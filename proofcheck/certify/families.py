"""Refuting an order of growth, by a family of points along which no constant will do.

A family gives each name a formula in one integer parameter. All terms of a sequence are equal, and a vector has one
coordinate.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, ctx

from ..core.definitions import Definition
from ..core.inlining import Inliner, recurrences_in
from ..core.linear import linear_form
from ..core.ops.logic import RELATIONS
from ..core.orders import Comparison, Order, orders_in
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Apply, Item, Name, Number, Over, Term
from ..core.traverse import conjuncts, rewrite, substitute
from ..core.types import Type
from ..errors import IllTyped
from .asymptotics import Asymptotics
from .evaluate import Evaluator, OutOfSteps
from .expansions import Expansion
from .numbers import Reals, Undecided, Undefined
from .scales import LOGARITHMS, UNIT, Powers, Scale

PARAMETER = Name("#n", Type.INT)
_STARTS = (16, 10**4, 10**12, 10**100)
_BITS, _STEPS = 128, 200_000


@dataclass(frozen=True)
class Divergence:
    relation: Term  # the part of the goal that fails
    start: int  # of the parameter, from which the hypotheses hold
    loss: Scale | None  # by how much the order is missed. None if it is missed by its sign
    sides: tuple[tuple[Scale, arb], ...]  # the part with no order in it, and the brackets


class _WholeIndices(Inliner):
    """A sequence's rule would have a value at any index, though the sequence has none."""

    def __init__(self, statement: Statement, closed: Callable[[Term], Term]) -> None:
        super().__init__(statement, recurrences_in(statement.definitions))
        self._closed = closed

    def expanded(self, definition: Definition, arguments: list[Term]) -> Term:
        if definition.is_sequence and not all(e.type.is_whole or self._closed(e).type.is_whole for e in arguments):
            raise Undecided
        return super().expanded(definition, arguments)


class Family:
    """Of values for some of the statement's names."""

    def __init__(self, statement: Statement, point: Point) -> None:
        self._statement, self._inliner = statement, _WholeIndices(statement, self.closed)
        self.values = {name: _formula(value) for name, value in point.items() if name in statement.variables}
        parameters = frozenset().union(*(each.free for each in self.values.values()))
        if len(parameters) > 1 or not statement.is_plain or statement.has_sizes:
            raise Undecided
        self.values = {name: substitute(e, dict.fromkeys(parameters, PARAMETER)) for name, e in self.values.items()}
        self._evaluator = Evaluator(Statement({}, {}, (), Number(0) < 1), {}, Reals(4 * _BITS, ties=True), _STEPS)
        self.steps = 0

    def closed(self, term: Term, parameter: Name = PARAMETER) -> Term:
        """In the parameter alone."""

        def value(part: Term) -> Term | None:
            if isinstance(part, Name | Item) and part.name in self._statement.definitions:
                raise Undecided  # a recurrence
            if isinstance(part, Name | Item) and part.name in self._statement.variables:
                return self.values[part.name]
            if part.op in ("norm", "inner"):
                return Apply("Abs" if part.op == "norm" else "*", *(rewrite(each, value) for each in part.parts))
            return None

        try:
            return substitute(rewrite(self._inliner(term), value), {PARAMETER.name: parameter})
        except IllTyped:
            raise Undecided from None

    def _in_range(self, term: Term, binders: tuple[Over, ...] = ()) -> Iterator[Term]:
        """Conditions under which each index is a whole number in its range."""
        if isinstance(term, Item) and term.name in self._statement.variables:
            index, (low, high) = term.index, self._statement.variables[term.name].spans[0]
            for ends in _extremes(index, binders):
                yield Apply("and", low <= ends, ends <= high)
        for k, part in enumerate(term.parts):
            yield from self._in_range(part, (*binders, term) if isinstance(term, Over) and not k else binders)

    def along(self, question: Callable[[Asymptotics], Any]) -> Any:
        """From the first start at which it can be answered. Raises Undecided, also if a term is undefined."""
        with ctx.workprec(_BITS):
            for start in _STARTS:
                far = Asymptotics(PARAMETER.name, start, self._evaluator.value)
                try:
                    return question(far)
                except Undecided:
                    continue
                except (Undefined, OutOfSteps, KeyError):
                    break
                finally:
                    self.steps += far.steps
        raise Undecided

    def meets(self, far: Asymptotics, condition: Term) -> bool:
        return far.holds(self.closed(condition))

    def divergence(self) -> Divergence | None:
        """If the family is admissible from some start on, and the goal fails along it for every constant."""
        statement, order = self._statement, Order(self._statement)
        for name, each in statement.variables.items():
            limits = [self.closed(limit).type.is_whole for limit in each.limits]
            if not all(limits) or (each.type is Type.INT and not self.values[name].type.is_whole):
                return None
        relations = list(conjuncts(statement.goal))
        if not all(each.op in RELATIONS and orders_in(each) for each in relations):
            raise Undecided
        found: Divergence | None = self.along(lambda far: self._divergence(far, order, relations))
        return found

    def _divergence(self, far: Asymptotics, order: Order, relations: list[Term]) -> Divergence | None:
        """Of the first relation that fails. All must be defined."""
        statement = self._statement
        values = {name: far(each) for name, each in self.values.items()}
        for each in (constant for own in order.orders for constant in own.parts[1:]):
            variable = statement.variables.get(each.name)
            parts = [each] if variable is None else [self.values[each.name], *variable.limits]
            closed = [part if part in self.values.values() else self.closed(part) for part in parts]
            if any(part.free and far(part).exact is None for part in closed):
                return None
        if not all(_tends_up(values[name]) for name in order.unbounded):
            return None
        if not all(self.meets(far, each) for each in statement.hypotheses):
            return None
        sides = [[each.excess, *(term for _, term in each.scales)] for each in map(Comparison, relations)]
        terms = [*(term for each in sides for term in each), *statement.hypotheses]
        if not all(self.meets(far, each) for term in terms for each in self._in_range(self._inliner(term))):
            return None
        expansions = [[far(self.closed(term)) for term in each] for each in sides]
        for relation, (excess, *scales) in zip(relations, expansions, strict=True):
            # An Otilde hides powers of the logarithms of the names and of its bracket. For an exponential, those of n.
            is_exponential = any(scale.powers is None for e in (*values.values(), *scales) for scale, _ in e.terms)
            has_logarithms = any(each.op == "Otilde" for each in order.orders)
            hidden = LOGARITHMS[0 if is_exponential else 1] if has_logarithms else UNIT
            if found := _missed(relation, far.start, excess, scales, hidden):
                return found
        return None


def _missed(
    relation: Term, start: int, excess: Expansion, scales: list[Expansion], hidden: Powers
) -> Divergence | None:
    """Whether, for all positive constants, the excess is in the end above the sum of constant*scale.

    A factor whose logarithm is of the order `hidden` counts as a constant.
    """
    above, below = ([each for each in scales if each.sign() == sign] for sign in (1, -1))
    total = reduce(Expansion.__add__, above or below or scales)
    sides = excess.leading(), total.leading()
    if not above and (excess.sign() > 0 or (below and not excess.terms)):
        return Divergence(relation, start, None, sides)
    if above and (below or excess.sign() <= 0):
        return None
    if not total.terms:
        return None
    loss = sides[0][0] / sides[1][0] if above else sides[1][0] / sides[0][0]
    top, direction = loss.leading
    return Divergence(relation, start, loss, sides) if direction > 0 and top > hidden else None


def _tends_up(value: Expansion) -> bool:
    return value.sign() > 0 and value.leading()[0].direction > 0


def _extremes(index: Term, binders: tuple[Over, ...]) -> Iterator[Term]:
    """A linear index at each end of each binder's range."""
    if not index.type.is_whole:
        raise Undecided
    if not binders:
        yield index
        return
    *outer, last = binders
    if any(last.index in each.free and each != last.variable for each in linear_form(index)):
        raise Undecided
    for end in dict.fromkeys(substitute(index, {last.index: each}) for each in (last.low, last.high)):
        yield from _extremes(end, tuple(outer))


def _formula(value: Any) -> Term:
    if isinstance(value, tuple) and len(value) == 1:
        value = value[0]
    if not isinstance(value, Term | int | Fraction):
        raise Undecided
    return value if isinstance(value, Term) else Number(value)
