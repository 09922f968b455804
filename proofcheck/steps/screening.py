"""A quick look at many edits of one goal at one point. They share most of their terms, each worked out only once."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..core.points import Lookup, Point
from ..core.shapes import names_sizes
from ..core.terms import Term
from .grounding import Cell, Ground, Grounding, Ungroundable
from .linear import ONE, LinearSystem

_CLEAR = fmpq(1, 10**6)  # a share of the sides that rounding cannot explain


class Screen(Grounding):
    def __init__(self, point: Point) -> None:
        vectors = [e.otherwise if isinstance(e, Lookup) else e for e in point.values()]
        dimension = max((len(each) for each in vectors if type(each) is tuple), default=1)
        super().__init__(LinearSystem(lambda *_: ONE, lambda _: 0), dimension, lambda parts: parts[0])
        self._point = point

    def fails(self, relation: Term) -> bool:
        """False if in doubt. The relation has no means."""
        if relation.op not in ("==", "<", "<=", ">", ">=") or names_sizes(relation):
            return False
        self.steps = 0
        with suppress(Ungroundable):
            gaps = [self.number(each) for each in self._gaps(relation, relation.op, {})]
            least = _CLEAR * (1 + sum(abs(self.number(each)) for each in self._sides)) if self._is_rounded else 0
            return any((abs(each) if relation.op == "==" else -each) > least for each in gaps)
        return False

    def _unknowns(self, cell: Cell, term: Term) -> Ground:
        value: Any = self._point.get(cell[0])
        if isinstance(value, Lookup):
            found = (own for arguments, own in value.entries if _ground(arguments) == self.arguments[cell])
            value = next(found, value.otherwise)
        return _ground(value)


def _ground(value: object) -> Ground:
    if type(value) is tuple:
        return tuple(map(_ground, value))
    if not isinstance(value, int | Fraction):
        raise Ungroundable
    return fmpq(value.numerator, value.denominator)
