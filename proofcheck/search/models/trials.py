"""The search in a model with drawn names: climb on common random numbers, and confirm on fresh ones."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import count, islice
from typing import Protocol

import numpy as np
from flint import arb, ctx, fmpq

from ...certify.display import shown_sides
from ...certify.evaluate import OutOfSteps, Result
from ...certify.judge import Outcome, judged
from ...certify.numbers import Undecided, Undefined, enclose
from ...certify.sampling import as_mean
from ...certify.space import OutcomeSpace
from ...core.ops.logic import RELATIONS
from ...core.ops.norms import length
from ...core.points import Drawn, Point
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Over, Term
from ...core.traverse import conjuncts
from ...kernels.backends.llvm import host
from ...kernels.device import Device
from ...kernels.layout import INADMISSIBLE_SCORE
from ...kernels.prepare.prepared import Prepared
from ...meter import MILLISECOND, SECOND, Meter
from ...verdicts import Coverage
from ..candidate_checks import WORK_PER_STEP, CandidateChecks
from ..explorer import Explorer
from ..floats import Candidate
from ..regimes import EVEN, MODERATE, Plan, draw_plan, plain_plan
from ..repair import Repairer
from ..rounding import exact_point, rounded, to_digits
from ..simplify import Simplifier
from ..sizes import Sizes
from .estimates import Estimate, NoMean
from .guides import at_the_means, has_draws, may_need_equality, setting
from .paths import Paths

_CLIMBING_SAMPLES = 256
_FIRST_LOOK = 4096
_MOST_SAMPLES = 2**26
_PATIENCE = 10
_CLEAR = 0.3  # a relative violation that few samples will show
_FEW_NUMBERS = 80  # in a point with a table, since each outcome is rounded and judged in Python
_LONGEST_LEAP = 13
_TIDYING = 100 * MILLISECOND
_HOPELESS = -9.0
_FAILURES = (Undefined, Undecided, OutOfSteps, OverflowError, NoMean)


@dataclass(frozen=True)
class Look:
    """What the samples say of an admissible point."""

    point: Point
    dimension: int
    samples: int
    score: float
    sides: tuple[str, ...]
    is_failure: bool = False  # by the finite-sample test
    looks_false: bool = False
    lacks_bound: bool = False


class Confirmation(Protocol):
    """It sees a point as one of the original statement."""

    def admits(self, look: Look) -> bool: ...

    def tested(self, look: Look, meter: Meter) -> Look | None: ...


class Trials:
    def __init__(
        self, statement: Statement, seed: tuple[int, int], confirmation: Confirmation, is_guided: bool
    ) -> None:
        self.meter, self._statement, self._seed, self._confirmation = Meter(), statement, seed, confirmation
        self._laws, randomness = statement.randomness.laws, statement.randomness
        certain = [each for each in randomness.conditions if not has_draws(statement, each)]
        # Samples can miss the rare draws at which an equality fails, so the certifier must show each one.
        exact = [each for each in randomness.conditions if each not in certain and may_need_equality(each)]
        self._has_exact = bool(exact)
        self._exact = CandidateChecks(
            replace(statement, hypotheses=(*exact, *randomness.structures), goal=ZERO <= ONE), self.meter
        )
        self._doubtful = [as_mean(statement, each) for each in randomness.conditions if each not in (*certain, *exact)]
        self._goal = as_mean(statement, statement.goal)
        plain = setting(statement, certain)
        guide = (
            at_the_means(statement, [each for each in randomness.conditions if each not in exact])
            if is_guided
            else None
        )
        self._is_guided = guide is not None
        self._explorer = Explorer(Prepared(guide or plain), self.meter, host(), seed[0])
        self._certain, self._repairer = (
            CandidateChecks(plain, self.meter),
            Repairer(plain, self._explorer.prepared.sizes, self.meter),
        )
        self._paths = Paths(statement, self.meter)
        self._numbers, self._looks, self._ladder = count(), count(1), self._explorer.sizes.in_order()
        self._seen: dict[object, float] = {}
        self._undrawn: dict[object, Point] = {}  # with numbers for the drawn names, as the kernel has them
        self._looked: dict[object, int] = {}
        self.best: Look | None = None
        self._tried: list[Point] = []
        self.trouble = ""
        if exact:
            self.trouble = "an equality between means of drawn names cannot be met exactly by simulation"

    def _plan(self, number: int) -> Plan | None:
        """The smallest sizes in turn, and among them regimes of any size."""
        explorer, seed = self._explorer, self._seed[0] * 4099 + number
        sizes = None
        if (
            self.best is None and number > 2 and number % 3 and self._is_guided
        ):  # the hypotheses may leave no room at small sizes
            sizes = explorer.sizes.placed(dict.fromkeys(explorer.sizes.names, 2 + number % _LONGEST_LEAP))
        elif number % 3 < 2:
            sizes = next((each for each in islice(self._ladder, 50) if each is not None), None)
        if sizes is not None:
            return plain_plan(explorer.prepared, sizes, (MODERATE, EVEN)[number % 3 % 2], 1, seed)

        def choose(most: int) -> int:
            return int(explorer.rng.integers(most + 1)) if explorer.rng.random() < 0.7 else 0

        dimensions = [1, 1, 2, 3][: 1 + number // (12 if self._is_guided else 4)]  # each is a kernel to compile
        return draw_plan(choose, explorer.prepared, explorer.sizes, dimensions, seed)

    def run(self, work: float, *, wants_example: bool = False) -> None:
        with self.meter.allowing(work), ctx.workprec(128):
            while not (self.best and (self.best.is_failure or wants_example)):
                self.meter.spend(500)
                # A trial that is cut short yields nothing, so each may finish its first look.
                with self.meter.allowing(work if self.best else 20 * work, overdraft=True):
                    if (plan := self._plan(next(self._numbers))) and (start := self._start(plan)):
                        self._try(start)

    @property
    def sizes(self) -> Sizes:
        return self._explorer.sizes

    def use(self, device: Device | None) -> None:
        self._paths.device = device

    def plainer(self, point: Point, is_wanted: Callable[[Point], bool]) -> Point:
        """A point of small fractions that seems admissible, as this one does."""
        drawn = {name: each for name, each in point.items() if isinstance(each, Drawn)}
        dimension = max(each.dimension for each in drawn.values())

        def accepts(simpler: Point) -> bool:
            whole = {name: drawn.get(name) or simpler[name] for name in point}
            is_met = self._certain.judge(simpler, thorough=False).outcome == Outcome.HOLDS
            return is_met and is_wanted(whole) and self._score(whole, dimension) >= -1

        start = self._undrawn[tuple(point.values())]
        simplifier = Simplifier(start, [*self._explorer.prepared.sizes, *drawn], accepts, self._repairer)
        with self.meter.allowing(_TIDYING), ctx.workprec(128):
            simplifier.run()
        return {**simplifier.point, **drawn}

    def coverage(self) -> Coverage:
        ranges = {
            name: (float(min(values)), float(max(values)))
            for name in self._statement.variables
            if (values := [x for each in self._tried if isinstance(x := each[name], int | Fraction)])
        }
        dimensions = tuple(self._explorer.floats.dimensions) if self._statement.has_vectors else ()
        sizes = {n: frozenset(float(str(e[n])) for e in self._tried) for n in self.sizes.whole if n in ranges}
        return Coverage(len(self._tried), ranges, dimensions, None, {}, sizes=sizes)

    def _start(self, plan: Plan) -> Candidate | None:
        floats = self._explorer.floats
        if not self._explorer.sizes.admits(plan.sizes) or (batch := floats.batch(plan)) is None:
            return None
        if self._is_guided and batch.coordinates > _FEW_NUMBERS * (1 + self.meter.spent / SECOND):
            return None
        sweep = floats.sweep(batch, max(64, floats.points_for(batch, 2 * MILLISECOND)) if self._is_guided else 64)
        start = floats.drawn(plan, batch, sweep.numbers[0], float(sweep.scores[0]))
        if start.score <= INADMISSIBLE_SCORE:
            start = floats.climbed(start, 10 * MILLISECOND, enough=-1.5)
        elif self._is_guided and self.best:
            start = floats.climbed(start, 10 * MILLISECOND, enough=_CLEAR)
        return start if start.score > INADMISSIBLE_SCORE else None

    def _point(self, candidate: Candidate) -> Point | None:
        """As plain as the hypotheses allow."""
        for inset, digits in ((0.0, 1), (1e-2, 2), (1e-3, 5)):
            point = exact_point(candidate, rounded(candidate, candidate.placed(inset), to_digits(digits)))
            point = self._repairer.repaired(point)
            if self._certain.judge(point, thorough=False).outcome == Outcome.HOLDS:
                drawn = {name: Drawn(law, candidate.plan.regime.dimension) for name, law in self._laws.items()}
                self._undrawn[tuple({**point, **drawn}.values())] = point
                return {**point, **drawn}
        return None

    def _try(self, candidate: Candidate) -> None:
        """One number at a time, since each score takes a simulation."""
        dimension = candidate.plan.regime.dimension
        spans = [span for name, span in candidate.batch.spans.items() if name not in self._laws and span[1]]
        best, setbacks = self._point(candidate), 0
        score = _HOPELESS if best is None else self._score(best, dimension)
        if best is not None and self.best is None and score >= -1:
            self._confirm(best, dimension, _FIRST_LOOK)
            return
        patience = _PATIENCE // 3 if self._is_guided else _PATIENCE
        with self.meter.allowing(self.meter.left / 2 if self.best else math.inf):
            while spans and score > _HOPELESS and score < _CLEAR and setbacks < patience:
                moved, setbacks = self._moved(candidate, spans), setbacks + 1
                if (point := self._point(moved)) is not None and (new := self._score(point, dimension)) > score + 1e-3:
                    candidate, best, score, setbacks = moved, point, new, 0
        if best is not None and score >= -1:
            with self.meter.allowing(50 * MILLISECOND + self.meter.spent, overdraft=True):
                self._confirm(best, dimension, _MOST_SAMPLES if self.best else _FIRST_LOOK)

    def _moved(self, candidate: Candidate, spans: list[tuple[int, int]]) -> Candidate:
        """With one name, or one of its numbers, scaled. A 0 is first made 0.1."""
        rng = self._explorer.rng
        raw, (first, size) = candidate.raw.copy(), spans[rng.integers(len(spans))]
        part = slice(first, first + size) if rng.random() < 0.5 else first + rng.integers(size)
        raw[part] = np.where(raw[part] == 0, 0.1, raw[part]) * rng.choice([-1, 0.1, 0.3, 0.6, 1.7, 3, 10])
        return replace(candidate, raw=raw, drawn=None)

    def _estimate(self, point: Point, dimension: int, samples: int, look: int) -> Estimate:
        return Estimate(self._statement, point, self._paths, dimension, samples, (*self._seed, look))

    def _score(self, point: Point, dimension: int) -> float:
        """The goal's relative violation, or less than -1 where a hypothesis seems to fail."""
        if (key := tuple(point.values())) not in self._seen:
            is_met = not self._has_exact or (self._exact.judge(point, thorough=False).outcome == Outcome.HOLDS)
            estimate = partial(self._estimate, point, dimension, _CLIMBING_SAMPLES, 0)
            self._seen[key] = self._scored(estimate) if is_met else _HOPELESS
            if self._seen[key] >= -1:
                self._tried.append(point)
        return self._seen[key]

    def _scored(self, make: Callable[[], Estimate]) -> float:
        self.meter.spend(300)
        try:
            estimate = make()
            before = estimate.steps_left
            misses = [_violation(estimate, part) for each in self._doubtful for part in conjuncts(each)]
            score = -2 - max(misses) if max(misses, default=0) > 0 else _violation(estimate, self._goal)
            self.meter.spent += 40 * estimate.tails.count + (before - estimate.steps_left) * 2 * WORK_PER_STEP
        except NoMean:
            self.trouble = "a mean seems to be infinite: its samples overflow or have too heavy a tail"
        except Undefined as why:
            self.trouble = self.trouble or f"a side or hypothesis is undefined, because {why}"
        except _FAILURES:
            pass
        else:
            return score
        return _HOPELESS

    def _confirm(self, point: Point, dimension: int, most: int) -> None:
        """Each look takes fresh samples, and more of them, for as long as the goal may be false."""
        key = tuple(point.values())
        while (samples := self._looked.get(key, _FIRST_LOOK)) <= most:
            look, is_open = self._look(point, dimension, samples)
            self._looked[key] = samples * 4 if is_open else 2 * _MOST_SAMPLES
            if look and (self.best is None or self.best.point == point or rank(look) > rank(self.best)):
                self.best = look

    def _look(self, point: Point, dimension: int, samples: int) -> tuple[Look | None, bool]:
        """And whether more samples could tell more."""
        estimate = self._estimate(point, dimension, samples, next(self._looks))
        if (score := self._scored(lambda: estimate)) < -1:
            return None, False
        likely, outcome = estimate.with_error_bars(), Outcome.UNDECIDED
        statement = replace(self._statement, hypotheses=tuple(self._doubtful), goal=self._goal)
        with suppress(*_FAILURES):
            outcome = judged(statement, dict.fromkeys(statement.variables, 0), likely.outcomes).outcome
        look = Look(point, dimension, samples, score, estimated_sides(likely, self._goal))
        if samples == _FIRST_LOOK and not self._confirmation.admits(look):
            return None, False
        if outcome != Outcome.BREAKS:
            return look, outcome != Outcome.HOLDS and not estimate.is_listed
        tested = self._confirmation.tested(replace(look, looks_false=True), self.meter)
        if tested is None:
            self.trouble = self.trouble or "the simulations seemed to fail, but rounding may be the cause"
            return None, False
        return tested, not (tested.is_failure or tested.lacks_bound or estimate.is_listed)


def rank(look: Look) -> tuple[bool, bool, float]:
    return look.is_failure, look.looks_false, look.score


def _violation(estimate: Estimate, condition: Term, scope: Mapping[str, Result] = {}) -> float:
    outcome = estimate.outcomes[0]
    if isinstance(condition, Over) and condition.op == "ForAll":
        indices = range(outcome.index(condition.low, scope), outcome.index(condition.high, scope) + 1)
        misses = (_violation(estimate, condition.body, {**scope, condition.index: fmpq(k)}) for k in indices)
        return max(misses, default=-0.5)
    if condition.op not in RELATIONS or condition.op == "!=":
        return -0.5 if outcome.value(condition, scope) else 0.5
    left, right = (outcome.value(side, scope) for side in condition.parts)
    gap = outcome.difference(*((right, left) if ">" in condition.op else (left, right)))
    gap = length(outcome.reals, gap) if condition.op == "==" else gap
    return float(
        enclose(gap) / (enclose(length(outcome.reals, left)) + enclose(length(outcome.reals, right)) + arb(1e-300))
    )


def estimated_sides(estimate: OutcomeSpace, goal: Term) -> tuple[str, ...]:
    def shown(value: Result) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(map(shown, value))}]"
        middle, error = float(enclose(value).mid()), float(enclose(value).rad())
        return f"≈ {middle:.5g} ± {error:.2g}" if error > 1e-8 * abs(middle) else f"≈ {middle:.5g}"

    return tuple(map(shown, _sides(estimate, goal)))


def failing_sides(sampled: OutcomeSpace, goal: Term) -> tuple[str, ...]:
    return shown_sides(*sides) if (sides := _sides(sampled, goal)) else ()


def _sides(space: OutcomeSpace, goal: Term) -> list[Result]:
    with suppress(*_FAILURES):
        if goal.op in RELATIONS:
            return [space.outcomes[0].value(side) for side in goal.parts]
    return []
