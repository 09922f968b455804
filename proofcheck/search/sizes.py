"""Choosing the names that shape loops and sequences, within the hypotheses that are about them alone."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count, product

from ..certify.evaluate import Evaluator, OutOfSteps
from ..certify.numbers import Reals, Undecided, Undefined
from ..core.definitions import reachable
from ..core.ops.logic import RELATIONS
from ..core.statement import Statement
from ..core.terms import Term
from ..core.traverse import conjuncts
from ..core.types import Type
from ..kernels.prepare.bounds import BRANCH, solve
from ..kernels.prepare.prepared import Prepared
from ..meter import Meter
from .values import middle

Chosen = Mapping[str, int | Fraction]

LONGEST = 100_000
_NEARBY = 24  # how far to look for a value that meets a hypothesis with no bounds, such as "T is even"
_FAILURES = (Undefined, Undecided, OutOfSteps, OverflowError, RecursionError)


class Sizes:
    def __init__(self, prepared: Prepared, meter: Meter) -> None:
        self.names = prepared.sizes
        self.whole = [name for name in prepared.sizes if name in prepared.whole_sizes]
        self._prepared, self._statement, self._meter = prepared, prepared.statement, meter
        self._own: dict[str, list[Term]] = {name: [] for name in self.names}
        for condition in _conditions(self._statement):
            if (inputs := self._inputs(condition)) and inputs <= set(self.names):
                self._own[max(inputs, key=self.names.index)].append(condition)
        self._bounds = {
            name: [
                bound
                for each in conditions
                if each.op in RELATIONS
                for bound in solve(each, self._statement.variables[name].term)
                if all(self._is_known_before(term, name) for term in (bound.value, bound.side) if term is not None)
            ]
            for name, conditions in self._own.items()
        }

    def _inputs(self, term: Term) -> set[str]:
        return reachable(term.free, self._statement.definitions) & self._statement.variables.keys()

    def _is_known_before(self, term: Term, name: str) -> bool:
        return BRANCH.name not in term.free and name not in self._inputs(term)

    def _evaluator(self, chosen: Chosen) -> Evaluator:
        self._meter.spend(40)
        return Evaluator(self._statement, chosen, Reals(4096, ties=True), 20_000, only=chosen)

    def _meets(self, name: str, chosen: Chosen) -> bool:
        try:
            evaluator = self._evaluator(chosen)
            return all(evaluator.value(each) for each in self._own[name])
        except Undefined:
            return False
        except _FAILURES:
            return True  # the kernel checks them again

    def admits(self, chosen: Chosen) -> bool:
        return all(self._meets(name, chosen) for name in self.names)

    def _interval(self, name: str, earlier: Chosen) -> tuple[Fraction | None, Fraction | None]:
        lows, highs = [], []
        evaluator = self._evaluator(earlier)
        for bound in self._bounds[name]:
            try:
                value = middle(evaluator.value(bound.value))
                side = None if bound.side is None else middle(evaluator.value(bound.side))
            except _FAILURES:
                continue
            if side is None or side > 0:
                lows.append(value)
            if side is None or side < 0:
                highs.append(value)
        return max(lows, default=None), min(highs, default=None)

    def placed(self, offsets: Mapping[str, int], held: Mapping[str, int | Fraction] = {}) -> Chosen | None:
        """Each size at this distance from its lower bound. A negative offset -k is k - 1 below the upper bound."""
        chosen: dict[str, int | Fraction] = {}
        for name in self.names:
            values = [held[name]] if name in held else self._near(name, offsets[name], *self._interval(name, chosen))
            value = next((each for each in values if self._meets(name, {**chosen, name: each})), None)
            if value is None:
                return None
            chosen[name] = value
        return chosen

    def _near(self, name: str, offset: int, low: Fraction | None, high: Fraction | None) -> Iterator[int | Fraction]:
        if name not in self._prepared.whole_sizes:
            yield from _real_near(offset, low, high)
            return
        if offset < 0 and high is None:
            start, step = (offset + 1, -1) if low is None else (math.ceil(low) - offset - 1, 1)
        elif offset < 0 and high is not None:
            start, step = math.floor(high) + offset + 1, -1
        else:
            start, step = (1 if low is None else math.ceil(low)) + offset, 1
        if high is not None and start > high:
            start, step = math.floor(high) - (offset if low is None else 0), -1
        if low is not None and start < low:
            start, step = math.ceil(low), 1
        yield from (self.typed(name, start + step * k) for k in range(_NEARBY))

    def typed(self, name: str, value: int) -> int | Fraction:
        return value if self._prepared.is_integer(name) else Fraction(value)

    def lengths(self, chosen: Chosen) -> dict[str, int] | None:
        variables = self._prepared.variables if self._statement.has_sizes else self._statement.variables
        lengths = {name: each.length for name, each in variables.items() if each.length is not None}
        return self.values_of(lengths, chosen)

    def values_of(self, lengths: Mapping[str, Term], chosen: Chosen) -> dict[str, int] | None:
        if not all(self._inputs(length) <= chosen.keys() for length in lengths.values()):
            return None
        try:
            evaluator = self._evaluator(chosen)
            return {name: max(0, evaluator.index(length)) for name, length in lengths.items()}
        except _FAILURES:
            return None

    def in_order(self) -> Iterator[Chosen | None]:
        """All choices, smallest first. None stands for one that is not admissible or has come before."""
        seen, last_new = set(), 0
        for reach in count() if self.names else [0]:
            if reach > last_new + 2 * _NEARBY:
                return
            # Now and then one below the usual start, in case a hypothesis such as T >= 1 is missing.
            offsets = [*range(reach + 1), *([1 - reach] if 2 <= reach <= 4 else [])]
            for each in product(offsets, repeat=len(self.names)):
                if not each or max(each) == reach or min(each) < 0:
                    chosen = self.placed(dict(zip(self.names, each, strict=True)))
                    key = None if chosen is None else tuple(chosen.values())
                    last_new = last_new if key in seen else reach
                    yield None if key in seen else chosen
                    seen.add(key)


def _conditions(statement: Statement) -> Iterator[Term]:
    """The hypotheses, and that an array has a coordinate."""
    parts = [part for each in statement.hypotheses for part in conjuncts(each)]
    parts += [size >= int(each.type is not Type.SUBSET) for each in statement.variables.values() for size in each.shape]
    return iter(dict.fromkeys(map(statement.shapes.resolved, parts) if statement.has_sizes else parts))


def _real_near(offset: int, low: Fraction | None, high: Fraction | None) -> Iterator[Fraction]:
    """For a real that sets a length, as eps does in ceiling(1/eps): both large values and small ones."""
    for step in range(abs(offset), abs(offset) + _NEARBY):
        if low is not None and high is not None:
            share = Fraction(1, step + 2)
            yield low + (high - low) * (share if offset >= 0 else 1 - share)
        else:
            distance = Fraction(step // 2 + 1) ** (-1 if step % 2 else 1)
            yield (low or 0) + distance if high is None else high - distance
