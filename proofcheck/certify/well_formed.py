"""Whether a point gives each free name a value of its type."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import Any

from ..core.definitions import Variable, reachable
from ..core.family import SHAPES
from ..core.ops.distributions import DISTRIBUTIONS, Continuous, Equiprobable
from ..core.points import (
    ORDERS,
    REGIONS,
    Branch,
    Drawn,
    Function,
    Interpolant,
    Lookup,
    Map,
    Norm,
    Point,
    Region,
    Rounds,
    Table,
    Value,
)
from ..core.statement import Statement
from ..core.terms import Term
from ..core.traverse import subterms, untyped
from ..core.types import Type

MOST_PATHS = 2**14  # of a table that is given by rounds

_REAL, _VECTOR = Type.REAL, Type.VECTOR


def is_well_formed(statement: Statement, point: Point) -> bool:
    """The sizes that have names are compared with their values when the point is judged."""
    check = _Shapes(statement, point)
    is_complete = all(name in point and check.gives(each, point[name]) for name, each in statement.variables.items())
    return is_complete and (len(check.dimensions) <= 1 or not statement.has_vectors) and len(check.probabilities) <= 1


def dimension_of(statement: Statement, point: Point) -> int:
    """Of a point whose vectors have no named sizes. With no vector, any will do."""
    check = _Shapes(statement, point)
    for name, each in statement.variables.items():
        if name in point:
            check.gives(each, point[name])
    return min(check.dimensions, default=1)


def _under(op: str, statement: Statement) -> set[str]:
    """The names whose derivative of this kind must be continuous, if they are functions."""
    heads = (each.parts[0] for each in subterms(*statement.terms) if each.op == op)
    return reachable((name for each in heads for name in each.free), statement.definitions)


class _Shapes:
    def __init__(self, statement: Statement, point: Point) -> None:
        self._statement, self._point, self._laws = statement, point, statement.randomness.laws
        self.dimensions: set[int] = set()
        self.probabilities: set[Value] = set()

    def gives(self, variable: Variable, value: Value) -> bool:
        law = self._laws.get(variable.name)
        distribution = None if law is None else DISTRIBUTIONS[law.op]
        if isinstance(value, Drawn):
            if law is None or isinstance(distribution, Equiprobable) or type(value.dimension) is not int:
                return False
            if variable.type == _VECTOR:
                self.dimensions.add(value.dimension)
            return value.dimension >= 1 and untyped(value.law) == untyped(law)
        if not variable.is_random:
            return self._is_value(variable, value)
        if isinstance(distribution, Continuous) or not isinstance(value, Table | Rounds):
            return False
        if not all(type(each) is tuple for each in value[:2]) or not value.probabilities:
            return False
        is_bare = isinstance(value, Rounds) and variable.type is Type.FILTRATION
        if len(value.values) != (0 if is_bare else len(value.probabilities)):
            return False
        self.probabilities.add((value.probabilities, *value[2:]))
        if isinstance(value, Rounds):
            return self._are_rounds(variable, value)
        is_law = all(self._fits(_REAL, each) for each in value.probabilities)
        are_values = is_law and all(self._is_value(variable, each) for each in value.values)
        return are_values and len({each.sees for each in value.values if isinstance(each, Branch)}) <= 1

    def _are_rounds(self, variable: Variable, value: Rounds) -> bool:
        count = value.rounds
        if type(count) is not int or not 0 <= count <= MOST_PATHS or len(value.probabilities) ** count > MOST_PATHS:
            return False
        if not all(type(each) is Fraction and each > 0 for each in value.probabilities):
            return False
        return variable.type is Type.FILTRATION or (len(variable.spans) == 1 and self._is_value(variable, value.values))

    def _is_value(self, variable: Variable, value: Any, depth: int = 0) -> bool:
        if depth < len(variable.spans):
            return type(value) is tuple and all(self._is_value(variable, each, depth + 1) for each in value)
        if not self._fits(variable.type, value):
            return False
        if isinstance(value, Function | Interpolant) and variable.name in _under("hessian", self._statement):
            return isinstance(value, Function) and all(SHAPES[each].bend for each in SHAPES if getattr(value, each))
        if isinstance(value, Function | Lookup) and variable.name in _under("deriv", self._statement):
            return isinstance(value, Function) and all(
                e.is_differentiable for n, e in SHAPES.items() if getattr(value, n)
            )
        values: Any = [value.otherwise, *(each for _, each in value.entries)] if isinstance(value, Lookup) else [value]
        return not variable.is_symmetric or all(each == tuple(zip(*each, strict=True)) for each in values)

    def _fits(self, wanted: Type, value: Value) -> bool:
        if wanted is Type.SUBSET:
            return isinstance(value, frozenset) and all(type(each) is int and each >= 1 for each in value)
        if wanted is Type.NORM:
            return isinstance(value, Norm) and value.order in ORDERS and self._fits(Type.MATRIX, value.matrix)
        if wanted == Type.MATRIX and type(value) is tuple:
            return all(self._fits(_VECTOR, row) for row in value) and len({len(row) for row in value}) == 1  # type: ignore[arg-type]
        if wanted == _VECTOR and type(value) is tuple and value:
            self.dimensions.add(len(value))
            return all(self._fits(_REAL, each) for each in value)
        if isinstance(value, tuple):
            return self._fits_object(wanted, value)
        if wanted == _REAL and isinstance(value, Term):
            return not value.free and value.type.is_number
        return (wanted, type(value)) in ((Type.INT, int), (_REAL, Fraction))

    def _are(self, types: tuple[Type, ...], values: Any) -> bool:
        return type(values) is tuple and len(values) == len(types) and all(map(self._fits, types, values))

    def _each_is(self, types: tuple[Type, ...], rows: Any) -> bool:
        return type(rows) is tuple and all(map(partial(self._are, types), rows))

    def _fits_object(self, wanted: Type, value: Value) -> bool:
        match value:
            case Lookup(entries, otherwise) if (kind := wanted.signature) is not None:
                rows = tuple((*at, each) for at, each in entries)
                return self._each_is((*kind.parameters, kind.result), rows) and self._fits(kind.result, otherwise)
            case Function() if wanted.fits(Type.OBJECTIVE) or wanted is Type.REAL_FUNCTION:
                point = _REAL if wanted is Type.REAL_FUNCTION else _VECTOR
                is_smooth = all(shape.is_differentiable for name, shape in SHAPES.items() if getattr(value, name))
                has_ridges = all(self._each_is((_REAL, point, _REAL), each) for each in value[4:])
                return (
                    (is_smooth or wanted != Type.FUNCTION) and has_ridges and self._are((_REAL, point) * 2, value[:4])
                )
            case Interpolant(points, values, gradients, least, most) if wanted.fits(Type.OBJECTIVE):
                count = len(points) if type(points) is tuple else 0
                has_data = self._are((_REAL,) * count, values) and self._each_is(
                    (_VECTOR,) * count, (points, gradients)
                )
                has_most = wanted != Type.FUNCTION if most == "oo" else self._fits(_REAL, most)
                return count > 0 and has_data and has_most and self._fits(_REAL, least)
            case Map(offset, matrix, bends) if wanted is Type.MAP:
                is_affine = self._are((_VECTOR, Type.MATRIX), (offset, matrix)) and len(matrix) == len(offset)  # type: ignore[arg-type]
                return is_affine and self._each_is((_VECTOR, _VECTOR, _REAL), bends)
            case Region(kind, first, second) if wanted is Type.CONVEX_SET and kind in REGIONS:
                is_box = kind == "box"
                has_parts = self._are((_VECTOR, _VECTOR if is_box else _REAL), (first, second))
                return has_parts and (not is_box or len(first) == len(second))  # type: ignore[arg-type]
            case Branch(news, sees) if wanted is Type.FILTRATION and type(sees) is tuple:
                are_pairs = all(type(each) is tuple and tuple(map(type, each)) == (str, int) for each in sees)
                are_drawn = are_pairs and all(
                    n in self._laws and isinstance(self._point.get(n), Drawn) for n, _ in sees
                )
                return are_drawn and self._each_is((Type.INT, Type.INT), news)
        return False
