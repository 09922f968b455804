"""Whether a point gives each free name a value of its type."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..core.definitions import Variable
from ..core.points import ORDERS, Drawn, Function, Lookup, Norm, Point, Table, Value
from ..core.statement import Statement
from ..core.terms import Term
from ..core.traverse import untyped
from ..core.types import FunctionType, Type

_RIDGE = (Type.REAL, Type.VECTOR, Type.REAL)
_PLAIN_PARTS = (Type.REAL, Type.VECTOR, Type.REAL, Type.VECTOR)


def is_well_formed(statement: Statement, point: Point) -> bool:
    """The sizes that have names are compared with their values when the point is judged."""
    check = _Shapes(statement.randomness.laws)
    is_complete = all(name in point and check.gives(each, point[name]) for name, each in statement.variables.items())
    return is_complete and (len(check.dimensions) <= 1 or not statement.has_vectors) and len(check.probabilities) <= 1


class _Shapes:
    def __init__(self, laws: Mapping[str, Term]) -> None:
        self._laws = laws
        self.dimensions: set[int] = set()
        self.probabilities: set[Value] = set()

    def gives(self, variable: Variable, value: Value) -> bool:
        if variable.name in self._laws:
            if not isinstance(value, Drawn) or type(value.dimension) is not int or value.dimension < 1:
                return False
            if variable.type == Type.VECTOR:
                self.dimensions.add(value.dimension)
            return untyped(value.law) == untyped(self._laws[variable.name])
        if not variable.is_random:
            return self._is_value(variable, value)
        if not isinstance(value, Table) or not all(type(each) is tuple for each in value):
            return False
        self.probabilities.add(value.probabilities)
        has_rows = 0 < len(value.values) == len(value.probabilities)
        is_law = has_rows and all(self._fits(Type.REAL, each) for each in value.probabilities)
        return is_law and all(self._is_value(variable, each) for each in value.values)

    def _is_value(self, variable: Variable, value: Any, depth: int = 0) -> bool:
        if depth < len(variable.spans):
            return type(value) is tuple and all(self._is_value(variable, each, depth + 1) for each in value)
        fits = self._fits(variable.type, value)
        values: Any = [value.otherwise, *(each for _, each in value.entries)] if isinstance(value, Lookup) else [value]
        return fits and (not variable.is_symmetric or all(each == tuple(zip(*each, strict=True)) for each in values))

    def _fits(self, wanted: Type, value: Value) -> bool:
        if wanted is Type.SUBSET:
            return isinstance(value, frozenset) and all(type(each) is int and each >= 1 for each in value)
        if wanted is Type.NORM:
            return isinstance(value, Norm) and value.order in ORDERS and self._fits(Type.MATRIX, value.matrix)
        if wanted == Type.MATRIX and type(value) is tuple:
            return all(self._fits(Type.VECTOR, row) for row in value) and len({len(row) for row in value}) == 1  # type: ignore[arg-type]
        if wanted == Type.VECTOR and type(value) is tuple and value:
            self.dimensions.add(len(value))
            return all(self._fits(Type.REAL, each) for each in value)
        if isinstance(value, Lookup):
            return isinstance(wanted, FunctionType) and self._fits_lookup(wanted, value)
        if wanted == Type.FUNCTION and isinstance(value, Function):
            return self._fits_function(value)
        if wanted == Type.REAL and isinstance(value, Term):
            return not value.free and value.type.is_number
        return (wanted, type(value)) in ((Type.INT, int), (Type.REAL, Fraction))

    def _fits_lookup(self, wanted: FunctionType, lookup: Lookup) -> bool:
        types, rows = (*wanted.parameters, wanted.result), [(*at, value) for at, value in lookup.entries]
        has_rows = all(len(each) == len(types) and all(map(self._fits, types, each)) for each in rows)
        return has_rows and self._fits(wanted.result, lookup.otherwise)

    def _fits_function(self, function: Function) -> bool:
        if not all(isinstance(each, tuple) for each in function[4:]):
            return False
        parts = [(_PLAIN_PARTS, function[:4]), *((_RIDGE, ridge) for ridges in function[4:] for ridge in ridges)]
        return all(
            isinstance(own, tuple) and len(own) == len(types) and all(map(self._fits, types, own))
            for types, own in parts
        )
