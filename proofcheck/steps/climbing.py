"""Points that random values seldom hit. Small changes are kept where they bring the conditions nearer to holding."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple

from flint import fmpq

from ..core.points import Point
from ..core.terms import Term
from .grounding import Grounding
from .linear import ZERO, Interval, LinearSystem
from .ordering import is_equation
from .points import PointSearch

_STARTS = 2
_MOST_ROUNDS = 120  # from one start
_MOST_STEPS = 20_000  # of evaluation, from one start
_PATIENCE = 6  # rounds with no gain, after which the failing conditions weigh more
_FAILURE = 0.2  # what a condition costs that only just fails
_FACTORS = tuple(map(fmpq, ("4", "1/4", "9/4", "4/9", "16", "1/16", "100", "1/100")))  # squares, to keep roots rational
_MOST_BITS = 48

Values = dict[Any, fmpq]


def climbed(conditions: Sequence[Term], parameters: Set[str], seed: int, effort: float) -> Point | None:
    """In one dimension. Every other start is at the origin, where the bounds of a method mostly hold."""
    chance = random.Random(seed)
    for start in range(math.ceil(_STARTS * effort)):
        if (point := _Climb(conditions, 1, parameters, chance).up(start % 2 == 0)) is not None:
            return point
    return None


class _State(NamedTuple):
    values: Values
    shortfalls: Mapping[int, float]
    grounding: Grounding

    def cost(self, weights: Mapping[int, int]) -> float:
        return sum((1 + weights[source]) * (_FAILURE + each) for source, each in self.shortfalls.items())


class _Climb(PointSearch):
    def up(self, at_origin: bool) -> Point | None:
        state, weights, idle = self._state({}, at_origin), Counter[int](), 0
        for _ in range(_MOST_ROUNDS):
            if not state.shortfalls or self.steps > _MOST_STEPS:
                break
            other = self._state(self._moved(state), at_origin)
            gain = state.cost(weights) - other.cost(weights)
            state, idle = other if gain >= 0 else state, 0 if gain > 0.01 else idle + 1
            if idle >= _PATIENCE:
                weights.update(state.shortfalls.keys())
                idle = 0
                if self._reordered(state):
                    state, weights = self._state(state.values, at_origin), Counter[int]()
        return None if state.shortfalls else self._point(state.grounding)

    def _reordered(self, state: _State) -> bool:
        """No small change meets an equation. It is taken first, and solved for another of its names."""
        failing = [at for at in state.shortfalls if is_equation(self._conditions[at])]
        if not failing:
            return False
        equation = self._conditions.pop(self._random.choice(failing))
        self._conditions.insert(self._random.choice((0, self._first_equation)), equation)
        if names := sorted(equation.free & self._ranks.keys() - self._counts):
            self._ranks[self._random.choice(names)] = 1 + 4 * self._random.random()
        return True

    def _state(self, wanted: Values, at_origin: bool) -> _State:
        values: Values = {}
        earlier: dict[str, list[fmpq]] = {}
        for unknown, value in wanted.items():
            earlier.setdefault(_name(unknown), []).append(value)
        seen = Counter[str]()

        def chosen(unknown: Any, interval: Interval) -> fmpq:
            name = _name(unknown)
            # A function keeps its value where its argument has moved.
            inherited = earlier.get(name, [])[seen[name] :] or [ZERO] * (at_origin and not self._is_small(name))
            seen[name] += 1
            value = wanted.get(unknown, inherited[0] if inherited else None)
            value = None if value is None else _nearest(value, interval)
            values[unknown] = self._drawn(name, interval) if value is None else value
            return values[unknown]

        system = LinearSystem(chosen, lambda unknown: self._ranks[_name(unknown)])
        grounding = Grounding(system, self._dimension, self._random.choice)
        for each in self._conditions:
            grounding.take(each)
        self.steps += grounding.steps
        return _State(values, system.shortfalls(), grounding)

    def _is_small(self, name: str) -> bool:
        return name in self._parameters or name in self._counts

    def _moved(self, state: _State) -> Values:
        chance, values = self._random, dict(state.values)
        cells = state.grounding.read_by(chance.choice(list(state.shortfalls)))
        blamed = [each for each in values if each[0] in cells]
        for _ in range(chance.choice((1, 1, 2, 3)) if values else 0):
            # A cell that an equation solves for depends on others.
            unknown = chance.choice(blamed if blamed and chance.random() < 0.7 else list(values))
            name = _name(unknown)
            kin = [each for each in values if _name(each) == name]
            if name in self._counts:
                values[unknown] = self._drawn(name, Interval())
            elif (way := chance.random()) < 0.15:
                values.update(dict.fromkeys(kin, values[unknown]))
            elif way < 0.25:
                factor = chance.choice(_FACTORS)
                values.update({each: values[each] * factor for each in kin})
            else:
                values[unknown] = self._changed(name, values[unknown], values[chance.choice(kin)])
        return values

    def _changed(self, name: str, value: fmpq, other: fmpq) -> fmpq:
        drawn, factor = self._drawn(name, Interval()), self._random.choice(_FACTORS)
        choices = [drawn, (value or drawn) * factor, (value or drawn) * factor]
        if name not in self._parameters:
            choices += [ZERO, -value, other, (value + other) / 2, value + drawn * min(factor, 1 / factor)]
        return self._random.choice([e for e in choices if e != value and e.height_bits() < _MOST_BITS] or [drawn])


def _name(unknown: Any) -> str:
    return str(unknown[0][0])


def _nearest(value: fmpq, interval: Interval) -> fmpq | None:
    """None if that would be an end which is left out."""
    value = value if interval.low is None else max(value, interval.low)
    value = value if interval.high is None else min(value, interval.high)
    return value if interval.has(value) else None
