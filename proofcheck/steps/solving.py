"""Points on equations that random values do not meet, from Z3's procedure for polynomials."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import z3

from ..claims.premises import DIMENSION, names_in
from ..core.points import Lookup, Point, Value
from ..core.shapes import names_sizes
from ..core.terms import Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from .arrays import sum_norm
from .grounding import FUNCTIONS, Ungroundable
from .polynomial import System

_WORK = 100_000  # of one check, in Z3's units
_MILLISECONDS = 1000  # in case that Z3 does not count some of its work
_MOST_CHECKS = 250  # of one solver
_MOST_PINS = 4
_COUNTS = (2, 1, 3, 2, 4)
_LAST_INDEX = 5


class Solution(NamedTuple):
    point: Point | None  # None if there is none in one dimension
    is_certain: bool  # or it rests on rounded values


class PointSolver:
    def __init__(self, seed: int, effort: float) -> None:
        self._random, self._checks_left = random.Random(seed), _MOST_CHECKS * effort

    @cached_property
    def _context(self) -> z3.Context:
        return z3.Context()

    def solutions(self, conditions: Sequence[Term], indices: Set[str], tries: int) -> Iterator[Solution]:
        """In one dimension. Each try has other limits of sums, and other exponents."""
        names, parts = names_in(conditions), list(subterms(*conditions))
        limits = [limit for each in parts if isinstance(each, Over) for limit in each.parts[1:]]
        whole = {each.name for each in names if each.type is Type.INT or each.name in indices} - {DIMENSION.name}
        counted = whole.intersection(name for each in parts if each.op == "**" for name in each.parts[1].free)
        counted |= {each.name for each in names_in(limits) if each.type.is_number} & {each.name for each in names}
        choices = ({e: self._count(turn) for e in sorted(counted - {DIMENSION.name})} for turn in range(tries))
        for counts in {str(each): each for each in choices}.values():
            with suppress(Ungroundable):
                if self._checks_left <= 0:
                    return
                system = System(conditions, counts, self._context)
                for _, index in (e for name in sorted(whole) for e in system.cells.get(name, {}).values()):
                    system.constraints.append(z3.Or(*(index == each for each in range(_LAST_INDEX + 1))))
                is_unsolvable, model = self._check(system.constraints)
                if (model := self._rational_model(system, model)) is not None:
                    point = _point(names, counts, system, model, any(map(names_sizes, conditions)))
                    yield Solution(point, is_certain=not system.functions)
                elif is_unsolvable and not counts:
                    yield Solution(None, is_certain=True)

    def _count(self, turn: int) -> int:
        return self._random.choice(_COUNTS[: 1 + 2 * turn])

    def _check(self, constraints: Sequence[Any]) -> tuple[bool, Any]:
        """Whether there is surely no model, and any that was found."""
        self._checks_left -= 1
        solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.set("rlimit", _WORK, "timeout", _MILLISECONDS)
        solver.add(*constraints)
        return (answer := solver.check()) == z3.unsat, solver.model() if answer == z3.sat else None

    def _rational_model(self, system: System, model: Any) -> Any:
        """Functions get values near their true ones, and irrational unknowns give way to fractions, one at a time."""
        given = list(system.constraints)
        for name, (arguments, value) in ((name, e) for name, own in system.functions.items() for e in own.values()):
            if model is None:
                return None
            near = [_near(model.eval(each, True)) for each in arguments]
            try:
                own = Fraction(FUNCTIONS[name](*map(float, near))).limit_denominator(10**9)
            except (ValueError, OverflowError):
                return None
            given += map(self._pinned, (*arguments, value), (*near, own))
            _, model = self._check(given)
        unknowns = [value for cells in system.cells.values() for _, value in cells.values()]
        for _ in range(_MOST_PINS):
            if model is None or not (left := [e for e in unknowns if not z3.is_rational_value(model.eval(e, True))]):
                return model
            pin = self._pinned(unknown := self._random.choice(left), _near(model.eval(unknown, True)))
            if (other := self._check([*given, pin])[1]) is not None:
                given, model = [*given, pin], other
        return None

    def _pinned(self, unknown: Any, value: Fraction) -> Any:
        return unknown == z3.RealVal(str(value), self._context)


def _near(value: Any) -> Fraction:
    if z3.is_rational_value(value):
        return Fraction(value.as_fraction())
    return Fraction(value.approx(6).as_fraction()).limit_denominator(20)


def _point(names: Sequence[Name], counts: Mapping[str, int], system: System, model: Any, has_sizes: bool) -> Point:
    def typed(value: Fraction, type: Type) -> Value:
        if type.is_array:
            return ((value,),) if type == Type.MATRIX else (value,)
        return int(value) if type is Type.INT and value.denominator == 1 else value

    def at(expression: Any, type: Type) -> Value:
        return typed(_near(model.eval(expression, True)), type)

    point: dict[str, Value] = {}
    for each in names:
        cells, signature = list(system.cells.get(each.name, {}).values()), each.type.signature
        if each.type is Type.NORM:
            point[each.name] = sum_norm(1)
        elif signature:
            entries = ((tuple(map(at, own, signature.parameters)), at(value, signature.result)) for own, value in cells)
            point[each.name] = Lookup(tuple(dict(entries).items()), typed(Fraction(1), signature.result))
        elif each.name in counts:
            point[each.name] = typed(Fraction(counts[each.name]), each.type)
        else:
            point[each.name] = at(cells[0][1], each.type) if cells else typed(Fraction(1), each.type)
    has_sizes |= any(Type.MATRIX in (e.type, e.type.signature and e.type.signature.result) for e in names)
    return point | {DIMENSION.name: 1} if has_sizes or DIMENSION.name in point else point
