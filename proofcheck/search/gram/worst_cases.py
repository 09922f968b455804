"""Choosing the parameters, and writing the program's solutions as points with interpolated functions."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from ...certify.evaluate import Evaluator, OutOfSteps
from ...certify.numbers import Reals, Undecided, Undefined
from ...core.definitions import Variable, reachable
from ...core.points import Interpolant, Point, Value
from ...core.statement import Statement
from ...core.traverse import conjuncts
from ...core.types import Type
from ...errors import IllFormed
from ...meter import Meter
from ...prove.logic.polynomials import NIL
from ..values import significant
from .forms import Forms, Nonlinear
from .program import Coordinates, GramProgram

_HORIZONS = (1, 2, 3, 4, 6, 8, 11, 15, 20)
_SHORT = 3
_VALUES = tuple(map(Fraction, ("1", "1/2", "2", "1/10", "1/4", "4", "3/2", "1/100", "0", "-1")))
_FACTORS = tuple(map(Fraction, ("2", "1.3", "1.1", "1.03")))
_DRAWS, _STARTS, _MOST_TERMS = 60, 4, 30
_NOISE = 1e-8
_UNFIT = (Nonlinear, Undefined, Undecided, OutOfSteps, IllFormed, RecursionError)


def is_about_a_class(statement: Statement) -> bool:
    """Whether it has only functions of a vector, vectors and numbers, and none of them is random."""
    variables = statement.variables.values()
    functions = [each for each in variables if each.type in (Type.FUNCTION, Type.CONVEX_FUNCTION) and not each.spans]
    others = [e for e in variables if (e.type == Type.VECTOR or e.type.is_number) and len(e.spans) <= 1]
    is_fixed = not statement.has_sizes and not any(each.is_random for each in variables)
    return is_fixed and bool(functions) and len(functions) + len(others) == len(variables)


class WorstCases:
    """None of its points is certified."""

    def __init__(self, statement: Statement, meter: Meter) -> None:
        self._statement, self._meter, self._rng = statement, meter, random.Random(0)
        self._parameters = [each for each in statement.variables.values() if each.type.is_number]
        self._parameters.sort(key=lambda each: bool(each.spans))
        others = statement.variables.keys() - {each.name for each in self._parameters}
        conditions = (part for each in statement.hypotheses for part in conjuncts(each))
        self._limits = [each for each in conditions if others.isdisjoint(reachable(each.free, statement.definitions))]

    def breaking(self) -> Iterator[Point | None]:
        """It gives None after each program with no such point, so that the caller can stop."""
        has_horizon = any(each.type is Type.INT for each in self._parameters)
        horizons, is_fit = _HORIZONS if has_horizon else (1,), False
        for horizon in horizons:
            if horizon > _SHORT and not is_fit:
                break
            for start in islice(self._admissible(horizon), _STARTS):
                if solved := self._solved(start):
                    is_fit = True
                    yield from self._points(start, *solved, solved[1].worst / 2) if solved[1].worst > _NOISE else [None]
                    break
        for horizon in horizons[:_SHORT] if is_fit or not has_horizon else ():
            for start in islice(self._admissible(horizon), _STARTS):
                for parameters, forms, program in self._ascent(start):
                    yield from (
                        self._points(parameters, forms, program, program.worst / 2)
                        if program.worst > _NOISE
                        else [None]
                    )

    def sharpest(self, beside: Point | None) -> Iterator[Point]:
        """Near the worst case, with the parameters of that point and with plain ones."""
        own = [] if beside is None else [{each.name: beside[each.name] for each in self._parameters}]
        for parameters in (*own, *islice(self._admissible(1), 1)):
            if solved := self._solved(parameters):
                yield from islice(self._points(parameters, *solved, solved[1].worst - 1e-6), 1)

    def _evaluator(self, parameters: Point) -> Evaluator:
        return Evaluator(self._statement, parameters, Reals(2000, ties=False), 20_000, only=parameters)

    def _length(self, variable: Variable, parameters: Point) -> int:
        low, high = (self._evaluator(parameters).index(each, {}) for each in variable.spans[0])
        if high - low >= _MOST_TERMS:
            raise Nonlinear
        return max(0, high - low + 1)

    def _admissible(self, horizon: int) -> Iterator[Point]:
        seen = []
        for attempt in range(_DRAWS):
            self._meter.spend(150 * len(self._limits))
            parameters: dict[str, Value] = {}
            with suppress(*_UNFIT, KeyError):
                for each in self._parameters:
                    choices: Any = (horizon, 1, horizon // 2) if each.type is Type.INT else _VALUES
                    value = self._rng.choice(
                        choices[: 1 + attempt // 2 if each.type is Type.REAL else 1 + attempt // 20]
                    )
                    parameters[each.name] = (value,) * self._length(each, parameters) if each.spans else value
                evaluator = self._evaluator(parameters)
                if parameters not in seen and all(evaluator.value(each) for each in self._limits):
                    seen.append(parameters)
                    yield parameters

    def _solved(self, parameters: Point) -> tuple[Forms, GramProgram] | None:
        self._meter.spend(2000)
        with suppress(*_UNFIT):
            forms = Forms(self._statement, parameters)
            self._meter.spend(8 * sum(len(each.terms) for each in forms.inequalities))
            return (forms, GramProgram(forms, self._meter)) if forms.vectors else None
        return None

    def _ascent(self, parameters: Point) -> Iterator[tuple[Point, Forms, GramProgram]]:
        """One real parameter or sequence at a time is scaled, for as long as that makes the worst case worse."""
        if (solved := self._solved(parameters)) is None:
            return
        yield parameters, *solved
        best, names = solved[1].worst, [each.name for each in self._parameters if each.type is Type.REAL]
        for name, factor in ((name, e) for each in _FACTORS for name in names for e in (each, 1 / each)):
            for _ in range(4):
                moved = {**parameters, name: _scaled(parameters[name], factor)}
                if (solved := self._solved(moved)) is None or solved[1].worst <= best + 1e-6:
                    break
                parameters, best = moved, solved[1].worst
                yield parameters, *solved

    def _points(self, parameters: Point, forms: Forms, program: GramProgram, excess: float) -> Iterator[Point]:
        with suppress(*_UNFIT):
            for found in islice(program.solutions(excess), 2):
                variables = self._statement.variables.items()
                yield {
                    n: parameters[n] if n in parameters else self._value(e, parameters, forms, found)
                    for n, e in variables
                }

    def _value(self, variable: Variable, parameters: Point, forms: Forms, found: Coordinates) -> Value:
        name = variable.name
        if own := forms.classes.get(name):
            data = own.data.items()
            values = tuple(Fraction(str(found.number(each.value))) for _, each in data)
            points, gradients = (tuple(map(found.vector, e)) for e in (own.data, (each.gradient for _, each in data)))
            most = "oo" if own.most is None else Fraction(str(own.most))
            return Interpolant(points, values, gradients, Fraction(str(own.least)), most)
        if not variable.spans:
            return found.vector(forms.known.get((name,), NIL))
        first = self._evaluator(parameters).index(variable.spans[0][0], {})
        return tuple(
            found.vector(forms.known.get((name, first + k), NIL)) for k in range(self._length(variable, parameters))
        )


def _scaled(value: Any, factor: Fraction) -> Value:
    return (
        tuple(_scaled(each, factor) for each in value)
        if isinstance(value, tuple)
        else value and significant(value * factor, 3)
    )
