"""What is done in one regime: sweep it, climb from its best point, and follow up what comes close."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice

import numpy as np

from ..certify.judge import Outcome
from ..core.ops.logic import RELATIONS
from ..core.points import Point
from ..kernels.backends.base import Backend
from ..kernels.layout import INADMISSIBLE_SCORE
from ..kernels.prepare.prepared import Prepared
from ..meter import MILLISECOND, Meter
from .candidate_checks import CandidateChecks
from .floats import Candidate, Floats
from .nominate import NEAR_TIE, Nominator
from .polish import polish
from .regimes import Plan
from .repair import Repairer
from .rounding import Rounding, exact_point, rounded
from .simplify import Simplifier
from .sizes import LONGEST, Chosen, Sizes

NOISE = 1e-11  # a smaller violation is left to the exact methods
_BELOW_FLOATS = 1e-10
_CERTIFYING = 80 * MILLISECOND
_CERTIFYING_PER_STEP = 3.0
_SLOW_TO_CERTIFY = 100_000  # steps of the kernel


class Explorer:
    def __init__(self, prepared: Prepared, meter: Meter, backend: Backend, seed: int) -> None:
        self.prepared, self.meter = prepared, meter
        self.rng = np.random.default_rng(seed)
        self.sizes = Sizes(prepared, meter)
        self.floats = Floats(prepared, self.sizes, meter, backend, self.rng)
        self.checks = CandidateChecks(prepared.statement, meter)
        self.repairer = Repairer(prepared.statement, prepared.sizes, meter)
        self.nominator = Nominator(self.floats, self.checks, self.repairer)
        self.breaking: list[Candidate] = []  # those that led to a certified counterexample
        self._false_alarms = 0
        relation = prepared.statement.relation
        self._ties_break = relation is None or 0 not in RELATIONS[relation.op]

    def smallest_sizes(self, count: int, among: int) -> list[Chosen]:
        """The first `count` admissible choices of sizes, of the first `among` in order."""
        return list(islice((each for each in islice(self.sizes.in_order(), among) if each is not None), count))

    def exact(self, candidate: Candidate, inset: float, rounding: Rounding) -> Point:
        """The candidate in rounded exact numbers, moved to meet the equalities. It is not judged."""
        return self.repairer.repaired(exact_point(candidate, rounded(candidate, candidate.placed(inset), rounding)))

    def simplified(self, point: Point, accepts: Callable[[Point], bool], work: float) -> Point:
        return Simplifier(point, self.prepared.sizes, accepts, self.repairer).run_within(self.meter, work)

    def explore(self, plan: Plan, work: float, *, grow: bool = False) -> float | None:
        """Gives the best score, or None if the regime is too large to run."""
        if (batch := self.floats.batch(plan)) is None:
            return None
        sweep = self.floats.sweep_for(batch, work / 5)
        best = self.floats.drawn(plan, batch, sweep.numbers[0], float(sweep.scores[0]))
        if (not self.prepared.equalities or self.floats.is_admissible(best)) and self.follow_up(best):
            return best.score
        if self.meter.affords("probes", 0.12 if batch.coordinates else 0.4):
            # The best point of a sweep is no sample of it, and one that is undefined in floats may be fine.
            numbers = [int(self.rng.integers(2**20)), *([] if sweep.undefined is None else [sweep.undefined])]
            with self.meter.charging("probes"):
                for number in numbers:
                    self._probe(self.floats.drawn(plan, batch, number))
        # A tie leads nowhere, and many claims have one at the edge of their domain.
        rank = next((k for k, score in enumerate(sweep.scores) if score < -_BELOW_FLOATS), 0)
        if self.rng.random() < 0.4 and sweep.scores[-1] > INADMISSIBLE_SCORE:
            rank = int(self.rng.integers(rank, len(sweep.numbers)))
        start = self.floats.drawn(plan, batch, sweep.numbers[rank], float(sweep.scores[rank])) if rank else best
        climbed = self.floats.climbed(start, work)
        if climbed is not best and self.follow_up(climbed):
            return climbed.score
        if grow and climbed.score > INADMISSIBLE_SCORE and self.meter.affords("growth", 0.35):
            with self.meter.charging("growth"), self.meter.allowing(25 * work):
                self._grow(climbed, work)
        return max(best.score, climbed.score)

    def sweep(self, plan: Plan, work: float) -> None:
        if (batch := self.floats.batch(plan)) is not None:
            found = self.floats.sweep_for(batch, work)
            if (score := float(found.scores[0])) > NOISE:
                self.follow_up(self.floats.drawn(plan, batch, found.numbers[0], score))

    def count(self, plan: Plan, points: int, most_work: float) -> None:
        """An exhaustive sweep. Floats take a near tie of large integers for a tie, so several are judged."""
        if (batch := self.floats.batch(plan)) is None:
            return
        sweep = self.floats.sweep_for(batch, most_work, points)
        for number, score in zip(sweep.numbers, sweep.scores.tolist(), strict=True):
            if score > -_BELOW_FLOATS and not self.checks.witnesses:
                with self.meter.allowing(_CERTIFYING, overdraft=True):
                    self._probe(self.floats.drawn(plan, batch, number, score))

    def follow_up(self, candidate: Candidate) -> bool:
        """Whether the candidate led to a counterexample."""
        meter, known = self.meter, len(self.checks.witnesses)
        if candidate.score > NOISE:
            if known or meter.affords("false alarms", 0.4):
                with meter.allowing(0 if known else _CERTIFYING):
                    candidate = self._shortened(candidate)
                self._certify(candidate)
        elif candidate.score > -NEAR_TIE and meter.affords("ties", 0.15):
            with meter.charging("ties"), meter.allowing(20 * MILLISECOND + meter.spent / 20):
                self._examine_tie(candidate)
        elif self.checks.example is None and candidate.score > INADMISSIBLE_SCORE and meter.affords("example", 0.3):
            with meter.charging("example"):
                self.nominator.probe(candidate)
        if len(self.checks.witnesses) > known:
            self.breaking.append(candidate)
        return len(self.checks.witnesses) > known

    def _shortened(self, candidate: Candidate) -> Candidate:
        """Halves the sizes while the violation lasts, since exact arithmetic is 1000 times slower than the kernel."""
        whole = self.prepared.whole_sizes
        while candidate.batch.steps_per_point > _SLOW_TO_CERTIFY and whole and not self.meter.is_spent:
            sizes = {n: v - v // 2 if n in whole else v for n, v in candidate.plan.sizes.items()}
            shorter = None if sizes == candidate.plan.sizes else self.floats.moved(candidate, sizes)
            if shorter is None or (shorter := self.floats.climbed(shorter, 10 * MILLISECOND)).score <= NOISE:
                break
            candidate = shorter
        return candidate

    def _certify(self, candidate: Candidate) -> None:
        work = _CERTIFYING + self.meter.spent / 8 + _CERTIFYING_PER_STEP * candidate.batch.steps_per_point
        with self.meter.charging("false alarms"), self.meter.allowing(work, overdraft=True):
            if self.nominator.certify(candidate) in (Outcome.HOLDS, Outcome.TOO_CLOSE):
                self._false_alarms += 1
                self.floats.careful = self._false_alarms > 1  # which takes another compile

    def _examine_tie(self, candidate: Candidate) -> None:
        if (self._ties_break or self.checks.example is None) and self.nominator.snap(candidate):
            return
        point = self.nominator.probe(candidate)
        if point is not None and candidate.score > -_BELOW_FLOATS and not self.repairer.is_needed:
            polish(self.checks, point, self.prepared.sizes)

    def _probe(self, candidate: Candidate) -> None:
        known = len(self.checks.witnesses)
        if candidate.batch.coordinates * 100 < 20 * MILLISECOND + self.meter.spent / 20:
            self.nominator.probe(candidate)
        if len(self.checks.witnesses) > known:
            self.breaking.append(candidate)

    def _grow(self, candidate: Candidate, work: float) -> None:
        """Moves a near miss to greater lengths for as long as its score improves."""
        setbacks = 0
        while setbacks < 2:
            moves = (self.floats.moved(candidate, sizes) for sizes in self._larger(candidate.plan.sizes))
            start = max(filter(None, moves), key=lambda each: each.score, default=None)
            if start is None:
                return
            work *= 1.2
            grown = self.floats.climbed(start, work)
            if self.follow_up(grown):
                return
            is_nearer = grown.score - candidate.score > 1e-3 * abs(candidate.score) + _BELOW_FLOATS
            setbacks, candidate = 0 if is_nearer else setbacks + 1, grown

    def _larger(self, sizes: Chosen) -> Iterator[Chosen]:
        whole = [name for name in sizes if name in self.prepared.whole_sizes]
        largest = max((sizes[name] for name in whole), default=LONGEST)
        step = min(max(1, math.floor(largest * Fraction(3, 4))), LONGEST - largest)
        for group in [whole, *([name] for name in whole if len(whole) > 1)] if step > 0 else []:
            yield {name: value + step if name in group else value for name, value in sizes.items()}
