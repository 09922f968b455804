"""Columns, which are a quantity's values at all outcomes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import Any

from flint import fmpq

from ..core.arithmetic import paired
from .numbers import ZERO, Real, Reals, Undecided, is_uncertain


class Columns:
    def __init__(self, reals: Reals, weights: Sequence[Real]) -> None:
        self._reals, self._weights = reals, weights

    def are_equal(self, x: Any, y: Any) -> bool:
        if isinstance(x, bool):
            return x is y
        if isinstance(x, tuple) and isinstance(y, tuple):
            return len(x) == len(y) and all(map(self.are_equal, x, y))
        if isinstance(x, tuple) or isinstance(y, tuple):  # the other is the zero array
            return all(self.are_equal(each, ZERO) for each in (x if isinstance(x, tuple) else y))
        return bool(self._reals.related("==", x, y))

    def labels(self, column: Sequence[Any]) -> list[int]:
        """For each row, the first that has its value."""
        if is_uncertain(*column):
            raise Undecided
        keys = list(map(_exact, column))
        if None not in keys and len({isinstance(each, tuple) for each in column}) == 1:
            return first_rows(keys)
        found: list[int] = []
        for row, x in enumerate(column):
            found.append(next((k for k in dict.fromkeys(found) if self.are_equal(column[k], x)), row))
        return found

    def masses(self, labels: Sequence[Hashable], values: Sequence[Any] | None = None) -> dict[Hashable, Any]:
        """The probability of each label, or the mean of the values where it occurs times that."""
        reals, masses = self._reals, defaultdict[Hashable, Any](lambda: ZERO)
        for row, (label, weight) in enumerate(zip(labels, self._weights, strict=True)):
            mass = weight if values is None else paired(reals.mul, weight, values[row])
            masses[label] = paired(reals.add, masses[label], mass)
        return masses

    def are_independent(self, labels: Sequence[Sequence[Hashable]]) -> bool:
        """The products add up to 1 over all combinations, so it is enough to check those that occur."""
        margins = [self.masses(each) for each in labels]
        joint: dict[Any, Any] = self.masses(list(zip(*labels, strict=True))) if labels else {}
        return all(
            self.are_equal(mass, reduce(self._reals.mul, (m[k] for m, k in zip(margins, key, strict=True))))
            for key, mass in joint.items()
        )

    def are_alike(self, one: Sequence[Any], other: Sequence[Any]) -> bool:
        labels = self.labels([*one, *other])
        first, second = self.masses(labels[: len(one)]), self.masses(labels[len(one) :])
        return all(self.are_equal(first[label], second[label]) for label in set(labels))


def first_rows(keys: Sequence[Hashable]) -> list[int]:
    """For each row, the first that has its key."""
    firsts: dict[Hashable, int] = {}
    return [firsts.setdefault(key, row) for row, key in enumerate(keys)]


def _exact(value: Any) -> Hashable | None:
    """A key, if it is made of rationals. The hash of flint's own is slow."""
    if isinstance(value, tuple):
        keys = tuple(map(_exact, value))
        return None if None in keys else keys
    return (int(value.p), int(value.q)) if isinstance(value, fmpq) else value if isinstance(value, bool) else None
