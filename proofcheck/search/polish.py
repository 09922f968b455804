"""Closing the last of a gap in ball arithmetic, for violations that float64 cannot see."""

from __future__ import annotations

from collections.abc import Container
from fractions import Fraction

from ..certify.judge import Outcome
from ..core.points import Point
from .candidate_checks import CandidateChecks
from .values import at, changed, paths, significant

_MOST_NUMBERS = 12
_FIRST_STEP = Fraction(1, 10**6)
_ROUNDS = 25
_DIGITS = 70


def polish(checks: CandidateChecks, point: Point, fixed: Container[str]) -> None:
    """Coordinate search with parabolic steps. Any counterexample that it meets is kept in `checks`."""
    steps = {
        path: _FIRST_STEP * (abs(x) or 1) for path in paths(point, fixed) if type(x := at(point, path)) is Fraction
    }

    def gap(moved: Point) -> Fraction | None:
        found = checks.judge(moved, thorough=False)
        return Fraction(found.gap) if found.outcome == Outcome.HOLDS else None

    best = gap(point)
    for _ in range(_ROUNDS if len(steps) <= _MOST_NUMBERS else 0):
        for path, step in steps.items():
            if not best or checks.witnesses:
                return
            x = at(point, path)
            gaps = {x: best} | {y: gap(changed(point, path, y)) for y in (x - step, x + step)}
            below, above = gaps[x - step], gaps[x + step]
            if below is not None and above is not None and (curvature := below + above - 2 * best) > 0:
                vertex = significant(x + step * (below - above) / (2 * curvature), _DIGITS)
                gaps[vertex] = gap(changed(point, path, vertex))
            best, _, winner = min((value, abs(y - x), y) for y, value in gaps.items() if value is not None)
            steps[path] = significant(4 * step if abs(winner - x) == step else abs(winner - x) or step / 16, 2)
            point = changed(point, path, winner)
