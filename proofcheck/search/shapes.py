"""The search over shapes of sequences. Hypothesis steers them towards a violation, and then towards a shorter one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count, cycle

from ..meter import Spent
from .explorer import NOISE, Explorer
from .floats import Candidate
from .levels import Fit, Levels
from .long_horizons import horizons, sizes_at
from .pieces import CHOICES, MOST_PIECES, Piece

_EXAMPLES = 60  # Hypothesis draws half of them, and climbs with the rest
# A run keeps to one horizon. Otherwise it would be steered to the shortest, where many true bounds are tight.
_HORIZONS = (96, 384, 32)
_SHORT = 24  # terms, which a climb moves well enough one by one
_LONG = 1024
_NO_SCORE = -1e9


class Shapes:
    def __init__(self, explorer: Explorer, seed: int) -> None:
        self._explorer, self._meter = explorer, explorer.meter
        self._levels = Levels(explorer, seed)
        self._seeds, self._horizons = count(seed * 1_000_003), cycle(_HORIZONS)
        self._leader: Fit | None = None  # of this run
        self._horizon = 0

    @cached_property
    def applies(self) -> bool:
        """Not under an equality, which few shapes would meet."""
        if not self._levels.shaped or self._explorer.prepared.equalities:
            return False
        sizes = sizes_at(self._explorer, _HORIZONS[0])
        lengths = sizes and self._explorer.sizes.lengths(sizes)
        return bool(lengths and max(lengths.get(name, 0) for name in self._levels.shaped) > _SHORT)

    def seek(self) -> None:
        """One run, which ends at the first counterexample."""

        def score(pieces: Sequence[Piece]) -> float:
            if (fit := self._fit(pieces)) is None:
                return _NO_SCORE
            if fit.candidate.score > NOISE and self._certifies(fit, self._shortest(pieces, fit)[1]):
                raise Spent
            return fit.candidate.score

        self._horizon = next(self._horizons)
        if self._levels.batch(self._horizon):
            self._run(score)

    def shorten(self, known: Candidate, work: float) -> None:
        """Looks for a shape that breaks the claim at a shorter horizon than any so far."""
        shorter: list[Fit] = []

        def score(pieces: Sequence[Piece]) -> float:
            fit = self._fit(pieces)
            if fit and fit.candidate.score > NOISE:
                horizon, fit = self._shortest(pieces, fit)
                shorter.append(fit)
                self._horizon, self._leader = horizon - 1, fit
                if horizon <= _SHORT:
                    raise Spent
                fit = self._leader = self._levels.best(pieces, self._horizon, fit)
            # An admissible point scores from -1 to 1, so a shape that lowers the horizon beats all before it.
            return _NO_SCORE if fit is None else fit.candidate.score - 2 * self._horizon

        if not (self._levels.shaped and _SHORT < self._levels.length(known.batch) <= _LONG and self.applies):
            return
        least = sizes_at(self._explorer, 1) or known.plan.sizes
        self._horizon = max(int(known.plan.sizes[name] - least[name]) for name in horizons(self._explorer))
        with self._meter.allowing(work):
            while self._horizon >= _SHORT and self._levels.batch(self._horizon):
                self._meter.spend()
                self._run(score)
        if shorter:
            with self._meter.allowing(work):
                self._certifies(shorter[0], shorter[-1])

    def _certifies(self, first: Fit, shortest: Fit) -> bool:
        """The shortest may fail by so little that rounding explains it."""
        follow_up = self._explorer.follow_up
        return follow_up(shortest.candidate) or (first is not shortest and follow_up(first.candidate))

    def _run(self, score: Callable[[Sequence[Piece]], float]) -> None:
        from .hypothesis_driver import run_on_lists  # Hypothesis is slow to import

        self._leader = None
        with self._meter.allowing(math.inf):
            run_on_lists(score, CHOICES, MOST_PIECES, _EXAMPLES, next(self._seeds), self._meter)

    def _fit(self, pieces: Sequence[Piece]) -> Fit | None:
        fit, leader = self._levels.best(pieces, self._horizon, self._leader), self._leader
        if fit is None or fit.candidate.score <= _NO_SCORE:
            return None
        if leader is None or fit.candidate.score >= leader.candidate.score:
            self._leader = fit
        return fit

    def _shortest(self, pieces: Sequence[Piece], fit: Fit) -> tuple[int, Fit]:
        """The least horizon at which these pieces break the claim in floats, by bisection."""
        low, high = 0, self._horizon
        with self._meter.allowing(math.inf):
            while high - low > 1:
                middle = (low + high) // 2
                if (found := self._levels.best(pieces, middle, fit)) and found.candidate.score > NOISE:
                    high, fit = middle, found
                else:
                    low = middle
        return high, fit
