"""The test behind `likely-false`: a point is judged with each mean bracketed on fresh samples.

The samples are enclosed in intervals, from the uniform numbers on, so no rounding can decide the test.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import count
from typing import Any

import numpy as np
from flint import arb, fmpq

from ..core.points import Point
from ..core.randomness import integrand
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Term
from .evaluate import OutOfSteps, Result, Scope, paired
from .interval_batch import BatchReals, IntervalBatch, LanePath, as_batch
from .judge import ERROR_PROBABILITY, Outcome, is_well_formed, judged
from .numbers import ONE, Ball, Real, Undecided, Undefined
from .space import OutcomeSpace
from .tail_bounds import Bounding, TailBound, is_uncertain, tail_bound

_SEARCHES = 1000  # that may run for one claim, and share the error probability
_STEPS = 5_000_000
_EXACT_BITS = 512
_NUMBERS_AT_ONCE, _FEWEST_LANES, _MOST_LANES = 2**21, 256, 2**13
_STEPS_PER_DRAW = 6
_OVERHEAD = 600  # of a step, in lanes
_SUMMING_ERROR = 1e-9  # of the range
_REACHES = (*range(1, 13), *range(14, 64, 4), 128)


def error_shares() -> Iterator[float]:
    """One for each bracket that a search will ever make. They add up to its share of the error probability."""
    return (ERROR_PROBABILITY / _SEARCHES / (k * (k + 1)) for k in count(1))


def as_mean(statement: Statement, condition: Term) -> Term:
    return Apply("P", ~condition) <= ZERO if statement.randomness.is_random(condition) else condition


class Sampled(OutcomeSpace):
    """`seed` must not have been used in choosing the point. `spend` is told of the steps taken, times their lanes."""

    def __init__(
        self,
        statement: Statement,
        point: Point,
        samples: int,
        seed: tuple[int, ...],
        shares: Iterator[float],
        spend: Callable[[float], None] = lambda steps: None,
    ) -> None:
        if not is_well_formed(statement, point):
            raise Undecided
        super().__init__(statement, point, Bounding(_EXACT_BITS, ties=False), _STEPS)
        self._samples, self._shares, self._spend = samples, shares, spend
        self.lacks_bound = False  # for some mean, so that more samples would not help
        self._rng, self._batch_reals = np.random.default_rng(seed), BatchReals(_EXACT_BITS, ties=False)

    def outcome(self) -> Outcome:
        statement = replace(self.statement, goal=as_mean(self.statement, self.statement.goal))
        try:
            return judged(statement, self._point, self.outcomes).outcome
        except (Undecided, OutOfSteps):
            return Outcome.UNDECIDED

    def _mean(self, term: Apply, scope: Scope) -> Result:
        try:
            with np.errstate(all="ignore"):
                return self._bracketed(integrand(term), scope)
        except Undecided:
            self.lacks_bound = True
            raise

    def _bracketed(self, body: Term, scope: Scope) -> Result:
        if not is_uncertain(whole := self.weighted(body, scope)):
            return whole
        bounds = [tail_bound(each) for each in (whole if isinstance(whole, tuple) else (whole,))]
        brackets = [_Bracket(self, each, self._samples, next(self._shares)) for each in bounds]
        at_once = min(_MOST_LANES, max(_FEWEST_LANES, _NUMBERS_AT_ONCE // max(1, self.tails.count)))
        for first in range(0, self._samples, at_once):
            lanes = min(at_once, self._samples - first)
            value = self._simulated(body, scope, lanes)
            for k, bracket in enumerate(brackets):
                bracket.add(as_batch(value[k] if isinstance(value, tuple) else value), lanes)
        means = tuple(each.ball() for each in brackets)
        return means if isinstance(whole, tuple) else means[0]

    def _simulated(self, body: Term, scope: Scope, lanes: int) -> Result:
        """The draws are independent of the table, so one batch of them serves all its rows."""
        laws, reals, parts = self.statement.randomness.laws, self._batch_reals, []
        self._spend(_STEPS_PER_DRAW * self.tails.count * (lanes + _OVERHEAD))
        draws = [self._drawn(laws[name], lanes) for name, number in self._counts.items() for _ in range(number)]
        for weight, row in self._table():
            path = self.outcome_at(row, iter(draws), LanePath)
            path.reals = reals
            try:
                parts.append(paired(reals.mul, weight, path.value(body, scope)))
            except Undefined:
                raise Undecided from None  # in a branch that is almost never taken
            self._spend((self._share - path.steps_left) * (lanes + _OVERHEAD))
        return reduce(lambda x, y: paired(reals.add, x, y), parts)

    def _drawn(self, law: Apply, lanes: int) -> Any:
        reals, values = self._batch_reals, self.parameters(law)

        def uniform() -> Any:
            """NumPy gives the first 53 bits of a uniform number."""
            return IntervalBatch(low := self._rng.random(lanes), low + 2.0**-53)

        def exponential() -> Any:
            return -reals.function("log", uniform())

        if law.op == "Uniform":
            return reals.add(values[0], reals.mul(reals.sub(values[1], values[0]), uniform()))
        if law.op == "Exponential":
            return reals.div(exponential(), values[0])
        if law.op == "Normal":  # Box and Muller
            angle = reals.mul(reals.mul(fmpq(2), reals.pi()), uniform())
            standard = reals.mul(reals.sqrt(reals.mul(fmpq(2), exponential())), reals.function("cos", angle))
            return reals.add(values[0], reals.mul(values[1], standard))
        margin = as_batch(reals.sub(values[0] if values else fmpq(1, 2), uniform()))
        heads: Any = IntervalBatch(1.0 * (margin.low > 0), 1.0 * (margin.high > 0), True)
        return heads if values else reals.sub(reals.add(heads, heads), ONE)


class SampleMeans(Sampled):
    """The means of the samples themselves, as wide as rounding makes them. They say nothing of the true means."""

    def _bracketed(self, body: Term, scope: Scope) -> Result:
        def mean(values: Any) -> Real:
            lanes = as_batch(values)
            return Ball(arb(float(np.mean(lanes.low))).union(arb(float(np.mean(lanes.high)))))

        value = self._simulated(body, scope, self._samples)
        return tuple(map(mean, value)) if isinstance(value, tuple) else mean(value)


class _Bracket:
    """Maurer and Pontil's empirical Bernstein inequality, for the lower and the upper ends of clipped samples."""

    def __init__(self, space: OutcomeSpace, bound: TailBound, samples: int, share: float) -> None:
        self._confidence, self._samples = math.log(4 / share), samples
        cuts = []
        for cut in filter(None, (space.tails.cut(bound, reach) for reach in _REACHES)):
            size, lost = (math.nextafter(float(each), math.inf) for each in cut)
            low, high = max(bound.low, -size), min(bound.high, size)
            error = 7 * (high - low) * self._confidence / (3 * (samples - 1)) + lost + _SUMMING_ERROR * max(-low, high)
            cuts += [(error, low, high)] * (low <= high and error < 1e150)
        if not cuts:
            raise Undecided
        self._error, self._low, self._high = min(cuts)  # chosen without a look at the samples
        self._batches: list[tuple[int, Any, Any]] = []

    def add(self, values: IntervalBatch, lanes: int) -> None:
        ends = np.clip([np.broadcast_to(each, lanes) for each in (values.low, values.high)], self._low, self._high)
        self._batches.append((lanes, ends.mean(1), ends.var(1)))

    def ball(self) -> Real:
        n = self._samples
        mean = sum(lanes * means for lanes, means, _ in self._batches) / n
        variance = sum(lanes * (own + (means - mean) ** 2) for lanes, means, own in self._batches) / (n - 1)
        low, high = mean + np.array([-1, 1]) * (np.sqrt(2 * variance * self._confidence / n) + self._error)
        return Ball(arb(float(low)).union(arb(float(high))))
