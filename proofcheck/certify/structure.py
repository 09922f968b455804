"""Whether a table of outcomes has `independent`, `iid` or `drawn`. A name that is not in it is independent of it."""

from __future__ import annotations

from collections.abc import Container, Sequence

from flint import fmpq

from ..core.ops.distributions import DISTRIBUTIONS, TwoPoint, law_domain
from ..core.randomness import names_in
from ..core.statement import Statement
from ..core.terms import Term
from ..core.types import Type
from .columns import Columns
from .evaluate import Evaluator, Result
from .numbers import ONE, Real, Undecided


class Structures:
    def __init__(
        self, statement: Statement, unlisted: Container[str], outcomes: Sequence[Evaluator], columns: Columns
    ) -> None:
        self._statement, self._unlisted, self._outcomes, self._columns = statement, unlisted, outcomes, columns

    def holds(self, structure: Term) -> bool:
        op, names, columns = structure.op, names_in(structure), self._columns
        listed, laws = [name for name in names if name not in self._unlisted], self._statement.randomness.laws
        if op == "drawn":
            return not listed or self._is_drawn(names[0], structure.parts[1])
        if op == "iid" and len({laws[name] if name in self._unlisted else None for name in names}) > 1:
            raise Undecided
        parts: list[Sequence[Result]] = [self._column(name) for name in listed]
        parts = parts if len(names) > 1 or not listed else list(zip(*parts[0], strict=True))
        are_independent = columns.are_independent([columns.labels(each) for each in parts])
        return are_independent and (op != "iid" or all(columns.are_alike(parts[0], each) for each in parts))

    def _column(self, name: str) -> list[Result]:
        return [outcome.given[name] for outcome in self._outcomes]

    def _is_drawn(self, name: str, law: Term) -> bool:
        """The draws must be independent of the other names, but for filtrations and what is predictable from them."""
        statement, columns = self._statement, self._columns
        if not self._outcomes[0].value(law_domain(law, strict=True)):
            return False
        draws = list(zip(*map(_numbers, self._column(name)), strict=True))
        if not all(self._has_law(each, law) for each in draws):
            return False
        predictions = (names_in(each) for each in statement.randomness.structures if each.op == "predictable")
        exempt = {name, *(each[0] for each in predictions if name in each[1:])}
        others = [
            columns.labels(self._column(other))
            for other, each in statement.variables.items()
            if each.is_random
            and each.type is not Type.FILTRATION
            and other not in exempt
            and other not in self._unlisted
        ]
        rest = [list(zip(*others, strict=True))] if others else []
        if not columns.are_independent([*map(columns.labels, draws), *rest]):
            raise Undecided  # more may be predictable from them than the hypotheses say
        return True

    def _has_law(self, column: Sequence[Real], law: Term) -> bool:
        """The probabilities of the law's values add up to 1, so it is enough to check those that occur."""
        at, distribution = self._outcomes[0], DISTRIBUTIONS[law.op]

        def chance(x: int | None) -> Real | None:
            if x is None:
                return None
            if isinstance(distribution, TwoPoint):
                p = at.value(distribution.chance(*law.parts))
                return {1: p, distribution.other: at.reals.sub(ONE, p)}.get(x)
            low, high = map(at.index, law.parts)
            return fmpq(1, high - low + 1) if low <= x <= high else None

        masses = self._columns.masses(labels := self._columns.labels(column))
        wanted = {row: chance(at.reals.integer(column[row])) for row in set(labels)}
        return all(each is not None and self._columns.are_equal(masses[row], each) for row, each in wanted.items())


def _numbers(value: Result) -> list[Real]:
    return [x for each in value for x in _numbers(each)] if isinstance(value, tuple) else [value]
