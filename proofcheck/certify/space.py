"""A point with random names: a finite table of outcomes, and tail bounds for the draws that cannot be listed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from typing import Any

from flint import fmpq

from ..core.arithmetic import coordinates, each_of, paired
from ..core.definitions import count_of
from ..core.operations import Form, Operation, form_of
from ..core.ops.distributions import DISTRIBUTIONS, Continuous, Standard, TwoPoint, law_domain
from ..core.ops.logic import NEGATED
from ..core.points import Drawn, Point, Rounds, Table
from ..core.randomness import depends_on_law, integrand, is_expectation, takes_a_mean
from ..core.statement import Statement
from ..core.structures import DEFINED_STRUCTURES, meaning_of
from ..core.terms import Call, Name, Number, Term
from ..core.traverse import replaced
from ..core.types import Type
from .evaluate import Evaluator, OutOfSteps, Result, Scope
from .fields import Fields
from .numbers import ONE, Real, Undecided, Undefined, is_uncertain
from .structure import Structures
from .symbolic import has_symbols
from .tail_bounds import Bounding, SizeBound, TailBound, Tails, hull, tail_bound

MOST_TOSSES = 8  # draws from two-point laws whose outcomes are listed

_GUARDED = Name("#guarded")


@dataclass(frozen=True)
class _Deferred:
    """A random argument. An expectation in the function's body ranges over it too."""

    term: Term
    scope: Scope


class Path(Evaluator):
    """The evaluator of one outcome."""

    space: OutcomeSpace
    row = 0

    def value(self, term: Term, scope: Mapping[str, Result] = {}) -> Result:
        if isinstance(term, Name) and isinstance(argument := scope.get(term.name), _Deferred):
            return self.value(argument.term, argument.scope)
        return super().value(term, scope)

    def _arguments(self, call: Call, scope: Scope) -> list[Result]:
        pairs = zip(call.arguments, super()._arguments(call, scope), strict=True)
        return [_Deferred(each, scope) if self.space.varies(each, scope) else value for each, value in pairs]

    def _about_law(self, term: Term, scope: Scope) -> Result:
        if is_expectation(term):
            return self.space.expectation(term, scope)
        space = self.space
        if self.reals is not space.reals:  # a batch of samples is no outcome of the table
            raise Undecided
        if form_of(term) == Form.MEAN:
            return space.fields.mean(term, scope)[self.row]
        if form_of(term) == Form.LAW:
            return space.fields.meets(term, scope)
        if term.op in DEFINED_STRUCTURES:
            meaning = meaning_of(term, space.statement)
            return all(each.value(meaning) for each in space.outcomes)
        return Structures(space.statement, space.laws, space.outcomes, space.fields.columns).holds(term)

    def _branch(self, test: Term, branch: Term, scope: Scope) -> Result:
        """Under x != 0, or x > y for a y that is not negative, the branch may divide by x."""
        is_negated = test.op == "not" and test.parts[0].op in NEGATED
        op, sides = (NEGATED[test.parts[0].op], test.parts[0].parts) if is_negated else (test.op, test.parts)
        if (op == ">" or (op == "!=" and sides[1] == Number(0))) and _GUARDED.name not in branch.free:
            x, y = (self.value(side, scope) for side in sides)
            if isinstance(x, TailBound) and (least := tail_bound(y).low) >= 0:
                known = replace(x, low=max(x.low, least) if op == ">" else x.low, nonzero=True)
                if known.low < known.high:
                    guarded = replaced(branch, sides[0], _GUARDED, self._averages)
                    return self.value(guarded, {**scope, _GUARDED.name: known})
        return self.value(branch, scope)

    def _averages(self, term: Term) -> bool:
        """A mean ranges over all outcomes, so it knows nothing of the test that guards it."""
        return depends_on_law(term) or (isinstance(term, Call) and takes_a_mean(term.parts[0], self._definitions))

    def _derived(self, operation: Operation, values: list[Result]) -> Result:
        value = super()._derived(operation, values)
        if operation.bound is None or not all(isinstance(each, TailBound) for each in coordinates(value)):
            return value
        scope = self._within_domain(operation, values)
        most = tail_bound(self.value(operation.bound(*map(Name, scope)), scope)).high
        return each_of(lambda x: replace(x, low=max(x.low, -most), high=min(x.high, most)), value)


class OutcomeSpace:
    """Raises Undefined if the point gives no law. `outcomes` all have positive probability."""

    outcome_type = Path

    def __init__(self, statement: Statement, point: Point, reals: Bounding, steps: int) -> None:
        self.statement, self._point, self.reals, self._steps = statement, point, reals, steps
        self._means: dict[object, Result] = {}
        self._certain = [name for name, each in statement.variables.items() if not each.is_random]
        self._fixed = Evaluator(statement, point, reals, steps, self._certain)
        # A name with a law of finitely many values may be in the table instead.
        self.laws: dict[str, Term] = {n: e for n, e in statement.randomness.laws.items() if isinstance(point[n], Drawn)}
        laws = self.laws
        self._counts = {name: self._count(name) for name in laws}
        if sum(self._counts.values()) > steps:
            raise OutOfSteps
        self._check_parameters(laws.values())
        distributions = [DISTRIBUTIONS[law.op] for law in laws.values()]
        is_heavy = any(isinstance(each, Continuous) and each.standard == Standard.EXPONENTIAL for each in distributions)
        self.tails = Tails(sum(self._counts.values()), is_heavy)
        is_finite = all(isinstance(each, TwoPoint) for each in distributions)
        self.is_listed = is_finite and self.tails.count <= MOST_TOSSES
        faces = [self._faces(laws[name]) for name in laws for _ in range(self._counts[name])]
        paths = list(product(self._table(), *faces))
        self.weights: list[Real] = [reduce(reals.mul, (chance for chance, _ in path)) for path in paths]
        self._share = steps // len(paths)
        self.outcomes = [self.outcome_at(path[0][1], (value for _, value in path[1:])) for path in paths]
        for row, outcome in enumerate(self.outcomes):
            outcome.row = row
        # What is not random is evaluated at the first outcome alone.
        self._extra = (steps - self._share) // 2
        self.outcomes[0].steps_left += self._extra

    def _check_parameters(self, laws: Iterable[Term]) -> None:
        for law in laws:
            if not self._fixed.value(law_domain(law, strict=True)):
                raise Undecided if self._fixed.value(law_domain(law, strict=False)) else Undefined("no law")

    @property
    def steps_left(self) -> int:
        return self._steps - self._extra - sum(self._share - each.steps_left for each in self.outcomes)

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.statement, self.laws, list(zip(self.weights, self.outcomes, strict=True)), self.tails)

    def shape(self, name: str) -> list[int]:
        """The length and the sizes of a drawn name, as far as it has them."""
        variable, drawn = self.statement.variables[name], self._point[name]
        assert isinstance(drawn, Drawn)
        counts = [max(0, self._fixed.index(count_of(each))) for each in variable.axes]
        return [*counts, drawn.dimension] if variable.type == Type.VECTOR and not variable.shape else counts

    def _count(self, name: str) -> int:
        return math.prod(self.shape(name))

    def fixed(self, *terms: Term) -> list[Real]:
        """The values of terms that are not random."""
        return [self._fixed.value(each) for each in terms]

    def _table(self) -> list[tuple[Real, Any]]:
        tables = tables_of(self.statement, self._point)
        chances = [self._fixed.exact(each) for each in next(iter(tables.values())).probabilities] if tables else [ONE]
        if any(self.reals.sign(each) <= 0 for each in chances) or self.reals.compare(
            reduce(self.reals.add, chances), ONE
        ):
            raise Undefined("no law")
        return [
            (chance, {name: self._fixed.exact(table.values[row]) for name, table in tables.items()})
            for row, chance in enumerate(chances)
        ]

    def _faces(self, law: Term) -> list[tuple[Real, Any]]:
        """One draw's values with their probabilities, or else one bound on all its values."""
        distribution = DISTRIBUTIONS[law.op]
        if isinstance(distribution, Continuous):
            return [(ONE, replace(self._continuous(distribution, law.parts), nonzero=True))]
        assert isinstance(distribution, TwoPoint)
        if not self.is_listed:
            return [(ONE, TailBound(float(distribution.other), 1.0, nonzero=distribution.other != 0))]
        (p,) = self.fixed(distribution.chance(*law.parts))
        faces = [(p, ONE), (self.reals.sub(ONE, p), fmpq(distribution.other))]
        return [each for each in faces if self.reals.sign(each[0])]

    def _continuous(self, distribution: Continuous, parameters: tuple[Term, ...]) -> TailBound:
        low, high = distribution.support(*parameters)
        if low is not None and high is not None:
            return hull(*self.fixed(low, high))
        location, scale = self.fixed(*distribution.location_and_scale(*parameters))
        standard = TailBound(-math.inf if low is None else 0.0, math.inf, SizeBound(1.0, 1.0))
        return tail_bound(self.reals.add(self.reals.mul(standard, scale), location))

    def outcome_at(self, row: Mapping[str, Result], draws: Iterator[Result]) -> Path:
        """`draws` are the coordinates of the drawn names, in order."""

        def shaped(*counts: int) -> Result:
            return tuple(shaped(*counts[1:]) for _ in range(counts[0])) if counts else next(draws)

        outcome = self.outcome_type(self.statement, self._point, self.reals, self._share, ())
        outcome.space = self
        outcome.given |= {**self._fixed.given, **row, **{name: shaped(*self.shape(name)) for name in self._counts}}
        return outcome

    def varies(self, term: Term, scope: Scope) -> bool:
        return self.statement.randomness.is_random(term) or any(isinstance(scope.get(n), _Deferred) for n in term.free)

    def expectation(self, term: Term, scope: Scope) -> Result:
        bound = [(name, scope[name]) for name in sorted(term.free & scope.keys())]
        if any(is_uncertain(value) and not has_symbols(value) for _, value in bound):
            raise Undecided
        if not all(isinstance(value, fmpq) for _, value in bound):
            return self._mean(term, dict(bound))
        if (key := (term, *bound)) not in self._means:
            self._means[key] = self._mean(term, dict(bound))
        return self._means[key]

    def weighted(self, body: Term, scope: Scope) -> Result:
        """The mean over the outcomes, which leaves a tail bound if there are draws."""
        pairs = zip(self.weights, self.outcomes, strict=True)
        parts = (paired(self.reals.mul, weight, outcome.value(body, scope)) for weight, outcome in pairs)
        return reduce(lambda x, y: paired(self.reals.add, x, y), parts)

    def _mean(self, term: Term, scope: Scope) -> Result:
        total = self.weighted(integrand(term), scope)
        return each_of(lambda x: self.tails.mean(x) if isinstance(x, TailBound) else x, total)


def tables_of(statement: Statement, point: Point) -> dict[str, Table]:
    """With every outcome written out."""
    tables = {name: each for name in statement.variables if isinstance(each := point[name], Table | Rounds)}
    return {name: each.table() if isinstance(each, Rounds) else each for name, each in tables.items()}
