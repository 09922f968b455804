"""Interval arithmetic on many paths at once, in floats that are rounded outwards.

It encloses a value on the paths where there is one. That there is one almost surely is for tail bounds to show.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq

from ..core.arithmetic import RealFunction, coordinates, paired
from ..core.ops.logic import RELATIONS
from .numbers import HALF, ONE, ZERO, Maybe, Reals, Uncertain, Undecided, enclose, if_uncertain
from .tail_bounds import tail_bound

_OUTWARDS = 2.0**-47  # 32 units in the last place; NumPy's functions are within 4
_TINY = 1e-300
_LARGEST_WHOLE = 2.0**52


class IntervalBatch(Uncertain):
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
    if isinstance(x, Maybe):
        return IntervalBatch(np.float64(0), np.float64(1), True)
    if isinstance(x, bool) or (isinstance(x, fmpq) and x.q == 1 and abs(x) < 2**50):
        return IntervalBatch(np.float64(int(x)), np.float64(int(x)), True)
    if not abs(enclose(x)) < 1 / _TINY:
        raise Undecided
    ends = tail_bound(x)
    return _rounded(np.float64(ends.low), np.float64(ends.high))


class BatchReals(Reals):
    @if_uncertain
    def add(self, x: Any, y: Any) -> Any:
        x, y = as_batch(x), as_batch(y)
        return _rounded(x.low + y.low, x.high + y.high, x.whole and y.whole)

    @if_uncertain
    def neg(self, x: Any) -> Any:
        return -x

    @if_uncertain
    def mul(self, x: Any, y: Any) -> Any:
        if any(isinstance(each, fmpq) and each == 0 for each in (x, y)):
            return ZERO
        x, y = (self.absolute(x),) * 2 if x is y else (as_batch(x), as_batch(y))
        ends = [a * b for a in (x.low, x.high) for b in (y.low, y.high)]
        return _rounded(reduce(np.minimum, ends), reduce(np.maximum, ends), x.whole and y.whole)

    @if_uncertain
    def reciprocal(self, x: Any) -> Any:
        is_apart = (x.low > 0) | (x.high < 0)
        return _rounded(np.where(is_apart, 1 / x.high, -np.inf), np.where(is_apart, 1 / x.low, np.inf))

    @if_uncertain
    def sign(self, x: Any) -> int:
        raise Undecided

    @if_uncertain
    def integer(self, x: Any) -> int | None:
        raise Undecided

    @if_uncertain
    def maximum(self, x: Any, y: Any) -> Any:
        x, y = as_batch(x), as_batch(y)
        return IntervalBatch(np.maximum(x.low, y.low), np.maximum(x.high, y.high), x.whole and y.whole)

    @if_uncertain
    def minimum(self, x: Any, y: Any) -> Any:
        return -self.maximum(self.neg(x), self.neg(y))

    @if_uncertain
    def absolute(self, x: Any) -> Any:
        return self.maximum(self.maximum(x, -x), ZERO)

    @if_uncertain
    def floor(self, x: Any) -> Any:
        return _rounded(np.floor(x.low), np.floor(x.high), True)

    @if_uncertain
    def power(self, x: Any, y: Any) -> Any:
        if isinstance(y, fmpq) and y.q == 1:
            return self._whole_power(x, int(y.p))
        if isinstance(y, fmpq) and y == HALF:
            return _rounded(np.sqrt(np.maximum(x.low, 0)), np.sqrt(x.high))
        raised = self.exp(self.mul(y, self.log(as_batch(x))))
        # A base that is not positive can have a power too, if the exponent turns out to be an integer.
        is_plain = isinstance(y, fmpq) | (as_batch(x).low > 0)
        return IntervalBatch(
            np.where(is_plain, np.maximum(raised.low, 0), -np.inf), np.where(is_plain, raised.high, np.inf)
        )

    @if_uncertain
    def _whole_power(self, x: Any, n: int) -> Any:
        if n < 2:
            return ONE if n == 0 else x if n == 1 else self._whole_power(self.reciprocal(x), -n)
        square = self._whole_power(self.mul(x, x), n // 2)
        return self.mul(square, x) if n % 2 else square

    @if_uncertain
    def exp(self, x: Any) -> Any:
        return _rounded(np.exp(x.low), np.exp(x.high))

    @if_uncertain
    def log(self, x: Any) -> Any:
        return _rounded(np.log(x.low), np.log(x.high))

    @if_uncertain
    def function(self, function: RealFunction, x: Any) -> Any:
        floats = getattr(np, function.floats.__name__, None) or np.vectorize(function.floats, otypes=[float])
        if function.shape == "wave":
            value, width = floats(x.low), (x.high - x.low) * (1 + _OUTWARDS) + _OUTWARDS
            return _rounded(value - width, value + width)
        x = self.absolute(x) if function.shape == "even" else x
        return _rounded(floats(x.low), floats(x.high))

    @if_uncertain
    def related(self, op: str, left: Any, right: Any) -> Any:
        gap = paired(self.sub, left, right)
        assert op in ("==", "!=") or not isinstance(gap, tuple)
        gap = as_batch(reduce(self.maximum, map(self.absolute, coordinates(gap))) if isinstance(gap, tuple) else gap)
        possible = {-1: gap.low < 0, 0: (gap.low <= 0) & (gap.high >= 0), 1: gap.high > 0}
        may_hold, may_fail = (
            reduce(np.logical_or, (can for sign, can in possible.items() if (sign in RELATIONS[op]) == truth))
            for truth in (True, False)
        )
        return IntervalBatch(1.0 - may_fail, 1.0 * may_hold, True)

    @if_uncertain
    def negated(self, truth: Any) -> Any:
        return IntervalBatch(1 - truth.high, 1 - truth.low, True)

    @if_uncertain
    def both(self, one: Any, other: Any) -> Any:
        return self.minimum(as_batch(one), as_batch(other))

    @if_uncertain
    def either(self, test: Any, yes: Any, no: Any) -> Any:
        test, x, y = map(as_batch, (test, yes, no))

        def end(one: Any, other: Any, outer: Any) -> Any:
            return np.where(test.low == 1, one, np.where(test.high == 0, other, outer(one, other)))

        return IntervalBatch(end(x.low, y.low, np.minimum), end(x.high, y.high, np.maximum), x.whole and y.whole)
