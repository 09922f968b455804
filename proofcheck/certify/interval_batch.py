"""Interval arithmetic on many paths at once, in floats that are rounded outwards.

It encloses a value on the paths where there is one. That there is one almost surely is for envelopes to show.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq

from ..core.signatures import QUANTIFIERS, RELATIONS
from ..core.terms import Over, Term
from .evaluate import Result, Scope, paired
from .numbers import HALF, ONE, ZERO, Reals, Undecided, enclose
from .space import Path
from .tail_bounds import tail_bound

_OUTWARDS = 2.0**-47  # 32 units in the last place; NumPy's functions are within 4
_TINY = 1e-300
_LARGEST_WHOLE = 2.0**52
_RISING = {"exp": np.exp, "log": np.log, "atan": np.arctan, "tanh": np.tanh, "sinh": np.sinh}


class IntervalBatch:
    """A condition is 0 or 1. Ends that are `whole` are integers, so ties between them can be told."""

    def __init__(self, low: Any, high: Any, whole: bool = False) -> None:
        self.low, self.high, self.whole = low, high, whole

    def __neg__(self) -> IntervalBatch:
        return IntervalBatch(-self.high, -self.low, self.whole)

    def __bool__(self) -> bool:
        raise Undecided


def _rounded(low: Any, high: Any, whole: bool = False) -> IntervalBatch:
    """fmax and fmin turn a NaN into no bound at all."""
    if whole and np.min(low) > -_LARGEST_WHOLE and np.max(high) < _LARGEST_WHOLE:
        return IntervalBatch(low, high, True)
    return IntervalBatch(
        np.fmax(low - (abs(low) * _OUTWARDS + _TINY), -np.inf), np.fmin(high + (abs(high) * _OUTWARDS + _TINY), np.inf)
    )


def as_batch(x: Any) -> IntervalBatch:
    if isinstance(x, IntervalBatch):
        return x
    if isinstance(x, bool) or (isinstance(x, fmpq) and x.q == 1 and abs(x) < 2**50):
        return IntervalBatch(np.float64(int(x)), np.float64(int(x)), True)
    if not abs(enclose(x)) < 1 / _TINY:
        raise Undecided
    ends = tail_bound(x)
    return _rounded(np.float64(ends.low), np.float64(ends.high))


def _varies(*values: Any) -> bool:
    return any(_varies(*each) if isinstance(each, tuple) else isinstance(each, IntervalBatch) for each in values)


class BatchReals(Reals):
    def add(self, x: Any, y: Any) -> Any:
        if not _varies(x, y):
            return super().add(x, y)
        x, y = as_batch(x), as_batch(y)
        return _rounded(x.low + y.low, x.high + y.high, x.whole and y.whole)

    def neg(self, x: Any) -> Any:
        return -x if _varies(x) else super().neg(x)

    def mul(self, x: Any, y: Any) -> Any:
        if not _varies(x, y):
            return super().mul(x, y)
        if any(isinstance(each, fmpq) and each == 0 for each in (x, y)):
            return ZERO
        x, y = (self.absolute(x),) * 2 if x is y else (as_batch(x), as_batch(y))
        ends = [a * b for a in (x.low, x.high) for b in (y.low, y.high)]
        return _rounded(reduce(np.minimum, ends), reduce(np.maximum, ends), x.whole and y.whole)

    def reciprocal(self, x: Any) -> Any:
        if not _varies(x):
            return super().reciprocal(x)
        is_apart = (x.low > 0) | (x.high < 0)
        return _rounded(np.where(is_apart, 1 / x.high, -np.inf), np.where(is_apart, 1 / x.low, np.inf))

    def sign(self, x: Any) -> int:
        if _varies(x):
            raise Undecided
        return super().sign(x)

    def integer(self, x: Any) -> int | None:
        if _varies(x):
            raise Undecided
        return super().integer(x)

    def maximum(self, x: Any, y: Any) -> Any:
        if not _varies(x, y):
            return super().maximum(x, y)
        x, y = as_batch(x), as_batch(y)
        return IntervalBatch(np.maximum(x.low, y.low), np.maximum(x.high, y.high), x.whole and y.whole)

    def minimum(self, x: Any, y: Any) -> Any:
        return -self.maximum(self.neg(x), self.neg(y)) if _varies(x, y) else super().minimum(x, y)

    def absolute(self, x: Any) -> Any:
        return self.maximum(self.maximum(x, -x), ZERO) if _varies(x) else super().absolute(x)

    def floor(self, x: Any) -> Any:
        return _rounded(np.floor(x.low), np.floor(x.high), True) if _varies(x) else super().floor(x)

    def power(self, x: Any, y: Any) -> Any:
        if not _varies(x, y):
            return super().power(x, y)
        if isinstance(y, fmpq) and y.q == 1:
            return self._whole_power(x, int(y.p))
        if isinstance(y, fmpq) and y == HALF:
            return _rounded(np.sqrt(np.maximum(x.low, 0)), np.sqrt(x.high))
        raised = self.function("exp", self.mul(y, self.function("log", as_batch(x))))
        # A base that is not positive can have a power too, if the exponent turns out to be an integer.
        is_plain = isinstance(y, fmpq) | (as_batch(x).low > 0)
        return IntervalBatch(
            np.where(is_plain, np.maximum(raised.low, 0), -np.inf), np.where(is_plain, raised.high, np.inf)
        )

    def _whole_power(self, x: Any, n: int) -> Any:
        if not _varies(x):
            return super()._whole_power(x, n)
        if n < 2:
            return ONE if n == 0 else x if n == 1 else self._whole_power(self.reciprocal(x), -n)
        square = self._whole_power(self.mul(x, x), n // 2)
        return self.mul(square, x) if n % 2 else square

    def function(self, name: str, x: Any) -> Any:
        if not _varies(x):
            return super().function(name, x)
        if name in ("sin", "cos"):
            value, width = getattr(np, name)(x.low), (x.high - x.low) * (1 + _OUTWARDS) + _OUTWARDS
            return _rounded(value - width, value + width)
        if name == "cosh":
            size = self.absolute(x)
            return _rounded(np.cosh(size.low), np.cosh(size.high))
        if name not in _RISING:
            raise Undecided
        return _rounded(_RISING[name](x.low), _RISING[name](x.high))


def _chosen(test: IntervalBatch, yes: Any, no: Any) -> IntervalBatch:
    x, y = as_batch(yes), as_batch(no)

    def end(one: Any, other: Any, outer: Any) -> Any:
        return np.where(test.low == 1, one, np.where(test.high == 0, other, outer(one, other)))

    return IntervalBatch(end(x.low, y.low, np.minimum), end(x.high, y.high, np.maximum), x.whole and y.whole)


def _negated(truth: Any) -> Any:
    return IntervalBatch(1 - truth.high, 1 - truth.low, True) if _varies(truth) else not truth


class LanePath(Path):
    """The evaluator of one row of the table, on a batch of draws."""

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        if isinstance(term, Over) and term.op in QUANTIFIERS:
            indices = range(self.index(term.low, scope), self.index(term.high, scope) + 1)
            truths = (self.value(term.body, {**scope, term.index: fmpq(k)}) for k in indices)
            return self._joined(term.op == "ForAll", truths)
        return super().value(term, scope)

    def _joined(self, is_all: bool, truths: Iterator[Any]) -> Any:
        result: Any = is_all
        for truth in truths:
            if _varies(truth):
                result = (self.reals.minimum if is_all else self.reals.maximum)(as_batch(result), truth)
            elif truth != is_all:
                return truth
        return result

    def _apply(self, op: str, parts: tuple[Term, ...], scope: Scope) -> Result:
        if op in ("and", "or"):
            return self._joined(op == "and", (self.value(part, scope) for part in parts))
        if op == "not":
            return _negated(self.value(parts[0], scope))
        if op != "if":
            return super()._apply(op, parts, scope)
        if not _varies(test := self.value(parts[0], scope)):
            return self.value(parts[1] if test else parts[2], scope)
        yes, no = (self.value(part, scope) for part in parts[1:])
        return paired(lambda x, y: _chosen(test, x, y), yes, no)

    def related(self, op: str, left: Result, right: Result) -> Any:
        if not _varies(left, right):
            return super().related(op, left, right)
        gap = self.difference(left, right)
        if isinstance(gap, tuple):
            gap = reduce(self.reals.maximum, map(self.reals.absolute, gap))
        gap = as_batch(gap)
        possible = {-1: gap.low < 0, 0: (gap.low <= 0) & (gap.high >= 0), 1: gap.high > 0}
        may_hold, may_fail = (
            reduce(np.logical_or, (can for sign, can in possible.items() if (sign in RELATIONS[op]) == truth))
            for truth in (True, False)
        )
        return IntervalBatch(1.0 - may_fail, 1.0 * may_hold, True)
