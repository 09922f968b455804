"""The search's only access to the certifier. It meters each judgement and keeps witnesses, examples and ties."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..certify.judge import DEFAULT_STEPS, PRECISIONS, Counterexample, Judgement, Outcome, judge
from ..core.points import Point, scalars
from ..core.statement import Statement
from ..meter import SECOND, Meter
from .values import symmetrised

WORK_PER_STEP = 2.0
_WORK_PER_JUDGEMENT = 70.0
_WORK_PER_NUMBER = 4.0
_SLOWER_WITH_DRAWS = 5
_REMEMBERED_NUMBERS = 64
_SHORT = 2000  # steps


class CandidateChecks:
    def __init__(self, statement: Statement, meter: Meter) -> None:
        self.statement, self.meter = statement, meter
        self.witnesses: list[Counterexample] = []
        self.example: Point | None = None  # admissible, with both sides defined
        self.undefined: tuple[Point, str] | None = None
        self.ties: list[Point] = []  # small points that only more precision can decide
        self.confirms: Callable[[Point], bool] | None = None  # a further test that a counterexample must pass
        self._judged: dict[object, Judgement] = {}

    def judge(self, point: Point, *, thorough: bool = True) -> Judgement:
        """Unless `thorough`, long evaluations and the highest precision are left out."""
        point = symmetrised(self.statement, point) if self.statement.has_sizes else point
        numbers = sum(1 for value in point.values() for _ in scalars(value))
        self.meter.spend(_WORK_PER_JUDGEMENT + numbers * _WORK_PER_NUMBER)
        key = (thorough, *(point[name] for name in self.statement.variables))
        if numbers <= _REMEMBERED_NUMBERS and key in self._judged:
            return self._judged[key]
        in_time = (self.meter.deadline - time.monotonic()) * SECOND / WORK_PER_STEP
        steps = min(DEFAULT_STEPS if thorough else 20_000 + self.meter.spent / 20, max(in_time, 200_000))
        found = judge(self.statement, point, steps=int(steps), precisions=PRECISIONS if thorough else PRECISIONS[:2])
        self.meter.spent += found.steps * WORK_PER_STEP * (_SLOWER_WITH_DRAWS if self.statement.randomness.laws else 1)
        if found.counterexample and self.confirms and not self.confirms(point):
            found = Judgement(Outcome.INADMISSIBLE, found.steps)
        if numbers <= _REMEMBERED_NUMBERS:
            self._judged[key] = found
            is_open = found.outcome in (Outcome.TOO_CLOSE, Outcome.UNDECIDED)
            if is_open and not thorough and found.steps < _SHORT:
                self.ties.append(point)
        if found.counterexample:
            self.witnesses.append(found.counterexample)
        if found.outcome in (Outcome.BREAKS, Outcome.HOLDS, Outcome.TOO_CLOSE) and self.example is None:
            self.example = point
        if found.outcome == Outcome.UNDEFINED and self.undefined is None:
            self.undefined = point, found.reason
        return found
