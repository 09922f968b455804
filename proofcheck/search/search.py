"""The search for one statement's counterexample, from the smallest cases outwards. It can be paused and resumed."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from ..certify.judge import Counterexample, Outcome
from ..core.points import Point, scalars
from ..core.statement import Statement
from ..kernels.backends.llvm import host
from ..kernels.device import Device
from ..kernels.kernel import Kernel
from ..kernels.layout import INADMISSIBLE_SCORE
from ..kernels.prepare.prepared import Prepared
from ..meter import MILLISECOND, SECOND, Meter, Spent
from ..verdicts import Coverage, Finding, Verdict
from .explorer import Explorer
from .long_horizons import follow_rising_score
from .regimes import (
    EVEN,
    MODERATE,
    ON_THE_BOUNDS,
    STYLES,
    WIDE,
    Choose,
    Plan,
    Style,
    counting_plan,
    draw_plan,
    free_integers,
    plain_plan,
)
from .rounding import to_digits
from .shapes import Shapes
from .shrink import Shrinker
from .sizes import Chosen, Sizes
from .slivers import Slivers
from .values import is_rational

_EXAMPLES = 40
_WORK_PER_ROUND = 500.0
# Each dimension is a kernel to compile, so the higher ones join as the work done grows.
_DIMENSIONS = {1: 0.0, 2: 0.0, 3: 0.25, 5: 0.6, 4: 1.5, 8: 2.0, 16: 4.0, 32: 7.0}
_REGIMES_ALONE = 200 * MILLISECOND
_SHARE_OF_SHAPES = 0.3
_SHRINKING = 400 * MILLISECOND
_RATIONAL_TOO = 300 * MILLISECOND  # how long to look for a rational witness once there is a closed form
_LARGEST_SAMPLE = 200
_SEEKING_UNDEFINED = 100 * MILLISECOND
_SETTLING_TIES = 50 * MILLISECOND
_GRACE_SECONDS = 2.0


class Search:
    warnings: tuple[str, ...] = ()

    def __init__(self, statement: Statement, seed: int) -> None:
        self.meter = Meter()
        self._prepared = Prepared(statement)
        self._explorer = Explorer(self._prepared, self.meter, host(), seed)
        self.checks, self.floats = self._explorer.checks, self._explorer.floats
        self._shapes = Shapes(self._explorer, seed)
        self._seed = seed
        self._hypothesis_runs = self._regimes = 0
        self._ladder = self._explorer.sizes.in_order()
        self._smallest = self._explorer.smallest_sizes(4, among=200)
        self._counted = 2**9
        self._first_found: float | None = None
        self._is_opened = self._wants_example = False

    def use(self, device: Device | None) -> None:
        self.floats.device = device

    @property
    def kernels(self) -> list[Kernel]:
        return self.floats.kernels

    @property
    def is_settled(self) -> bool:
        return bool(self.checks.witnesses)

    @property
    def _is_done(self) -> bool:
        if not self.checks.witnesses:
            has_enough = self._wants_example and self.checks.example is not None
            return self._is_opened and (has_enough or not self._prepared.statement.variables)
        self._first_found = self._first_found or self.meter.spent
        waited = self.meter.spent - self._first_found
        return waited > _RATIONAL_TOO or any(is_rational(each.point) for each in self.checks.witnesses)

    @property
    def _grant(self) -> float:
        """The work for one regime. It grows, so that a long search also climbs further."""
        return MILLISECOND * (2.5 + 3 * math.sqrt(self.meter.spent / SECOND))

    def _plan(self, sizes: Chosen, style: Style, dimension: int = 1) -> Plan:
        return plain_plan(self._prepared, sizes, style, dimension, self._seed)

    def explore_largest(self, work: float) -> None:
        """Explores the largest sizes that the hypotheses allow."""
        sizes = self._explorer.sizes.placed(dict.fromkeys(self._prepared.sizes, -1))
        with self.meter.allowing(work):
            for style in (MODERATE, EVEN):
                if sizes is not None and not self.is_settled:
                    self._explorer.explore(
                        plain_plan(self._prepared, sizes, style, 1, self._seed + int(self.meter.spent)), work / 4
                    )

    def sweep_largest(self, work: float) -> None:
        """With no climbing, which a probability that rises in steps would not reward. Shorter runs certify faster."""
        for offset in (-4, -1):
            sizes = self._explorer.sizes.placed(dict.fromkeys(self._prepared.sizes, offset))
            if sizes is not None and not self.is_settled:
                plan = plain_plan(self._prepared, sizes, EVEN, 1, self._seed + int(self.meter.spent))
                self._explorer.sweep(plan, work / 2)

    def _open(self) -> None:
        """Explores the smallest sizes in the plainest styles."""
        if not self._prepared.statement.variables:
            self.checks.judge({})
        for number, sizes in enumerate(self._smallest if self._prepared.statement.variables else ()):
            for style in (MODERATE, EVEN, ON_THE_BOUNDS, WIDE) if number == 0 else [(MODERATE, EVEN)[number % 2]]:
                if not self._is_done:
                    self._explorer.explore(self._plan(sizes, style), self._grant)
        self._is_opened = True

    def run(self, work: float, *, wants_example: bool = False) -> None:
        """With `wants_example`, any admissible point at which both sides are defined ends the search."""
        self._wants_example = wants_example
        with self.meter.allowing(work):
            if not self._is_opened:
                self._open()
            while not self._is_done:
                self.meter.spend(_WORK_PER_ROUND)
                self._climb_ladder()
                self._count_integers()
                if not self._is_done:
                    self._run_hypothesis()
                self._try_shapes()

    def _climb_ladder(self) -> None:
        """Explores every small size in turn, for a claim that fails at only one of them."""
        share = 0.1 if self._prepared.singles or self._prepared.sequences else 0.5
        while self._prepared.sizes and self.meter.affords("ladder", share) and not self._is_done:
            with self.meter.charging("ladder"):
                self.meter.spend(20)
                if (sizes := next(self._ladder, {})) == {}:
                    return
                if sizes is not None:
                    style, dimension = STYLES[self._explorer.rng.integers(3)], self.floats.dimensions[-1]
                    self._explorer.explore(self._plan(sizes, style, dimension), self._grant / 2)

    def _count_integers(self) -> None:
        share = 0.5 if all(map(self._prepared.is_integer, self._prepared.singles)) else 0.1
        while self._smallest and free_integers(self._prepared) and self._counted < 2**30:
            if self._is_done or not self.meter.affords("integers", share):
                return
            self._counted *= 4
            plan, points = counting_plan(self._prepared, self._smallest[0], self._counted, self._seed)
            with self.meter.charging("integers"):
                self._explorer.count(plan, points, min(self.meter.left, SECOND / 10 + 2 * self.meter.spent))

    def _try_shapes(self) -> None:
        """Their levels are climbed on the CPU, which would leave a device idle."""
        is_due = self.meter.spent > _REGIMES_ALONE and self.meter.affords("shapes", _SHARE_OF_SHAPES)
        if is_due and not (self._is_done or self.is_settled or self.floats.device) and self._shapes.applies:
            with self.meter.charging("shapes"):
                self._shapes.seek()

    def _run_hypothesis(self) -> None:
        from .hypothesis_driver import run_hypothesis  # Hypothesis is slow to import, and the opening often suffices

        self._hypothesis_runs += 1
        with self.meter.allowing(math.inf):
            run_hypothesis(self._explore, _EXAMPLES, self._seed * 1_000_003 + self._hypothesis_runs, self.meter)

    def _explore(self, choose: Choose) -> float | None:
        from .hypothesis_driver import Broken

        self.meter.spend()
        if self._is_done and self.meter.spent > (self._first_found or 0) + _SHRINKING / 4:
            raise Spent
        known = len(self.checks.witnesses)
        if not known:  # a regime that is being shrunk keeps its points
            self._regimes += 1
        dimensions = sorted(d for d, when in _DIMENSIONS.items() if when * SECOND <= self.meter.spent)
        plan = draw_plan(choose, self._prepared, self._explorer.sizes, dimensions, self._seed * 4099 + self._regimes)
        score = None if plan is None else self._explorer.explore(plan, self._grant, grow=not known)
        if len(self.checks.witnesses) > known:
            raise Broken
        # Steering takes half of a Hypothesis run's examples, and leads to ties as readily as to violations.
        return max(score, -1e9) if score is not None and self._hypothesis_runs % 3 == 2 else None

    def samples(self) -> tuple[Point, ...]:
        """Small admissible points of moderate size, some of them near a tie. They are not certified."""
        points: list[Point] = []
        most = 2 if self._prepared.matrix_sizes else 3 if self._prepared.statement.has_sizes else 6
        larger = self._explorer.sizes.placed(dict.fromkeys(self._prepared.sizes, most))
        all_sizes = [*self._smallest, larger] if larger else self._smallest
        with self.meter.allowing(SECOND / 5):
            for sizes, style in product(all_sizes, (MODERATE, EVEN, WIDE, ON_THE_BOUNDS)):
                points.extend(self._samples_at(sizes, style))  # keeps what it has if the work runs out
        self._explorer.rng.shuffle(points)
        return tuple(points)

    def _samples_at(self, sizes: Chosen, style: Style) -> Iterator[Point]:
        plan = self._plan(sizes, style, 2 if self._prepared.statement.has_vectors else 1)
        if (batch := self.floats.batch(plan)) is None or batch.coordinates > _LARGEST_SAMPLE:
            return
        sweep = self.floats.sweep(batch, 64)
        ranks = [0, 8, 15] if not self._prepared.sizes else [0, 12] if style in (EVEN, ON_THE_BOUNDS) else [0]
        for rank in ranks:
            if sweep.scores[rank] > INADMISSIBLE_SCORE:
                inset = 0 if style == ON_THE_BOUNDS and rank else 1e-3
                yield self._explorer.exact(self.floats.drawn(plan, batch, sweep.numbers[rank]), inset, to_digits(6))

    def shrunk(self, effort: float = 1.0) -> tuple[Counterexample, Counterexample]:
        """The simplest counterexample and the worst. The longer the search took, the more work shrinking gets."""
        self.meter.deadline = max(self.meter.deadline, time.monotonic() + _GRACE_SECONDS)
        return Shrinker(self._explorer, self._shapes).run(effort * (_SHRINKING + min(self.meter.spent, 2 * SECOND)))

    def plainer(self, point: Point, is_wanted: Callable[[Point], bool]) -> Point:
        """A point of small fractions at which the statement holds, as it does at this one."""

        def accepts(simpler: Point) -> bool:
            return self.checks.judge(simpler, thorough=False).outcome == Outcome.HOLDS and is_wanted(simpler)

        return self._explorer.simplified(point, accepts, _SHRINKING / 2)

    def coverage(self) -> Coverage:
        return self.floats.tally.coverage()

    def open_finding(self) -> Finding:
        """The finding when there is neither a counterexample nor a proof."""
        if self.checks.example is None:
            return Finding(Verdict.UNTESTED, reason=self._why_untested())
        coverage = self.coverage()
        return Finding(Verdict.UNREFUTED, coverage=replace(coverage, points=coverage.points or 1))

    def _why_untested(self) -> str:
        if self.checks.undefined:
            return "a side is undefined at every admissible point that was found"
        if self.floats.tally.points:
            return "some points meet the hypotheses in floating point, but none could be confirmed exactly"
        if self.floats.has_run:
            return "no point was found that meets all the hypotheses and can be evaluated"
        return "no sizes were found that meet the hypotheses and are small enough to evaluate"

    @property
    def sizes(self) -> Sizes:
        return self._explorer.sizes

    def points_at(self, sizes: Chosen) -> Iterator[Point]:
        """A point of these sizes in each style, as near to meeting the hypotheses as floats can tell."""
        for style in STYLES:
            plan = self._plan(sizes, style)
            if (batch := self.floats.batch(plan)) is None:
                return
            sweep = self.floats.sweep(batch, 256)
            number = sweep.numbers[0] if sweep.tested or sweep.undefined is None else sweep.undefined
            yield self._explorer.exact(self.floats.drawn(plan, batch, number), 1e-3, to_digits(9))

    def go_long(self, effort: float) -> None:
        follow_rising_score(self._explorer, self._seed, effort)

    def settle_ties(self) -> None:
        """Judges near ties at full precision. Terms that cancel, as in cosh(x)^2 - sinh(x)^2, can hide a gap."""

        def magnitude(point: Point) -> Fraction:
            numbers = (each for value in point.values() for each in scalars(value) if isinstance(each, int | Fraction))
            return sum((abs(Fraction(each)) for each in numbers), Fraction(0))

        with self.meter.allowing(_SETTLING_TIES, overdraft=True):
            for point in sorted(self.checks.ties, key=magnitude)[:3]:
                if not self.is_settled:
                    self.checks.judge(point)

    def sliver(self) -> str:
        """Why undefined values leave only a sliver of what the hypotheses allow, if they do."""
        example = self.checks.example
        return "" if example is None else Slivers(self.checks, self.sizes, self.points_at).reason(example, self.samples)

    def seek_undefined(self) -> None:
        """Looks for an undefined side at the smallest sizes, which a search that ended early may have skipped."""
        with self.meter.allowing(_SEEKING_UNDEFINED, overdraft=True):
            for sizes, style in product(self._smallest, (MODERATE, ON_THE_BOUNDS)):
                plan = self._plan(sizes, style)
                if self.checks.undefined is None and (batch := self.floats.batch(plan)) is not None:
                    sweep = self.floats.sweep(batch, 256)
                    if sweep.undefined is not None:
                        self._explorer.nominator.probe(self.floats.drawn(plan, batch, sweep.undefined))

    def undefined_point(self) -> tuple[Point, str] | None:
        """An admissible point at which a side has no value, and why."""
        self.meter.deadline = max(self.meter.deadline, time.monotonic() + _GRACE_SECONDS)
        self.seek_undefined()
        if self.checks.undefined is None:
            return None
        point, reason = self.checks.undefined

        def is_undefined(simpler: Point) -> bool:
            found = self.checks.judge(simpler, thorough=False)
            return found.outcome == Outcome.UNDEFINED and found.reason == reason

        return self._explorer.simplified(point, is_undefined, 20 * MILLISECOND), reason
