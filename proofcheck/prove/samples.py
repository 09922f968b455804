"""Admissible points, at which a false subgoal shows itself before any work is spent on proving it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from flint import ctx, fmpq

from ..certify.evaluate import Evaluator, OutOfSteps, Result
from ..certify.numbers import Reals, Undecided, Undefined
from ..certify.space import OutcomeSpace, Path
from ..certify.tail_bounds import Bounding
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Over, Term
from .logic.context import Context

_BITS = 96
_STEPS = 10**9
_MOST_OUTCOMES = 2
_UNKNOWN = (Undefined, Undecided, OutOfSteps, KeyError)
_INDICES = tuple(map(fmpq, (3, 1, 6, 2, 4, 0, 5, 7, -1)))
_SHARES = (fmpq(1, 2), fmpq(1, 10), fmpq(9, 10))


class _Sample(Evaluator):
    """A point, with values for the names that the prover has brought in."""

    bound: Mapping[str, Result] = {}
    _values: dict[Term, Result]

    def at(self, bound: Mapping[str, Result]) -> _Sample:
        other = object.__new__(type(self))
        other.__dict__ |= {**self.__dict__, "bound": bound, "_values": {}}
        return other

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        if scope is not self.bound or term.depth == 1:
            return self._value(term, scope)
        if term not in self._values:
            self._values[term] = self._value(term, scope)
        return self._values[term]

    def _value(self, term: Term, scope: Mapping[str, Result]) -> Result:
        if isinstance(term, Over) and term.op == "Prefix" and self.index(term.high, scope) >= 0:
            term = Over("Sum", term.index, *term.parts)
        return super().value(term, scope)

    def truth(self, condition: Term) -> bool | None:
        try:
            return bool(self.value(condition, self.bound))
        except _UNKNOWN:
            return None


class _Outcome(_Sample, Path):
    """One outcome of a point with random names."""


class _Outcomes(OutcomeSpace):
    outcome_type = _Outcome


def samples_at(statement: Statement, point: Point) -> list[_Sample]:
    try:
        if statement.is_plain:
            return [_Sample(statement, point, Reals(4 * _BITS, ties=False), _STEPS).at({})]
        outcomes = _Outcomes(statement, point, Bounding(4 * _BITS, ties=False), _STEPS).outcomes
    except _UNKNOWN:
        return []
    return [each.at({}) for each in outcomes[:_MOST_OUTCOMES] if isinstance(each, _Sample)]


class Samples:
    def __init__(self, root: Context, points: Sequence[Point]) -> None:
        statement = replace(
            root.theory.statement, definitions={**root.theory.statement.definitions, **root.theory.recurrences}
        )
        complete = (point for point in points if statement.variables.keys() <= point.keys())
        with ctx.workprec(_BITS):
            made = [each for point in complete for each in samples_at(statement, point)]
            self._of = {root: [each for each in made if all(each.truth(c) is not False for c in root.conditions)]}
        self.steps = 0

    def refute(self, context: Context, condition: Term, most: int = 99) -> bool:
        with ctx.workprec(_BITS):
            for sample in islice(self._in(context), most):
                before, truth = sample.steps_left, sample.truth(condition)
                self.steps += 3 + before - sample.steps_left
                if truth is False:
                    return True
        return False

    def _in(self, context: Context) -> list[_Sample]:
        if context not in self._of:
            assert context.parent is not None
            found = []
            for number, sample in enumerate(self._in(context.parent)):
                fitting = [each for each in _extended(sample, context) if all(map(each.truth, context.conditions))]
                found += [fitting[number % len(fitting)]] if fitting else []
            self._of[context] = found
        return self._of[context]


def _extended(sample: _Sample, context: Context) -> list[_Sample]:
    if not context.fresh:
        return [sample]
    (name,) = context.fresh
    values = list(_INDICES)
    if name.startswith("$"):
        try:
            ends = (part for each in context.conditions for part in each.parts if part.free != {name} or part.parts)
            low, high = (sample.value(each, sample.bound) for each in ends)
            values = [low + (high - low) * share for share in _SHARES]
        except (*_UNKNOWN, TypeError, ValueError):
            values = []
    return [sample.at({**sample.bound, name: each}) for each in values]
