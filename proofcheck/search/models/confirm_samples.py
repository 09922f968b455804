"""Between a model's trials and the certifier, which sees only points of the original statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from ...certify.evaluate import OutOfSteps
from ...certify.judge import Outcome
from ...certify.numbers import Undecided, Undefined
from ...certify.sampling import Sampled, SampleMeans, as_mean
from ...core.statement import Statement
from ...core.terms import ONE, ZERO
from ...meter import Meter
from ..candidate_checks import CandidateChecks
from ..equations import UNSOLVABLE
from .finite_model import Model
from .trials import Look, failing_sides

_WORK_PER_LANE_STEP = 0.012
_FEW_SAMPLES = 256


class ConfirmSamples:
    def __init__(
        self,
        statement: Statement,
        model: Model,
        seed: tuple[int, int],
        shares: Iterator[float],
        on_look: Callable[[Look], None],
    ) -> None:
        self._statement, self._model, self._shares, self._on_look = statement, model, shares, on_look
        self._seeds = ((*seed, k, 0, 0, 1) for k in count())  # longer than any that a kernel is given
        structure = replace(statement, hypotheses=tuple(statement.randomness.structures), goal=ZERO <= ONE)
        self._structure = CandidateChecks(structure, Meter())

    def admits(self, look: Look) -> bool:
        """A model is only meant to have the structure that is assumed."""
        try:
            lifted = self._model.lifted(look.point, look.dimension)
        except UNSOLVABLE:
            return False
        if has_structure := self._structure.judge(lifted, thorough=False).outcome == Outcome.HOLDS:
            self._on_look(look)
        return has_structure

    def tested(self, look: Look, meter: Meter) -> Look | None:
        def spend(steps: float) -> None:
            meter.spend(steps * _WORK_PER_LANE_STEP)

        try:
            lifted = self._model.lifted(look.point, look.dimension)
            sampled = Sampled(self._statement, lifted, look.samples, next(self._seeds), self._shares, spend)
        except (*UNSOLVABLE, Undecided, Undefined, OutOfSteps):
            return None
        if (outcome := sampled.outcome()) == Outcome.BREAKS:
            goal = as_mean(self._statement, self._statement.goal)
            return replace(look, sides=failing_sides(sampled, goal), is_failure=True)
        if outcome not in (Outcome.TOO_CLOSE, Outcome.UNDECIDED):
            return None
        # An estimate that says "false" is shown to the user, so it must not be an effect of rounding.
        goal_alone = replace(self._statement, hypotheses=tuple(self._statement.randomness.structures))
        means = SampleMeans(goal_alone, lifted, _FEW_SAMPLES, next(self._seeds), iter(()), spend)
        is_sharp = means.outcome() in (Outcome.BREAKS, Outcome.HOLDS)
        return replace(look, lacks_bound=sampled.lacks_bound) if is_sharp else None
