"""Rounds a float candidate to exact points and has the certifier judge them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..certify.judge import Outcome
from ..core.points import Point
from ..kernels.backends.base import Array
from ..kernels.layout import Stage
from .candidate_checks import CandidateChecks
from .floats import Candidate, Floats
from .repair import Repairer
from .rounding import Rounding, exact_point, rounded, to_digits, to_fraction, to_grid, to_surd, unrounded

NEAR_TIE = 1e-6

_WORK_PER_ROUNDED_NUMBER = 8.0
_INSETS = (1e-3, 1e-6, 1e-9, 1e-13)
_LADDER = (to_grid(1), to_digits(1), to_grid(2), to_digits(2), to_grid(3), to_digits(3), *map(to_digits, (4, 6, 9, 13)))
_SNAPS = tuple(map(to_fraction, (0.05, 1e-3, 1e-6, 1e-11)))
_SURDS = tuple(map(to_surd, (1e-3, 1e-6)))
_SHORT = 64  # numbers; longer points are not worth continued fractions


class Nominator:
    def __init__(self, floats: Floats, checks: CandidateChecks, repairer: Repairer) -> None:
        self._floats, self._checks, self._repairer = floats, checks, repairer

    def _point(self, candidate: Candidate, placed: Array, rounding: Rounding) -> Point:
        self._checks.meter.spend(20 + len(placed) * _WORK_PER_ROUNDED_NUMBER)
        return exact_point(candidate, rounded(candidate, placed, rounding))

    def certify(self, candidate: Candidate) -> Outcome:
        """Judges the candidate's roundings until one breaks the claim. HOLDS means that the floats were wrong."""
        outcome = Outcome.INADMISSIBLE
        for placed in self._placings(candidate):
            for point in self._promising(candidate, placed):
                if (outcome := self._checks.judge(self._repairer.repaired(point)).outcome) == Outcome.BREAKS:
                    return outcome
            if outcome != Outcome.INADMISSIBLE:
                break
        return Outcome.BREAKS if self.snap(candidate) else outcome

    def _placings(self, candidate: Candidate) -> Iterator[Array]:
        """The point as it is, and then a little inside its bounds, since rounding may leave it outside them."""
        yield (on_bounds := candidate.placed())
        for inset in _INSETS:
            placed = candidate.placed(inset)
            if (placed != on_bounds).any() and self._score(candidate, placed) > candidate.score / 2:
                yield placed

    def _score(self, candidate: Candidate, placed: Array) -> float:
        return float(self._floats.scores(candidate.batch, Stage.EVALUATE, placed[:, None])[0])

    def _promising(self, candidate: Candidate, placed: Array) -> Iterator[Point]:
        """The roundings that keep most of the violation. The kernel cannot tell that of one that needs repair."""
        tries = 0
        for rounding in _LADDER[1::2] if self._repairer.is_needed else _LADDER:
            self._checks.meter.spend(20 + len(placed) * _WORK_PER_ROUNDED_NUMBER)
            numbers = rounded(candidate, placed, rounding)
            if self._repairer.is_needed:
                yield exact_point(candidate, numbers)
            elif self._score(candidate, np.array(numbers, dtype=float)) > candidate.score * 0.7:
                yield exact_point(candidate, numbers)
                if (tries := tries + 1) == 2:
                    break
        yield self._point(candidate, placed, unrounded)

    def snap(self, candidate: Candidate) -> bool:
        """Whether a nearby point of simple numbers breaks the claim. Only an exact tie breaks a strict relation."""
        placed = candidate.placed()
        is_tie = abs(candidate.score) < NEAR_TIE
        for rounding in (*_SNAPS, *(_SURDS if is_tie else ())) if len(placed) <= _SHORT else _LADDER[:2]:
            point = self._repairer.repaired(self._point(candidate, placed, rounding))
            if self._checks.judge(point, thorough=False).outcome == Outcome.BREAKS:
                return True
        return False

    def probe(self, candidate: Candidate) -> Point | None:
        """Judges the point at any score, since floats overflow and cancel. Returns it if the claim holds there."""
        tries = [(0.0, to_digits(2)), (0.0, unrounded), (1e-6, unrounded)]
        for inset, rounding in tries if self._checks.example is None or self._repairer.is_needed else tries[1:]:
            point = self._repairer.repaired(self._point(candidate, candidate.placed(inset), rounding))
            outcome = self._checks.judge(point, thorough=False).outcome
            if outcome != Outcome.INADMISSIBLE:
                return point if outcome == Outcome.HOLDS else None
        return None
