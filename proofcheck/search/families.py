"""The search for a family of points along which an order of growth fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ..certify.families import Family
from ..certify.numbers import Undecided
from ..core.definitions import Variable, reachable
from ..core.linear import constant
from ..core.ops import log, sqrt
from ..core.orders import Order
from ..core.points import Point, Value
from ..core.statement import Statement
from ..core.terms import ONE, ZERO, Item, Name, Number, Term
from ..core.traverse import conjuncts, substitute, subterms, unused_name
from ..core.types import Type
from ..meter import Meter

_WORK_PER_CONDITION = 150.0
_MOST_COST = 9
_HALF = Number(Fraction(1, 2))


class Families:
    """The plainest come first. A name gets its formula, and then the hypotheses that are complete are tested."""

    def __init__(self, statement: Statement, meter: Meter) -> None:
        self._statement, self._meter, order = statement, meter, Order(statement)
        self._n = Name(unused_name("n", frozenset(statement.names)), Type.INT)
        self._constants = order.listed
        self._growing = order.unbounded
        self._variables = sorted(statement.variables.values(), key=self._rank)
        self._conditions = [part for each in statement.hypotheses for part in conjuncts(each)]
        self._needs = {
            each: reachable(each.free, statement.definitions) & statement.variables.keys() for each in self._conditions
        }
        self._met: dict[tuple[object, ...], bool] = {}

    def _rank(self, variable: Variable) -> tuple[bool, ...]:
        return variable.name not in self._constants, variable.name not in self._growing, bool(variable.spans)

    def __iter__(self) -> Iterator[Point]:
        statement = self._statement
        if statement.is_plain and not statement.has_sizes:
            for cost in range(_MOST_COST):
                yield from map(self._point, self._extended({}, cost))

    def _extended(self, values: dict[str, Term], cost: int) -> Iterator[dict[str, Term]]:
        """Those whose further formulas cost just this much."""
        if len(values) == len(self._variables):
            yield from [] if cost else [values]
            return
        variable, is_first = self._variables[len(values)], True
        for own, formula in self._formulas(variable, values):
            more = {**values, variable.name: formula}
            if (is_first or own <= cost) and self._is_admissible(variable.name, more):
                yield from self._extended(more, cost - (0 if is_first else own))
                is_first = False

    def _formulas(self, variable: Variable, values: dict[str, Term]) -> list[tuple[int, Term]]:
        """Each with its cost. The first that is admissible costs nothing."""
        n, bounds = self._n, list(self._bounds(variable, values))
        found: list[tuple[int, Term]]
        if variable.name in self._growing:
            found = [(1, n), (2, n**2), (3, n * 2), (4, n**4)]
        elif variable.type is Type.INT:
            found = [(1, ONE), (2, Number(2)), (1, n), (2, ZERO), (2, n**2)]
        else:
            found = [(1, ONE), (2, _HALF), (2, Number(2)), (1, n), (1, ONE / n), (2, ONE - ONE / n), (2, ONE + ONE / n)]
            found += [(2, n**2), (2, n**-2), (3, sqrt(n)), (3, ONE / sqrt(n)), (3, ZERO), (3, -ONE), (3, -n)]
            found += [(4, log(n)), (4, n**4), (4, n**-4), (4, Number(2) ** n), (4, _HALF**n)]
        found += [
            (cost, each) for e in bounds for cost, each in ((1, e), (3, e / 2), (3, e * 2), (3, e + 1), (3, e / n))
        ]
        kept = (each for each in found if variable.type is not Type.INT or each[1].type.is_whole)
        kept = (each for each in kept if variable.name not in self._constants or not each[1].free)
        return [(cost, each) for each, cost in {each: cost for cost, each in reversed(list(kept))}.items()][::-1]

    def _bounds(self, variable: Variable, values: dict[str, Term]) -> Iterator[Term]:
        """What the hypotheses compare it with."""
        for each in subterms(*self._conditions):
            for own, other in (each.parts, each.parts[::-1]) if each.op in ("<", "<=", "==", ">=", ">") else ():
                own = own.parts[0] if own.op in ("norm", "Abs") else own
                is_known = other.free <= values.keys() and not any(isinstance(e, Item) for e in subterms(other))
                if isinstance(own, Name | Item) and own.name == variable.name and is_known and other.type.is_number:
                    yield self._family(values).closed(other, self._n) if other.free else other

    def _family(self, values: dict[str, Term]) -> Family:
        return Family(self._statement, values)

    def _is_admissible(self, name: str, values: dict[str, Term]) -> bool:
        for condition, needs in self._needs.items():
            if name in needs and needs <= values.keys():
                if (key := (condition, *map(values.get, sorted(needs)))) not in self._met:
                    self._meter.spend(_WORK_PER_CONDITION)
                    self._met[key] = False
                    with suppress(Undecided):
                        family = self._family(values)
                        self._met[key] = family.along(partial(family.meets, condition=condition))
                if not self._met[key]:
                    return False
        self._meter.spend(5)
        return True

    def _point(self, values: dict[str, Term]) -> Point:
        def value(variable: Variable) -> Value:
            term = substitute(values[variable.name], {self._n.name: Name(self._n.name)})
            number = constant(term) if not term.free else None
            own: Value = term if number is None else int(number) if variable.type is Type.INT else number
            return (own,) if variable.type.is_array else own

        return {name: value(each) for name, each in self._statement.variables.items()}
