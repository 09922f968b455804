"""The search for a statement with random names or unknown functions: its models take turns."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import count, islice

from ...certify.judge import Counterexample, Outcome
from ...certify.sampling import error_shares
from ...core.points import Point
from ...core.statement import Statement
from ...kernels.device import Device
from ...meter import MILLISECOND, SECOND, Meter
from ...syntax.witnesses import described
from ...verdicts import Coverage, Finding, SampleTest, Verdict
from ..candidate_checks import CandidateChecks
from ..equations import UNSOLVABLE, has_equality
from ..search import Search
from ..simplify import total_awkwardness
from ..sizes import Chosen
from ..slivers import Slivers
from .confirm_samples import ConfirmSamples
from .designs import designs
from .finite_model import FiniteModel
from .instances import Instance, Instances
from .outcome_tree import OutcomeTree
from .paths import Unsupported
from .trials import Look, Trials, rank

_MORE_WORK = 3  # than a plain statement gets, since each model is a kernel to compile
_TURN = 120 * MILLISECOND
_OUTCOMES = {9: 0.0, 16: 3.0, 36: 8.0}  # the most, once so many seconds' work is done
_SAMPLES = 12
_NO_BOUND = "there is no proved bound to rest a test on"
_UNCONFIRMED = "the test does not confirm it: too few paths, rare events or rounding may be the cause"
_TIDYING_SECONDS = 0.3  # past a budget


class ModelSearch:
    def __init__(self, statement: Statement, seed: int) -> None:
        self.meter, self._statement, self._seed = Meter(), statement, seed
        self.checks = CandidateChecks(statement, self.meter)
        self.device: Device | None = None
        self._designs, self._shares = list(designs(statement)), error_shares()
        self._models: dict[FiniteModel, Search | Trials] = {}
        self._meanings: set[str] = set()
        self._turns = self._in_turn()
        self._samples: list[Point] = []
        self._instances = Instances(statement)
        self._breaking: FiniteModel | None = None
        self._trouble = ""

    def use(self, device: Device | None) -> None:
        self.device = device

    def _add_model(self) -> None:
        most = max(each for each, when in _OUTCOMES.items() if when * SECOND <= self.meter.spent)
        for design in self._designs[:]:
            if (tree := OutcomeTree(self._statement, design)).count <= most:
                self._designs.remove(design)
                model = FiniteModel(self._statement, design, tree)
                self.meter.spent += 2 * MILLISECOND
                if model.statement.meaning not in self._meanings:
                    self._meanings.add(model.statement.meaning)
                    self._models[model] = self._search_in(model)
                    self.meter.spent += (10 + 2 * tree.count) * MILLISECOND
                    return

    def _search_in(self, model: FiniteModel) -> Search | Trials:
        if not self._statement.randomness.laws:
            return Search(model.statement, self._seed)
        # Tables and functions bring more variables than can be climbed one at a time.
        is_guided = len(model.statement.variables) > len(self._statement.variables)
        seed = self._seed, len(self._meanings)
        confirmation = ConfirmSamples(self._statement, model, seed, self._shares, partial(self._follow_up, model))
        return Trials(model.statement, seed, confirmation, is_guided)

    def _follow_up(self, model: FiniteModel, look: Look) -> None:
        """The certifier is slow on draws, so it sees only suspects once it has passed a point."""
        if look.score > 0 or not self._has_example:
            self._examine(model, look.point, look.dimension, thorough=look.score > 0)
        else:
            with suppress(*UNSOLVABLE):
                self._instances.add(
                    Instance(model, look.point, look.dimension, model.lifted(look.point, look.dimension))
                )

    def _in_turn(self) -> Iterator[FiniteModel]:
        """New models and old ones alternate, and the first are visited most."""
        for reach in count(2):
            for _ in range(3 if reach == 2 else 2):
                known = len(self._models)
                self._add_model()
                yield from list(self._models)[known:]
            barren = [model for model, each in self._models.items() if isinstance(each, Trials) and not each.best]
            skipped = barren if self._instances.best and reach % 4 else []
            yield from islice([model for model in self._models if model not in skipped], reach)

    @property
    def _failure(self) -> tuple[FiniteModel, Look] | None:
        return next(((model, look) for model, look in self._looks if look.is_failure), None)

    @property
    def _looks(self) -> list[tuple[FiniteModel, Look]]:
        return [(w, each.best) for w, each in self._models.items() if isinstance(each, Trials) and each.best]

    @property
    def is_settled(self) -> bool:
        return bool(self.checks.witnesses or self._failure)

    @property
    def _has_example(self) -> bool:
        return self._instances.best is not None and self.checks.example is not None

    def run(self, work: float, *, wants_example: bool = False) -> None:
        with self.meter.allowing(work * _MORE_WORK):
            while not self.is_settled and not (wants_example and self._has_example):
                self.meter.spend(MILLISECOND)
                search = self._models[model := next(self._turns)]
                before, search.meter.deadline = search.meter.spent, self.meter.deadline
                turn = _TURN * (1 + math.sqrt(self.meter.spent / SECOND))
                search.use(self.device)
                try:
                    search.run(turn, wants_example=wants_example and search.meter.spent == 0)
                except Unsupported as why:
                    self._trouble = str(why)
                    return
                with self.meter.allowing(SECOND, overdraft=True):
                    if isinstance(search, Search):
                        self._collect(model, search)
                self.meter.spent += search.meter.spent - before

    def _examine(
        self, model: FiniteModel, point: Point, dimension: int = 1, thorough: bool = True
    ) -> Counterexample | None:
        with self.meter.allowing(SECOND, overdraft=True):
            try:
                lifted = model.lifted(point, dimension)
            except UNSOLVABLE:
                return None
            found = self.checks.judge(lifted, thorough=thorough)
            is_defined = found.outcome in (Outcome.BREAKS, Outcome.HOLDS, Outcome.TOO_CLOSE)
            if is_defined or (self._statement.randomness.laws and found.outcome == Outcome.UNDECIDED):
                self._instances.add(Instance(model, point, dimension, lifted))
            if is_defined and not self._statement.randomness.laws:
                self._samples.append(lifted)
            return found.counterexample
        return None

    def _collect(self, model: FiniteModel, search: Search) -> None:
        checks = search.checks
        if any(self._examine(model, each.point) for each in checks.witnesses):
            self._breaking = model
            return
        checks.witnesses.clear()
        if checks.undefined and not self.checks.undefined:
            self._examine(model, checks.undefined[0])
        if checks.example is not None and (self._instances.best is None or len(self._samples) < _SAMPLES):
            for point in [*search.samples()[:_SAMPLES], checks.example]:
                self._examine(model, point)

    def samples(self) -> tuple[Point, ...]:
        return tuple(self._samples[: 2 * _SAMPLES])

    def shrunk(self, effort: float = 1.0) -> tuple[Counterexample, Counterexample]:
        self.meter.deadline = math.inf
        if self._breaking and isinstance(search := self._models[self._breaking], Search):
            simplest, worst = (self._examine(self._breaking, each.point) for each in search.shrunk(effort))
            if simplest:
                return simplest, worst or simplest
        simplest = min(self.checks.witnesses, key=lambda each: total_awkwardness(each.point))
        return simplest, simplest

    def settle_ties(self) -> None:
        for model, search in islice(self._searches(), 2):
            search.settle_ties()
            if search.is_settled and not self.is_settled:
                self._collect(model, search)

    def sliver(self) -> str:
        if (example := self.checks.example) is None:
            return ""
        sizes = next(iter(self._models.values())).sizes
        return Slivers(self.checks, sizes, self._points_at).reason(example, self._more_samples)

    def _searches(self) -> Iterator[tuple[FiniteModel, Search]]:
        return ((model, each) for model, each in list(self._models.items()) if isinstance(each, Search))

    def _points_at(self, sizes: Chosen) -> Iterator[Point]:
        for model, search in islice(self._searches(), 3):
            for point in islice(search.points_at(sizes), 3) if set(search.sizes.names) == sizes.keys() else ():
                with suppress(*UNSOLVABLE):
                    yield model.lifted(point)

    def _more_samples(self) -> list[Point]:
        """A law with one outcome may pin what others leave free."""
        self.run(SECOND / 5)
        return self._samples

    def undefined_point(self) -> tuple[Point, str] | None:
        if not self._models:
            self._add_model()
        for model, search in islice(self._searches(), 1):
            search.seek_undefined()
            if search.checks.undefined and not self.checks.undefined:
                self._examine(model, search.checks.undefined[0])
        return self.checks.undefined

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._instances.warnings

    def open_finding(self) -> Finding:
        """Where nothing has been certified or proved."""
        if failure := self._failure:
            model, look = failure
            left, right = look.sides or ("", "")
            witness = Counterexample(model.lifted(look.point, look.dimension), left, right, look.score)
            return Finding(Verdict.LIKELY_FALSE, witness, test=SampleTest(look.samples))
        if self.checks.example is None and not self._looks:
            return Finding(Verdict.UNTESTED, reason=self._why_untested())
        estimate, example = "", self._example()
        if self._looks:
            model, look = max(self._looks, key=lambda each: rank(each[1]))
            sides = ", ".join(map(" ".join, zip(("left", "right"), look.sides, strict=False)))
            where = described(model.lifted(look.point, look.dimension))
            estimate = f"{sides or 'no sides'} from {look.samples:,} paths at {where}"
            if look.looks_false:
                estimate += f". That looks false, but {_NO_BOUND if look.lacks_bound else _UNCONFIRMED}"
        return Finding(Verdict.UNREFUTED, coverage=replace(self._coverage(), example=example), estimate=estimate)

    def _example(self) -> Point | None:
        instances = self._instances
        if (best := instances.best) is None:
            return instances.trivial or self.checks.example
        search = self._models[best.model]
        search.meter.deadline = max(self.meter.deadline, time.monotonic() + _TIDYING_SECONDS)
        plainer = search.plainer(best.point, partial(instances.is_as_lively, best))
        with suppress(*UNSOLVABLE):
            return best.model.lifted(plainer, best.dimension)
        return best.lifted

    def _coverage(self) -> Coverage:
        whole = reduce(Coverage.joined, (each.coverage() for each in self._models.values()))
        own = self._statement.variables
        return replace(
            whole,
            points=whole.points or 1,
            ranges={name: ends for name, ends in whole.ranges.items() if name in own},
            closest_at={name: value for name, value in whole.closest_at.items() if name in own},
        )

    def _why_untested(self) -> str:
        troubles = (each.trouble for each in self._models.values() if isinstance(each, Trials))
        if trouble := next(filter(None, [self._trouble, *troubles]), None):
            return trouble
        if self.checks.undefined:
            return "a side is undefined at every admissible point that was found"
        if any(map(has_equality, self._statement.hypotheses)):
            return "no law or function that was tried meets the hypotheses exactly"
        return "no law or function that was tried meets the hypotheses and gives both sides a value"
