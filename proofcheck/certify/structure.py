"""Whether a table of outcomes has a structure, such as independence. Drawn names are independent of the table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import combinations

from ..core.arithmetic import paired
from ..core.ops.distributions import law_mean
from ..core.randomness import names_in
from ..core.statement import Statement
from ..core.terms import Apply, Name, Number, Term
from .evaluate import Evaluator, Result
from .numbers import ZERO, Real, Undecided, is_uncertain

Rows = Sequence[tuple[Real, Evaluator]]


def has_structure(structure: Apply, statement: Statement, rows: Rows) -> bool:
    return _Check(statement, rows).of(structure.op, names_in(structure))


class _Check:
    def __init__(self, statement: Statement, rows: Rows) -> None:
        self._statement, self._laws = statement, statement.randomness.laws
        self._weights, self._outcomes = [weight for weight, _ in rows], [outcome for _, outcome in rows]
        self._any, self._reals = rows[0][1], rows[0][1].reals

    def of(self, op: str, names: list[str]) -> bool:
        first, listed = names[0], [name for name in names if name not in self._laws]
        if op == "drawn":
            return True
        if op in ("predictable", "martingale_difference"):
            return self._is_predictable(first, names[1:]) if op == "predictable" else self._is_fair(first, names[1:])
        if op == "iid" and len({self._laws.get(name) for name in names}) > 1:
            raise Undecided
        parts = [self._column(Name(name)) for name in listed]
        parts = parts if len(names) > 1 or not listed else self._history(first, self._length(first))
        return self._are_independent(parts) and (op != "iid" or all(self._are_alike(parts[0], each) for each in parts))

    def _length(self, name: str) -> int:
        return len(self._any.given[name])

    def _column(self, term: Term) -> list[Result]:
        return [outcome.value(term) for outcome in self._outcomes]

    def _history(self, name: str, last: int) -> list[list[Result]]:
        """A column for each term up to the last. What is not a sequence is known from the start."""
        definition, variable = self._statement.definitions.get(name), self._statement.variables.get(name)
        if definition and definition.is_sequence:
            indices = range(min(definition.bases, default=1), last + 1)
        elif variable and variable.length is not None:
            indices = range(1, min(last, self._length(name)) + 1)
        else:
            return [self._column(Name(name))]
        return [self._column(Name(name)[Number(k)]) for k in indices]

    def _are_equal(self, x: Result, y: Result) -> bool:
        if isinstance(x, tuple) and isinstance(y, tuple):
            return len(x) == len(y) and all(map(self._are_equal, x, y))
        return bool(self._reals.related("==", x, y))

    def _labels(self, column: list[Result]) -> list[int]:
        """For each row, the first that has its value."""
        if is_uncertain(*column):
            raise Undecided
        return [next(k for k in range(n + 1) if k == n or self._are_equal(column[k], x)) for n, x in enumerate(column)]

    def _masses(self, labels: Sequence[object], values: list[Result] | None = None) -> dict[object, Result]:
        masses: dict[object, Result] = defaultdict(lambda: ZERO)
        for row, (label, weight) in enumerate(zip(labels, self._weights, strict=True)):
            mass = weight if values is None else paired(self._reals.mul, weight, values[row])
            masses[label] = paired(self._reals.add, masses[label], mass)
        return masses

    def _are_independent(self, columns: list[list[Result]]) -> bool:
        """The products add up to 1 over all combinations, so it is enough to check those that occur."""
        labels = [self._labels(each) for each in columns]
        margins = [self._masses(each) for each in labels]
        joint = list(zip(*labels, strict=True))
        masses = self._masses(joint) if columns else {}
        return all(
            self._are_equal(masses[key], reduce(self._reals.mul, (m[k] for m, k in zip(margins, key, strict=True))))
            for key in joint
        )

    def _are_alike(self, one: list[Result], other: list[Result]) -> bool:
        labels = self._labels([*one, *other])
        first, second = self._masses(labels[: len(one)]), self._masses(labels[len(one) :])
        return all(self._are_equal(first[label], second[label]) for label in labels)

    def _is_fair(self, name: str, others: list[str]) -> bool:
        if name in self._laws:
            if any(each in self._statement.definitions for each in others):
                raise Undecided
            return not self._length(name) or self._are_equal(self._any.value(law_mean(self._laws[name])), ZERO)
        terms = self._history(name, self._length(name))
        if all(self._are_equal(value, ZERO) for column in terms for value in column):
            return True
        for t, column in enumerate(terms, 1):
            given = [known for each in others if each not in self._laws for known in self._history(each, t)]
            cells = list(zip(*map(self._labels, [*terms[: t - 1], *given, [ZERO] * len(column)]), strict=True))
            if not all(self._are_equal(mass, ZERO) for mass in self._masses(cells, column).values()):
                return False
        return True

    def _is_predictable(self, name: str, sources: list[str]) -> bool:
        """Two rows that differ in a term must differ for certain in something that came before it."""
        if name in self._laws:
            raise Undecided
        for t, column in enumerate(self._history(name, self._length(name)), 1):
            pairs = [
                (i, j) for i, j in combinations(range(len(column)), 2) if not self._are_equal(column[i], column[j])
            ]
            known = [each for source in sources for each in self._history(source, t - 1)] if pairs else []
            if not all(any(self._differ(each[i], each[j]) for each in known) for i, j in pairs):
                raise Undecided
        return True

    def _differ(self, x: Result, y: Result) -> bool:
        with suppress(Undecided):
            return not is_uncertain(x, y) and not self._are_equal(x, y)
        return False
