"""A point whose means come from a kernel's samples. It only nominates: `certify.sampling` has the test."""

from __future__ import annotations

import math

from flint import arb, fmpq

from ...certify.evaluate import Result, Scope
from ...certify.numbers import Ball, Real, Undecided
from ...certify.space import OutcomeSpace
from ...certify.tail_bounds import Bounding, tail_bound
from ...core.arithmetic import coordinates
from ...core.points import Point
from ...core.randomness import integrand
from ...core.statement import Statement
from ...core.terms import Term
from .paths import Paths, Summary, summaries

_STEPS = 2_000_000
_STANDARD_ERRORS = 3.0
_ROUNDING = 1e-9
_HEAVY = 1.3  # a tail index below this suggests that there is no mean


class NoMean(Exception):
    """The samples look like those of a quantity that is not integrable."""


class Estimate(OutcomeSpace):
    def __init__(
        self, statement: Statement, point: Point, paths: Paths, dimension: int, samples: int, seed: tuple[int, ...]
    ) -> None:
        super().__init__(statement, point, Bounding(512, ties=False), _STEPS)
        self._paths, self._dimension, self._samples, self._seed = paths, dimension, samples, seed
        self._kept: dict[object, tuple[list[Summary], tuple[int, ...]]] = {}
        self._has_bars = False

    def with_error_bars(self) -> Estimate:
        """The same samples, with a few standard errors around each mean. Those promise nothing."""
        wider = Estimate(self.statement, self._point, self._paths, self._dimension, self._samples, self._seed)
        wider._kept, wider._has_bars = self._kept, True
        return wider

    def _mean(self, term: Term, scope: Scope) -> Result:
        body = integrand(term)
        if self.is_listed or not self.statement.randomness.is_random(body):
            return super()._mean(term, scope)
        prepared = self._paths.integrand(body, frozenset(scope), self._dimension)
        if (key := (body, *scope.items())) not in self._kept:
            batches = self._paths.samples(self, prepared, scope, self._samples, self._seed)
            self._kept[key] = summaries(batches)
        found, shape = self._kept[key]
        overflows = not all(math.isfinite(each.variance) for each in found)
        if (overflows or any(each.tail_index < _HEAVY for each in found)) and not self._is_integrable(body, scope):
            raise NoMean
        if overflows:
            raise Undecided
        means: list[Result] = [self._likely(each) for each in found]
        for size in reversed(shape):
            means = [tuple(means[k : k + size]) for k in range(0, len(means), size)]
        return means[0]

    def _is_integrable(self, body: Term, scope: Scope) -> bool:
        try:
            value = self.weighted(body, scope)
            return all(self.tails.mean(tail_bound(each)) for each in coordinates(value))
        except Undecided:
            return False

    def _likely(self, found: Summary) -> Real:
        if not self._has_bars:
            return fmpq(*found.mean.as_integer_ratio())
        error = _STANDARD_ERRORS * math.sqrt(found.variance / found.count) + _ROUNDING * abs(found.mean)
        return Ball(arb(found.mean, error))
