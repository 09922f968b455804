"""The search for a statement with random names or unknown functions: its models take turns."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial, reduce
from itertools import count, cycle, islice

from ...certify.judge import Counterexample, Outcome
from ...certify.sampling import error_shares
from ...core.points import Drawn, Point, Rounds
from ...core.statement import Statement
from ...kernels.device import Device
from ...kernels.kernel import Kernel
from ...meter import MILLISECOND, SECOND, Meter
from ...syntax.witnesses import described
from ...verdicts import Coverage, Finding, SampleTest, Verdict
from ..candidate_checks import CandidateChecks
from ..equations import UNSOLVABLE, has_equality
from ..gram.worst_cases import WorstCases, is_about_a_class
from ..search import Search
from ..simplify import total_awkwardness
from ..sizes import Chosen
from ..slivers import Slivers
from .confirm_samples import ConfirmSamples
from .designs import designs
from .finite_model import Model
from .instances import Instance, Instances
from .models import model_for, outcome_count
from .paths import Unsupported
from .repeated_model import RepeatedModel
from .tidying import tidied
from .trials import Look, Trials, rank

_MORE_WORK = 3  # than a plain statement gets, since each model is a kernel to compile
_TURN = 120 * MILLISECOND
_OUTCOMES = {9: 0.0, 16: 3.0, 36: 8.0}  # the most, once so many seconds' work is done
_MOST_OUTCOMES = 128
_SAMPLES = 12
_SIMPLE_FORMS_ALONE = 900 * MILLISECOND  # their witnesses are easier to read
_NO_BOUND = "there is no proved bound to rest a test on"
_UNCONFIRMED = "the test does not confirm it: too few paths, rare events or rounding may be the cause"
_TIDYING = 400 * MILLISECOND
_TIDYING_SECONDS = 0.3  # past a budget


class ModelSearch:
    def __init__(self, statement: Statement, seed: int) -> None:
        self.meter, self._statement, self._seed = Meter(), statement, seed
        self.checks = CandidateChecks(statement, self.meter)
        self._device: Device | None = None
        self._designs, self._shares = list(designs(statement)), error_shares()
        self._models: dict[Model, Search | Trials] = {}
        self._meanings: set[str] = set()
        self._turns = self._in_turn()
        self._samples: list[Point] = []
        self._instances = Instances(statement)
        self._breaking: Model | None = None
        self._trouble = ""
        self._worst_cases = WorstCases(statement, self.meter).breaking() if is_about_a_class(statement) else iter(())

    def use(self, device: Device | None) -> None:
        self._device = device
        for search in self._models.values():
            search.use(device)

    @property
    def kernels(self) -> list[Kernel]:
        return [kernel for _, search in self._searches() for kernel in search.kernels]

    def _add_model(self) -> None:
        most = max(each for each, when in _OUTCOMES.items() if when * SECOND <= self.meter.spent)
        for design in self._designs[:]:
            if (outcomes := outcome_count(self._statement, design)) <= max(most, self._fewest_outcomes):
                self._designs.remove(design)
                model = model_for(self._statement, design)
                self.meter.spent += 0 if model is None else 2 * MILLISECOND
                if model and model.statement.meaning not in self._meanings:
                    self._meanings.add(model.statement.meaning)
                    self._models[model] = self._search_in(model)
                    self.meter.spent += (10 + 2 * outcomes) * MILLISECOND
                    return

    @cached_property
    def _fewest_outcomes(self) -> int:
        """A random index may need more than are allowed at first."""
        trees = (each for each in self._designs if not each.is_repeated)
        return min(_MOST_OUTCOMES, *(outcome_count(self._statement, each) for each in islice(trees, 30)))

    def _search_in(self, model: Model) -> Search | Trials:
        if not model.statement.randomness.laws:
            search = Search(model.statement, self._seed)
            search.checks.confirms = None if model.is_exact else partial(self._confirms, model, search)
            return search
        # Tables and functions bring more variables than can be climbed one at a time.
        is_guided = len(model.statement.variables) > len(self._statement.variables)
        seed = self._seed, len(self._meanings)
        confirmation = ConfirmSamples(self._statement, model, seed, self._shares, partial(self._follow_up, model))
        return Trials(model.statement, seed, confirmation, is_guided)

    def _confirms(self, model: Model, search: Search, point: Point) -> bool:
        """The work counts as the model's own."""
        before = self.meter.spent
        is_witness = self._examine(model, point) is not None
        search.meter.spent, self.meter.spent = search.meter.spent + self.meter.spent - before, before
        return is_witness

    def _follow_up(self, model: Model, look: Look) -> None:
        """The certifier is slow on draws, so it sees only suspects once it has passed a point."""
        if look.score > 0 or not self._has_example:
            self._examine(model, look.point, look.dimension, thorough=look.score > 0)
        else:
            with suppress(*UNSOLVABLE):
                self._instances.add(
                    Instance(model, look.point, look.dimension, model.lifted(look.point, look.dimension))
                )

    def _in_turn(self) -> Iterator[Model]:
        """New models and old ones alternate, and the first are visited most."""
        for reach in count(2):
            for _ in range(3 if reach == 2 else 2):
                known = len(self._models)
                self._add_model()
                yield from list(self._models)[known:]
            if not self._models and reach > 2:
                return
            barren = [model for model, each in self._models.items() if isinstance(each, Trials) and not each.best]
            skipped = barren if self._instances.best and reach % 4 else []
            yield from islice([model for model in self._models if model not in skipped], reach)

    @property
    def _failure(self) -> tuple[Model, Look] | None:
        return next(((model, look) for model, look in self._looks if look.is_failure), None)

    @property
    def _looks(self) -> list[tuple[Model, Look]]:
        return [(w, each.best) for w, each in self._models.items() if isinstance(each, Trials) and each.best]

    @property
    def is_settled(self) -> bool:
        return bool(self.checks.witnesses or self._failure)

    @property
    def _has_example(self) -> bool:
        return self._instances.best is not None and self.checks.example is not None

    def run(self, work: float, *, wants_example: bool = False) -> None:
        turns = cycle(self._on(self._device)) if self._device and self._device.is_counted else self._turns
        with self.meter.allowing(work * _MORE_WORK):
            while not self.is_settled and not (wants_example and self._has_example):
                self.meter.spend(MILLISECOND)
                if self.meter.spent > _SIMPLE_FORMS_ALONE and self._tries_a_worst_case():
                    continue
                if (model := next(turns, None)) is None:
                    return
                search = self._models[model]
                before, search.meter.deadline = search.meter.spent, self.meter.deadline
                turn = _TURN * (1 + math.sqrt(self.meter.spent / SECOND))
                search.use(self._device)
                try:
                    self._take_turn(model, search, turn, wants_example)
                except Unsupported as why:
                    self._trouble = str(why)
                    return
                with self.meter.allowing(SECOND, overdraft=True):
                    if isinstance(search, Search):
                        self._collect(model, search)
                self.meter.spent += search.meter.spent - before

    def _on(self, device: Device) -> list[Model]:
        return [model for model, search in self._searches() if any(map(device.is_ready, search.kernels))]

    def _take_turn(self, model: Model, search: Search | Trials, work: float, wants_example: bool) -> None:
        if isinstance(model, RepeatedModel) and isinstance(search, Search) and not wants_example:
            if model.is_fair:  # the other coin covers its shorter runs
                search.sweep_largest(2 * work)
                return
            search.explore_largest(work / 2)  # where a small loss in each round has added up
        search.run(work, wants_example=wants_example and search.meter.spent == 0)

    def _tries_a_worst_case(self) -> bool:
        """Over the whole class of functions, if there is one left to try and its share of the work allows it."""
        if not self.meter.affords("worst cases", 0.5):
            return False
        with self.meter.charging("worst cases"), self.meter.allowing(math.inf, overdraft=True):
            for point in islice(self._worst_cases, 1):
                if point is not None:
                    self.checks.judge(point)
                return True
        return False

    def _examine(self, model: Model, point: Point, dimension: int = 1, thorough: bool = True) -> Counterexample | None:
        with self.meter.allowing(SECOND, overdraft=True):
            try:
                lifted = model.lifted(point, dimension)
            except UNSOLVABLE:
                return None
            found = self.checks.judge(lifted, thorough=thorough)
            is_defined = found.outcome in (Outcome.BREAKS, Outcome.HOLDS, Outcome.TOO_CLOSE)
            if is_defined or (model.statement.randomness.laws and found.outcome == Outcome.UNDECIDED):
                self._instances.add(Instance(model, point, dimension, lifted))
            if is_defined and _is_small(lifted):
                self._samples.append(lifted)
            return found.counterexample
        return None

    def _collect(self, model: Model, search: Search) -> None:
        checks = search.checks
        if isinstance(model, RepeatedModel) and checks.witnesses:
            # Each round doubles the certifier's work, so the witness is made short first.
            shortest, first = search.shrunk()[0], checks.witnesses[0]
            if any(
                self._examine(model, each.point) for each in ([shortest] if shortest == first else [shortest, first])
            ):
                return
            checks.witnesses.clear()
        if any(self._examine(model, each.point) for each in checks.witnesses):
            self._breaking = model
            return
        checks.witnesses.clear()
        if checks.undefined and not self.checks.undefined:
            self._examine(model, checks.undefined[0])
        if isinstance(model, RepeatedModel):
            if checks.example is not None and self._instances.best is None:
                self._examine(model, checks.example)
        elif checks.example is not None and (self._instances.best is None or len(self._samples) < _SAMPLES):
            for point in [*search.samples()[:_SAMPLES], checks.example]:
                self._examine(model, point)

    def samples(self) -> tuple[Point, ...]:
        return tuple(self._samples[: 2 * _SAMPLES])

    def shrunk(self, effort: float = 1.0) -> tuple[Counterexample, Counterexample]:
        self.meter.deadline = math.inf
        if self._breaking and isinstance(search := self._models[self._breaking], Search):
            simplest, worst = (self._examine(self._breaking, each.point) for each in search.shrunk(effort))
            if simplest and self._breaking.is_exact:
                return simplest, worst or simplest
            if simplest:
                plainest = tidied(simplest, self.checks, effort * _TIDYING)
                return plainest, worst if worst and worst.violation > 1.1 * plainest.violation else plainest
        simplest = min(self.checks.witnesses, key=lambda each: total_awkwardness(each.point))
        return simplest, simplest

    def settle_ties(self) -> None:
        for model, search in islice(self._searches(), 2):
            search.settle_ties()
            if search.is_settled and not self.is_settled:
                self._collect(model, search)

    def sliver(self) -> str:
        if (example := self.checks.example) is None or not self._models:
            return ""
        # A repeated coin has a limit of its own on the number of rounds.
        sizes = self._models[min(self._models, key=lambda each: isinstance(each, RepeatedModel))].sizes
        return Slivers(self.checks, sizes, self._points_at).reason(example, self._more_samples)

    def _searches(self) -> Iterator[tuple[Model, Search]]:
        return ((model, each) for model, each in list(self._models.items()) if isinstance(each, Search))

    def _points_at(self, sizes: Chosen) -> Iterator[Point]:
        for model, search in islice((each for each in self._searches() if not isinstance(each[0], RepeatedModel)), 3):
            points: list[Point] = []
            before, search.meter.deadline = search.meter.spent, self.meter.deadline
            with search.meter.allowing(min(self.meter.left, _TURN), overdraft=True):
                points.extend(islice(search.points_at(sizes), 3) if set(search.sizes.names) == sizes.keys() else ())
            self.meter.spent += search.meter.spent - before
            for point in points:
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
        return Finding(Verdict.UNREFUTED, coverage=replace(self.coverage(), example=example), estimate=estimate)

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

    def coverage(self) -> Coverage:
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
        if not self._models:
            return "the search has no form of law or function that fits this claim"
        if self.checks.undefined:
            return "a side is undefined at every admissible point that was found"
        if any(map(has_equality, self._statement.hypotheses)):
            return "no law or function that was tried meets the hypotheses exactly"
        return "no law or function that was tried meets the hypotheses and gives both sides a value"


def _is_small(point: Point) -> bool:
    """Whether all its outcomes are written out, so that the prover can use it as a sample."""
    return not any(isinstance(each, Drawn | Rounds) for each in point.values())
