"""The values of defined terms at a witness, for a reader who checks a finding by hand."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from flint import ctx, fmpq

from ..audit.results import Result
from ..certify.display import is_wide, shown
from ..certify.evaluate import Evaluator, OutOfSteps
from ..certify.numbers import Ball, Reals, Undecided, Undefined
from ..certify.space import OutcomeSpace, Path
from ..certify.symbolic import Symbolic
from ..core.arithmetic import coordinates
from ..core.definitions import Definition
from ..core.orders import orders_in
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Item, Name, Number, Term

_MOST_VALUES = 12
_MOST_COORDINATES = 9
_STEPS = 20_000
_BITS = 192
_EXACT_BITS = 16 * _BITS

Use = tuple[str, int | None, tuple[int, ...]]  # a defined name, its index, and its other indices


def defined_values(result: Result) -> list[tuple[Term, str]]:
    """The defined terms that the goal uses at the witness, each after those that it depends on.

    Random ones are left out, and so are the earliest terms of sequences if there are too many.
    """
    statement, witness = result._part.step.statement, result._finding.simplest
    if witness is None or not statement.definitions or orders_in(statement.goal):
        return []
    if not statement.variables.keys() <= witness.point.keys():
        return []
    with ctx.workprec(_BITS):
        values = {
            use: value
            for use, value in _used(statement, witness.point).items()
            if _is_short(value) and not statement.randomness.is_random(statement.definitions[use[0]].term)
        }
        return [(_term(statement, use), shown(values[use])) for use in _fewer(statement, list(values))]


class _Noting(Evaluator):
    """Notes each defined value that is asked for, once it is known."""

    @cached_property
    def used(self) -> dict[Use, Any]:
        return {}

    def _defined(self, definition: Definition, index: int | None, places: tuple[int, ...] = ()) -> Any:
        value = super()._defined(definition, index, places)
        self.used[definition.name, index, places] = value
        return value


class _NotingPath(_Noting, Path):
    pass


class _NotingSpace(OutcomeSpace):
    outcome_type = _NotingPath


def _used(statement: Statement, point: Point) -> dict[Use, Any]:
    """Empty unless the goal is soon evaluated."""
    with suppress(Undefined, Undecided, OutOfSteps, RecursionError):
        evaluator = (
            _Noting(statement, point, Reals(_EXACT_BITS, ties=False), _STEPS)
            if statement.is_plain
            else _NotingSpace(statement, point, Symbolic(_EXACT_BITS, ties=False), _STEPS).outcomes[0]
        )
        evaluator.value(statement.goal)
        assert isinstance(evaluator, _Noting)
        return evaluator.used
    return {}


def _is_short(value: Any) -> bool:
    numbers = list(coordinates(value))
    is_numeric = all(isinstance(each, fmpq | Ball) for each in numbers)
    return is_numeric and 0 < len(numbers) <= _MOST_COORDINATES and not is_wide(value)


def _fewer(statement: Statement, uses: Sequence[Use]) -> list[Use]:
    """Base cases go first, since the definitions state them, and then each sequence's earliest terms."""
    kept = list(uses)
    if len(kept) > _MOST_VALUES:
        kept = [each for each in kept if each[1] not in statement.definitions[each[0]].bases]
    later: dict[str, int] = {}
    rank = {}
    for use in sorted(kept, key=lambda each: (each[1] or 0, each[2]), reverse=True):
        rank[use] = later[use[0]] = later.get(use[0], -1) + 1
    nearest_to_goal = kept[::-1]
    chosen = set(sorted(nearest_to_goal, key=rank.__getitem__)[:_MOST_VALUES])
    return [each for each in kept if each in chosen]


def _term(statement: Statement, use: Use) -> Term:
    name, index, places = use
    if index is None:
        return Name(name)
    along = statement.definitions[name].along
    return Item(Name(name), *map(Number, (*places[:along], index, *places[along:])))
