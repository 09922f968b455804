"""Linear equations and inequalities in unknown numbers, any of which can be given a value along the way."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

import z3
from flint import fmpq

Unknown = Hashable
Affine = dict[Any, fmpq]  # the weight of each unknown, and the constant under None
Scalar: TypeAlias = fmpq | Affine

ZERO, ONE = fmpq(0), fmpq(1)
TESTS = {">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


class Interval(NamedTuple):
    low: fmpq | None = None
    high: fmpq | None = None
    excluded: tuple[fmpq, ...] = ()

    def has(self, value: fmpq) -> bool:
        is_between = (self.low is None or self.low <= value) and (self.high is None or value <= self.high)
        return is_between and value not in self.excluded


class Constraint(NamedTuple):
    """The value stands in this relation to 0."""

    value: Scalar
    op: str
    source: int
    sides: tuple[Scalar, ...] = ()  # of which the value is the difference


def total(values: Iterable[Scalar]) -> Scalar:
    constant, weights = ZERO, Affine()
    for value in values:
        if type(value) is not dict:
            constant += value
        elif weights:
            for key, weight in value.items():
                weights[key] = weights[key] + weight if key in weights else weight
        else:
            weights = value.copy()
    return _tidied(weights, constant) if weights else constant


def _tidied(weights: Affine, constant: fmpq) -> Scalar:
    constant += weights.pop(None, ZERO)
    if not all(weights.values()):
        weights = {key: weight for key, weight in weights.items() if weight}
    if not weights:
        return constant
    weights[None] = constant
    return weights


def scaled(value: Scalar, factor: fmpq) -> Scalar:
    if type(value) is not dict:
        return value * factor
    return {key: weight * factor for key, weight in value.items()} if factor else ZERO


class LinearSystem:
    def __init__(self, choose: Callable[[Unknown, Interval], fmpq], rank: Callable[[Unknown], float]) -> None:
        """An unknown of low rank is the first to be given a value, and the last to be solved for."""
        self._choose, self._rank = choose, rank
        self._solved: dict[Unknown, Scalar] = {}
        self._constraints: list[Constraint] = []
        self._about: dict[Unknown, list[Constraint]] = {}

    def current(self, value: Scalar) -> Scalar:
        solved = self._solved
        if type(value) is not dict or solved.keys().isdisjoint(value):
            return value
        constant, weights = ZERO, Affine()
        for key, weight in value.items():
            if (own := solved.get(key)) is None:
                weights[key] = weights[key] + weight if key in weights else weight
                continue
            if type(own) is dict:
                own = solved[key] = self.current(own)
            if type(own) is not dict:
                constant += own * weight
                continue
            for other, factor in own.items():
                weights[other] = weights[other] + factor * weight if other in weights else factor * weight
        return _tidied(weights, constant)

    def unknowns(self, value: Scalar) -> list[Unknown]:
        value = self.current(value)
        return sorted(filter(None, value), key=self._rank) if type(value) is dict else []

    def number(self, value: Scalar) -> fmpq:
        """Gives values to its unknowns."""
        if type(value := self.current(value)) is not dict:
            return value
        for each in self.unknowns(value):
            self._solved[each] = self._choose(each, self._interval(each))
        return self.current(value)

    def square(self, value: Scalar) -> fmpq:
        """Gives values to its unknowns, and moves the last a little if that gives it a rational root."""
        *others, last = self.unknowns(value) or [None]
        if last is None or self._rank(last) < 1:  # it is a count
            return self.number(value)
        for each in others:
            self.number({each: ONE})
        line, interval = self.current(value), self._interval(last)
        number = self.number(line)
        if isinstance(line, dict) and number > 0 and not (number.p * number.q).is_square():
            below = (16 * number.p * number.q).isqrt()
            moved = (
                self._solved[last] + (fmpq(e, 4 * number.q) ** 2 - number) / line[last] for e in (below, below + 1)
            )
            self._solved[last] = next(filter(interval.has, moved), self._solved[last])
        return self.number(line)

    def product(self, one: Scalar, other: Scalar) -> Scalar:
        one, other = self.current(one), self.current(other)
        if type(one) is not dict or type(other) is not dict:
            return scaled(one, other) if type(other) is not dict else scaled(other, one)
        ranks = [max(map(self._rank, filter(None, each))) for each in (one, other)]
        low, high = (one, other) if ranks[0] <= ranks[1] else (other, one)
        factor = self.number(low)
        return scaled(self.current(high), factor)

    def require(self, value: Scalar, op: str, source: int, sides: tuple[Scalar, ...] = ()) -> None:
        unknowns = self.unknowns(value := self.current(value))
        if op == "==" and unknowns:
            assert isinstance(value, dict)
            last = unknowns[-1]
            self._solved[last] = total([scaled({k: w for k, w in value.items() if k != last}, -1 / value[last])])
            for each in unknowns[:-1]:
                self._about.setdefault(each, []).extend(self._about.get(last, ()))
            return
        self._constraints.append(constraint := Constraint(value, op, source, sides))
        for each in unknowns:
            self._about.setdefault(each, []).append(constraint)

    def _interval(self, unknown: Unknown) -> Interval:
        """From the constraints in which no other is left."""
        lows, highs, excluded = list[fmpq](), list[fmpq](), list[fmpq]()
        for each in self._about.get(unknown, ()):
            value = self.current(each.value)
            if isinstance(value, dict) and value.keys() - {None} == {unknown}:
                root = -value.get(None, ZERO) / value[unknown]
                excluded += [root] if each.op != ">=" else []
                if each.op != "!=":
                    (lows if value[unknown] > 0 else highs).append(root)
        return Interval(max(lows, default=None), min(highs, default=None), tuple(excluded))

    def violated(self) -> list[int]:
        """The sources of the constraints that fail with the values so far."""
        values = ((self.current(each.value), each) for each in self._constraints)
        return [each.source for value, each in values if not isinstance(value, dict) and not TESTS[each.op](value, 0)]

    def shortfalls(self) -> dict[int, float]:
        """Gives values to all unknowns. For each source that fails, by what share of its sides."""
        for unknown in sorted(self._about, key=self._rank):
            self.number({unknown: ONE})
        found: dict[int, float] = {}
        for each in self._constraints:
            if not TESTS[each.op](value := self.number(each.value), 0):
                size = sum((abs(self.number(side)) for side in each.sides), ZERO)
                share = float(abs(value) / size) if value and abs(value) < size else 1.0
                found[each.source] = found.get(each.source, 0.0) + share
        return found

    def finish(self, context: Callable[[], z3.Context] | None) -> list[int]:
        """Gives values to all unknowns: one by one, and if that fails all at once with Z3."""
        if violated := self.violated():
            return violated
        before = dict(self._solved)
        for each in sorted(self._about, key=self._rank):
            self.number({each: ONE})
        if not (violated := self.violated()) or context is None:
            return violated
        tried, self._solved = self._solved, before
        if (model := self._model(context())) is None:
            self._solved = tried
            return violated
        self._solved |= model
        return []

    def _model(self, context: z3.Context) -> dict[Unknown, Scalar] | None:
        rows = [(value, e.op) for e in self._constraints if isinstance(value := self.current(e.value), dict)]
        names = {
            key: f"v{k}" for k, key in enumerate(dict.fromkeys(e for row, _ in rows for e in row if e is not None))
        }
        script = "".join(f"(declare-const {each} Real)" for each in names.values())
        for row, op in rows:
            addends = (f"(* {_text(weight)} {names.get(key, '1.0')})" for key, weight in row.items())
            script += f"(assert ({'distinct' if op == '!=' else op} (+ 0.0 {' '.join(addends)}) 0.0))"
        solver = z3.SimpleSolver(context)
        solver.set("rlimit", 200_000)
        solver.from_string(script)
        if solver.check() != z3.sat:
            return None
        model = solver.model()
        return {key: fmpq(model.eval(z3.Real(name, context), True).as_string()) for key, name in names.items()}


def _text(number: fmpq) -> str:
    size = f"(/ {abs(number.p)}.0 {number.q}.0)"
    return size if number >= 0 else f"(- {size})"
