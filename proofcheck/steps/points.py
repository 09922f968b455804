"""Small points at which some conditions hold. Random values are redrawn where a condition fails."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence, Set
from fractions import Fraction
from functools import cache
from typing import Any

import z3
from flint import fmpq

from ..claims.premises import DIMENSION, names_in
from ..core.points import Lookup, Point, Value
from ..core.shapes import names_sizes
from ..core.terms import Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from .arrays import sum_norm
from .grounding import Ground, Grounding
from .linear import Interval, LinearSystem
from .ordering import in_order, is_equation, level_sequences

_STEPS_PER_ROUND = 300  # of evaluation
_ALL_STEPS = 60_000  # of one finder, after which its searches are short
_FEWEST_ROUNDS = 4
_MOST_SOLVES = 6
# Squares or twice squares, so that roots are often rational.
_PARAMETERS = tuple(map(fmpq, ("1/4", "1/4", "1/9", "4/9", "9/16", "1/16", "4", "9/4", "9", "1/100", "25", "1/2", "2")))
_OTHERS = tuple(map(fmpq, ("1", "2", "3", "4", "5", "7", "9", "-1", "-2", "-3", "-5", "1/2")))
_COUNTS = tuple(map(fmpq, (1, 2, 2, 3, 3, 4, 4)))
_SHARES = tuple(map(fmpq, ("1/2", "1/4", "3/4", "0", "1")))


class PointFinder:
    def __init__(self, parameters: Set[str], seed: int, effort: float) -> None:
        self._parameters, self._random = parameters, random.Random(seed)
        self._z3 = cache(z3.Context)  # which is slow to make, and seldom needed
        self._steps_left = _ALL_STEPS * effort

    def found(self, conditions: Sequence[Term], dimension: int, rounds: int, at_origin: bool = False) -> Point | None:
        search = PointSearch(conditions, dimension, self._parameters, self._random)
        search.zeros = {each.name for each in names_in(conditions) if at_origin and _is_vector(each)}
        point = search.run(rounds, min(rounds * _STEPS_PER_ROUND, self._steps_left / 8), self._z3)
        self._steps_left -= search.steps
        return point


class PointSearch:
    def __init__(self, conditions: Sequence[Term], dimension: int, parameters: Set[str], chance: random.Random) -> None:
        self._dimension, self._parameters, self._random = dimension, parameters, chance
        self._has_sizes = any(map(names_sizes, conditions)) or any(e.type == Type.MATRIX for e in subterms(*conditions))
        self._names = {each.name: each for each in names_in(conditions)}
        limits = (limit for each in subterms(*conditions) if isinstance(each, Over) for limit in each.parts[1:])
        self._counts = {name for name, each in self._names.items() if each.type is Type.INT}.union(
            *(e.free for e in limits)
        )
        self._ranks = {name: self._rank_of(each) + chance.random() for name, each in self._names.items()}
        self._conditions, self._first_equation = in_order(conditions, parameters | self._counts)
        self._level = level_sequences(conditions, parameters)
        self._values: dict[Any, fmpq] = {}
        self.steps = 0
        self.zeros: Set[str] = frozenset()

    def _rank_of(self, name: Name) -> int:
        signature = name.type.signature
        if name.name in self._counts:
            return 0
        if signature and any(each.is_array for each in signature.parameters):
            return 3 if signature.result.is_array else 4
        return 2 if _is_vector(name) else 1 if name.name in self._parameters else 3

    def run(self, rounds: int, most_steps: float, context: Callable[[], z3.Context]) -> Point | None:
        best, solves = None, 0
        for round in range(1, rounds + 1):
            system = LinearSystem(self._chosen, lambda unknown: self._ranks[unknown[0][0]])  # type: ignore[index]
            grounding = Grounding(system, self._dimension, self._random.choice)
            for each in self._conditions:
                grounding.take(each)
            is_open = not system.violated()
            violated = system.finish(context if solves < max(_MOST_SOLVES, rounds // 8) else None)
            if not violated:
                return self._point(grounding)
            self.steps, solves = self.steps + grounding.steps, solves + is_open
            if self.steps > most_steps and round >= _FEWEST_ROUNDS:
                break
            if best is None or len(violated) <= best[0] or self._random.random() < 0.1:
                best = len(violated), dict(self._values), violated, grounding
            if self._random.random() < 0.3 and is_equation(self._conditions[at := self._random.choice(violated)]):
                self._conditions.insert(self._first_equation, self._conditions.pop(at))
            self._values = dict(best[1])
            self._redraw(best[3].read_by(self._random.choice(best[2])))
        return None

    def _redraw(self, cells: Set[Any]) -> None:
        cells = {*cells, *((name, "") for name, _ in cells if name in self._level)}
        blamed = [each for each in self._values if each[0] in cells] or list(self._values)
        for each in self._random.sample(blamed, self._random.randint(1, (len(blamed) + 1) // 2)) if blamed else ():
            del self._values[each]
        if self._ranks and self._random.random() < 0.4:  # so that another unknown is solved for
            name = self._random.choice(sorted({each[0] for each in cells} or self._ranks))
            self._ranks[name] = self._ranks[name] if name in self._counts else 1 + 4 * self._random.random()

    def _chosen(self, unknown: Any, interval: Interval) -> fmpq:
        unknown = ((unknown[0][0], ""), 0) if unknown[0][0] in self._level else unknown
        if unknown not in self._values or not interval.has(self._values[unknown]):
            self._values[unknown] = self._drawn(unknown[0][0], interval)
        return self._values[unknown]

    def _drawn(self, name: str, interval: Interval) -> fmpq:
        if name in self.zeros:
            return fmpq(0)
        if name in self._counts:
            return self._random.choice(_COUNTS) if self._random.random() < 0.85 else fmpq(self._random.randrange(9))
        usual = [each for each in (_PARAMETERS if name in self._parameters else _OTHERS) if interval.has(each)]
        low, high = interval.low, interval.high
        if usual and (self._random.random() < 0.8 or low is high is None):
            return self._random.choice(usual)
        # Near an end, where a bound is sharp.
        if low is None or high is None:
            near = [low + each if high is None else high - each for each in _SHARES] if low is not high else _OTHERS
        else:
            near = [low + (high - low) * each for each in _SHARES]
        return self._random.choice([each for each in near if interval.has(each)] or near)

    def _point(self, grounding: Grounding) -> Point:
        entries: dict[str, list[tuple[tuple[Value, ...], Value]]] = {each: [] for each in self._names}
        for cell, value in grounding.cells.items():
            entries[cell[0]].append((tuple(map(_exact, grounding.arguments[cell])), _exact(grounding.number(value))))
        point: dict[str, Value] = {}
        for name, term in self._names.items():
            signature = term.type.signature
            other = [_exact(self._drawn(name, Interval())) for _ in range(self._dimension)]
            otherwise: Value = tuple(other) if _is_vector(term) else other[0]
            if (signature.result if signature else term.type) == Type.MATRIX:
                otherwise = sum_norm(self._dimension).matrix
            value = entries[name][0][1] if entries[name] else otherwise
            if term.type is Type.NORM:
                point[name] = sum_norm(self._dimension)
            elif signature:
                point[name] = Lookup(tuple(entries[name]), otherwise)
            else:
                point[name] = int(value) if term.type is Type.INT and isinstance(value, Fraction) else value
        return point | {DIMENSION.name: self._dimension} if self._has_sizes else point


def is_on_a_line(point: Point) -> bool:
    """Whether its vectors and matrices have one entry each."""
    values = (each.otherwise if isinstance(each, Lookup) else each for each in point.values())
    return all(len(each) == 1 for each in values if type(each) is tuple)


def _is_vector(name: Name) -> bool:
    return (name.type.signature.result if name.type.signature else name.type).is_array


def _exact(value: Ground) -> Value:
    return tuple(map(_exact, value)) if isinstance(value, tuple) else Fraction(int(value.p), int(value.q))
