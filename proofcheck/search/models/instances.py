"""Which admissible points test a statement in earnest, and which of them to show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core.points import Function, Point, Table, Value, scalars
from ...core.statement import Statement
from ..equations import UNSOLVABLE
from ..simplify import total_awkwardness
from .finite_model import Model

_ENOUGH_TERMS = 2  # a recurrence first feels the noise in its second round


class Instance(NamedTuple):
    model: Model
    point: Point
    dimension: int
    lifted: Point


class Instances:
    """A point is trivial if a function is constant there, or a random name is not random. A learner need not be."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        learners = (each.parts[0] for each in statement.randomness.structures if each.op == "predictable")
        self._learners = {name for each in learners for name in each.free}
        self._flaws: list[frozenset[str]] = []
        self.best: Instance | None = None
        self.trivial: Point | None = None

    def add(self, instance: Instance) -> None:
        if flaws := frozenset(self._trivial_names(instance.lifted)):
            self._flaws.append(flaws)
            self.trivial = self.trivial or instance.lifted
        elif self.best is None or self._rank(instance) < self._rank(self.best):
            self.best = instance

    def _rank(self, instance: Instance) -> tuple[bool, bool, int, float]:
        lifted = instance.lifted
        return (
            _is_centred(lifted),
            self._idle_terms(lifted) > 0,
            -self._random_terms(lifted),
            total_awkwardness(instance.point),
        )

    def is_as_lively(self, instance: Instance, point: Point) -> bool:
        """A plainer point tends to start a run where the gradient is 0, so it must keep off the functions' centres."""
        try:
            lifted = instance.model.lifted(point, instance.dimension)
        except UNSOLVABLE:
            return False
        is_trivial = any(self._trivial_names(lifted)) or _is_centred(lifted) > _is_centred(instance.lifted)
        is_idler = self._idle_terms(lifted) > self._idle_terms(instance.lifted)
        return not (is_trivial or is_idler) and self._random_terms(lifted) >= self._random_terms(instance.lifted)

    def _idle_terms(self, point: Point) -> int:
        """How many of the learners' numbers are 0."""
        tables = (each for name, each in point.items() if name in self._learners and isinstance(each, Table))
        return sum(not any(column) for each in tables for column in zip(*map(_nonzero, each.values), strict=True))

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.best or not self._flaws:
            return ()
        always = frozenset.intersection(*self._flaws)
        states = (
            f"{name} is {'not random' if self._statement.variables[name].is_random else 'constant'}"
            for name in sorted(always or frozenset.union(*self._flaws))
        )
        return (
            f"only trivial points were found: at each admissible one, {(' and ' if always else ' or ').join(states)}",
        )

    def _tables(self, point: Point) -> Iterator[tuple[str, Any]]:
        return ((n, each.values) for n, each in point.items() if isinstance(each, Table) and n not in self._learners)

    def _random_terms(self, point: Point) -> int:
        """Of the sequence that has the fewest."""
        sequences = (rows for name, rows in self._tables(point) if self._statement.variables[name].length is not None)
        counts = (sum(len(set(column)) > 1 for column in zip(*rows, strict=True)) for rows in sequences)
        return min([_ENOUGH_TERMS, *counts])

    def _trivial_names(self, point: Point) -> Iterator[str]:
        yield from (
            name for name, rows in self._tables(point) if len(set(rows)) == 1 and not getattr(rows[0], "sees", ())
        )
        for name, value in point.items():
            if isinstance(value, Function):
                ridges = [ridge for each in value[4:] for ridge in each]
                parts = [(value.slope,), (value.bowl,), *(ridge[:2] for ridge in ridges)]  # type: ignore[index]
                if not any(all(any(_nonzero(factor)) for factor in part) for part in parts):
                    yield name


def _nonzero(value: Value) -> list[bool]:
    return [each != 0 for each in scalars(value)]


def _is_centred(point: Point) -> bool:
    functions = (each for each in point.values() if isinstance(each, Function))
    return any(each.centre in point.values() and not any(_nonzero(each.slope)) for each in functions)
