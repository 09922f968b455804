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

from ..core.arithmetic import coordinates, each_of, paired
from ..core.ops.distributions import DISTRIBUTIONS, Continuous, Standard, TwoPoint
from ..core.ops.elementary import REAL_FUNCTIONS
from ..core.points import Point
from ..core.randomness import integrand
from ..core.statement import Statement
from ..core.terms import ZERO, Apply, Term
from .evaluate import OutOfSteps, Result, Scope
from .interval_batch import BatchReals, IntervalBatch, as_batch
from .judge import ERROR_PROBABILITY, Outcome, judged
from .numbers import ONE, Ball, Real, Undecided, Undefined, is_uncertain
from .space import OutcomeSpace
from .symbolic import Symbolic, has_symbols
from .tail_bounds import TailBound, tail_bound
from .well_formed import is_well_formed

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
        super().__init__(statement, point, Symbolic(_EXACT_BITS, ties=False), _STEPS)
        self._samples, self._shares, self._spend = samples, shares, spend
        self.lacks_bound = False  # for some mean, so that more samples would not help
        self._rng, self._batch_reals = np.random.default_rng(seed), BatchReals(_EXACT_BITS, ties=False)

    def outcome(self) -> Outcome:
        statement = replace(self.statement, goal=as_mean(self.statement, self.statement.goal))
        try:
            return judged(statement, self._point, self.outcomes).outcome
        except (Undecided, OutOfSteps):
            return Outcome.UNDECIDED

    def _mean(self, term: Term, scope: Scope) -> Result:
        try:
            with np.errstate(all="ignore"):
                return self._bracketed(integrand(term), scope)
        except Undecided:
            self.lacks_bound = True
            raise

    def _bracketed(self, body: Term, scope: Scope) -> Result:
        if not is_uncertain(whole := self.weighted(body, scope)) or has_symbols(whole):
            return whole
        bounds = [tail_bound(each) for each in coordinates(whole)]
        brackets = [_Bracket(self, each, self._samples, next(self._shares)) for each in bounds]
        at_once = min(_MOST_LANES, max(_FEWEST_LANES, _NUMBERS_AT_ONCE // max(1, self.tails.count)))
        for first in range(0, self._samples, at_once):
            lanes = min(at_once, self._samples - first)
            value = self._simulated(body, scope, lanes)
            for k, bracket in enumerate(brackets):
                bracket.add(as_batch(coordinates(value)[k] if isinstance(value, tuple) else value), lanes)
        means = (each.ball() for each in brackets)
        return each_of(lambda _: next(means), whole)

    def _simulated(self, body: Term, scope: Scope, lanes: int) -> Result:
        """The draws are independent of the table, so one batch of them serves all its rows."""
        laws, reals, parts = self.laws, self._batch_reals, []
        self._spend(_STEPS_PER_DRAW * self.tails.count * (lanes + _OVERHEAD))
        draws = [self._drawn(laws[name], lanes) for name, number in self._counts.items() for _ in range(number)]
        for weight, row in self._table():
            path = self.outcome_at(row, iter(draws))
            path.reals = reals
            try:
                parts.append(paired(reals.mul, weight, path.value(body, scope)))
            except Undefined:
                raise Undecided from None  # in a branch that is almost never taken
            self._spend((self._share - path.steps_left) * (lanes + _OVERHEAD))
        return reduce(lambda x, y: paired(reals.add, x, y), parts)

    def _drawn(self, law: Term, lanes: int) -> Any:
        reals, distribution = self._batch_reals, DISTRIBUTIONS[law.op]
        if isinstance(distribution, Continuous):
            location, scale = self.fixed(*distribution.location_and_scale(*law.parts))
            return reals.add(location, reals.mul(scale, self._standard(distribution.standard, lanes)))
        assert isinstance(distribution, TwoPoint)
        (chance,) = self.fixed(distribution.chance(*law.parts))
        is_one = reals.related(">", chance, self._standard(Standard.UNIFORM, lanes))
        return reals.either(is_one, ONE, fmpq(distribution.other))

    def _standard(self, standard: Standard, lanes: int) -> Any:
        reals, low = self._batch_reals, self._rng.random(lanes)
        uniform: Any = IntervalBatch(low, low + 2.0**-53)  # NumPy gives the first 53 bits of a uniform number
        if standard == Standard.UNIFORM:
            return uniform
        if standard == Standard.EXPONENTIAL:
            return -reals.log(uniform)
        # Box and Muller
        radius = reals.sqrt(reals.mul(fmpq(2), self._standard(Standard.EXPONENTIAL, lanes)))
        return reals.mul(
            radius, reals.function(REAL_FUNCTIONS["cos"], reals.mul(reals.mul(fmpq(2), reals.pi()), uniform))
        )


class SampleMeans(Sampled):
    """The means of the samples themselves, as wide as rounding makes them. They say nothing of the true means."""

    def _bracketed(self, body: Term, scope: Scope) -> Result:
        def mean(values: Any) -> Real:
            lanes = as_batch(values)
            return Ball(arb(float(np.mean(lanes.low))).union(arb(float(np.mean(lanes.high)))))

        value = self._simulated(body, scope, self._samples)
        return each_of(mean, value)


class _Bracket:
    """Maurer and Pontil's empirical Bernstein inequality, for the lower and the upper ends of clipped samples."""

    def __init__(self, space: OutcomeSpace, bound: TailBound, samples: int, share: float) -> None:
        self._confidence, self._samples = math.log(4 / share), samples
        cuts = []
        for cut in filter(None, (space.tails.cut(bound, reach) for reach in _REACHES)):
            size, lost = (math.nextafter(float(each), math.inf) for each in cut)
            low, high = max(bound.low, -size), min(bound.high, size)
            error = 7 * (high - low) * self._confidence / (3 * (samples - 1)) + lost + _SUMMING_ERROR * max(-low, high)
            if low <= high and error < 1e150:
                cuts.append((error, low, high))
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
